#include "compiler/synthesis/annealing_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compiler/synthesis/annealing_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cellc::synthesis::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Rows = hn::CappedTag<std::int16_t, RowBlock::rows>;
using Totals = hn::CappedTag<std::int32_t, RowBlock::rows / 2>;
using Values = hn::Vec<Rows>;

HWY_INLINE std::int16_t* start_of(Column& column) {
  return column.front().values.data();
}

HWY_INLINE const std::int16_t* start_of(const Column& column) {
  return column.front().values.data();
}

HWY_INLINE std::size_t padded_rows(const CascadeTable& table) {
  return table.wanted.size() * RowBlock::rows;
}

HWY_INLINE Values splat(int value) {
  return hn::Set(Rows(), static_cast<std::int16_t>(value));
}

HWY_INLINE Values load(const Column& column, std::size_t row) {
  return hn::Load(Rows(), start_of(column) + row);
}

HWY_INLINE void store(Values values, Column& column, std::size_t row) {
  hn::Store(values, Rows(), start_of(column) + row);
}

HWY_INLINE Values sign_of(Values sums) {
  return hn::Or(hn::ShiftRight<15>(sums), splat(1));
}

HWY_INLINE Values shortfall(const CascadeTable& table, Values last_sums, std::size_t row) {
  const Values gap = hn::Sub(splat(table.wanted_margin), hn::Mul(last_sums, load(table.wanted, row)));
  return hn::Min(hn::Max(gap, splat(0)), splat(table.worst_shortfall));
}

HWY_INLINE Values moved_sums(const CascadeTable& table, int gate, WeightMove move, std::size_t row) {
  const Values first = hn::Mul(load(table.columns[move.first], row), splat(move.first_step));
  const Values second = hn::Mul(load(table.columns[move.second], row), splat(move.second_step));
  return hn::Add(load(table.sums[gate], row), hn::Add(first, second));
}

void take_in_hand(CascadeTable& table, int gate) {
  const int last = table.gates() - 1;
  const std::size_t rows = padded_rows(table);
  for (int later = gate + 1; later <= last; ++later) table.other_sums[later] = table.sums[later];
  // `gain_if_off` holds, for the while, the change in the results of each gate in turn.
  Column& change = table.gain_if_off;
  for (int source = gate; source < last; ++source) {
    const Column& results = table.columns[table.first_gate + source];
    for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
      const Values before = load(results, row);
      const Values after = source == gate ? hn::Neg(before) : sign_of(load(table.other_sums[source], row));
      store(hn::Sub(after, before), change, row);
    }
    for (int reader = source + 1; reader <= last; ++reader) {
      const int weight = table.weights[reader][table.first_gate + source];
      if (weight == 0) continue;
      std::int16_t* sums = start_of(table.other_sums[reader]);
      const std::int16_t* changes = start_of(change);
      for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
        const Values step = hn::Mul(hn::Load(Rows(), changes + row), splat(weight));
        hn::Store(hn::Add(hn::Load(Rows(), sums + row), step), Rows(), sums + row);
      }
    }
  }
  for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
    const Values gain = hn::Sub(shortfall(table, load(table.sums[last], row), row),
                                shortfall(table, load(table.other_sums[last], row), row));
    const Values if_off = hn::Mul(gain, load(table.columns[table.first_gate + gate], row));
    store(hn::Mul(if_off, load(table.importance, row)), table.gain_if_off, row);
  }
}

int loss_after(const CascadeTable& table, int gate, WeightMove move) {
  const std::size_t rows = padded_rows(table);
  auto even = hn::Zero(Totals());
  auto odd = hn::Zero(Totals());
  if (gate + 1 < table.gates()) {
    for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
      const Values minus_one_if_off = hn::ShiftRight<15>(moved_sums(table, gate, move, row));
      even =
          hn::ReorderWidenMulAccumulate(Totals(), minus_one_if_off, load(table.gain_if_off, row), even, odd);
    }
  } else {
    for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
      const Values gap = shortfall(table, moved_sums(table, gate, move, row), row);
      even = hn::ReorderWidenMulAccumulate(Totals(), gap, load(table.importance, row), even, odd);
    }
  }
  return hn::GetLane(hn::SumOfLanes(Totals(), hn::Add(even, odd)));
}

void move_sums(CascadeTable& table, int gate, WeightMove move) {
  for (std::size_t row = 0, rows = padded_rows(table); row < rows; row += hn::Lanes(Rows())) {
    store(moved_sums(table, gate, move, row), table.sums[gate], row);
  }
}

void put_down(CascadeTable& table, int gate) {
  for (std::size_t row = 0, rows = padded_rows(table); row < rows; row += hn::Lanes(Rows())) {
    Column& results = table.columns[table.first_gate + gate];
    const Values now = sign_of(load(table.sums[gate], row));
    const auto same = hn::Eq(now, load(results, row));
    if (hn::AllTrue(Rows(), same)) continue;
    store(now, results, row);
    for (int later = gate + 1; later < table.gates(); ++later) {
      const Values sums =
          hn::IfThenElse(same, load(table.sums[later], row), load(table.other_sums[later], row));
      store(sums, table.sums[later], row);
      store(sign_of(sums), table.columns[table.first_gate + later], row);
    }
  }
}

AnnealingKernel kernel() {
  return {take_in_hand, loss_after, move_sums, put_down};
}

}  // namespace cellc::synthesis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::synthesis {

HWY_EXPORT(kernel);

AnnealingKernel annealing_kernel() {
  return HWY_DYNAMIC_DISPATCH(kernel)();
}

}  // namespace cellc::synthesis
#endif

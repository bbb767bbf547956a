#include "compiler/synthesis/annealing_kernel.hpp"
#include "runtime/support/vector_set.hpp"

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

/// How far the last gate's sums fall short, row by row.
struct Shortfall {
  explicit Shortfall(const CascadeTable& table) : wanted(start_of(table.wanted)) {}

  HWY_INLINE Values operator()(Values last_sums, std::size_t row) const {
    const Values gap = hn::Sub(splat(wanted_margin), hn::Mul(last_sums, hn::Load(Rows(), wanted + row)));
    return hn::Min(hn::Max(gap, splat(0)), splat(worst_shortfall));
  }

  const std::int16_t* wanted;
};

/// Adds `weight` times `source` to `sums`, and puts that in `result`.
HWY_INLINE void add_multiple(const Column& sums, const Column& source, int weight, Column& result) {
  const std::int16_t* old = start_of(sums);
  const std::int16_t* added = start_of(source);
  std::int16_t* target = start_of(result);
  const Values factor = splat(weight);
  for (std::size_t row = 0, rows = sums.size() * RowBlock::rows; row < rows; row += hn::Lanes(Rows())) {
    hn::Store(hn::Add(hn::Load(Rows(), old + row), hn::Mul(hn::Load(Rows(), added + row), factor)), Rows(),
              target + row);
  }
}

void take_in_hand(CascadeTable& table, int gate) {
  const int last = table.gates() - 1;
  const std::size_t rows = padded_rows(table);
  // `gain_if_off` holds, for the while, the change in the results of each gate in turn.
  std::int16_t* gains = start_of(table.gain_if_off);
  for (int source = gate; source < last; ++source) {
    const std::int16_t* results = start_of(table.columns[table.first_gate + source]);
    const std::int16_t* other_sums = start_of(table.other_sums[source]);
    for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
      const Values before = hn::Load(Rows(), results + row);
      const Values after = source == gate ? hn::Neg(before) : sign_of(hn::Load(Rows(), other_sums + row));
      hn::Store(hn::Sub(after, before), Rows(), gains + row);
    }
    for (int reader = source + 1; reader <= last; ++reader) {
      add_multiple((source == gate ? table.sums : table.other_sums)[reader], table.gain_if_off,
                   table.weights[reader][table.first_gate + source], table.other_sums[reader]);
    }
  }
  const Shortfall shortfall(table);
  for (std::size_t row = 0; row < rows; row += hn::Lanes(Rows())) {
    const Values gain = hn::Sub(shortfall(load(table.sums[last], row), row),
                                shortfall(load(table.other_sums[last], row), row));
    const Values if_off = hn::Mul(gain, load(table.columns[table.first_gate + gate], row));
    hn::Store(hn::Mul(if_off, load(table.importance, row)), Rows(), gains + row);
  }
}

struct OffAsMinusOne {
  HWY_INLINE Values operator()(Values sums, std::size_t /*row*/) const { return hn::ShiftRight<15>(sums); }
};

HWY_INLINE void add_products(Values first, Values second, hn::Vec<Totals>& total) {
  auto odd = hn::Zero(Totals());
  total = hn::ReorderWidenMulAccumulate(Totals(), first, second, total, odd);
  total = hn::Add(total, odd);
}

/// A row's loss is its price times what `measure` makes of its sum.
template <typename Measure>
HWY_INLINE Losses price_moves(const CascadeTable& table, int gate, WeightMove move, const Column& prices,
                              Measure measure) {
  auto both_up = hn::Zero(Totals());
  auto first_up = both_up;
  auto second_up = both_up;
  auto both_down = both_up;
  for (std::size_t row = 0, rows = padded_rows(table); row < rows; row += hn::Lanes(Rows())) {
    const Values first = hn::Mul(load(table.columns[move.first], row), splat(move.first_step));
    const Values second = hn::Mul(load(table.columns[move.second], row), splat(move.second_step));
    const Values up = hn::Add(load(table.sums[gate], row), first);
    const Values down = hn::Sub(load(table.sums[gate], row), first);
    const Values price = load(prices, row);
    add_products(measure(hn::Add(up, second), row), price, both_up);
    add_products(measure(hn::Sub(up, second), row), price, first_up);
    add_products(measure(hn::Add(down, second), row), price, second_up);
    add_products(measure(hn::Sub(down, second), row), price, both_down);
  }
  return {hn::GetLane(hn::SumOfLanes(Totals(), both_up)), hn::GetLane(hn::SumOfLanes(Totals(), first_up)),
          hn::GetLane(hn::SumOfLanes(Totals(), second_up)), hn::GetLane(hn::SumOfLanes(Totals(), both_down))};
}

Losses losses_after(const CascadeTable& table, int gate, WeightMove move) {
  if (gate + 1 < table.gates()) return price_moves(table, gate, move, table.gain_if_off, OffAsMinusOne());
  return price_moves(table, gate, move, table.importance, Shortfall(table));
}

void move_sums(CascadeTable& table, int gate, WeightMove move) {
  add_multiple(table.sums[gate], table.columns[move.first], move.first_step, table.sums[gate]);
  add_multiple(table.sums[gate], table.columns[move.second], move.second_step, table.sums[gate]);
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
  return {take_in_hand, losses_after, move_sums, put_down};
}

}  // namespace cellc::synthesis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::synthesis {

AnnealingKernel annealing_kernel() {
  return CELLC_DISPATCH(kernel)();
}

}  // namespace cellc::synthesis
#endif

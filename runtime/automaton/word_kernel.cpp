#include <utility>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/automaton/word_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/automaton/word_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/automaton/gates-inl.hpp"
#include "runtime/grid/lanes-inl.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

/// Calls `step(index)` for each vector of the rows, four at a time.
template <typename Step>
HWY_INLINE void over_rows(const RowShape& shape, Step step) {
  const std::size_t lanes = hn::Lanes(Tag());
  const std::size_t count = static_cast<std::size_t>(shape.rows) * shape.stride;
  for (std::size_t i = 0; i < count; i += 4 * lanes) {
    step(i);
    step(i + lanes);
    step(i + 2 * lanes);
    step(i + 3 * lanes);
  }
}

template <unsigned... Tables>
void run_gates(const Instruction& instruction, const RowShape& shape) {
  const std::array<const Word*, 3> in = instruction.in;
  const std::array<Word*, 2> outs = instruction.out;
  over_rows(shape, [&](std::size_t i) HWY_ATTR {
    const Words a = hn::LoadU(Tag(), in[0] + i);
    const Words b = hn::LoadU(Tag(), in[1] + i);
    const Words c = hn::LoadU(Tag(), in[2] + i);
    int out = 0;
    (hn::StoreU(apply_three<Tables>(a, b, c), Tag(), outs[out++] + i), ...);
  });
}

/// The cells of a row from `x` to its end, at most 63 of them, in the low bits.
HWY_INLINE Word last_cells(const Word* row, unsigned x) {
  return row[x / 64] >> (x % 64) | row[x / 64 + 1] << 1U << (63 - x % 64);
}

/// Both shifts treat the rows as one long one, and then mend the end of each.
void read_west(const Instruction& instruction, const RowShape& shape) {
  const int distance = instruction.distance;
  const Word* in = instruction.in[0];
  Word* out = instruction.out[0];
  over_rows(shape, [&](std::size_t i) HWY_ATTR {
    const Words carry = hn::ShiftRightSame(hn::LoadU(Tag(), in + i - 1), 64 - distance);
    hn::StoreU(hn::Or(hn::ShiftLeftSame(hn::LoadU(Tag(), in + i), distance), carry), Tag(), out + i);
  });
  const RowShape s = shape;
  const Word edge = instruction.edge;
  for (int y = 0; y < s.rows; ++y, in += s.stride, out += s.stride) {
    const Word beyond = s.boundary == Boundary::Kind::wrap   ? last_cells(in, s.width - distance)
                        : s.boundary == Boundary::Kind::copy ? -(in[0] & 1U)
                                                             : edge;
    out[0] = in[0] << distance | (beyond & ~(~Word{0} << distance));
  }
}

void read_east(const Instruction& instruction, const RowShape& shape) {
  const int distance = instruction.distance;
  const Word* in = instruction.in[0];
  Word* out = instruction.out[0];
  over_rows(shape, [&](std::size_t i) HWY_ATTR {
    const Words carry = hn::ShiftLeftSame(hn::LoadU(Tag(), in + i + 1), 64 - distance);
    hn::StoreU(hn::Or(hn::ShiftRightSame(hn::LoadU(Tag(), in + i), distance), carry), Tag(), out + i);
  });
  const RowShape s = shape;
  const Word edge = instruction.edge;
  const unsigned x = s.width - distance;  // The first cell that reads beyond the edge.
  const bool straddles = x / 64 != (s.width - 1U) / 64;
  for (int y = 0; y < s.rows; ++y, in += s.stride, out += s.stride) {
    const Word beyond = s.boundary == Boundary::Kind::wrap   ? in[0]
                        : s.boundary == Boundary::Kind::copy ? -(last_cells(in, s.width - 1) & 1U)
                                                             : edge;
    out[x / 64] = (last_cells(in + x / 64, distance) & ~(~Word{0} << (x % 64))) | beyond << (x % 64);
    if (straddles) out[x / 64 + 1] = beyond >> (64 - x % 64);
  }
}

void copy_words(const Word* from, std::size_t count, Word flip, Word* to) {
  cellc::HWY_NAMESPACE::for_each_vector<Word>(count, [&](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Xor(hn::LoadU(d, from + i), hn::Set(d, flip)), d, to + i);
  });
}

template <unsigned... Halves>
constexpr WordKernels list_kernels(std::integer_sequence<unsigned, Halves...> /*unused*/) {
  return {{run_gates<2 * Halves>...},
          run_gates<tables::parity, tables::majority>,
          read_east,
          read_west,
          copy_words};
}

const WordKernels* find_kernels() {
  static constexpr WordKernels kernels = list_kernels(std::make_integer_sequence<unsigned, 128>());
  return &kernels;
}

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc::bitwise {

const WordKernels& word_kernels() {
  return *CELLC_DISPATCH(find_kernels)();
}

}  // namespace cellc::bitwise
#endif

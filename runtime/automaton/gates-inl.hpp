// Included once for each vector target, so its guard toggles as Highway's own do.
#if defined(CELLC_AUTOMATON_GATES_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef CELLC_AUTOMATON_GATES_INL_HPP
#undef CELLC_AUTOMATON_GATES_INL_HPP
#else
#define CELLC_AUTOMATON_GATES_INL_HPP
#endif

#include <hwy/highway.h>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/automaton/word_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::bitwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<Word, block_words / 4>;
using Words = hn::Vec<Tag>;

/// Any function of two operands.
template <unsigned Table>
HWY_INLINE Words apply_two(Words a, Words b) {
  if constexpr (Table % 2 == 1) return hn::Not(apply_two<Table ^ 15U>(a, b));
  if constexpr (Table == 2) return hn::AndNot(b, a);
  if constexpr (Table == 4) return hn::AndNot(a, b);
  if constexpr (Table == 6) return hn::Xor(a, b);
  if constexpr (Table == 8) return hn::And(a, b);
  if constexpr (Table == 10) return a;
  if constexpr (Table == 12) return b;
  return Table == 14 ? hn::Or(a, b) : hn::Zero(Tag());
}

template <unsigned Table>
HWY_INLINE Words apply_three(Words a, Words b, Words c) {
  constexpr unsigned off = Table % 16;
  constexpr unsigned on = Table / 16;
  if constexpr (off == on) return apply_two<off>(a, b);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Words{_mm512_ternarylogic_epi64(c.raw, b.raw, a.raw, Table)};  // Highway has no word for it.
#else
  if constexpr (Table == tables::parity) return hn::Xor(hn::Xor(a, b), c);
  if constexpr (Table == tables::xor_and) return hn::Xor(a, hn::And(b, c));
  if constexpr (on == 0) return hn::AndNot(c, apply_two<off>(a, b));
  if constexpr (on == 15) return hn::Or(c, apply_two<off>(a, b));
  return hn::Xor(apply_two<off>(a, b), hn::And(c, apply_two<off ^ on>(a, b)));
#endif
}

}  // namespace cellc::bitwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#pragma once

#include <functional>
#include <vector>

#include "compiler/synthesis/formula.hpp"

namespace cellc::synthesis {

// Formulas with some taps given or exchanged. Unlike `compose`, these keep wide sums whole, and take coarse
// formulas.

/// `formula` with a literal or a constant in the place of each tap.
Formula with_taps(const Formula& formula, const std::function<Formula(Tap)>& replacement);

/// `formula` with `form` in the place of one tally. `value_of` gives the tally from the form, and only rises
/// with it.
Formula with_tally(const Formula& formula, std::size_t tally, const LinearForm& form,
                   const std::function<std::int64_t(std::int64_t)>& value_of);

/// What is left of a formula once some taps are known.
struct Cofactors {
  std::vector<Tap> taps;
  std::vector<Formula> formulas;  ///< All that differ.
  std::vector<int> of_row;        ///< Into `formulas`. Tap i is bit i of the row number.
};

Cofactors cofactors_of(const Formula& formula, std::vector<Tap> taps);

/// Whether `second` is on wherever `first` is. It may miss that it is, if the two are very wide.
bool implies(const Formula& first, const Formula& second);

/// Adds `weight` times a literal or a constant, as 0 or 1, to `form` and `constant`.
void add_literal(const Formula& literal, std::int64_t weight, LinearForm& form, std::int64_t& constant);

/// `test` of how many of these literals or constants are on.
Formula count_test(const std::vector<Formula>& literals, const std::function<bool(std::int64_t)>& test);

/// AND and OR of two literals or constants.
Formula both(const Formula& first, const Formula& second);
Formula either(const Formula& first, const Formula& second);

/// The taps of each plane.
std::vector<std::vector<Tap>> taps_by_plane(const Formula& formula);

}  // namespace cellc::synthesis

#pragma once

#include <optional>
#include <variant>

#include "runtime/tnn/conflict.hpp"
#include "runtime/tnn/half_spaces.hpp"

namespace cellc {

/// A point that gets every pixel of every pair right, and the pixels that led to it.
struct OneStepFit {
  HalfSpaces half_spaces;
  std::vector<mpz_class> point;
};

/// Decides exactly whether the intersection of all pixels' half-spaces is empty.
std::variant<OneStepFit, Conflict> fit_one_step(const WeightSpace& space);

/// The same without the work of proving a no. A yes is exact.
bool finds_one_step_fit(const WeightSpace& space);

}  // namespace cellc

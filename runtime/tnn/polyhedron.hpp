#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/tnn/weight_space.hpp"

namespace cellc {

/// `row . u >= 0` in a `WeightSpace`, or `> 0` if it is strict. The row has no common factor.
struct Inequality {
  std::vector<std::int64_t> row;
  bool strict = false;
};

/// Inequalities of pixels that describe the closure of the exact templates, none implied by the others. Where
/// an on pixel and an off pixel would both do, the off one is taken. The space must hold an exact template.
std::vector<Inequality> irredundant_inequalities(const WeightSpace& space);

/// The same inequalities in cdd's H-format, over the entries of the square template and then the bias.
std::string format_ine(const WeightSpace& space, const std::vector<Inequality>& inequalities);

}  // namespace cellc

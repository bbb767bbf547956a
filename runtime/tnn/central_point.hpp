#pragma once

#include <optional>

#include "runtime/tnn/half_spaces.hpp"

namespace cellc {

/// A point of small whole numbers, near the middle of the cone, that violates none of `half_spaces`. `vertex`
/// is a real point whose rows reach their floors. Nothing if rounding fails, which proves nothing.
std::optional<std::vector<mpz_class>> small_central_point(const HalfSpaces& half_spaces, const Reals& vertex);

}  // namespace cellc

#pragma once

#include <optional>
#include <string>

#include "runtime/grid/geometry.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

struct RandomProgramOptions {
  int statements = 3;                ///< At the top level, at most.
  int depth = 2;                     ///< Of expressions, at most.
  bool wide = true;                  ///< Some reads go beyond the eight nearest cells.
  bool loops = true;                 ///< `repeat`, counted and until stable.
  bool fixed_points = true;          ///< `grow`, `shrink` and `propagate`.
  std::optional<Boundary> boundary;  ///< By default, any of the four.
};

/// The text of a valid rule file with one or two binary inputs and one to three outputs. All its loops end.
/// The same state of `random` gives the same text on every machine.
std::string random_program(Random& random, const RandomProgramOptions& options = {});

}  // namespace cellc

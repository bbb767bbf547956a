#pragma once

#include <optional>
#include <vector>

#include "compiler/explanation/function_writer.hpp"

namespace cellc::printing {

/// A fixed point whose body is one local function.
struct SimpleFixedPoint {
  LocalFunction body;
  std::vector<Cell> cells;
  std::vector<bool> is_iterate;  ///< For each cell.
  bool least = true;
  bool edge = false;
};

/// The fixed point as a call of `propagate`, or the complement of one, if it is that.
std::optional<Phrase> write_propagation(const SimpleFixedPoint& point);

}  // namespace cellc::printing

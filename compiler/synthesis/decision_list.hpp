#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/synthesis/gate.hpp"

namespace cellc::synthesis {

/// What one neighbourhood of one plane says about a function's result.
enum class Ruling : std::uint8_t {
  off,
  on,
  open,  ///< It depends on other planes.
};

/// A ruling for each row of at most 9 variables. Variable i is bit i of the row number.
using Rulings = std::vector<Ruling>;

/// The paper's equation (5): a template that turns a cell on above one hyperplane, turns it off below a
/// parallel one, and between the two keeps its initial state. Its last weight is on that state, and is not
/// negative.
using Cut = Gate;

/// A short chain of cuts, in the order to run them. Whatever state it starts from, it gives each `on` and
/// `off` row that result, and leaves the state of each `open` row as it was. No sum is ever zero. Nothing if
/// none of at most `most` cuts was found within the limits.
std::optional<std::vector<Cut>> find_decision_list(const Rulings& rulings, const GateLimits& limits,
                                                   int effort, int most);

}  // namespace cellc::synthesis

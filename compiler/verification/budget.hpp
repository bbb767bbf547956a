#pragma once

#include <cstdint>
#include <optional>

#include "compiler/lowering/rule.hpp"

namespace cellc {

/// Keeps simulation to a few seconds. It counts work, never time, so that a verdict is the same on every
/// machine.
class SimulationBudget {
 public:
  SimulationBudget(const Network& network, std::optional<std::int64_t> steps);

  bool allows(Size size) const;
  /// Pays for one image, if the budget allows it.
  bool take(Size size);

 private:
  double cells_left_;
};

/// A rule and its network, with no counted loop longer than `passes`.
struct ShortLoops {
  Rule rule;
  Network network;
  std::optional<std::int64_t> steps;
  std::int64_t passes = 0;
};

/// Nothing if the loops are short enough as they are.
std::optional<ShortLoops> with_short_loops(const Rule& rule, const Network& network,
                                           std::optional<std::int64_t> steps);

/// `network` with the layers of each deep stage settling in turn; nothing if it has no such stage.
std::optional<Network> with_shallow_stages(const Network& network);

}  // namespace cellc

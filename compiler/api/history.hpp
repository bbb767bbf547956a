#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/api/run.hpp"

namespace cellc {

/// Receives each plane of a `History`, in the order of its names.
using MomentVisitor = std::function<void(double time, const std::vector<Plane>& planes)>;

/// What some planes go through during a run. It is not stored: each replay runs the program again.
struct History {
  std::string clock;  ///< As in a `Film`.
  double end = 0;
  std::vector<std::string> names;
  /// Visits the start, the end, and moments between them that lie about `interval` apart or nearer.
  /// Given a cell, the planes hold that one alone.
  std::function<void(double interval, std::optional<Offset> cell, const MomentVisitor&)> replay;
};

/// The states of a network's layers. The network and the inputs must outlive the history.
History transient_of(const Network& network, const std::vector<Plane>& inputs,
                     const SimulationOptions& options);

/// The outputs that a rule would have if its last loop ended after 0, 1, 2, ... passes, each pass run by the
/// engine of `options`. Nothing if it has no loop. The inputs must outlive the history.
std::optional<History> generations_of(const Rule& rule, const std::vector<Plane>& inputs,
                                      const RunOptions& options);

}  // namespace cellc

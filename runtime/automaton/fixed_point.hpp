#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/automaton/flood.hpp"
#include "runtime/automaton/iteration.hpp"

namespace cellc::bitwise {

/// Finds a least or greatest fixed point, at a cost that follows the cells that change.
class FixedPointSolver {
 public:
  /// `body` is the nodes between the variable and its new value.
  FixedPointSolver(const PlaneGraph& graph, const node::FixedPoint& fixed_point,
                   std::span<const PlaneId> body, Size size);

  /// `sources` must hold the planes that the body reads from outside.
  BitPlane solve(PlaneTable& sources);

 private:
  void find_moves(const PlaneGraph& graph, std::span<const PlaneId> body);
  std::vector<BitPlane> work_out_gates(const PlaneTable& sources) const;

  node::FixedPoint fixed_point_;
  Size size_;
  Iteration iteration_;
  std::optional<StripProgram> gate_program_;
  std::size_t gate_count_ = 0;
  std::vector<std::pair<Offset, std::size_t>> moves_;  ///< Each with the number of its gate.
  int unsure_border_ = 0;                              ///< So near the edge, the gates may be wrong.
};

}  // namespace cellc::bitwise

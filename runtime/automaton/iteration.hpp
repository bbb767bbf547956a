#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"
#include "runtime/automaton/sparse_passes.hpp"
#include "runtime/automaton/strip_program.hpp"

namespace cellc::bitwise {

/// What one call got done.
struct Advance {
  std::int64_t passes = 0;
  bool stable = false;  ///< The last of them changed nothing.
};

/// The passes of a loop whose body is all `Local` nodes. It runs them in the cheapest way for the moment:
/// several to a sweep of the grid while much changes, and word by word while little does.
class Iteration {
 public:
  Iteration(const PlaneGraph& graph, std::span<const PlaneId> body, std::vector<node::Carried> carried,
            Size size);

  /// Takes `state`, one plane for each variable, on by at least one pass and at most `most`. It sweeps the
  /// grid for at most `most_swept` of them. `sources` must hold the planes that the body reads from outside.
  Advance advance(std::vector<BitPlane>& state, PlaneTable& sources, std::int64_t most,
                  std::int64_t most_swept);

 private:
  Formula unroll(int passes) const;
  void sweep(const StripProgram& program, std::vector<BitPlane>& state, PlaneTable& sources);
  void point_at(const std::vector<BitPlane>& state, PlaneTable& sources) const;
  bool prepare_sparse();
  Advance advance_sparse(std::vector<BitPlane>& state, PlaneTable& sources,
                         std::vector<std::vector<Change>> changes, std::int64_t most);
  std::int64_t advance_dense(std::vector<BitPlane>& state, PlaneTable& sources, std::int64_t most);

  const PlaneGraph& graph_;
  std::span<const PlaneId> body_;
  std::vector<node::Carried> carried_;
  Size size_;
  std::int64_t words_;
  StripProgram one_pass_;
  std::optional<StripProgram> several_passes_;
  std::vector<BitPlane> before_;  ///< The state before the last sweep.

  std::optional<std::vector<PlaneId>> stages_;  ///< The nodes of the body that are read at an offset.
  std::optional<StripProgram> stage_program_;
  std::vector<BitPlane> stage_planes_;
  std::optional<SparsePasses> sparse_;
};

}  // namespace cellc::bitwise

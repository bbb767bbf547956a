#pragma once

#include <span>
#include <vector>

#include "runtime/automaton/box_rule.hpp"
#include "runtime/automaton/gate_merging.hpp"
#include "runtime/automaton/word_kernels.hpp"

namespace cellc::bitwise {

/// Runs a formula over a whole grid, a few rows at a time, so that nothing between its loads and its outputs
/// leaves the processor's cache or needs a plane of its own.
class StripProgram {
 public:
  StripProgram(Formula formula, Size size);

  /// How many copies of the formula, one after another, a sweep must do to keep the processor as busy as the
  /// memory.
  int passes_to_a_sweep() const;

  const std::optional<BoxRule>& box_rule() const { return box_rule_; }

  /// Overwrites `outputs`, which are none of the planes that it reads. Large grids are shared among threads.
  void run(const PlaneTable& sources, std::span<BitPlane> outputs) const;

 private:
  /// The rows of one operation that are at hand while the outputs' strip starts at row y.
  struct Lines {
    int lead = 0;            ///< Its own strip starts at y + lead.
    int kept = 0;            ///< Rows before that, from earlier strips.
    std::size_t offset = 0;  ///< Of its strip in the workspace.
  };

  class Band;

  void plan_rows();
  void plan_memory();

  Formula formula_;
  Size size_;
  std::optional<BoxRule> box_rule_;  ///< If there is one, it runs in place of the operations.
  std::vector<int> order_;           ///< The operations that the outputs need.
  std::vector<Lines> lines_;         ///< For every operation.
  int run_up_ = 0;                   ///< Rows to work through before the first that is wanted.
  RowShape shape_;
  std::size_t workspace_words_ = 0;
};

}  // namespace cellc::bitwise

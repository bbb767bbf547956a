#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/automaton/gate_merging.hpp"
#include "runtime/automaton/word_kernels.hpp"

namespace cellc::bitwise {

/// The cells of one word that have just changed.
struct Change {
  int column = 0;  ///< In words.
  int y = 0;
  Word cells = 0;
};

/// Runs a loop's passes on only the words that read a changed cell, so a pass costs what moves in it.
class SparsePasses {
 public:
  /// Output i of `formula` is the new value of the source `targets[i]`. The last `variables` of them change
  /// together at the end of a pass, and the others one by one before that. Only loads may be shifted.
  SparsePasses(const Formula& formula, std::vector<int> targets, int variables, Size size);

  /// One pass. `planes` are the targets, and `changes` says for each what changed since the pass before
  /// began. Both are brought up to date. It returns the number of words that it worked out.
  std::int64_t run(const PlaneTable& sources, std::span<BitPlane* const> planes,
                   std::vector<std::vector<Change>>& changes);

 private:
  struct Read {
    int source = 0;
    bool edge = false;
    Offset offset;
    Word* values = nullptr;
  };

  /// The box round a cell in which a stage reads one target.
  struct Footprint {
    Offset low;
    Offset high;
    bool is_read = false;
  };

  /// Targets that change together.
  struct Stage {
    int first_target = 0;
    std::vector<Signal> outputs;  ///< Here `op` numbers a block of the workspace.
    std::vector<Read> reads;
    std::vector<Instruction> gates;
    std::vector<Footprint> footprints;  ///< For each target.
    WordBuffer workspace;
  };

  void add_stage(const Formula& formula, int first_target, int count);
  void mark_readers(const Change& change, const Footprint& footprint);
  void gather(const Read& read, const BitPlane* plane, std::span<const Change> words) const;
  void run_stage(Stage& stage, const PlaneTable& sources, std::span<BitPlane* const> planes,
                 std::vector<std::vector<Change>>& changes);

  std::vector<int> targets_;
  Size size_;
  int words_per_row_;
  Boundary boundary_;
  std::vector<Stage> stages_;
  std::vector<Change> due_;  ///< The words that the stage in hand must work out.
  std::vector<std::uint8_t> is_due_;
};

}  // namespace cellc::bitwise

#pragma once

#include <map>
#include <set>

#include "compiler/verification/term.hpp"

namespace cellc::prover {

/// Think of each plane that a claim leaves free as going on beyond the edge, with the values that reads find
/// there. A term that reads only further out then gives its own edge value by itself, so a read of it need
/// not ask where the edge is. A proof that way holds for any cells beyond the edge, and so for the true ones.
class OutwardReads {
 public:
  /// For the terms that `roots` read, as far as the `closed` ones.
  OutwardReads(const Terms& terms, const std::set<int>& closed, std::set<int> roots);

  /// Whether `read`, which lands at `at`, may ignore the edge.
  bool ignores_edge(const TermRead& read, Offset at) const;

 private:
  struct Habit {
    Offset least;  ///< The corners of a box round the term's reads and its own cell.
    Offset most;
    bool edge = false;  ///< What it gives where all of those are beyond the edge.
  };

  bool is_fixed_;
  std::map<int, Habit> habits_;
};

}  // namespace cellc::prover

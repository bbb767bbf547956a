#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "compiler/verification/literal.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc::prover {

/// A plane's cells on 64 small images at once: a word for each cell, and a bit for each image.
using Sample = std::vector<std::uint64_t>;

/// The edge value belongs to the read, so two planes that differ only beyond the edge are one term.
struct TermRead {
  Literal plane;
  Offset offset;
  bool edge = false;
};

/// A plane in a proof.
struct Term {
  enum class Kind {
    free,   ///< Any plane at all: an input, or the state of a loop.
    local,  ///< `function` of `reads`.
    least,  ///< The least plane that equals `body` when it stands for the iterate.
  };

  Kind kind = Kind::local;
  std::vector<TermRead> reads;
  LocalFunction function;
  Literal body;
  Literal unfolded;  ///< `body` with this term in place of the iterate.
  /// For a free plane: the input that it is, or starts as. It serves only to draw counterexamples.
  std::optional<Literal> input;
  int depth = 0;  ///< The most reads of a neighbour on a path to a free plane.
  bool reads_iterate = false;
  Sample sample;
};

/// Term 0 is the constant off, term 1 the iterate of every fixed point, and the inputs follow.
struct Terms {
  static constexpr int iterate = 1;
  static constexpr int first_input = 2;

  Boundary boundary;
  int input_count = 0;
  std::deque<Term> nodes;
};

}  // namespace cellc::prover

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// Pictures inside a rule file that say what it should do.
struct Example {
  std::vector<Plane> inputs;                     ///< One for each input.
  std::vector<std::optional<BitPlane>> outputs;  ///< One for each output; some may be left unsaid.
  SourceSpan span;
};

/// A rule, lowered.
struct Rule {
  PlaneGraph graph;
  /// The blocks of the graph's `External` nodes, each a small network of its own. An input's boundary there
  /// is what the block must see, even where the plane that feeds it has another.
  std::vector<Network> hand_written;
  std::vector<Example> examples;
  std::vector<Diagnostic> warnings;
  std::shared_ptr<const SourceFile> source;  ///< Null for a rule that was not written as text.
};

/// The rule's own answer: the `ca` engine, with hand-written layers simulated.
std::vector<Plane> run_rule(const Rule& rule, const std::vector<Plane>& inputs);

}  // namespace cellc

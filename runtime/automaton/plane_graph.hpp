#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/grid/plane.hpp"
#include "runtime/logic/sum_test.hpp"
#include "runtime/logic/truth_table.hpp"
#include "runtime/support/diagnostic.hpp"

namespace cellc {

/// An index into `PlaneGraph::nodes`. A node names only earlier nodes.
using PlaneId = int;

/// A read of `plane` at `offset` from the cell in hand. Beyond the edge it gives that plane's `Node::edge`
/// under a fixed boundary, and otherwise wraps or copies. So a read of a read is not always one read at the
/// sum of their offsets.
struct Tap {
  PlaneId plane = 0;
  Offset offset;

  auto operator<=>(const Tap&) const = default;
};

using LocalFunction = std::variant<TruthTable, SumTest>;

namespace node {

struct Input {
  int index = 0;  ///< Into `PlaneGraph::inputs`.
};

/// Each cell is a function of its taps; variable i is tap i. Constants, shifts and logic are all of this
/// kind.
struct Local {
  std::vector<Tap> taps;
  LocalFunction function;
};

/// Stands for the present iterate of the one `FixedPoint` or `Loop` that names it.
struct Variable {};

/// The least or greatest plane that equals `body` when `variable` stands for it. Only `Local` nodes lie
/// between the two, and together they are monotone in `variable`. The node's edge is the variable's.
struct FixedPoint {
  PlaneId variable = 0;
  PlaneId body = 0;
  bool least = true;
};

struct Carried {
  PlaneId variable = 0;
  PlaneId entry = 0;  ///< Its cells before the first pass.
  PlaneId next = 0;   ///< Its cells after a pass. All of a loop's variables change together.
};

/// Not itself a plane: `Part` i is variable i after the last pass.
struct Loop {
  std::vector<Carried> carried;
  std::optional<std::int64_t> passes;  ///< Nothing: until a pass changes no variable.
};

/// Hand-written layers, which the graph's user runs. Not itself a plane: `Part` i is the block's output i.
struct External {
  int block = 0;
  std::vector<PlaneId> reads;  ///< One for each input of the block.
};

/// One result of a `Loop` or an `External`. An `External`'s may be gray: a tap reads it as on above zero.
struct Part {
  PlaneId whole = 0;
  int index = 0;
};

}  // namespace node

using Operation = std::variant<node::Input, node::Local, node::Variable, node::FixedPoint, node::Loop,
                               node::External, node::Part>;

struct Node {
  Operation operation;
  /// What a tap reads beyond the edge under a fixed boundary; false under the others. It is often the
  /// operation's value on its operands' edges, but not always: `outside` is a constant off whose edge is on.
  bool edge = false;
  std::string name;  ///< The user's, if any. Names may repeat.
  SourceSpan span;
};

struct GraphInput {
  std::string name;
  PlaneKind kind = PlaneKind::binary;
};

struct GraphOutput {
  std::string name;
  PlaneId plane = 0;
};

/// What a rule means, with no word of templates.
struct PlaneGraph {
  Boundary boundary;  ///< Off, on, wrap or copy.
  std::vector<GraphInput> inputs;
  std::vector<Node> nodes;
  std::vector<GraphOutput> outputs;

  PlaneId add(Node node);
  /// Adds a `Local` node whose edge is its function of its taps' edges.
  PlaneId add_local(std::vector<Tap> taps, LocalFunction function);

  /// What a read beyond the edge of `plane` gives.
  Boundary boundary_of(PlaneId plane) const;
};

bool evaluate(const LocalFunction& function, const std::vector<bool>& variables);

/// The nodes that `operation` names, its own variables included.
std::vector<PlaneId> operands_of(const Operation& operation);

/// The radius of the farthest tap in `graph`.
int widest_read(const PlaneGraph& graph);

/// The order of evaluation. Each node that an output needs belongs to the innermost `Loop` or `FixedPoint`
/// whose variables it depends on, or else to the top. So what a loop does not change is worked out before it.
struct Scopes {
  std::vector<PlaneId> top;
  std::vector<std::vector<PlaneId>> inside;  ///< For each node; in rising order, and without its variables.
};

Scopes find_scopes(const PlaneGraph& graph);

}  // namespace cellc

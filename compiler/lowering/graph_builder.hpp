#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

struct WeightedTap {
  Tap tap;
  std::int64_t weight = 0;
};

/// An integer for each cell: the constant, plus the weights of the taps that are on.
struct TapSum {
  std::vector<WeightedTap> terms;
  std::int64_t constant = 0;
};

/// Whether reading at `outer` a plane that was itself read at `inner` is the same, in every cell, as one
/// read.
bool reads_merge(Offset inner, Offset outer, Boundary boundary);

/// Thrown when a rule holds more reads than the limit on operations allows.
struct TooManyReads : std::exception {};

/// Builds a plane graph in which equal nodes are shared and constants are folded.
///
/// A plane is passed around as a `Tap`, so a shift needs no node until it is shifted again. Every result has
/// the edge value that its operation gives on the edge values of its operands.
class GraphBuilder {
 public:
  explicit GraphBuilder(Boundary boundary) { graph_.boundary = boundary; }

  PlaneGraph& graph() { return graph_; }
  Node& node(PlaneId plane) { return graph_.nodes[plane]; }
  /// New nodes point here.
  void set_span(const SourceSpan& span) { span_ = span; }
  const SourceSpan& span() const { return span_; }
  /// Counts memory that the rule's expansion takes.
  void charge(std::size_t reads);

  /// A node that is never shared.
  PlaneId add(Operation operation, bool edge = false);
  PlaneId add_input(const std::string& name, PlaneKind kind);
  /// The variable of a fixed point, and for any node the outermost such variable that it reads.
  PlaneId add_unknown(bool edge);
  std::optional<PlaneId> unknown_under(PlaneId plane) const;

  Tap constant(bool value);
  Tap outside();
  Tap negation(Tap plane);
  Tap choice(Tap condition, Tap then, Tap otherwise);
  Tap all_of(std::vector<Tap> planes);
  Tap any_of(std::vector<Tap> planes);
  Tap parity_of(std::vector<Tap> planes);
  /// `function` takes a row number, whose bit i is tap i.
  Tap table(const std::vector<Tap>& taps, const std::function<bool(std::size_t)>& function);
  /// The ranges may overlap, and come in any order.
  Tap test(TapSum sum, std::vector<Range> accepted);
  Tap shift(Tap plane, Offset offset);
  std::vector<Tap> around(Tap plane, const std::vector<Offset>& offsets);

  /// Orders the terms, adds up those of one tap, and folds those of constants.
  void simplify(TapSum& sum);

  /// The value of a plane that has one everywhere, beyond the edge too.
  std::optional<bool> constant_value(Tap plane) const;
  /// A hand-written layer's output, which need not be saturated.
  bool is_analog(PlaneId plane) const;

  PlaneId node_of(Tap plane);
  /// A node with the same cells, as bits, and this edge value.
  PlaneId with_edge(Tap plane, bool edge);
  bool edge_of_taps(const node::Local& local) const;

  /// The graph, without the nodes that no output needs. Inputs stay.
  PlaneGraph finish();

 private:
  PlaneId share(node::Local local, std::optional<bool> edge = {});
  Tap count_is(const std::vector<Tap>& planes, const std::vector<Range>& accepted);

  PlaneGraph graph_;
  SourceSpan span_;
  std::unordered_multimap<std::uint64_t, PlaneId> locals_by_hash_;
  std::vector<PlaneId> outermost_unknown_;
  std::size_t reads_ = 0;
};

}  // namespace cellc

#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "runtime/automaton/bit_circuit.hpp"
#include "runtime/automaton/gate_merging.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc::bitwise {

/// Whether a node is a constant, or a copy or inverse of a plane that is stored anyway. A circuit that reads
/// such a node works it out for itself, at no cost.
bool is_free(const PlaneGraph& graph, PlaneId id);

/// Gates for a node, given the values of its taps.
Signal build_local(Circuit& circuit, const node::Local& local, std::span<const Signal> inputs);

/// Turns `Local` nodes into one circuit. Any other plane that they read is a load, with its id as the source.
class Translator {
 public:
  /// `nodes` are those that will be translated.
  Translator(const PlaneGraph& graph, std::span<const PlaneId> nodes);

  Circuit& circuit() { return circuit_; }
  bool is_shifted(PlaneId id) const { return shifted_.contains(id); }

  /// Works a node out from the present values of its taps.
  void translate(PlaneId id);
  void define(PlaneId id, Signal value);
  Signal read(PlaneId id, Offset offset = {});

  /// The circuit for these outputs, made small.
  Formula finish(std::vector<Signal> outputs) &&;

 private:
  const PlaneGraph& graph_;
  Circuit circuit_;
  std::set<PlaneId> shifted_;
  std::map<PlaneId, Signal> values_;
};

}  // namespace cellc::bitwise

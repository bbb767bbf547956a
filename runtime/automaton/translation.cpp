#include "runtime/automaton/translation.hpp"

#include "runtime/automaton/sum_gates.hpp"
#include "runtime/automaton/table_gates.hpp"

namespace cellc::bitwise {

bool is_free(const PlaneGraph& graph, PlaneId id) {
  const auto* local = std::get_if<node::Local>(&graph.nodes[id].operation);
  if (local == nullptr || local->taps.size() > 1) return false;
  return local->taps.empty() ||
         (local->taps[0].offset == Offset{} &&
          !std::holds_alternative<node::Local>(graph.nodes[local->taps[0].plane].operation));
}

Signal build_local(Circuit& circuit, const node::Local& local, std::span<const Signal> inputs) {
  if (const auto* table = std::get_if<TruthTable>(&local.function))
    return build_table(circuit, *table, inputs);
  return build_sum(circuit, std::get<SumTest>(local.function), local.taps, inputs);
}

Translator::Translator(const PlaneGraph& graph, std::span<const PlaneId> nodes)
    : graph_(graph), circuit_(graph.boundary.kind) {
  for (const PlaneId id : nodes) {
    for (const Tap& tap : std::get<node::Local>(graph.nodes[id].operation).taps) {
      if (tap.offset != Offset{}) shifted_.insert(tap.plane);
    }
  }
}

void Translator::translate(PlaneId id) {
  const auto& local = std::get<node::Local>(graph_.nodes[id].operation);
  std::vector<Signal> inputs;
  inputs.reserve(local.taps.size());
  for (const Tap& tap : local.taps) inputs.push_back(read(tap.plane, tap.offset));
  define(id, build_local(circuit_, local, inputs));
}

void Translator::define(PlaneId id, Signal value) {
  // If any reader needs the plane's boundary, all take that form, so that it is worked out only once.
  values_[id] = is_shifted(id) ? circuit_.bounded(value, graph_.nodes[id].edge) : value;
}

Signal Translator::read(PlaneId id, Offset offset) {
  const bool edge = graph_.nodes[id].edge;
  if (!values_.contains(id)) is_free(graph_, id) ? translate(id) : define(id, circuit_.load(id, edge));
  return circuit_.read(values_[id], edge, offset);
}

Formula Translator::finish(std::vector<Signal> outputs) && {
  return merge_gates({std::move(circuit_), std::move(outputs)});
}

}  // namespace cellc::bitwise

#include "runtime/automaton/plane_graph.hpp"

#include <algorithm>
#include <iterator>

#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

std::vector<PlaneId> variables_bound_by(const Operation& operation) {
  std::vector<PlaneId> variables;
  if (const auto* fixed_point = std::get_if<node::FixedPoint>(&operation)) {
    variables.push_back(fixed_point->variable);
  } else if (const auto* loop = std::get_if<node::Loop>(&operation)) {
    for (const node::Carried& carried : loop->carried) variables.push_back(carried.variable);
  }
  return variables;
}

}  // namespace

PlaneId PlaneGraph::add(Node node) {
  nodes.push_back(std::move(node));
  return static_cast<PlaneId>(nodes.size()) - 1;
}

PlaneId PlaneGraph::add_local(std::vector<Tap> taps, LocalFunction function) {
  std::vector<bool> edges;
  edges.reserve(taps.size());
  for (const Tap& tap : taps) edges.push_back(nodes[tap.plane].edge);
  const bool edge = boundary.is_fixed() && evaluate(function, edges);
  return add({.operation = node::Local{std::move(taps), std::move(function)}, .edge = edge});
}

Boundary PlaneGraph::boundary_of(PlaneId plane) const {
  return boundary.is_fixed() ? Boundary::fixed(nodes[plane].edge ? 1 : -1) : boundary;
}

bool evaluate(const LocalFunction& function, const std::vector<bool>& variables) {
  if (const auto* table = std::get_if<TruthTable>(&function)) {
    std::size_t row = 0;
    for (std::size_t i = 0; i < variables.size(); ++i) row |= std::size_t{variables[i]} << i;
    return table->at(row);
  }
  const auto& test = std::get<SumTest>(function);
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < variables.size(); ++i) sum += variables[i] ? test.weights[i] : 0;
  return test.accepts(sum);
}

std::vector<PlaneId> operands_of(const Operation& operation) {
  std::vector<PlaneId> operands;
  std::visit(
      Overloaded{
          [&](const node::Local& local) {
            for (const Tap& tap : local.taps) operands.push_back(tap.plane);
          },
          [&](const node::FixedPoint& fixed_point) { operands = {fixed_point.variable, fixed_point.body}; },
          [&](const node::Loop& loop) {
            for (const node::Carried& carried : loop.carried) {
              operands.insert(operands.end(), {carried.variable, carried.entry, carried.next});
            }
          },
          [&](const node::External& external) { operands = external.reads; },
          [&](const node::Part& part) { operands = {part.whole}; },
          [](const auto&) {},
      },
      operation);
  return operands;
}

int widest_read(const PlaneGraph& graph) {
  int radius = 0;
  for (const Node& node : graph.nodes) {
    if (const auto* local = std::get_if<node::Local>(&node.operation)) {
      for (const Tap& tap : local->taps) radius = std::max(radius, tap.offset.radius());
    }
  }
  return radius;
}

Scopes find_scopes(const PlaneGraph& graph) {
  const auto count = static_cast<PlaneId>(graph.nodes.size());
  std::vector<bool> needed(count);
  std::vector<PlaneId> binder(count);
  for (const GraphOutput& output : graph.outputs) needed[output.plane] = true;
  for (PlaneId id = count - 1; id >= 0; --id) {
    if (!needed[id]) continue;
    for (const PlaneId operand : operands_of(graph.nodes[id].operation)) needed[operand] = true;
    for (const PlaneId variable : variables_bound_by(graph.nodes[id].operation)) binder[variable] = id;
  }

  // An inner scope closes first, so the lowest binder that a node depends on is the innermost.
  Scopes scopes{.inside = std::vector<std::vector<PlaneId>>(count)};
  std::vector<std::vector<PlaneId>> open_binders(count);
  for (PlaneId id = 0; id < count; ++id) {
    if (!needed[id]) continue;
    std::vector<PlaneId>& open = open_binders[id];
    if (std::holds_alternative<node::Variable>(graph.nodes[id].operation)) {
      open = {binder[id]};
      continue;
    }
    for (const PlaneId operand : operands_of(graph.nodes[id].operation)) {
      std::vector<PlaneId> merged;
      std::ranges::set_union(open, open_binders[operand], std::back_inserter(merged));
      open = std::move(merged);
    }
    std::erase(open, id);
    (open.empty() ? scopes.top : scopes.inside[open.front()]).push_back(id);
  }
  return scopes;
}

}  // namespace cellc

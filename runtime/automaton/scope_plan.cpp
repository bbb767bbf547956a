#include "runtime/automaton/scope_plan.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/automaton/translation.hpp"

namespace cellc::bitwise {
namespace {

/// A circuit runs up to its first row from as far away as it reads, and keeps rows for many of its nodes.
constexpr int most_reach = 64;
constexpr std::size_t most_fused_nodes = 4096;

/// Calls `visit` with each stored plane that a node, or any node inside it, reads.
template <typename Visit>
void visit_stored_reads(const PlaneGraph& graph, const Scopes& scopes, PlaneId id, Visit& visit) {
  const bool is_local = std::holds_alternative<node::Local>(graph.nodes[id].operation);
  for (const PlaneId operand : operands_of(graph.nodes[id].operation)) {
    const bool free = is_free(graph, operand);
    if (free) visit_stored_reads(graph, scopes, operand, visit);
    if (!free || !is_local) visit(operand);
  }
  for (const PlaneId inner : scopes.inside[id]) visit_stored_reads(graph, scopes, inner, visit);
}

std::size_t length_of_step(const PlaneGraph& graph, std::span<const PlaneId> nodes) {
  std::unordered_map<PlaneId, int> reaches;
  std::size_t length = 0;
  for (; length < std::min(nodes.size(), most_fused_nodes); ++length) {
    const auto* local = std::get_if<node::Local>(&graph.nodes[nodes[length]].operation);
    if (local == nullptr) break;
    int reach = 0;
    for (const Tap& tap : local->taps) reach = std::max(reach, reaches[tap.plane] + std::abs(tap.offset.dy));
    if (reach > most_reach) break;
    reaches[nodes[length]] = reach;
  }
  return std::max<std::size_t>(length, 1);
}

}  // namespace

std::vector<PlanStep> plan_scope(const PlaneGraph& graph, const Scopes& scopes,
                                 std::span<const PlaneId> nodes, std::span<const PlaneId> results) {
  std::vector<PlanStep> steps;
  std::unordered_map<PlaneId, std::size_t> last_reader;
  const auto note_read = [&](PlaneId id) { last_reader[id] = steps.size(); };
  while (!nodes.empty()) {
    const std::span<const PlaneId> step = nodes.first(length_of_step(graph, nodes));
    for (const PlaneId id : step) visit_stored_reads(graph, scopes, id, note_read);
    steps.push_back({step});
    nodes = nodes.subspan(step.size());
  }
  for (const PlaneId result : results) note_read(result);

  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const PlaneId id : steps[i].nodes) {
      const std::size_t reader = last_reader[id];
      if (reader <= i) continue;
      steps[i].stored.push_back(id);
      if (reader < steps.size()) steps[reader].released.push_back(id);
    }
  }
  return steps;
}

}  // namespace cellc::bitwise

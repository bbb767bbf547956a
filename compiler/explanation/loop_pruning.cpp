#include "compiler/explanation/loop_pruning.hpp"

#include <map>

#include "compiler/explanation/reading.hpp"

namespace cellc::printing {
namespace {

/// A result that a pass only writes is taken from a variable that the pass reads, if one gets the same plane.
void share_results(PlaneGraph& graph) {
  std::map<PlaneId, std::set<PlaneId>> reads;
  for (Node& node : graph.nodes) {
    auto* part = std::get_if<node::Part>(&node.operation);
    const auto* loop =
        part == nullptr ? nullptr : std::get_if<node::Loop>(&graph.nodes[part->whole].operation);
    if (loop == nullptr || loop->passes == 0) continue;
    if (!reads.contains(part->whole)) reads[part->whole] = read_by_pass(graph, *loop);
    for (int i = 0; i < std::ssize(loop->carried); ++i) {
      const node::Carried& other = loop->carried[i];
      if (reads[part->whole].contains(other.variable) && other.next == loop->carried[part->index].next)
        part->index = i;
    }
  }
}

std::vector<bool> needed_nodes(const PlaneGraph& graph) {
  std::map<PlaneId, node::Carried> carried_by;
  for (const Node& node : graph.nodes) {
    if (const auto* loop = std::get_if<node::Loop>(&node.operation)) {
      for (const node::Carried& carried : loop->carried) carried_by[carried.variable] = carried;
    }
  }
  std::vector<bool> needed(graph.nodes.size());
  std::vector<PlaneId> pending;
  pending.reserve(graph.outputs.size());
  for (const GraphOutput& output : graph.outputs) pending.push_back(output.plane);
  while (!pending.empty()) {
    const PlaneId id = pending.back();
    pending.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    const auto* part = std::get_if<node::Part>(&graph.nodes[id].operation);
    const auto* loop =
        part == nullptr ? nullptr : std::get_if<node::Loop>(&graph.nodes[part->whole].operation);
    if (loop != nullptr) {
      pending.push_back(loop->carried[part->index].variable);
    } else if (carried_by.contains(id)) {
      pending.insert(pending.end(), {carried_by[id].entry, carried_by[id].next});
    } else {
      for (const PlaneId operand : operands_of(graph.nodes[id].operation)) pending.push_back(operand);
    }
  }
  return needed;
}

}  // namespace

PlaneGraph without_idle_variables(PlaneGraph graph) {
  share_results(graph);
  const std::vector<bool> needed = needed_nodes(graph);
  const auto is_idle = [&](const node::Carried& carried) { return !needed[carried.variable]; };
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (auto* loop = std::get_if<node::Loop>(&node->operation)) std::erase_if(loop->carried, is_idle);
    auto* part = std::get_if<node::Part>(&node->operation);
    if (const auto* loop =
            part == nullptr ? nullptr : std::get_if<node::Loop>(&graph.nodes[part->whole].operation)) {
      part->index -= static_cast<int>(
          std::count_if(loop->carried.begin(), loop->carried.begin() + part->index, is_idle));
    }
  }
  return graph;
}

}  // namespace cellc::printing

#include "compiler/scheduling/free_running.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/scheduling/cascaded_propagation.hpp"
#include "compiler/scheduling/self_timed_loop.hpp"
#include "compiler/synthesis/refusal.hpp"
#include "runtime/network/analysis.hpp"

namespace cellc {
namespace {

[[noreturn]] void refuse_free_running(const SourceSpan& span, const std::string& reason) {
  synthesis::refuse(
      span, fmt::format("no free-running network: {}; --target staged has a controller for that", reason));
}

/// One counter paces everything, so all else must be gates that settle within one of its cycles.
void require_one_local_loop(const PlaneGraph& graph) {
  const Scopes scopes = find_scopes(graph);
  const auto is_loop = [&](PlaneId id) {
    return std::holds_alternative<node::Loop>(graph.nodes[id].operation);
  };
  const auto loop = std::ranges::find_if(scopes.top, is_loop);
  if (loop == scopes.top.end()) return;
  for (const auto* scope : {&scopes.inside[*loop], &scopes.top}) {
    const std::string where = scope == &scopes.top ? "beside a loop" : "inside a loop";
    for (const PlaneId id : *scope) {
      const Node& node = graph.nodes[id];
      if (is_loop(id) && id != *loop)
        refuse_free_running(node.span, "a loop " + where + " must be told when to start");
      if (std::holds_alternative<node::FixedPoint>(node.operation)) {
        refuse_free_running(node.span, "propagation " + where + " takes a time that no cell can know");
      }
      if (std::holds_alternative<node::External>(node.operation)) {
        refuse_free_running(node.span,
                            "a hand-written layer " + where + " takes a time that no cell can know");
      }
    }
  }
}

/// Synthesis can make a loop that the rule does not have, and so that `require_one_local_loop` did not see.
void require_only_gates_beside_loop(const PlaneGraph& graph, const Network& staged, std::ptrdiff_t loops) {
  const std::string cause = "a fixed point that fits no propagation layer is a loop, and ";
  for (const Node& node : graph.nodes) {
    if (!std::holds_alternative<node::External>(node.operation)) continue;
    refuse_free_running(node.span,
                        cause + "a hand-written layer beside it takes a time that no cell can know");
  }
  const auto propagates = [](const LayerClass& layer) { return layer.propagation; };
  if (loops > 1 || std::ranges::any_of(classify_layers(staged), propagates))
    refuse_free_running({}, cause + "other propagation stands beside it");
}

void require_chip_limits(const Layer& layer, const CompileOptions& options) {
  synthesis::Demands demands = synthesis::demands_of(layer);
  demands.robustness = robustness(layer, noted_margin(layer).value());
  synthesis::require_limits(demands, options, {}, "the free-running layer '" + layer.name + "'");
}

}  // namespace

Network free_running(const Rule& rule, Network staged, const CompileOptions& options) {
  require_one_local_loop(rule.graph);
  const std::vector<const Step*> steps = all_steps(staged.schedule);
  const auto loops = std::ranges::count_if(steps, [](const Step* step) {
    return std::holds_alternative<step::Repeat>(step->action) ||
           std::holds_alternative<step::UntilStable>(step->action);
  });
  if (loops == 0) return cascaded_propagation(std::move(staged), options.max_size);
  require_only_gates_beside_loop(rule.graph, staged, loops);
  Network network = self_timed_loop(std::move(staged));
  for (const Layer& layer : network.layers) require_chip_limits(layer, options);
  return network;
}

}  // namespace cellc

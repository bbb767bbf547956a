#include "compiler/scheduling/single_layer_form.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/synthesis/refusal.hpp"
#include "runtime/network/wiring.hpp"

namespace cellc {
namespace {

/// A layer can wait for the others of its stage only if their transients leave no trace in it.
std::optional<std::string> coupling_fault(const Wiring& wiring, const std::vector<int>& stage) {
  for (const std::vector<int>& group : feedback_groups(wiring, stage)) {
    if (group.size() > 1) return fmt::format("the layers {} are coupled", wiring.quoted_names(group));
    const int layer = group.front();
    const bool remembers =
        wiring.excess_feedback(layer) > 0 || wiring.reads_itself(layer) || wiring.network().discrete_time;
    std::optional<int> moving;
    for (const WiredTerm& term : wiring.terms(layer)) {
      if (term.plane != layer && std::ranges::contains(stage, term.plane)) moving = term.plane;
    }
    if (remembers && moving) {
      return fmt::format("'{}' is coupled to '{}', which it reads while both move", wiring.layer(layer).name,
                         wiring.layer(*moving).name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> template_fault(const Wiring& wiring, int index, int max_radius) {
  const Layer& layer = wiring.layer(index);
  if (layer.radius() > max_radius) {
    return fmt::format("'{0}' is {1}x{1}, wider than {2}x{2}", layer.name, 2 * layer.radius() + 1,
                       2 * max_radius + 1);
  }
  std::set<int> others;
  std::optional<Boundary> boundary;
  for (const WiredTerm& term : wiring.terms(index)) {
    if (term.plane != index) others.insert(term.plane);
    if (term.offset == Offset{}) continue;
    if (boundary && *boundary != wiring.boundary(term.plane)) {
      return fmt::format("'{}' reads planes with two boundaries", layer.name);
    }
    boundary = wiring.boundary(term.plane);
  }
  if (others.size() > 1) return fmt::format("'{}' reads {} other planes", layer.name, others.size());
  return std::nullopt;
}

std::vector<Step> parted_stages(const Wiring& wiring, const std::vector<Step>& steps) {
  std::vector<Step> parted;
  for (Step step : steps) {
    if (const auto* settle = std::get_if<step::Settle>(&step.action)) {
      for (const std::vector<int>& group : feedback_groups(wiring, wiring.planes(settle->layers))) {
        parted.emplace_back().action = step::Settle{{wiring.layer(group.front()).name}};
      }
      continue;
    }
    if (auto* loop = std::get_if<step::Repeat>(&step.action))
      loop->steps = parted_stages(wiring, loop->steps);
    if (auto* loop = std::get_if<step::UntilStable>(&step.action))
      loop->steps = parted_stages(wiring, loop->steps);
    parted.push_back(std::move(step));
  }
  return parted;
}

}  // namespace

std::optional<std::string> single_layer_fault(const Network& network, int max_radius) {
  const Wiring wiring(network);
  for (const Step* step : all_steps(network.schedule)) {
    if (std::holds_alternative<step::FreeRun>(step->action)) return "the layers of a free run are coupled";
    const auto* settle = std::get_if<step::Settle>(&step->action);
    if (settle == nullptr) continue;
    const std::vector<int> stage = wiring.planes(settle->layers);
    if (auto fault = coupling_fault(wiring, stage)) return fault;
    for (const int layer : stage) {
      if (auto fault = template_fault(wiring, layer, max_radius)) return fault;
    }
  }
  return std::nullopt;
}

Network one_layer_at_a_time(Network network) {
  network.schedule = parted_stages(Wiring(network), network.schedule);
  return network;
}

std::vector<Network> blocks_one_at_a_time(const Rule& rule) {
  std::vector<Network> blocks = rule.hand_written;
  const Scopes scopes = find_scopes(rule.graph);
  const auto part_blocks_in = [&](const std::vector<PlaneId>& scope) {
    for (const PlaneId id : scope) {
      const auto* external = std::get_if<node::External>(&rule.graph.nodes[id].operation);
      if (external == nullptr) continue;
      Network& block = blocks[external->block];
      if (const std::optional<std::string> fault = single_layer_fault(block, 1)) {
        synthesis::refuse(rule.graph.nodes[id].span,
                          "the single-layer form runs one 3x3 template at a time, but " + *fault);
      }
      block = one_layer_at_a_time(block);
    }
  };
  part_blocks_in(scopes.top);
  std::ranges::for_each(scopes.inside, part_blocks_in);
  return blocks;
}

}  // namespace cellc

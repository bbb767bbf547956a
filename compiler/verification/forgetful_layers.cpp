#include "compiler/verification/forgetful_layers.hpp"

#include <set>

#include "runtime/network/wiring.hpp"

namespace cellc {
namespace {

/// The layers of a stage that can remember, and all in the stage that feed them.
std::set<int> remembered_in(const Wiring& wiring, const std::vector<int>& layers) {
  std::set<int> remembered;
  std::vector<std::vector<int>> groups = feedback_groups(wiring, layers);
  std::ranges::reverse(groups);
  for (const std::vector<int>& group : groups) {
    const int first = group.front();
    if (group.size() == 1 && !wiring.reads_itself(first) && wiring.excess_feedback(first) == 0 &&
        !remembered.contains(first))
      continue;
    for (const int layer : group) {
      remembered.insert(layer);
      for (const WiredTerm& term : wiring.terms(layer)) remembered.insert(term.plane);
    }
  }
  return remembered;
}

}  // namespace

std::vector<std::string> forgetful_layers(const Network& network) {
  std::vector<std::string> found;
  if (network.discrete_time) return found;
  const Wiring wiring(network);
  std::set<int> used;
  for (const Step* step : all_steps(network.schedule)) {
    const auto* counted = std::get_if<step::Repeat>(&step->action);
    if (std::holds_alternative<step::FreeRun>(step->action) || (counted != nullptr && counted->passes == 0))
      break;
    if (const auto* loop = std::get_if<step::UntilStable>(&step->action)) {
      for (const int layer : wiring.planes(loop->layers)) used.insert(layer);
    } else if (const auto* load = std::get_if<step::Load>(&step->action)) {
      for (const step::Assignment& assignment : load->assignments) {
        used.insert(wiring.plane(assignment.layer));
        if (const auto* source = std::get_if<std::string>(&assignment.source))
          used.insert(wiring.plane(*source));
      }
    } else if (const auto* settle = std::get_if<step::Settle>(&step->action)) {
      const std::vector<int> layers = wiring.planes(settle->layers);
      const std::set<int> remembered = remembered_in(wiring, layers);
      for (const int layer : layers) {
        if (used.insert(layer).second && !remembered.contains(layer))
          found.push_back(wiring.layer(layer).name);
      }
      for (const int layer : layers) {
        for (const WiredTerm& term : wiring.terms(layer)) used.insert(term.plane);
      }
    }
  }
  return found;
}

}  // namespace cellc

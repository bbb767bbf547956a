#include "runtime/network/race_freedom.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace cellc {
namespace {

/// `layers` parted into sets that are coupled in either direction, with polarities; nothing on a conflict.
std::optional<std::vector<CooperativeGroup>> cooperative_parts(const Wiring& wiring,
                                                               const std::set<int>& layers) {
  std::map<int, std::set<std::pair<int, int>>> signed_links;
  for (const int layer : layers) {
    if (wiring.excess_feedback(layer) < 0) return std::nullopt;
    for (const WiredTerm& term : wiring.terms(layer)) {
      if (!layers.contains(term.plane)) continue;
      signed_links[layer].emplace(term.plane, term.weight > 0 ? 1 : -1);
      signed_links[term.plane].emplace(layer, term.weight > 0 ? 1 : -1);
    }
  }
  std::vector<CooperativeGroup> parts;
  std::map<int, int> polarity;
  for (const int first : layers) {
    if (!polarity.emplace(first, 1).second) continue;
    CooperativeGroup part{{first}, {1}};
    for (std::size_t i = 0; i < part.layers.size(); ++i) {
      for (const auto& [other, sign] : signed_links[part.layers[i]]) {
        const int wanted = part.polarities[i] * sign;
        if (polarity.emplace(other, wanted).second) {
          part.layers.push_back(other);
          part.polarities.push_back(wanted);
        }
        if (polarity[other] != wanted) return std::nullopt;
      }
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace

std::optional<CooperativeGroup> make_cooperative(const Wiring& wiring, const std::vector<int>& layers) {
  const auto parts = cooperative_parts(wiring, {layers.begin(), layers.end()});
  return parts && parts->size() == 1 ? std::optional(parts->front()) : std::nullopt;
}

std::optional<RaceFreeStage> find_race_freedom(const Wiring& wiring, const std::vector<int>& layers) {
  const std::set<int> moving(layers.begin(), layers.end());
  const std::vector<std::vector<int>> groups = feedback_groups(wiring, layers);

  // A layer that can remember a transient must be cooperative with everything upstream of it.
  std::set<int> timing_matters;
  RaceFreeStage stage;
  for (const auto& group : std::views::reverse(groups)) {
    const int first = group.front();
    const auto reads = [&](auto test) { return std::ranges::any_of(wiring.terms(first), test); };
    const bool loops = group.size() > 1 || wiring.reads_itself(first);
    const bool latches = wiring.excess_feedback(first) > 0 &&
                         reads([&](const WiredTerm& term) { return moving.contains(term.plane); });
    if (!loops && !latches && !timing_matters.contains(first)) {
      stage.gates.push_back(first);
      continue;
    }
    for (const int layer : group) {
      timing_matters.insert(layer);
      for (const WiredTerm& term : wiring.terms(layer)) {
        if (moving.contains(term.plane)) timing_matters.insert(term.plane);
      }
    }
  }
  std::ranges::reverse(stage.gates);

  std::optional<std::vector<CooperativeGroup>> parts = cooperative_parts(wiring, timing_matters);
  if (!parts) return std::nullopt;
  stage.groups = std::move(*parts);
  return stage;
}

}  // namespace cellc

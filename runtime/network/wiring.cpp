#include "runtime/network/wiring.hpp"

#include <cmath>
#include <map>
#include <ranges>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using Edges = std::map<int, std::vector<int>>;

/// Appends the unvisited layers that `start` leads to, each after all that it leads to, and erases their
/// edges.
void take_reachable(Edges& unvisited, int start, std::vector<int>& finished) {
  std::vector<Edges::node_type> path;
  for (int next = start;;) {
    if (Edges::node_type entered = unvisited.extract(next)) path.push_back(std::move(entered));
    for (; !path.empty() && path.back().mapped().empty(); path.pop_back())
      finished.push_back(path.back().key());
    if (path.empty()) return;
    next = path.back().mapped().back();
    path.back().mapped().pop_back();
  }
}

}  // namespace

Wiring::Wiring(const Network& network) : network_(network) {
  for (const Layer& layer : network.layers) planes_.emplace(layer.name, planes_.size());
  for (const NetworkInput& input : network.inputs) planes_.emplace(input.name, planes_.size());
  for (const Layer& layer : network.layers) {
    std::vector<WiredTerm>& terms = terms_.emplace_back();
    for (const std::vector<Coupling>* couplings : {&layer.feedback, &layer.control}) {
      for (const Coupling& coupling : *couplings) {
        for (const auto& [offset, weight] : coupling.matrix.weights()) {
          if (coupling.source != layer.name || offset != Offset{}) {
            terms.push_back({plane(coupling.source), offset, weight});
          }
        }
      }
    }
    // A(0,0) = 1/R seldom holds to the last bit when R is not 1.
    const double gain = layer.self_weight() * layer.resistance;
    excess_feedback_.push_back(std::abs(gain - 1) < 1e-12 ? 0 : (gain - 1) / layer.resistance);
  }
}

std::vector<int> Wiring::planes(const std::vector<std::string>& names) const {
  std::vector<int> found;
  found.reserve(names.size());
  for (const std::string& name : names) found.push_back(plane(name));
  return found;
}

std::string Wiring::quoted_names(const std::vector<int>& layers) const {
  std::vector<std::string> names;
  names.reserve(layers.size());
  for (const int index : layers) names.push_back("'" + layer(index).name + "'");
  return join(names, ", ");
}

Boundary Wiring::boundary(int plane) const {
  return plane < layer_count() ? layer(plane).boundary : network_.inputs[plane - layer_count()].boundary;
}

// Kosaraju's two searches.
std::vector<std::vector<int>> feedback_groups(const Wiring& wiring, const std::vector<int>& layers) {
  Edges sources;
  for (const int layer : layers) sources[layer];
  Edges readers = sources;
  for (const int layer : layers) {
    for (const WiredTerm& term : wiring.terms(layer)) {
      if (!readers.contains(term.plane)) continue;
      sources[layer].push_back(term.plane);
      readers[term.plane].push_back(layer);
    }
  }
  std::vector<int> readers_first;
  for (const int layer : layers) take_reachable(readers, layer, readers_first);
  std::vector<std::vector<int>> groups;
  for (const int layer : std::views::reverse(readers_first)) {
    if (sources.contains(layer)) take_reachable(sources, layer, groups.emplace_back());
  }
  return groups;
}

}  // namespace cellc

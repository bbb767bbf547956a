#include "runtime/network/analysis.hpp"

#include <cmath>
#include <numeric>

#include "runtime/network/race_freedom.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

double total_weight(const Layer& layer) {
  double total = std::abs(layer.bias);
  for (const std::vector<Coupling>* couplings : {&layer.feedback, &layer.control}) {
    for (const Coupling& coupling : *couplings) {
      for (const Weight& weight : coupling.matrix.weights()) total += std::abs(weight.value);
    }
  }
  return total;
}

LayerClass class_by_templates(const Wiring& wiring, int index) {
  const Layer& layer = wiring.layer(index);
  LayerClass found{.linear_threshold = true, .feedforward = true, .symmetric = true};
  for (const Coupling& coupling : layer.feedback) {
    for (const auto& [offset, weight] : coupling.matrix.weights()) {
      if (wiring.plane(coupling.source) > index) found.feedforward = false;
      if (coupling.source != layer.name) continue;
      if (offset != Offset{}) found.linear_threshold = false;
      if (coupling.matrix.at(-offset) != weight) found.symmetric = false;
    }
  }
  return found;
}

}  // namespace

std::vector<LayerClass> classify_layers(const Network& network) {
  const Wiring wiring(network);
  std::vector<LayerClass> classes(network.layers.size());
  for (int layer = 0; layer < wiring.layer_count(); ++layer)
    classes[layer] = class_by_templates(wiring, layer);
  // Layers that never move together close no loop.
  for (const Step* step : all_steps(network.schedule)) {
    const auto* settle = std::get_if<step::Settle>(&step->action);
    if (settle == nullptr) continue;
    for (const std::vector<int>& group : feedback_groups(wiring, wiring.planes(settle->layers))) {
      if (group.size() == 1 && classes[group.front()].linear_threshold) continue;
      const bool cooperative = make_cooperative(wiring, group).has_value();
      for (const int layer : group) classes[layer].propagation = cooperative;
    }
  }
  return classes;
}

std::string to_string(const LayerClass& layer_class) {
  std::vector<std::string> names;
  if (layer_class.propagation) names.emplace_back("propagation");
  if (layer_class.linear_threshold) names.emplace_back("linear threshold");
  if (layer_class.feedforward) names.emplace_back("feedforward");
  // Every linear threshold layer is symmetric, so there it says nothing.
  if (layer_class.symmetric && !layer_class.linear_threshold) names.emplace_back("symmetric");
  return names.empty() ? "general" : join(names, ", ");
}

bool is_register(const Layer& layer) {
  return layer.feedback.empty() && layer.control.empty() && layer.bias == 0;
}

std::optional<double> least_margin(const Network& network, const Layer& layer) {
  constexpr std::size_t most_sums = 1U << 20U;
  const double rounding = 1e-12 * total_weight(layer);
  std::vector<double> weights{layer.self_weight() - 1 / layer.resistance};
  for (const std::vector<Coupling>* couplings : {&layer.feedback, &layer.control}) {
    for (const auto& [source, matrix] : *couplings) {
      const std::optional<int> input = network.find_input(source);
      for (const auto& [offset, weight] : matrix.weights()) {
        if (input && network.inputs[*input].kind == PlaneKind::gray) return std::nullopt;
        if (source != layer.name || offset != Offset{}) weights.push_back(weight);
      }
    }
  }

  std::vector<double> sums{layer.bias};
  for (const double weight : weights) {
    const std::size_t half = sums.size();
    for (std::size_t i = 0; i < half; ++i) {
      sums.push_back(sums[i] + std::abs(weight));
      sums[i] -= std::abs(weight);
    }
    std::inplace_merge(sums.begin(), sums.begin() + static_cast<std::ptrdiff_t>(half), sums.end());
    sums.erase(std::ranges::unique(sums, [&](double a, double b) { return b - a <= rounding; }).begin(),
               sums.end());
    if (sums.size() > most_sums) return std::nullopt;
  }
  const double margin =
      std::abs(*std::ranges::min_element(sums, [](double a, double b) { return std::abs(a) < std::abs(b); }));
  return margin <= rounding ? 0 : margin;
}

std::optional<double> noted_margin(const Layer& layer) {
  const std::optional<double> margin = find_note<double>(layer.notes, "margin");
  return margin > 0 ? margin : std::nullopt;
}

double robustness(const Layer& layer, double margin) {
  return margin == 0 ? 0 : margin / total_weight(layer);
}

// In units of RC, with states in volts. A cell rests at up to R times its total weight. From there it decays
// towards 1 - push until it reaches 1, and then crosses the linear region, where it starts with the speed
// `push` and gains `excess` for each volt.
double settling_time(const Layer& layer, double margin) {
  const double push = margin * layer.resistance;
  const double excess = layer.self_weight() * layer.resistance - 1;
  const double deepest = std::max(1.0, total_weight(layer) * layer.resistance);
  const double leaving = std::log1p((deepest - 1) / push);
  const double gain = std::abs(excess);
  const double crossing = gain < 1e-9 ? 2 / push : std::log1p(2 * gain / push) / gain;
  return (leaving + crossing) * layer.resistance * layer.capacitance;
}

}  // namespace cellc

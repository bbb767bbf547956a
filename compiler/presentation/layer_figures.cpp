#include "compiler/presentation/layer_figures.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/network/analysis.hpp"

namespace cellc {
namespace {

LayerFigures layer_figures(const Network& network, const Layer& layer, const LayerClass& layer_class) {
  LayerFigures figures{to_string(layer_class), layer_class.propagation};
  if (is_register(layer)) return {"register"};
  std::optional<double> margin = noted_margin(layer);
  // Notes that no longer fit the weights are left over from before an edit.
  const double noted = find_note<double>(layer.notes, "robustness").value_or(0);
  if (!margin || std::abs(robustness(layer, *margin) - noted) > 1e-3 * noted)
    margin = least_margin(network, layer);
  // Below 1/R a cell need not saturate, and a sign says little of it.
  if (!margin || layer.self_weight() * layer.resistance < 1 - 1e-9) return figures;
  figures.robustness = robustness(layer, *margin);
  if (*margin > 0 && !network.discrete_time) figures.settling_time = settling_time(layer, *margin);
  return figures;
}

}  // namespace

std::vector<LayerFigures> figures_of(const Network& network) {
  std::vector<LayerFigures> figures;
  for (const LayerClass& layer_class : classify_layers(network)) {
    figures.push_back(layer_figures(network, network.layers[figures.size()], layer_class));
  }
  return figures;
}

std::string settling_text(const LayerFigures& figures) {
  return fmt::format("settling time {:.3g}{}", figures.settling_time.value(),
                     figures.propagates ? " a cell" : "");
}

}  // namespace cellc

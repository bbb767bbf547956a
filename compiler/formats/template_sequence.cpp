#include "compiler/formats/template_sequence.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "compiler/formats/spelling.hpp"
#include "compiler/scheduling/single_layer_form.hpp"
#include "runtime/support/error.hpp"

namespace cellc {
namespace {

Matrix times(const Matrix& matrix, double factor) {
  std::vector<Weight> weights = matrix.weights();
  for (Weight& weight : weights) weight.value *= factor;
  return Matrix::of(weights);
}

/// Multiplying the equation by R leaves RC, which for a layer that moves alone only sets the unit of time.
SingleTemplate normalised(const Network& network, const Layer& layer) {
  const double scale = network.discrete_time ? 1 : layer.resistance;
  SingleTemplate single{.layer = layer.name, .bias = layer.bias * scale, .boundary = layer.boundary};
  for (const std::vector<Coupling>* couplings : {&layer.feedback, &layer.control}) {
    for (const auto& [source, matrix] : *couplings) {
      if (matrix.weights().empty()) continue;
      (source == layer.name ? single.feedback : single.control) = times(matrix, scale);
      if (source != layer.name) single.input = source;
    }
  }
  if (single.control.radius() > 0) single.boundary = network.boundary_of(*single.input);
  return single;
}

}  // namespace

int SingleTemplate::radius() const {
  return std::max({1, feedback.radius(), control.radius()});
}

double SingleTemplate::euler_step() const {
  // Positive feedback on a cell itself only drives it to saturation, so it asks for no shorter step.
  double gain = 1 - std::max(feedback.at({}), 0.0);
  for (const Weight& weight : feedback.weights()) gain += std::abs(weight.value);
  constexpr double longest = 0.1;
  return longest / std::ceil(gain / 4);
}

const SingleTemplate& TemplateSequence::template_of(const step::Settle& stage) const {
  return *std::ranges::find_if(
      templates, [&](const SingleTemplate& single) { return single.layer == stage.layers.front(); });
}

bool TemplateSequence::is_one_run() const {
  const std::vector<NetworkInput>& inputs = network.inputs;
  if (network.layers.size() != 1 || network.outputs.size() != 1 || network.schedule.size() != 1 ||
      !std::holds_alternative<step::Settle>(network.schedule.front().action) || inputs.empty()) {
    return false;
  }
  const bool starts_from_last = network.layers.front().initial == StateSource(inputs.back().name);
  return templates.front().input.value_or(inputs.front().name) == inputs.front().name &&
         (inputs.size() == 1 || (inputs.size() == 2 && starts_from_last));
}

TemplateSequence to_template_sequence(const Network& network, const SingleLayerLimits& limits) {
  if (network.discrete_time && !limits.discrete_time) {
    throw Refusal(
        fmt::format("{} integrates in continuous time, but this network is discrete-time", limits.name));
  }
  if (const std::optional<std::string> fault = single_layer_fault(network, limits.radius)) {
    throw Refusal(fmt::format("{} takes one template at a time, but {}", limits.name, *fault));
  }
  TemplateSequence sequence{.network = with_plain_names(one_layer_at_a_time(network))};
  std::set<std::string> seen;
  std::map<std::string, StateSource> states;
  for (const Layer& layer : sequence.network.layers) states[layer.name] = layer.initial;
  for (const Step* step : all_steps(sequence.network.schedule)) {
    if (const auto* load = std::get_if<step::Load>(&step->action)) {
      for (const step::Assignment& assignment : load->assignments)
        states[assignment.layer] = assignment.source;
    }
    const auto* settle = std::get_if<step::Settle>(&step->action);
    if (settle == nullptr || !seen.insert(settle->layers.front()).second) continue;
    sequence.templates.push_back(
        normalised(sequence.network, sequence.network.layer(settle->layers.front())));
    sequence.templates.back().start = states[settle->layers.front()];
  }
  return sequence;
}

}  // namespace cellc

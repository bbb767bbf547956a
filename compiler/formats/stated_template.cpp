#include "compiler/formats/stated_template.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/network/analysis.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

StateSource initial_state_named(const std::string& word) {
  if (word == "input") return template_plane::input;
  if (word == "image") return template_plane::initial;
  if (word == "on") return 1.0;
  if (word == "off") return -1.0;
  if (word == "zero") return 0.0;
  throw InputError(fmt::format("the initial state must be input, on, off, zero or an image, not '{}'", word));
}

/// Then the leak outweighs all the feedback, and the equations have one equilibrium.
bool feedback_is_weak(const Network& network) {
  return std::ranges::all_of(network.layers, [](const Layer& layer) {
    double gain = layer.self_weight() - std::abs(layer.self_weight());
    for (const Coupling& coupling : layer.feedback) {
      for (const Weight& weight : coupling.matrix.weights()) gain += std::abs(weight.value);
    }
    return gain * layer.resistance < 1;
  });
}

bool has_feedback_loop(const Wiring& wiring) {
  std::vector<int> layers;
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    if (wiring.reads_itself(layer)) return true;
    layers.push_back(layer);
  }
  return feedback_groups(wiring, layers).size() < layers.size();
}

void require_settings(const Network& network, const StatedTemplate& stated, std::string_view file_name,
                      bool from_rule_file) {
  const bool reads_neighbours =
      std::ranges::any_of(network.layers, [](const Layer& layer) { return layer.radius() > 0; });
  std::vector<std::string> missing;
  std::vector<std::string> options;
  if (!stated.initial && !forgets_initial_state(network)) {
    missing.emplace_back("its initial state");
    options.emplace_back(from_rule_file ? "'initial: on|off|0|PLANE'" : "--initial input|on|off|zero|IMAGE");
  }
  if (!stated.boundary && reads_neighbours) {
    missing.emplace_back("its boundary");
    options.emplace_back(from_rule_file ? "'boundary: off|on|wrap|copy|NUMBER'"
                                        : "--boundary off|on|wrap|copy|NUMBER");
  }
  if (missing.empty()) return;
  throw InputError(fmt::format("'{}' does not give {}, which can change the result: add {}", file_name,
                               join(missing, " or "), join(options, " and ")));
}

}  // namespace

bool forgets_initial_state(const Network& network) {
  if (network.discrete_time) {
    return std::ranges::all_of(network.layers, [](const Layer& layer) { return layer.feedback.empty(); });
  }
  if (feedback_is_weak(network)) return true;
  Network binary = network;
  for (NetworkInput& input : binary.inputs) input.kind = PlaneKind::binary;
  const Wiring wiring(binary);
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    const double excess = wiring.excess_feedback(layer);
    if (excess > 0 || (excess == 0 && least_margin(binary, wiring.layer(layer)).value_or(0) == 0))
      return false;
  }
  return !has_feedback_loop(wiring);
}

Network to_network(StatedTemplate stated, std::string_view file_name, const TemplateSettings& settings) {
  if (settings.initial) stated.initial = initial_state_named(*settings.initial);
  if (settings.boundary) stated.boundary = settings.boundary;
  if (stated.initial == StateSource(template_plane::initial))
    stated.inputs.emplace_back(template_plane::initial);
  const Boundary boundary = stated.boundary.value_or(Boundary::off());

  Network network{.layers = stated.layers, .discrete_time = stated.discrete_time};
  for (const std::string& name : stated.inputs) network.inputs.push_back({name, PlaneKind::gray, boundary});
  step::Settle settle;
  for (Layer& layer : network.layers) {
    const auto is_zero = [](const Coupling& coupling) { return coupling.matrix.weights().empty(); };
    std::erase_if(layer.feedback, is_zero);
    std::erase_if(layer.control, is_zero);
    layer.initial = stated.initial.value_or(-1.0);
    layer.boundary = boundary;
    settle.layers.push_back(layer.name);
  }
  network.outputs.push_back({template_plane::result, network.layers.back().name});
  network.schedule.emplace_back().action = std::move(settle);
  require_settings(network, stated, file_name, settings.from_rule_file);
  return network;
}

}  // namespace cellc

#include "compiler/api/explain.hpp"

#include <fmt/core.h>

#include "compiler/explanation/rule_printer.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/verification/proof.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

void add_once(std::vector<std::string>& texts, std::string text) {
  if (!std::ranges::contains(texts, text)) texts.push_back(std::move(text));
}

bool has_hazard(const Reading& reading, Hazard hazard, const std::string* layer = nullptr) {
  return std::ranges::any_of(reading.obligations, [&](const Obligation& unmet) {
    return unmet.hazard == hazard && (layer == nullptr || unmet.layer == *layer);
  });
}

LayerExplanation explain_layer(const Network& network, const Layer& layer, const LayerFigures& figures,
                               const Reading& reading) {
  LayerExplanation told{layer.name, figures};
  const bool is_analog = has_hazard(reading, Hazard::unsaturated, &layer.name);
  for (const Obligation& unmet : reading.obligations) {
    if (unmet.layer != layer.name || (is_analog && unmet.hazard == Hazard::zero_sum)) continue;
    const std::string condition = print_plane(reading.graph, unmet.plane);
    if (unmet.hazard == Hazard::zero_sum) {
      add_once(told.zero_sums, condition);
    } else {
      add_once(told.warnings, fmt::format("{}, where {}", describe(unmet), condition));
    }
  }
  if (!told.zero_sums.empty()) told.figures = {told.figures.layer_class, told.figures.propagates, 0.0};

  for (const Memory& memory : reading.memories) {
    if (memory.layer != layer.name) continue;
    const std::string condition = print_plane(reading.graph, memory.plane);
    if (condition != "off") told.initial_state = InitialState::matters;
    if (condition != "off" && condition != "on") add_once(told.remembers_where, condition);
  }
  const bool ties_keep_state = !told.zero_sums.empty() && layer.self_weight() * layer.resistance >= 1;
  const bool steps_on = network.discrete_time && !layer.feedback.empty();
  if (told.figures.propagates || is_register(layer) || ties_keep_state || steps_on) {
    told.initial_state = InitialState::matters;
  }
  for (const Obstacle& obstacle : reading.obstacles) {
    if (obstacle.layer != layer.name) continue;
    add_once(told.warnings, obstacle.reason);
    told.initial_state = InitialState::unknown;
  }
  return told;
}

/// `network` with `value` for each fixed boundary that is neither off nor on; nothing if none such is read.
std::optional<Network> with_binary_boundary(Network network, double value) {
  std::set<int> between;
  const Wiring wiring(network);
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    for (const WiredTerm& term : wiring.terms(layer)) {
      const Boundary boundary = wiring.boundary(term.plane);
      if (term.offset != Offset{} && boundary.is_fixed() && std::abs(boundary.value) != 1)
        between.insert(term.plane);
    }
  }
  for (const int plane : between) {
    const int input = plane - wiring.layer_count();
    (input < 0 ? network.layers[plane].boundary : network.inputs[input].boundary) = Boundary::fixed(value);
  }
  return between.empty() ? std::nullopt : std::optional(network);
}

std::optional<std::string> rule_for(const Network& network, const Reading& reading) {
  // A wave from a second image is a classic, whose documentation says which images may be used.
  const bool is_conditional = has_hazard(reading, Hazard::start) && network.inputs.size() > 1;
  if (!reading.obstacles.empty() || has_hazard(reading, Hazard::unsaturated) ||
      (has_hazard(reading, Hazard::race) && !network.max_size) ||
      (has_hazard(reading, Hazard::start) && !is_conditional)) {
    return std::nullopt;
  }
  return print_rule(reading.graph);
}

bool is_rule_of(const std::string& text, const Network& network, std::optional<std::int64_t> steps) {
  return prove(lower_rule({"the explanation", text}), network, steps).gaps.empty();
}

/// A note may be older than the weights. If the margins are true, every bias can move that far with no harm.
bool noted_margins_hold(const Network& network, const Reading& reading, std::optional<std::int64_t> steps) {
  constexpr double most_of_it = 0.95;
  const auto has_margin = [](const Layer& layer) { return noted_margin(layer).has_value(); };
  if (!reading.obstacles.empty() || std::ranges::none_of(network.layers, has_margin)) return false;
  for (const double share : {-most_of_it, most_of_it}) {
    Network strained = network;
    for (Layer& layer : strained.layers) layer.bias += share * noted_margin(layer).value_or(0);
    const Proof proof = prove({.graph = reading.graph}, strained, steps);
    if (!proof.gaps.empty() && !proof.lacks_only_timing) return false;
  }
  return true;
}

/// Takes a plainer rule where a boundary between off and on makes no difference, and else says that it does.
void explain_boundary(const Network& network, std::optional<std::int64_t> steps, Explanation& explanation) {
  for (const double value : {-1.0, 1.0}) {
    const std::optional<Network> variant = with_binary_boundary(network, value);
    if (!variant) return;
    const std::optional<std::string> rule = rule_for(*variant, read_and_check(*variant, {.steps = steps}));
    if (rule && (rule == explanation.rule || is_rule_of(*rule, network, steps))) {
      explanation.rule = rule;
      explanation.rule_with_boundary_off.reset();
      return;
    }
    if (value < 0) explanation.rule_with_boundary_off = rule;
  }
  if (explanation.rule_with_boundary_off) {
    explanation.notes.emplace_back(
        "The boundary is neither off nor on, so cells along the edge see other sums than the rest.");
  }
}

void note_differences(const Reading& reading, Explanation& explanation) {
  if (has_hazard(reading, Hazard::zero_sum)) {
    explanation.notes.emplace_back(
        "Where a sum is zero, the circuit is slow or noise decides; the rule takes one side.");
  }
  if (has_hazard(reading, Hazard::start)) {
    explanation.notes.emplace_back("The rule holds only for images on which no cell moves against the wave.");
  }
  if (has_hazard(reading, Hazard::race)) {
    explanation.notes.emplace_back("The rule holds only while the capacitances keep the layers in order.");
  }
}

}  // namespace

Explanation explain(const Network& network, std::optional<std::int64_t> steps) {
  const Progress progress("explaining");
  Network binary = network;
  for (NetworkInput& input : binary.inputs) input.kind = PlaneKind::binary;
  const Reading reading = read_and_check(binary, {.steps = steps});

  Explanation explanation{.rule = rule_for(binary, reading)};
  if (!noted_margins_hold(binary, reading, steps)) {
    for (Layer& layer : binary.layers) layer.notes.clear();
  }
  const std::vector<LayerFigures> figures = figures_of(binary);
  for (std::size_t i = 0; i < figures.size(); ++i) {
    explanation.layers.push_back(explain_layer(binary, binary.layers[i], figures[i], reading));
  }
  explain_boundary(binary, steps, explanation);
  if (explanation.rule) {
    explanation.is_proved = is_rule_of(*explanation.rule, binary, steps);
    note_differences(reading, explanation);
  } else if (!reading.blocks.empty() && reading.obstacles.size() < binary.layers.size()) {
    explanation.outline = print_rule(reading.graph);
  }
  return explanation;
}

}  // namespace cellc

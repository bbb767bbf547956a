#pragma once

#include <cmath>

#include "compiler/scheduling/compile.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/network/validation.hpp"
#include "runtime/simulation/simulate.hpp"
#include "tests/harness/harness.hpp"
#include "tests/synthesis/rule_families.hpp"

namespace cellc {

/// Whether the network gives what the rule does, by its equations and by its signs, on noise of several
/// sizes.
inline bool runs_like(const Rule& rule, const Network& network, Size largest = {23, 17}) {
  validate(network);
  Random random(7);
  for (const Size size : {Size{1, 1}, Size{3, 2}, Size{1, 7}, largest}) {
    for (const double density : {0.1, 0.5, 0.9}) {
      std::vector<Plane> inputs(rule.graph.inputs.size());
      for (Plane& input : inputs) input = noise_image(size, density, random);
      const std::vector<Plane> expected = run_rule(rule, inputs);
      if (simulate(network, inputs).outputs != expected) return false;
      if (rule.hand_written.empty() && simulate(network, inputs, {.sign_equation = true}).outputs != expected)
        return false;
    }
  }
  return true;
}

/// The network for a rule's text, which must run like it.
inline Network checked_network(const std::string& text, const CompileOptions& options = {}) {
  const Rule rule = rule_from_text(text);
  Network network = compile(rule, options);
  CHECK_MESSAGE(runs_like(rule, network), text);
  return network;
}

/// Reads the limits off the templates. Registers have none.
inline bool keeps_to(const Network& network, const CompileOptions& limits) {
  return std::ranges::all_of(network.layers, [&](const Layer& layer) {
    int reads = 0;
    double heaviest = 0;
    for (const auto* couplings : {&layer.feedback, &layer.control}) {
      for (const Coupling& coupling : *couplings) {
        reads += coupling.source == layer.name ? 0 : 1;
        for (const Weight& weight : coupling.matrix.weights())
          heaviest = std::max(heaviest, std::abs(weight.value));
      }
    }
    const std::optional<double> margin = noted_margin(layer);
    return (!margin || robustness(layer, *margin) >= limits.min_robustness) &&
           layer.radius() <= limits.max_radius.value_or(99) &&
           heaviest <= limits.max_weight.value_or(1 << 30) && reads <= limits.max_reads.value_or(reads);
  });
}

inline bool is_proved_minimal(const Network& network) {
  return find_note<bool>(network.notes, "minimal").value();
}

}  // namespace cellc

#include "compiler/verification/proof.hpp"

#include <fmt/core.h>

#include "compiler/verification/evaluator.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

using prover::Duty;
using prover::Literal;
using prover::PlaneAlgebra;
using prover::QuestionTooLarge;
using prover::Subject;

constexpr std::int64_t most_passes_to_unroll = 16;

/// An algebra and an evaluator for graphs with the inputs and the boundary of `graph`.
struct Workshop {
  Workshop(const PlaneGraph& graph, std::int64_t most_unrolled)
      : algebra(graph.boundary, static_cast<int>(graph.inputs.size()), widest_read(graph)),
        evaluator(algebra, most_unrolled) {
    for (int i = 0; i < std::ssize(graph.inputs); ++i) inputs.push_back(PlaneAlgebra::input(i));
  }

  bool is_met(const Duty& duty) {
    if (algebra.implies(duty.plane, Literal::constant(false))) return true;
    algebra.suspect_difference(duty.plane, Literal::constant(false));
    return false;
  }

  PlaneAlgebra algebra;
  prover::Evaluator evaluator;
  std::vector<Literal> inputs;
};

/// Leaves in `reading` only the obligations that cannot be met.
Reading with_unmet_obligations(Reading reading) {
  if (reading.obligations.empty()) return reading;
  const Subject subject(reading);
  Workshop workshop(reading.graph, 1);
  try {
    workshop.evaluator.evaluate(subject, workshop.inputs);
    std::set<const Obligation*> unmet;
    for (const Duty& duty : workshop.evaluator.duties()) {
      if (duty.obligation != nullptr && !workshop.is_met(duty)) unmet.insert(duty.obligation);
    }
    reading.obligations.clear();
    for (const Obligation* obligation : unmet) reading.obligations.push_back(*obligation);
  } catch (const QuestionTooLarge&) {
    return reading;
  }
  return reading;
}

std::set<int> failing_waves(Reading reading) {
  std::erase_if(reading.obligations, [](const Obligation& obligation) { return !obligation.wave; });
  std::set<int> waves;
  for (const Obligation& obligation : with_unmet_obligations(std::move(reading)).obligations)
    waves.insert(*obligation.wave);
  return waves;
}

Reading read_with_directions(const Network& network, ReadingOptions options) {
  Reading rising = read_network(network, options);
  options.falling_waves = failing_waves(rising);
  if (options.falling_waves.empty()) return rising;
  for (const int wave : failing_waves(read_network(network, options))) options.falling_waves.erase(wave);
  return read_network(network, options);
}

void add_gap(std::vector<std::string>& gaps, const std::string& gap) {
  if (!std::ranges::contains(gaps, gap)) gaps.push_back(gap);
}

enum class Strategy {
  rule_first,
  unroll_short_loops,
  network_first,  ///< A loop can be matched only with a fixed point that came before it.
};

Proof attempt_proof(const Subject& rule, const Subject& network, Strategy strategy, bool has_obstacles) {
  Workshop workshop(rule.reading.graph, strategy == Strategy::unroll_short_loops ? most_passes_to_unroll : 1);
  Proof proof;
  std::vector<std::string> races;
  try {
    std::vector<Literal> got;
    if (strategy == Strategy::network_first) got = workshop.evaluator.evaluate(network, workshop.inputs);
    const std::vector<Literal> expected = workshop.evaluator.evaluate(rule, workshop.inputs);
    if (strategy != Strategy::network_first) got = workshop.evaluator.evaluate(network, workshop.inputs);

    for (const Duty& duty : workshop.evaluator.duties()) {
      if (duty.obligation == nullptr) {
        add_gap(proof.gaps, "a loop of the network could not be shown to end when the rule's does");
      } else if (!workshop.is_met(duty)) {
        add_gap(duty.obligation->hazard == Hazard::race ? races : proof.gaps, describe(*duty.obligation));
      }
    }
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (workshop.algebra.equal(expected[i], got[i])) continue;
      workshop.algebra.suspect_difference(expected[i], got[i]);
      if (has_obstacles) continue;
      add_gap(proof.gaps, fmt::format("output '{}' could not be shown equal to the rule's",
                                      rule.reading.graph.outputs[i].name));
    }
  } catch (const QuestionTooLarge&) {
    add_gap(proof.gaps, "the proof grew too large");
  }
  proof.has_race = !races.empty();
  proof.lacks_only_timing = proof.has_race && proof.gaps.empty() && !has_obstacles;
  proof.gaps.insert_range(proof.gaps.begin(), races);
  proof.suspects = workshop.algebra.suspects();
  return proof;
}

template <typename Test>
bool has_loop(const Subject& subject, Test test) {
  const std::vector<Node>& nodes = subject.reading.graph.nodes;
  return std::ranges::any_of(nodes, [&](const Node& node) {
    const auto* loop = std::get_if<node::Loop>(&node.operation);
    return loop != nullptr && test(loop->passes);
  });
}

std::vector<Strategy> further_strategies(const Subject& rule, const Subject& network) {
  const auto is_short = [](std::optional<std::int64_t> passes) {
    return passes && *passes <= most_passes_to_unroll;
  };
  const auto is_open = [](std::optional<std::int64_t> passes) { return !passes; };
  std::vector<Strategy> strategies;
  if (has_loop(rule, is_short) || has_loop(network, is_short))
    strategies.push_back(Strategy::unroll_short_loops);
  if (has_loop(rule, is_open) && network.reading.open_loops.empty())
    strategies.push_back(Strategy::network_first);
  return strategies;
}

std::vector<std::string> obstacles_to_proof(const Subject& rule, const Subject& network) {
  std::vector<std::string> gaps;
  for (const Obstacle& obstacle : network.reading.obstacles) add_gap(gaps, obstacle.reason);
  for (const Subject& block : rule.blocks) {
    if (!gaps.empty()) break;
    for (const Obstacle& obstacle : block.reading.obstacles) add_gap(gaps, "in the rule, " + obstacle.reason);
  }
  for (const GraphInput& input : rule.reading.graph.inputs) {
    if (input.kind == PlaneKind::gray)
      add_gap(gaps, fmt::format("input '{}' is gray, and proofs cover binary images", input.name));
  }
  return gaps;
}

}  // namespace

Proof prove(const Rule& rule, const Network& network, std::optional<std::int64_t> steps) {
  const Progress progress("proving");
  const Boundary boundary = rule.graph.boundary;
  std::vector<Subject> blocks;
  blocks.reserve(rule.hand_written.size());
  for (const Network& block : rule.hand_written) blocks.emplace_back(read_with_directions(block, {boundary}));
  const Subject wanted(Reading{rule.graph}, std::move(blocks));
  const Subject built(read_with_directions(network, {boundary, steps}));
  std::vector<std::string> gaps = obstacles_to_proof(wanted, built);

  Proof proof = attempt_proof(wanted, built, Strategy::rule_first, !gaps.empty());
  for (const Strategy strategy : further_strategies(wanted, built)) {
    if (proof.gaps.empty() || !gaps.empty()) break;
    Proof further = attempt_proof(wanted, built, strategy, false);
    if (further.gaps.size() < proof.gaps.size()) std::swap(proof, further);
    proof.suspects.append_range(further.suspects);
  }

  if (network.max_size) {
    gaps.push_back(fmt::format("the network claims to be right only up to {}", to_string(*network.max_size)));
  }
  proof.gaps.insert_range(proof.gaps.begin(), gaps);
  if (proof.gaps.empty()) proof.suspects.clear();
  return proof;
}

Reading read_and_check(const Network& network, const ReadingOptions& options) {
  return with_unmet_obligations(read_with_directions(network, options));
}

}  // namespace cellc

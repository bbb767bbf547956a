#include "compiler/synthesis/gate.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace cellc::synthesis {
namespace {

VariableCost cost_of_reading(const GateProblem& problem, std::size_t index) {
  return index < problem.variables.size() ? problem.variables[index] : VariableCost{};
}

}  // namespace

bool GateProblem::is_monotone() const {
  return std::ranges::any_of(variables, [](VariableCost v) { return v.direction != 0; });
}

std::int64_t weighted_sum(std::span<const std::int64_t> weights, std::span<const std::int64_t> values) {
  std::int64_t sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) sum += weights[i] * values[i];
  return sum;
}

std::vector<bool> results_of(const Gate& gate, const PartialFunction& function) {
  std::vector<bool> results(function.rows());
  for (int row = 0; row < function.rows(); ++row) {
    results[row] = weighted_sum(gate.weights, function.row(row)) + gate.bias > 0;
  }
  return results;
}

GateProblem with_gate(const GateProblem& problem, const std::vector<bool>& results) {
  GateProblem wider{problem.function.with_variable(results), problem.variables, problem.own_plane};
  wider.variables.push_back({.direction = problem.is_monotone() ? 1 : 0});
  return wider;
}

GateProblem helper_problem(GateProblem problem, const std::vector<bool>& results) {
  for (int row = 0; row < problem.function.rows(); ++row) problem.function.set(row, results[row]);
  problem.own_plane = 0;
  return problem;
}

std::int64_t margin_of(const Gate& gate, const PartialFunction& function) {
  if (function.rows() == 0) return std::abs(gate.bias);
  std::int64_t margin = std::numeric_limits<std::int64_t>::max();
  for (int row = 0; row < function.rows(); ++row) {
    const std::int64_t sum = weighted_sum(gate.weights, function.row(row)) + gate.bias;
    margin = std::min(margin, function.is_on(row) ? sum : -sum);
  }
  return margin;
}

std::int64_t total_weight(const Gate& gate, const GateProblem& problem) {
  std::int64_t total = std::abs(gate.bias);
  for (std::size_t i = 0; i < gate.weights.size(); ++i) {
    total += std::abs(gate.weights[i]) * cost_of_reading(problem, i).total_weight;
  }
  return total;
}

double robustness_of(std::int64_t margin, std::int64_t total_weight) {
  return static_cast<double>(margin) / static_cast<double>(total_weight + 1);
}

bool within_limits(const Gate& gate, std::int64_t margin, const GateProblem& problem,
                   const GateLimits& limits) {
  std::uint64_t planes = 0;
  int lone_planes = 0;
  for (std::size_t i = 0; i < gate.weights.size(); ++i) {
    if (gate.weights[i] == 0) continue;
    const VariableCost cost = cost_of_reading(problem, i);
    if (gate.weights[i] * cost.direction < 0) return false;
    if (limits.max_weight && std::abs(gate.weights[i]) * cost.heaviest > *limits.max_weight) return false;
    planes |= cost.planes;
    lone_planes += cost.planes == 0 ? 1 : 0;
  }
  if (limits.max_reads && std::popcount(planes & ~problem.own_plane) + lone_planes > *limits.max_reads) {
    return false;
  }
  return margin > 0 && robustness_of(margin, total_weight(gate, problem)) >= limits.min_robustness;
}

std::optional<std::vector<std::int64_t>> check_cascade(const Cascade& cascade,
                                                       const PartialFunction& function) {
  std::vector<std::int64_t> margins(cascade.size(),
                                    function.rows() == 0 ? 1 : std::numeric_limits<std::int64_t>::max());
  std::vector<std::int64_t> values;
  for (int row = 0; row < function.rows(); ++row) {
    values.assign(function.row(row).begin(), function.row(row).end());
    for (std::size_t i = 0; i < cascade.size(); ++i) {
      const std::int64_t sum = weighted_sum(cascade[i].weights, values) + cascade[i].bias;
      if (sum == 0) return std::nullopt;
      margins[i] = std::min(margins[i], std::abs(sum));
      values.push_back(sum > 0 ? 1 : -1);
    }
    if ((values.back() > 0) != function.is_on(row)) return std::nullopt;
  }
  return margins;
}

double robustness_of(const Cascade& cascade, const GateProblem& problem) {
  const std::optional<std::vector<std::int64_t>> margins = check_cascade(cascade, problem.function);
  if (!margins) return 0;
  double weakest = 1;
  for (std::size_t i = 0; i < cascade.size(); ++i) {
    weakest = std::min(weakest, robustness_of((*margins)[i], total_weight(cascade[i], problem)));
  }
  return weakest;
}

void keep_better(std::optional<Cascade>& best, std::optional<Cascade> other, const GateProblem& problem) {
  if (!other || (best && best->size() < other->size())) return;
  if (!best || other->size() < best->size() || robustness_of(*other, problem) > robustness_of(*best, problem))
    best = std::move(other);
}

void remove_unread_gates(Cascade& cascade) {
  const auto variables = static_cast<int>(cascade.front().weights.size());
  for (int gate = static_cast<int>(cascade.size()) - 2; gate >= 0; --gate) {
    const auto readers = cascade.begin() + gate + 1;
    if (std::any_of(readers, cascade.end(),
                    [&](const Gate& g) { return g.weights[variables + gate] != 0; })) {
      continue;
    }
    std::for_each(readers, cascade.end(),
                  [&](Gate& g) { g.weights.erase(g.weights.begin() + variables + gate); });
    cascade.erase(cascade.begin() + gate);
  }
}

}  // namespace cellc::synthesis

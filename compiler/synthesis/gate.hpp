#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/logic/partial_function.hpp"

namespace cellc::synthesis {

/// What a gate pays for reading one variable. A variable is a weighted sum of cells that are +-1, so its
/// values are all odd or all even.
struct VariableCost {
  std::int64_t total_weight = 1;  ///< Of the cells in the sum.
  std::int64_t heaviest = 1;
  std::uint64_t planes = 0;  ///< A bit for each plane that the cells lie in; 0 for a plane all its own.
  int direction = 0;         ///< +1 or -1 if a weight on it may have only that sign.

  auto operator<=>(const VariableCost&) const = default;
};

/// A function to be made of gates.
struct GateProblem {
  PartialFunction function;
  std::vector<VariableCost> variables;
  std::uint64_t own_plane = 0;  ///< The bit of the plane that the last gate is, if it reads that too.

  /// Some variable has a direction. Weights from gate to gate must then be positive too.
  bool is_monotone() const;

  auto operator<=>(const GateProblem&) const = default;
};

/// On where `weights . variables + bias` is positive.
struct Gate {
  std::vector<std::int64_t> weights;
  std::int64_t bias = 0;
};

/// Gate i has a weight for each variable and then for each gate before it. The last gate is the result.
using Cascade = std::vector<Gate>;

/// What a chip allows of each gate.
struct GateLimits {
  double min_robustness = 0;
  std::optional<int> max_weight;
  std::optional<int> max_reads;

  bool any() const { return min_robustness > 0 || max_weight || max_reads; }
};

std::int64_t weighted_sum(std::span<const std::int64_t> weights, std::span<const std::int64_t> values);

/// The gate's result on each row.
std::vector<bool> results_of(const Gate& gate, const PartialFunction& function);

/// The problem with these results of a gate as a last variable more.
GateProblem with_gate(const GateProblem& problem, const std::vector<bool>& results);

/// The problem of a gate before the last, which must give these results.
GateProblem helper_problem(GateProblem problem, const std::vector<bool>& results);

/// The least of the gate's sum on the on-rows and of its negative on the off-rows: positive if it is right.
std::int64_t margin_of(const Gate& gate, const PartialFunction& function);

/// The sum of the sizes of the bias and of the weights on all cells. Variables past those of `problem` are
/// gates.
std::int64_t total_weight(const Gate& gate, const GateProblem& problem);

/// `margin / (total_weight + 1)`: the self-feedback of 1 may be off too.
double robustness_of(std::int64_t margin, std::int64_t total_weight);

/// Whether a gate with this margin keeps to the limits and to the variables' directions.
bool within_limits(const Gate& gate, std::int64_t margin, const GateProblem& problem,
                   const GateLimits& limits);

/// Each gate's margin, by plain integer arithmetic on every row. Nothing if a sum is ever zero, or the last
/// gate is ever wrong.
std::optional<std::vector<std::int64_t>> check_cascade(const Cascade& cascade,
                                                       const PartialFunction& function);

/// That of the weakest gate; 0 if the cascade is wrong.
double robustness_of(const Cascade& cascade, const GateProblem& problem);

/// Keeps the shorter cascade, or else the more robust.
void keep_better(std::optional<Cascade>& best, std::optional<Cascade> other, const GateProblem& problem);

/// Takes out the gates that the last does not depend on.
void remove_unread_gates(Cascade& cascade);

}  // namespace cellc::synthesis

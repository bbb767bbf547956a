// One gate computes a function exactly when weights exist that put every on-row at +1 or more and every
// off-row at -1 or less. That is a linear program. Robustness does not depend on scale, but for the
// self-feedback, so the least total weight at a margin of 1 is also the most robust gate.

#include "compiler/synthesis/separation.hpp"

#include <algorithm>

#include "runtime/lp/linear_program.hpp"
#include "runtime/support/random.hpp"

namespace cellc::synthesis {
namespace {

constexpr int branch_and_bound_nodes = 200;
constexpr int exactly_rounded_variables = 12;
constexpr std::int64_t finest_rounding = 64;
constexpr double nearly = 0.99;
constexpr std::int64_t largest_scale = 1000;
constexpr std::size_t rows_paired = 64;
constexpr std::size_t most_small_witnesses = 256;
/// With more variables than this, strengthening a gate does not let it read further ones.
constexpr int freely_strengthened_variables = 48;

lp::LinearProgram least_weight_program(const GateProblem& problem, std::optional<int> max_weight) {
  std::vector<lp::Column> columns;
  for (const VariableCost& variable : problem.variables) {
    lp::Column column{.magnitude_cost = variable.total_weight};
    if (max_weight) {
      column.high = *max_weight / variable.heaviest;
      column.low = -*column.high;
    }
    if (variable.direction > 0) column.low = 0;
    if (variable.direction < 0) column.high = 0;
    columns.push_back(column);
  }
  columns.push_back({.magnitude_cost = 1});

  lp::LinearProgram program(columns);
  std::vector<std::int64_t> coefficients;
  for (int row = 0; row < problem.function.rows(); ++row) {
    coefficients.assign(problem.function.row(row).begin(), problem.function.row(row).end());
    coefficients.push_back(1);
    if (!problem.function.is_on(row)) {
      for (std::int64_t& coefficient : coefficients) coefficient = -coefficient;
    }
    program.add_row(coefficients, 1);
  }
  return program;
}

Gate gate_from_columns(std::vector<std::int64_t> columns) {
  const std::int64_t bias = columns.back();
  columns.pop_back();
  return {std::move(columns), bias};
}

/// The gate times `numerator / denominator`, to the nearest integers.
Gate rescaled(Gate gate, std::int64_t numerator, std::int64_t denominator) {
  const auto scale = [&](std::int64_t& value) {
    const mpz_class size = (2 * mpz_class(std::abs(value)) * numerator + denominator) / (2 * denominator);
    value = value < 0 ? -size.get_si() : size.get_si();
  };
  std::ranges::for_each(gate.weights, scale);
  scale(gate.bias);
  return gate;
}

std::optional<Gate> cheapest_integer_gate(const GateProblem& problem, std::optional<int> max_weight) {
  auto point = least_weight_program(problem, max_weight).integer_point(branch_and_bound_nodes);
  return point ? std::optional(gate_from_columns(std::move(*point))) : std::nullopt;
}

/// The least multiple of the gate that keeps to the limits: a larger one makes the self-feedback matter less.
std::optional<Gate> least_fitting_multiple(const Gate& gate, const GateProblem& problem,
                                           const GateLimits& limits) {
  const std::int64_t margin = margin_of(gate, problem.function);
  const std::int64_t total = total_weight(gate, problem);
  for (std::int64_t scale = 1; scale <= largest_scale; ++scale) {
    if (robustness_of(margin * scale, total * scale) < limits.min_robustness) continue;
    Gate multiple = rescaled(gate, scale, 1);
    if (within_limits(multiple, margin * scale, problem, limits)) return multiple;
    break;
  }
  return std::nullopt;
}

/// The LP's vertex is `best / margin`. Where that is not whole, smaller integers often do as well.
std::optional<Gate> smaller_equal(const Gate& best, const GateProblem& problem, GateLimits limits) {
  const std::int64_t margin = margin_of(best, problem.function);
  if (margin == 1) return std::nullopt;
  const std::int64_t total = total_weight(best, problem);
  const double at_unit_margin = static_cast<double>(margin) / static_cast<double>(total + margin);
  const double least_allowed = limits.min_robustness;
  limits.min_robustness = std::max(least_allowed, at_unit_margin);
  const auto will_do = [&](const Gate& gate) {
    return within_limits(gate, margin_of(gate, problem.function), problem, limits);
  };
  if (total % margin == 0 && problem.function.variables() <= exactly_rounded_variables) {
    std::optional<Gate> whole = cheapest_integer_gate(problem, std::nullopt);
    if (whole && will_do(*whole)) return whole;
  }
  for (std::int64_t scale = 2; scale < std::min(margin, finest_rounding); ++scale) {
    Gate rounded = rescaled(best, scale, margin);
    if (will_do(rounded)) return rounded;
  }
  // A vertex can have a denominator of ten digits, which the last hundredth of the robustness is not worth.
  limits.min_robustness = std::max(least_allowed, nearly * at_unit_margin);
  for (std::int64_t scale = 2; margin > finest_rounding && scale < margin; scale += 1 + scale / 16) {
    Gate rounded = rescaled(best, scale, margin);
    if (will_do(rounded)) return rounded;
  }
  return std::nullopt;
}

/// `fit_gate`, over only the variables that `gate` reads.
std::optional<Gate> refit_on_own_reads(const Gate& gate, const GateProblem& problem,
                                       const GateLimits& limits) {
  std::vector<int> read;
  for (int i = 0; i < problem.function.variables(); ++i) {
    if (gate.weights[i] != 0) read.push_back(i);
  }
  GateProblem narrow{PartialFunction(static_cast<int>(read.size())), {}, problem.own_plane};
  for (const int i : read) narrow.variables.push_back(problem.variables[i]);
  std::vector<std::int64_t> values(read.size());
  for (int row = 0; row < problem.function.rows(); ++row) {
    for (std::size_t i = 0; i < read.size(); ++i) values[i] = problem.function.row(row)[read[i]];
    narrow.function.add_row(values, problem.function.is_on(row));
  }
  const std::optional<Gate> fitted = fit_gate(narrow, limits);
  if (!fitted) return std::nullopt;
  Gate wide{std::vector<std::int64_t>(gate.weights.size()), fitted->bias};
  for (std::size_t i = 0; i < read.size(); ++i) wide.weights[read[i]] = fitted->weights[i];
  return wide;
}

Gate strengthen_gate(const Gate& gate, const GateProblem& problem, const GateLimits& limits) {
  std::optional<Gate> fitted;
  if (problem.function.variables() <= freely_strengthened_variables) fitted = fit_gate(problem, limits);
  if (!fitted) fitted = refit_on_own_reads(gate, problem, limits);
  if (!fitted) return gate;
  // The self-feedback is left out of the comparison, or merely larger weights would win it.
  const auto ratio = [&](const Gate& g) {
    return robustness_of(margin_of(g, problem.function), total_weight(g, problem) - 1);
  };
  return ratio(*fitted) >= ratio(gate) ? *fitted : gate;
}

std::vector<int> rows_at_changes(const PartialFunction& function) {
  const int rows = function.rows();
  std::vector<int> chosen;
  for (int row = 0; row < rows && chosen.size() < rows_paired; ++row) {
    const bool changes = (row > 0 && function.is_on(row - 1) != function.is_on(row)) ||
                         (row + 1 < rows && function.is_on(row + 1) != function.is_on(row));
    if (changes || rows <= static_cast<int>(rows_paired)) chosen.push_back(row);
  }
  return chosen;
}

struct RowPair {
  std::uint64_t sum_hash = 0;
  bool on = false;
  int first = 0;
  int second = 0;

  auto operator<=>(const RowPair&) const = default;
};

std::vector<RowPair> pairs_of_like_rows(const PartialFunction& function) {
  const std::vector<int> rows = rows_at_changes(function);
  std::vector<std::uint64_t> hashes(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (int v = 0; v < function.variables(); ++v) hashes[i] += mix_bits(v + 1) * function.row(rows[i])[v];
  }
  std::vector<RowPair> pairs;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = i; j < rows.size(); ++j) {
      const bool on = function.is_on(rows[i]);
      if (on == function.is_on(rows[j])) pairs.push_back({hashes[i] + hashes[j], on, rows[i], rows[j]});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

bool have_same_sum(const RowPair& a, const RowPair& b, const PartialFunction& function) {
  for (int v = 0; v < function.variables(); ++v) {
    if (function.row(a.first)[v] + function.row(a.second)[v] !=
        function.row(b.first)[v] + function.row(b.second)[v]) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::variant<Gate, InseparableWitness> separate(const GateProblem& problem) {
  if (problem.function.rows() == 0) return Gate{std::vector<std::int64_t>(problem.variables.size()), -1};
  const lp::Solution solution = least_weight_program(problem, std::nullopt).solve();
  if (const auto* optimum = std::get_if<lp::Optimum>(&solution)) {
    std::vector<std::int64_t> columns;
    for (const mpz_class& numerator : optimum->point.numerators) {
      if (mpz_sizeinbase(numerator.get_mpz_t(), 2) > 50) return InseparableWitness{};
      columns.push_back(numerator.get_si());
    }
    return gate_from_columns(std::move(columns));
  }
  InseparableWitness witness;
  for (const lp::WeightedRow& row : std::get<lp::Infeasible>(solution).rows) {
    if (mpz_sizeinbase(row.weight.get_mpz_t(), 2) > 50) return InseparableWitness{};
    witness.push_back({row.row, row.weight.get_si()});
  }
  return witness;
}

std::vector<InseparableWitness> find_small_witnesses(const PartialFunction& function) {
  const std::vector<RowPair> pairs = pairs_of_like_rows(function);
  std::vector<InseparableWitness> witnesses;
  for (std::size_t off = 0; off < pairs.size(); ++off) {
    if (pairs[off].on) continue;
    for (std::size_t on = off + 1; on < pairs.size() && pairs[on].sum_hash == pairs[off].sum_hash; ++on) {
      if (!pairs[on].on || !have_same_sum(pairs[on], pairs[off], function)) continue;
      witnesses.push_back({{pairs[on].first}, {pairs[on].second}, {pairs[off].first}, {pairs[off].second}});
      if (witnesses.size() == most_small_witnesses) return witnesses;
    }
  }
  return witnesses;
}

std::optional<Gate> fit_gate(const GateProblem& problem, const GateLimits& limits) {
  const std::variant<Gate, InseparableWitness> verdict = separate(problem);
  const auto* best = std::get_if<Gate>(&verdict);
  if (best == nullptr) return std::nullopt;
  if (std::optional<Gate> smaller = smaller_equal(*best, problem, limits)) return smaller;
  if (std::optional<Gate> multiple = least_fitting_multiple(*best, problem, limits)) return multiple;
  if (!limits.max_weight) return std::nullopt;
  const std::optional<Gate> bounded = cheapest_integer_gate(problem, limits.max_weight);
  return bounded ? least_fitting_multiple(*bounded, problem, limits) : std::nullopt;
}

Cascade strengthen(Cascade cascade, const GateProblem& problem, const GateLimits& limits) {
  GateProblem stage = problem;
  for (std::size_t i = 0; i + 1 < cascade.size(); ++i) {
    const std::vector<bool> results = results_of(cascade[i], stage.function);
    cascade[i] = strengthen_gate(cascade[i], helper_problem(stage, results), limits);
    stage = with_gate(stage, results);
  }
  cascade.back() = strengthen_gate(cascade.back(), stage, limits);
  remove_unread_gates(cascade);
  return cascade;
}

}  // namespace cellc::synthesis

// One gate is a linear program, and a few over few variables are an enumeration. For more, annealing finds
// the fewest. Peeling is the net under it, which never fails, and for small tables often gives the most
// robust gates.

#include "compiler/synthesis/cascade_search.hpp"

#include <algorithm>
#include <bit>

#include "compiler/synthesis/annealing.hpp"
#include "compiler/synthesis/enumeration.hpp"
#include "compiler/synthesis/folding.hpp"
#include "compiler/synthesis/peeling.hpp"
#include "compiler/synthesis/separation.hpp"

namespace cellc::synthesis {
namespace {

constexpr int enumerated_starts = 200;
constexpr std::int64_t quickest_steps = 4'000'000;
constexpr std::int64_t default_steps = 550'000'000;
/// A random table with this many rows to a gate is soon made right.
constexpr int rows_per_first_gate = 24;
constexpr int most_first_gates = 32;
constexpr int rows_peeled_first = 128;
constexpr int most_annealed_gates = 96;

int scale_of(int effort) {
  constexpr int greatest_effort = 10'000;  // That is hours already, and more would overflow.
  return std::clamp(effort, 1, greatest_effort);
}

/// The longest cascade that enumeration is likely to find sooner than annealing.
int longest_enumerated(const PartialFunction& function) {
  if (function.variables() > 6) return 1;
  if (function.rows() > 64) return 2;
  if (function.variables() > 3) return 3;
  return function.variables() > 2 ? 4 : 8;
}

/// Whether the limits allow a gate to read each variable at all.
bool can_be_read(const GateProblem& problem, const GateLimits& limits) {
  return std::ranges::all_of(problem.variables, [&](const VariableCost& variable) {
    const int planes = std::popcount(variable.planes & ~problem.own_plane);
    return robustness_of(1, variable.total_weight - 1) > limits.min_robustness &&
           planes <= limits.max_reads.value_or(planes) &&
           variable.heaviest <= limits.max_weight.value_or(variable.heaviest);
  });
}

bool keeps_to_limits(const Cascade& cascade, const GateProblem& problem, const GateLimits& limits) {
  const std::vector<std::int64_t> margins = check_cascade(cascade, problem.function).value();
  for (std::size_t i = 0; i < cascade.size(); ++i) {
    if (!within_limits(cascade[i], margins[i], problem, limits)) return false;
  }
  return true;
}

AnnealingParameters plan_annealing(const GateProblem& problem, const SearchParameters& parameters, int fewest,
                                   int most) {
  const std::int64_t steps =
      parameters.effort <= 0 ? quickest_steps : default_steps * (3 * scale_of(parameters.effort) - 2);
  const int first = std::min(3 + problem.function.rows() / rows_per_first_gate, most_first_gates);
  // A cascade is more easily shortened to a length than found at it.
  if (parameters.effort > 0) most = std::max(most, std::min(2 * most, first));
  most = std::max(fewest, std::min(most, 2 * first + problem.function.rows() / 8));
  return {parameters.limits, std::clamp(first, fewest, most), most, fewest, steps};
}

}  // namespace

SearchResult find_cascade(const GateProblem& problem, const SearchParameters& parameters) {
  SearchResult result;
  const bool has_witness = !find_small_witnesses(problem.function).empty();
  if (std::optional<Gate> gate = has_witness ? std::nullopt : fit_gate(problem, parameters.limits))
    return {Cascade{std::move(*gate)}};
  if (has_witness || !parameters.limits.any()) result.lower_bound = 2;
  if (parameters.max_gates < 2 || !can_be_read(problem, parameters.limits)) return result;

  int fewest = 2;
  const std::optional<Folding> folding = find_folding(problem);
  const int longest =
      folding ? std::min(longest_enumerated(problem.function), 4) : longest_enumerated(problem.function);
  for (int gates = 2; gates <= std::min(parameters.max_gates, longest); ++gates) {
    EnumerationResult found = enumerate_cascades(
        problem, {gates, parameters.limits, enumerated_starts * scale_of(parameters.effort)});
    if (found.cascade) return {std::move(found.cascade), result.lower_bound};
    if (found.is_impossible && result.lower_bound == gates) ++result.lower_bound;
    if (problem.function.variables() <= 4 && gates < 4 && !parameters.limits.any()) fewest = gates + 1;
  }
  if (parameters.max_gates < fewest) return result;

  const auto consider = [&](std::optional<Cascade> cascade) {
    if (cascade)
      keep_better(result.cascade, strengthen(std::move(*cascade), problem, parameters.limits), problem);
  };
  if (folding) {
    const SearchParameters rest{parameters.effort, parameters.limits, parameters.max_gates - 1};
    if (const std::optional<Cascade> half = find_cascade(folding->problem, rest).cascade) {
      Cascade whole = strengthen(unfolded(*half, *folding), problem, parameters.limits);
      if (keeps_to_limits(whole, problem, parameters.limits)) return {std::move(whole), result.lower_bound};
    }
  }

  const bool is_small = problem.function.rows() <= rows_peeled_first;
  if (is_small) consider(peel(problem, {parameters.limits, 8, parameters.max_gates}));
  const int most =
      std::min({parameters.max_gates, most_annealed_gates,
                result.cascade ? static_cast<int>(result.cascade->size()) : most_annealed_gates});
  if (most >= fewest) consider(anneal(problem, plan_annealing(problem, parameters, fewest, most)));
  if (!is_small && !result.cascade) consider(peel(problem, {parameters.limits, 2, parameters.max_gates}));
  return result;
}

}  // namespace cellc::synthesis

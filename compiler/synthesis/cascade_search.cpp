#include "compiler/synthesis/cascade_search.hpp"

#include <algorithm>

#include "compiler/synthesis/annealing.hpp"
#include "compiler/synthesis/enumeration.hpp"
#include "compiler/synthesis/peeling.hpp"
#include "compiler/synthesis/separation.hpp"

namespace cellc::synthesis {
namespace {

/// Annealing rarely takes out more than two gates in three.
constexpr int peeled_per_annealed_gate = 3;
constexpr std::size_t most_annealed_gates = 200;

/// Thousandths of the default number of steps.
std::int64_t permille_of(int effort) {
  return effort <= 0 ? 10 : 1000 * static_cast<std::int64_t>(effort) * effort;
}

bool is_worth_enumerating(const PartialFunction& function, int gates) {
  if (gates == 2) return function.variables() <= 6;
  return function.variables() <= 4 && function.rows() <= 64;
}

std::optional<Cascade> peel_and_anneal(const GateProblem& problem, const SearchParameters& parameters,
                                       int fewest) {
  const int max_gates = std::min(parameters.max_gates, 1'000'000) * peeled_per_annealed_gate;
  const int restarts = problem.function.rows() > 2048 ? 2 : parameters.effort > 0 ? 8 : 4;
  std::optional<Cascade> cascade = peel(problem, {parameters.limits, restarts, max_gates});
  if (!cascade) return std::nullopt;
  if (cascade->size() <= most_annealed_gates) {
    const std::int64_t permille = permille_of(parameters.effort);
    cascade = anneal(*cascade, problem, {parameters.limits, fewest, 20 * permille, 1'000'000 * permille});
  }
  return strengthen(std::move(*cascade), problem, parameters.limits);
}

}  // namespace

SearchResult find_cascade(const GateProblem& problem, const SearchParameters& parameters) {
  SearchResult result;
  if (find_small_witnesses(problem.function).empty()) {
    if (std::optional<Gate> gate = fit_gate(problem, parameters.limits)) return {Cascade{std::move(*gate)}};
    if (!parameters.limits.any()) result.lower_bound = 2;
  } else {
    result.lower_bound = 2;
  }

  int fewest = 2;
  while (fewest <= std::min(parameters.max_gates, 3) && is_worth_enumerating(problem.function, fewest)) {
    EnumerationParameters enumeration{.gates = fewest, .limits = parameters.limits};
    // A cell beside a wide sum needs weights up to the width of the sum.
    enumeration.weight_vectors = std::max(enumeration.weight_vectors, 4 * problem.function.rows());
    EnumerationResult found = enumerate_cascades(problem, enumeration);
    if (found.cascade) return {std::move(found.cascade), result.lower_bound};
    if (!found.exhausted || problem.function.variables() > 4) break;
    const bool is_proof = fewest == 2 && result.lower_bound == 2 && enumeration_is_complete(problem);
    if (is_proof && !parameters.limits.any()) result.lower_bound = 3;
    ++fewest;
  }
  if (fewest <= parameters.max_gates) result.cascade = peel_and_anneal(problem, parameters, fewest);
  return result;
}

}  // namespace cellc::synthesis

// One gate can tell whether a count is in its upper half, and every later gate can subtract that half by a
// weight on it. So a periodic function, such as parity, takes a gate for each binary digit of the count. No
// local search finds these weights, because they must all be right at once.

#include "compiler/synthesis/folding.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace cellc::synthesis {
namespace {

using ResultsByRow = std::map<std::vector<std::int64_t>, bool>;

/// Shorter counts are for enumeration.
constexpr std::int64_t least_folded_spread = 16;
constexpr int most_distances_tried = 32;

/// Whether the upper part is a copy of lower rows, and changes often enough to be worth a gate.
bool repeats(const ResultsByRow& results, const Folding& folding) {
  std::array<int, 2> rows_by_result{};
  for (const auto& [row, on] : results) {
    if (row[folding.variable] < folding.first_folded) continue;
    std::vector<std::int64_t> lower = row;
    lower[folding.variable] -= folding.distance;
    const auto match = results.find(lower);
    if (match == results.end() || match->second != on) return false;
    ++rows_by_result[on ? 1 : 0];
  }
  return std::min(rows_by_result[0], rows_by_result[1]) >= 2;
}

}  // namespace

std::optional<Folding> find_folding(const GateProblem& problem) {
  const PartialFunction& function = problem.function;
  ResultsByRow results;
  for (int v = 0; v < function.variables() && !problem.is_monotone(); ++v) {
    const std::int64_t spread = function.spread(v);
    if (spread < least_folded_spread) continue;
    std::int64_t least = function.row(0)[v];
    for (int row = 0; row < function.rows(); ++row) {
      results[{function.row(row).begin(), function.row(row).end()}] = function.is_on(row);
      least = std::min(least, function.row(row)[v]);
    }
    // Values are two apart.
    for (std::int64_t i = 0, distance = spread / 4 * 2 + 2; i < most_distances_tried; ++i, distance += 2) {
      Folding folding{{PartialFunction(function.variables()), problem.variables, problem.own_plane},
                      v,
                      least + distance,
                      distance};
      if (!repeats(results, folding)) continue;
      for (int row = 0; row < function.rows(); ++row) {
        if (function.row(row)[v] < folding.first_folded)
          folding.problem.function.add_row(function.row(row), function.is_on(row));
      }
      return folding;
    }
  }
  return std::nullopt;
}

Cascade unfolded(const Cascade& cascade, const Folding& folding) {
  const int variables = folding.problem.function.variables();
  Cascade whole{{std::vector<std::int64_t>(variables), 1 - folding.first_folded}};
  whole.front().weights[folding.variable] = 1;
  for (Gate gate : cascade) {
    const std::int64_t weight = -gate.weights[folding.variable] * folding.distance / 2;
    gate.weights.insert(gate.weights.begin() + variables, weight);
    gate.bias += weight;
    whole.push_back(std::move(gate));
  }
  return whole;
}

}  // namespace cellc::synthesis

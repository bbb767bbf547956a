#include "compiler/explanation/small_weights.hpp"

#include <cmath>
#include <map>
#include <optional>

namespace cellc::printing {
namespace {

constexpr std::int64_t largest_tried_weight = 128;
constexpr std::size_t most_rounded_sums = 4096;

/// `weights` with the threshold at which they say what `test` says, if there is one. `test` is on from
/// `bound` up.
std::optional<SumTest> as_same_threshold(const SumTest& test, std::int64_t bound,
                                         std::vector<std::int64_t> weights) {
  // For each new sum, the least and the greatest old sum of the cases that have it.
  std::map<std::int64_t, Range> old_sums{{0, {}}};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const auto& [sum, old] : std::map(old_sums)) {
      const Range moved{old.low + test.weights[i], old.high + test.weights[i]};
      Range& known = old_sums.try_emplace(sum + weights[i], moved).first->second;
      known = {std::min(known.low, moved.low), std::max(known.high, moved.high)};
    }
    if (old_sums.size() > most_rounded_sums) return std::nullopt;
  }
  std::optional<std::int64_t> first_on;
  for (const auto& [sum, old] : old_sums) {
    if (!first_on && old.high >= bound) first_on = sum;
    if (first_on && old.low < bound) return std::nullopt;
  }
  if (!first_on) return std::nullopt;
  return SumTest{std::move(weights), {{*first_on, old_sums.rbegin()->first}}};
}

}  // namespace

SumTest with_small_weights(const SumTest& test) {
  std::int64_t largest = 0;
  std::int64_t highest_sum = 0;
  for (const std::int64_t weight : test.weights) {
    largest = std::max(largest, std::abs(weight));
    highest_sum += std::max<std::int64_t>(weight, 0);
  }
  if (test.accepted.size() != 1 || test.accepted[0].high < highest_sum) return test;
  for (std::int64_t top = 1; top < std::min(largest / 2, largest_tried_weight); ++top) {
    std::vector<std::int64_t> weights;
    weights.reserve(test.weights.size());
    const double scale = static_cast<double>(top) / static_cast<double>(largest);
    for (const std::int64_t weight : test.weights)
      weights.push_back(std::llround(scale * static_cast<double>(weight)));
    if (std::optional<SumTest> smaller = as_same_threshold(test, test.accepted[0].low, std::move(weights)))
      return *smaller;
  }
  return test;
}

}  // namespace cellc::printing

// A plane can always cut a slice of like rows off the rest: the row that is last in lexicographic order, if
// no more. Cutting slices until only like rows are left gives a threshold decision list. Read from its end,
// the list is a chain in which each gate is "in this slice, or else what the gate before says". Each link
// needs only one weight beyond its slice's own, so the chain is as robust at any length.

#include "compiler/synthesis/peeling.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <ranges>

#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc::synthesis {
namespace {

/// Of a weight on the variable with the widest spread. Narrower ones may have more in proportion.
constexpr std::int64_t heaviest_slice_weight = 3;
constexpr std::int64_t slices_to_judge_by = 4;

/// The rows on which `test` gives `on` all have that result.
struct Slice {
  Gate test;
  bool on = false;
  int rows = 0;
  std::int64_t override_weight = 0;  ///< Half of it outweighs the test on every row that is left.
};

class Peeler {
 public:
  Peeler(const GateProblem& problem, const PeelingParameters& parameters)
      : problem_(problem), function_(problem.function), parameters_(parameters), left_(function_.rows()) {
    helper_.variables = problem.variables;
    std::ranges::iota(left_, 0);
    for (int v = 0; v < function_.variables(); ++v) spreads_.push_back(function_.spread(v));
  }

  std::optional<std::vector<Slice>> cut_all() {
    std::vector<Slice> slices;
    while (!rest_is_alike()) {
      check_interrupt();
      if (is_hopeless(std::ssize(slices))) return std::nullopt;
      std::optional<Slice> slice = largest_slice();
      if (!slice) return std::nullopt;
      std::erase_if(left_, [&](int row) { return (sum_on(slice->test, row) > 0) == slice->on; });
      for (const int row : left_) {
        if (function_.is_on(row) != slice->on) continue;
        slice->override_weight =
            std::max(slice->override_weight, (std::abs(sum_on(slice->test, row)) + 1) / 2);
      }
      slices.push_back(std::move(*slice));
    }
    return slices;
  }

 private:
  std::int64_t sum_on(const Gate& gate, int row) const {
    return weighted_sum(gate.weights, function_.row(row)) + gate.bias;
  }

  /// Whether the gates that are allowed would leave most rows uncut, if their slices were like those so far.
  bool is_hopeless(std::int64_t slices) const {
    const std::int64_t cut = function_.rows() - std::ssize(left_);
    const auto on = std::ranges::count_if(left_, [&](int row) { return function_.is_on(row); });
    const std::int64_t to_cut = std::min(on, std::ssize(left_) - on);
    return slices >= parameters_.max_gates ||
           (slices >= slices_to_judge_by && 2 * cut * parameters_.max_gates < to_cut * slices);
  }

  bool rest_is_alike() const {
    return std::ranges::all_of(
        left_, [&](int row) { return function_.is_on(row) == function_.is_on(left_.front()); });
  }

  /// The largest slice of `on` rows that these weights cut; `sums_` must hold their sums.
  Slice slice_of(const std::vector<std::int64_t>& weights, bool on) const {
    const std::int64_t sign = on ? 1 : -1;
    std::int64_t barrier = std::numeric_limits<std::int64_t>::min();
    for (std::size_t i = 0; i < left_.size(); ++i) {
      barrier = std::max(barrier, function_.is_on(left_[i]) != on ? sign * sums_[i] : barrier);
    }
    Slice slice{{weights, -sign * (barrier + 1)}, on};
    for (const std::int64_t sum : sums_) slice.rows += sign * sum > barrier ? 1 : 0;
    if (!within_limits(slice.test, 1, helper_, parameters_.limits)) slice.rows = 0;
    return slice;
  }

  Slice start_from(const std::vector<std::int64_t>& weights, bool on) {
    sums_.clear();
    for (const int row : left_) sums_.push_back(weighted_sum(weights, function_.row(row)));
    return slice_of(weights, on);
  }

  void shift_sums(int variable, std::int64_t step) {
    for (std::size_t i = 0; i < left_.size(); ++i) sums_[i] += step * function_.row(left_[i])[variable];
  }

  bool is_better(const Slice& a, const Slice& b) const {
    if (a.rows != b.rows) return a.rows > b.rows;
    return a.rows > 0 && total_weight(a.test, problem_) < total_weight(b.test, problem_);
  }

  /// Changes one weight at a time for as long as the slice grows.
  Slice climb(Slice slice) {
    const std::int64_t widest = *std::ranges::max_element(spreads_);
    for (bool grew = true; grew;) {
      grew = false;
      for (int v = 0; v < function_.variables(); ++v) {
        for (const std::int64_t step : {-1, 1, -2, 2}) {
          std::vector<std::int64_t> weights = slice.test.weights;
          weights[v] += step;
          if (std::abs(weights[v]) * spreads_[v] > heaviest_slice_weight * widest) continue;
          shift_sums(v, step);
          Slice changed = slice_of(weights, slice.on);
          if (is_better(changed, slice)) {
            slice = std::move(changed);
            grew = true;
          } else {
            shift_sums(v, -step);
          }
        }
      }
    }
    return slice;
  }

  /// Weights of +-1 that put `row` on its own side, and as far out as the directions allow.
  std::vector<std::int64_t> weights_towards(int row) {
    std::vector<std::int64_t> weights;
    for (int v = 0; v < function_.variables(); ++v) {
      const bool rises = (function_.row(row)[v] > 0) == function_.is_on(row);
      const std::int64_t weight = rises ? 1 : -1;
      weights.push_back(weight * problem_.variables[v].direction < 0 ? 0 : weight);
    }
    return weights;
  }

  /// Weights that order the rows lexicographically, with the variables in a random order and direction.
  std::optional<std::vector<std::int64_t>> lexicographic_weights() {
    std::vector<std::int64_t> weights(spreads_.size());
    const int first = random_.below(function_.variables());
    std::int64_t place = 1;
    for (int i = 0; i < function_.variables(); ++i) {
      const int v = (first + i) % function_.variables();
      const int direction = problem_.variables[v].direction;
      weights[v] = direction != 0 ? direction * place : random_.chance(0.5) ? place : -place;
      if (place > (std::int64_t{1} << 50) / (spreads_[v] / 2 + 1)) return std::nullopt;
      place *= spreads_[v] / 2 + 1;
    }
    return weights;
  }

  std::optional<Slice> largest_slice() {
    Slice best;
    const auto consider = [&](const std::vector<std::int64_t>& weights, bool on) {
      Slice slice = climb(start_from(weights, on));
      if (is_better(slice, best)) best = std::move(slice);
    };
    const auto count = static_cast<int>(left_.size());
    const int first = random_.below(count);
    for (int i = 0; i < std::min(count, best.rows > 0 ? parameters_.restarts : 8 * parameters_.restarts);
         ++i) {
      const int row = left_[i < parameters_.restarts ? random_.below(count) : (first + i) % count];
      consider(weights_towards(row), function_.is_on(row));
    }
    for (int attempt = 0; attempt < 2 * function_.variables() && best.rows == 0; ++attempt) {
      for (const bool on : {true, false}) {
        consider(std::vector<std::int64_t>(spreads_.size()), on);
        std::optional<std::vector<std::int64_t>> weights = lexicographic_weights();
        if (weights) consider(*weights, on);
      }
    }
    return best.rows > 0 ? std::optional(best) : std::nullopt;
  }

  const GateProblem& problem_;
  const PartialFunction& function_;
  const PeelingParameters& parameters_;
  GateProblem helper_;  ///< The costs as a gate before the last sees them.
  std::vector<int> left_;
  std::vector<std::int64_t> spreads_;
  std::vector<std::int64_t> sums_;  ///< One for each row that is left.
  Random random_{1};
};

/// Adds "in this slice, or else as the last gate says": in one gate if the limits allow, else in two.
bool add_link(const Slice& slice, const GateProblem& problem, const GateLimits& limits, Cascade& chain) {
  const std::int64_t sign = slice.on ? 1 : -1;
  Gate test = slice.test;
  test.weights.resize(test.weights.size() + chain.size());
  if (chain.empty()) {
    chain.push_back(test);
    return true;
  }
  const GateProblem costs{PartialFunction(), problem.variables};
  Gate link = test;
  link.weights.back() = slice.override_weight;
  link.bias += sign * slice.override_weight;
  if (!within_limits(link, 1, costs, limits)) {
    chain.push_back(test);
    link = {std::vector<std::int64_t>(test.weights.size() - 1), sign};
    link.weights.insert(link.weights.end(), {1, 1});
  }
  chain.push_back(link);
  return within_limits(link, 1, costs, limits);
}

}  // namespace

std::optional<Cascade> peel(const GateProblem& problem, const PeelingParameters& parameters) {
  const std::optional<std::vector<Slice>> slices = Peeler(problem, parameters).cut_all();
  if (!slices) return std::nullopt;
  if (slices->empty()) {
    const bool on = problem.function.rows() > 0 && problem.function.is_on(0);
    return Cascade{{std::vector<std::int64_t>(problem.variables.size()), on ? 1 : -1}};
  }
  Cascade chain;
  for (const auto& slice : std::views::reverse(*slices)) {
    if (!add_link(slice, problem, parameters.limits, chain)) return std::nullopt;
  }
  remove_unread_gates(chain);
  return chain;
}

}  // namespace cellc::synthesis

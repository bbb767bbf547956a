// An inseparable function has witnesses: on-rows and off-rows with the same mean. A further gate, read with a
// positive weight, makes the function separable exactly when it is on more often among the on-rows than among
// the off-rows of every witness (Farkas's lemma). So a few witnesses rule out almost every candidate in a few
// additions. The LP judges those that are left, and each of its refusals adds a witness.

#include "compiler/synthesis/enumeration.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <set>

#include "compiler/synthesis/separation.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

using Weights = std::vector<std::int64_t>;

/// An LP takes as long as this many tests of a weight vector.
constexpr std::int64_t steps_of_an_lp = 4000;

void add_every_sign(const Weights& sizes, const GateProblem& problem, std::vector<Weights>& vectors) {
  const std::size_t first = vectors.size();
  vectors.push_back(sizes);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const int direction = problem.variables[i].direction;
    if (sizes[i] == 0 || direction > 0) continue;
    for (std::size_t k = first, end = vectors.size(); k < end; ++k) {
      if (direction == 0) vectors.push_back(vectors[k]);
      vectors[k].at(i) = -sizes[i];
    }
  }
}

/// About `count` weight vectors with no common factor, by rising total weight.
std::vector<Weights> lightest_vectors(const GateProblem& problem, int count) {
  using Entry = std::pair<std::int64_t, Weights>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(0, Weights(problem.variables.size()));
  std::vector<Weights> vectors;
  for (int popped = 0; popped < count && static_cast<int>(vectors.size()) < count; ++popped) {
    const auto [total, sizes] = queue.top();
    queue.pop();
    std::int64_t factor = 0;
    for (const std::int64_t size : sizes) factor = std::gcd(factor, size);
    if (factor == 1) add_every_sign(sizes, problem, vectors);
    // Raising only the entries up to the first that is not zero reaches each vector once.
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      Weights raised = sizes;
      ++raised[i];
      queue.emplace(total + problem.variables[i].total_weight, std::move(raised));
      if (sizes[i] != 0) break;
    }
  }
  return vectors;
}

/// The sums that the weights give on the rows, rising, all but the least: each is the start of a gate.
std::vector<std::int64_t> thresholds_of(const Weights& weights, const PartialFunction& function) {
  std::vector<std::int64_t> sums(function.rows());
  for (int row = 0; row < function.rows(); ++row) sums[row] = weighted_sum(weights, function.row(row));
  std::sort(sums.begin(), sums.end());
  sums.erase(std::unique(sums.begin(), sums.end()), sums.end());
  sums.erase(sums.begin());
  return sums;
}

/// Rules out the last gate but one by witnesses.
class WitnessFilter {
 public:
  explicit WitnessFilter(const PartialFunction& function)
      : function_(function), witnesses_(find_small_witnesses(function)) {}

  void add(InseparableWitness witness) { witnesses_.insert(witnesses_.begin(), std::move(witness)); }

  /// A gate with these weights breaks every witness only if its threshold is above `low` and at most `high`.
  struct Window {
    std::int64_t low = std::numeric_limits<std::int64_t>::min();
    std::int64_t high = std::numeric_limits<std::int64_t>::max();
  };

  std::optional<Window> window(const Weights& weights) {
    Window common;
    for (std::size_t i = 0; i < witnesses_.size(); ++i) {
      const Window one = window_of(witnesses_[i], weights);
      common = {std::max(common.low, one.low), std::min(common.high, one.high)};
      if (common.low < common.high) continue;
      std::swap(witnesses_[i], witnesses_[i / 2]);  // The sharpest drift to the front.
      return std::nullopt;
    }
    return common;
  }

  bool is_broken_by(const Gate& gate) const {
    return std::all_of(witnesses_.begin(), witnesses_.end(), [&](const InseparableWitness& witness) {
      std::int64_t balance = 0;
      for (const WitnessRow& entry : witness) {
        if (weighted_sum(gate.weights, function_.row(entry.row)) + gate.bias > 0)
          balance += signed_times(entry);
      }
      return balance > 0;
    });
  }

 private:
  std::int64_t signed_times(WitnessRow entry) const {
    return function_.is_on(entry.row) ? entry.times : -entry.times;
  }

  Window window_of(const InseparableWitness& witness, const Weights& weights) {
    sums_.clear();
    for (const WitnessRow& entry : witness) {
      sums_.emplace_back(weighted_sum(weights, function_.row(entry.row)), signed_times(entry));
    }
    std::sort(sums_.begin(), sums_.end());
    std::optional<Window> hull;
    std::int64_t balance_above = 0;
    for (std::size_t i = 0; i + 1 < sums_.size(); ++i) {
      balance_above -= sums_[i].second;
      if (balance_above <= 0 || sums_[i].first == sums_[i + 1].first) continue;
      hull = Window{hull ? hull->low : sums_[i].first, sums_[i + 1].first};
    }
    return hull.value_or(Window{0, 0});
  }

  const PartialFunction& function_;
  std::vector<InseparableWitness> witnesses_;
  std::vector<std::pair<std::int64_t, std::int64_t>> sums_;
};

class Enumerator {
 public:
  Enumerator(const GateProblem& problem, const EnumerationParameters& parameters)
      : problem_(problem), parameters_(parameters), steps_left_(parameters.steps) {}

  EnumerationResult run() {
    choose_gate(problem_);
    return {best_, !is_over()};
  }

 private:
  bool is_over() const { return steps_left_ <= 0 || solutions_ >= parameters_.solutions; }

  const std::vector<Weights>& vectors_for(const GateProblem& stage) {
    const auto [entry, is_new] = vectors_.try_emplace(stage.variables.size());
    if (is_new) entry->second = lightest_vectors(stage, parameters_.weight_vectors);
    return entry->second;
  }

  void choose_gate(const GateProblem& stage) {
    check_interrupt();
    if (static_cast<int>(chosen_.size()) + 2 == parameters_.gates) {
      choose_last_gates(stage);
      return;
    }
    std::set<std::vector<bool>> seen;
    for (const Weights& weights : vectors_for(stage)) {
      steps_left_ -= stage.function.rows();
      for (const std::int64_t threshold : thresholds_of(weights, stage.function)) {
        if (is_over()) return;
        std::vector<bool> results = results_of({weights, 1 - threshold}, stage.function);
        if (!stage.is_monotone() && results.front()) results.flip();  // Readers may take either sign.
        if (!seen.insert(results).second) continue;
        if (parameters_.limits.any() && !fit(helper_problem(stage, results))) continue;
        chosen_.push_back(results);
        choose_gate(with_gate(stage, results));
        chosen_.pop_back();
      }
    }
  }

  void choose_last_gates(const GateProblem& stage) {
    WitnessFilter filter(stage.function);
    std::set<std::vector<bool>> seen;
    for (const Weights& weights : vectors_for(stage)) {
      --steps_left_;
      const std::optional<WitnessFilter::Window> window = filter.window(weights);
      if (!window) continue;
      steps_left_ -= stage.function.rows();
      for (const std::int64_t threshold : thresholds_of(weights, stage.function)) {
        if (is_over()) return;
        const Gate gate{weights, 1 - threshold};
        if (threshold <= window->low || threshold > window->high || !filter.is_broken_by(gate)) continue;
        const std::vector<bool> results = results_of(gate, stage.function);
        if (seen.insert(results).second) judge(stage, results, filter);
      }
    }
  }

  void judge(const GateProblem& stage, const std::vector<bool>& results, WitnessFilter& filter) {
    GateProblem last = with_gate(stage, results);
    last.variables.back().direction = 1;
    steps_left_ -= steps_of_an_lp;
    std::variant<Gate, InseparableWitness> verdict = separate(last);
    if (auto* witness = std::get_if<InseparableWitness>(&verdict)) {
      if (!witness->empty()) filter.add(std::move(*witness));
      return;
    }
    chosen_.push_back(results);
    keep_if_best();
    chosen_.pop_back();
  }

  void keep_if_best() {
    Cascade cascade;
    GateProblem stage = problem_;
    for (std::size_t i = 0; i <= chosen_.size(); ++i) {
      const bool is_last = i == chosen_.size();
      const std::optional<Gate> gate = is_last ? fit(stage) : fit(helper_problem(stage, chosen_[i]));
      if (!gate) return;
      cascade.push_back(*gate);
      if (!is_last) stage = with_gate(stage, chosen_[i]);
    }
    ++solutions_;
    if (!best_ || robustness_of(cascade, problem_) > robustness_of(*best_, problem_))
      best_ = std::move(cascade);
  }

  std::optional<Gate> fit(const GateProblem& stage) {
    steps_left_ -= steps_of_an_lp;
    return fit_gate(stage, parameters_.limits);
  }

  const GateProblem& problem_;
  const EnumerationParameters& parameters_;
  std::int64_t steps_left_;
  std::map<std::size_t, std::vector<Weights>> vectors_;  ///< By the number of variables.
  std::vector<std::vector<bool>> chosen_;                ///< The results of the gates so far.
  int solutions_ = 0;
  std::optional<Cascade> best_;
};

}  // namespace

EnumerationResult enumerate_cascades(const GateProblem& problem, const EnumerationParameters& parameters) {
  return Enumerator(problem, parameters).run();
}

// Every threshold function of four cells has weights that add up to 8 or less. There are 3,649 such vectors.
bool enumeration_is_complete(const GateProblem& problem) {
  return problem.variables.size() <= 4 &&
         std::all_of(problem.variables.begin(), problem.variables.end(),
                     [](const VariableCost& variable) { return variable.total_weight == 1; });
}

}  // namespace cellc::synthesis

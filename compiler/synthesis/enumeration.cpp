// An inseparable function has witnesses: on-rows and off-rows with the same mean. A further gate, read with a
// positive weight, makes the function separable exactly when it is on more often among the on-rows than among
// the off-rows of every witness (Farkas's lemma). So a few witnesses rule out almost every candidate in a few
// additions. The LP judges those that are left, and each of its refusals adds a witness.
// Gates before those last two are tried in the order of how few witnesses they leave.

#include "compiler/synthesis/enumeration.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <unordered_set>

#include "compiler/synthesis/separation.hpp"
#include "compiler/synthesis/weight_vectors.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc::synthesis {
namespace {

constexpr int vectors_tried = 4000;
constexpr int most_judgements = 400;  ///< By the LP.
constexpr int cascades_compared = 6;
constexpr int starts_after_a_find = 8;
constexpr int second_gates_per_first = 8;

/// The sums that the weights give on the rows, rising, all but the least: each is the start of a gate.
std::vector<std::int64_t> thresholds_of(const Weights& weights, const PartialFunction& function) {
  std::vector<std::int64_t> sums(function.rows());
  for (int row = 0; row < function.rows(); ++row) sums[row] = weighted_sum(weights, function.row(row));
  sort_unique(sums);
  sums.erase(sums.begin());
  return sums;
}

/// Rules out the last gate but one by witnesses.
class WitnessFilter {
 public:
  explicit WitnessFilter(const PartialFunction& function)
      : function_(function), small_(find_small_witnesses(function)) {}

  void add(InseparableWitness witness) { learnt_.push_back(std::move(witness)); }

  /// The thresholds above `low` and at most `high`.
  struct Window {
    std::int64_t low = std::numeric_limits<std::int64_t>::min();
    std::int64_t high = std::numeric_limits<std::int64_t>::max();
  };

  /// A gate with these weights and a threshold in the window breaks every small witness. With any other
  /// threshold it leaves some witness whole.
  std::optional<Window> window(const Weights& weights) {
    Window common;
    const auto narrow = [&](std::vector<InseparableWitness>& witnesses, auto window_of) {
      for (std::size_t i = 0; i < witnesses.size(); ++i) {
        const Window one = window_of(witnesses[i]);
        common = {std::max(common.low, one.low), std::min(common.high, one.high)};
        if (common.low < common.high) continue;
        std::swap(witnesses[i], witnesses[i / 2]);  // The sharpest drift to the front.
        return false;
      }
      return true;
    };
    const bool is_open =
        narrow(small_,
               [&](const InseparableWitness& witness) { return window_of_pairs(witness, weights); }) &&
        narrow(learnt_, [&](const InseparableWitness& witness) { return window_around(witness, weights); });
    return is_open ? std::optional(common) : std::nullopt;
  }

  /// For a gate within its window.
  bool is_broken_by(const Gate& gate) const {
    return std::ranges::all_of(learnt_, [&](const InseparableWitness& witness) {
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

  /// Two on-rows and then two off-rows. Their sums have the same mean, so one pair lies between the other.
  Window window_of_pairs(const InseparableWitness& witness, const Weights& weights) const {
    const auto sum = [&](int i) {
      return std::inner_product(weights.begin(), weights.end(), function_.row(witness[i].row).begin(),
                                std::int64_t{0});
    };
    const auto [low_on, high_on] = std::minmax({sum(0), sum(1)});
    const std::int64_t off = sum(2);
    const auto [low_off, high_off] = std::minmax({off, low_on + high_on - off});
    return high_on > high_off ? Window{high_off, high_on} : Window{low_off, low_on};
  }

  /// The narrowest window that holds all the thresholds which break a witness of any size.
  Window window_around(const InseparableWitness& witness, const Weights& weights) {
    sums_.clear();
    for (const WitnessRow& entry : witness)
      sums_.emplace_back(weighted_sum(weights, function_.row(entry.row)), signed_times(entry));
    std::sort(sums_.rbegin(), sums_.rend());
    std::optional<Window> around;
    std::int64_t balance = 0;
    // With all its rows on, a witness is in balance.
    for (std::size_t i = 0; i + 1 < sums_.size(); ++i) {
      balance += sums_[i].second;
      if (balance > 0 && sums_[i + 1].first < sums_[i].first)
        around = Window{sums_[i + 1].first, around ? around->high : sums_[i].first};
    }
    return around.value_or(Window{0, 0});
  }

  const PartialFunction& function_;
  std::vector<InseparableWitness> small_;
  std::vector<InseparableWitness> learnt_;  ///< From the LP, and of any size.
  /// Room for `window_around`: each row's sum and signed times.
  std::vector<std::pair<std::int64_t, std::int64_t>> sums_;
};

/// A bit for each row.
using RowSet = std::uint64_t;

/// The results of each gate that the weight vectors give, those that leave the fewest small witnesses first.
std::vector<RowSet> ranked_gates(const GateProblem& stage, const std::vector<Weights>& vectors) {
  const PartialFunction& function = stage.function;
  const std::vector<InseparableWitness> witnesses = find_small_witnesses(function);
  const RowSet all = ~RowSet{0} >> (64 - function.rows());
  const bool may_complement = !stage.is_monotone();
  std::unordered_set<RowSet> seen;
  std::vector<std::pair<std::ptrdiff_t, RowSet>> ranked;
  std::vector<std::pair<std::int64_t, int>> sums(function.rows());
  for (const Weights& weights : vectors) {
    for (int row = 0; row < function.rows(); ++row)
      sums[row] = {weighted_sum(weights, function.row(row)), row};
    std::ranges::sort(sums);
    RowSet above = 0;
    for (int i = function.rows() - 1; i > 0; --i) {
      above |= RowSet{1} << sums[i].second;
      const RowSet on = may_complement && above % 2 == 1 ? all ^ above : above;
      if (sums[i].first == sums[i - 1].first || !seen.insert(on).second) continue;
      const auto is_left = [&](const InseparableWitness& witness) {
        const auto bit = [&](int k) { return on >> witness[k].row & 1U; };
        return bit(0) + bit(1) == bit(2) + bit(3);
      };
      ranked.emplace_back(std::ranges::count_if(witnesses, is_left), on);
    }
  }
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<RowSet> gates;
  gates.reserve(ranked.size());
  for (const auto& entry : ranked) gates.push_back(entry.second);
  return gates;
}

class Enumerator {
 public:
  Enumerator(const GateProblem& problem, const EnumerationParameters& parameters)
      : problem_(problem), parameters_(parameters), starts_left_(parameters.starts) {}

  EnumerationResult run() {
    choose_gate(problem_);
    return {best_, parameters_.gates == 2 && has_few_gates(problem_) && !is_possible_ && !is_over()};
  }

 private:
  bool is_over() const {
    return starts_left_ < 0 || judgements_ >= most_judgements || found_ >= cascades_compared;
  }

  const std::vector<Weights>& vectors_for(const GateProblem& stage) {
    std::vector<Weights>& vectors = vectors_[stage.variables.size()];
    // A cell beside a wide count needs weights up to the length of the count.
    if (vectors.empty())
      vectors = lightest_vectors(stage, std::max(vectors_tried, 4 * stage.function.rows()));
    return vectors;
  }

  void choose_gate(const GateProblem& stage) {
    check_interrupt();
    if (std::ssize(chosen_) + 2 == parameters_.gates) {
      --starts_left_;
      choose_last_gates(stage);
      return;
    }
    std::vector<RowSet> gates = ranked_gates(stage, vectors_for(stage));
    if (!chosen_.empty() && gates.size() > second_gates_per_first) gates.resize(second_gates_per_first);
    for (const RowSet on : gates) {
      if (is_over()) return;
      std::vector<bool> results(stage.function.rows());
      for (std::size_t row = 0; row < results.size(); ++row) results[row] = (on >> row & 1U) != 0;
      if (parameters_.limits.any() && !fit(helper_problem(stage, results))) continue;
      chosen_.push_back(results);
      choose_gate(with_gate(stage, results));
      chosen_.pop_back();
    }
  }

  void choose_last_gates(const GateProblem& stage) {
    WitnessFilter filter(stage.function);
    std::set<std::vector<bool>> seen;
    for (const Weights& weights : vectors_for(stage)) {
      const std::optional<WitnessFilter::Window> window = filter.window(weights);
      if (!window) continue;
      for (const std::int64_t threshold : thresholds_of(weights, stage.function)) {
        if (is_over()) return;
        if (threshold <= window->low || threshold > window->high) continue;
        const Gate gate{weights, 1 - threshold};
        if (!filter.is_broken_by(gate)) continue;
        const std::vector<bool> results = results_of(gate, stage.function);
        if (seen.insert(results).second) judge(stage, results, filter);
      }
    }
  }

  void judge(const GateProblem& stage, const std::vector<bool>& results, WitnessFilter& filter) {
    GateProblem last = with_gate(stage, results);
    last.variables.back().direction = 1;
    ++judgements_;
    std::variant<Gate, InseparableWitness> verdict = separate(last);
    if (auto* witness = std::get_if<InseparableWitness>(&verdict)) {
      if (!witness->empty()) filter.add(std::move(*witness));
      return;
    }
    is_possible_ = true;
    chosen_.push_back(results);
    keep_if_best();
    chosen_.pop_back();
  }

  void keep_if_best() {
    Cascade cascade;
    GateProblem stage = problem_;
    for (std::size_t i = 0; i <= chosen_.size(); ++i) {
      const bool is_last = i == chosen_.size();
      const std::optional<Gate> gate = fit(is_last ? stage : helper_problem(stage, chosen_[i]));
      if (!gate) return;
      cascade.push_back(*gate);
      if (!is_last) stage = with_gate(stage, chosen_[i]);
    }
    ++found_;
    starts_left_ = std::min(starts_left_, starts_after_a_find);
    remove_unread_gates(cascade);
    keep_better(best_, std::move(cascade), problem_);
  }

  std::optional<Gate> fit(const GateProblem& stage) {
    const auto [entry, is_new] = fitted_.try_emplace(stage);
    if (is_new) {
      ++judgements_;
      entry->second = fit_gate(stage, parameters_.limits);
    }
    return entry->second;
  }

  const GateProblem& problem_;
  const EnumerationParameters& parameters_;
  int starts_left_;
  int judgements_ = 0;
  int found_ = 0;
  bool is_possible_ = false;                             ///< With no limits.
  std::map<std::size_t, std::vector<Weights>> vectors_;  ///< By the number of variables.
  std::map<GateProblem, std::optional<Gate>> fitted_;
  std::vector<std::vector<bool>> chosen_;  ///< The results of the gates so far.
  std::optional<Cascade> best_;
};

}  // namespace

EnumerationResult enumerate_cascades(const GateProblem& problem, const EnumerationParameters& parameters) {
  return Enumerator(problem, parameters).run();
}

}  // namespace cellc::synthesis

// With all other gates fixed, a row's loss depends only on whether the gate in hand is on there. So one pass
// down the cascade prices both results on every row, and after it a change of that gate's weights is judged
// by a single masked sum. Rows that stay wrong grow in importance, which reshapes the loss and leads the
// search out of each local minimum. Whenever no row is wrong, the gate that is missed least is taken out.

#include "compiler/synthesis/annealing.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <tuple>

#include "compiler/synthesis/annealing_kernel.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc::synthesis {
namespace {

int tune(const char* name, int value) {
  const char* s = std::getenv(name);
  return s ? std::atoi(s) : value;
}
/// Sums, and their changes, must fit in 16 bits.
constexpr std::int64_t heaviest_total = 16000;
const int heaviest_annealed_weight = tune("W", 30);
const int wanted_margin = tune("M", 3);
const int worst_shortfall = tune("S", 24);
const int least_importance = tune("B", 8);
const int greatest_importance = 32000 / worst_shortfall;
const int importance_step = tune("I", 4);
const int decay_period = tune("D", 8);
const int decay_shift = tune("DS", 4);
const int temperature = tune("T", 16);
const int moves_per_column = tune("MV", 4);
const int bias_share = tune("BS", 2);

/// About `-log2(u) * temperature` for a uniform u, in integers.
int random_allowance(std::uint32_t bits) {
  const int zeros = std::countl_zero(bits | 1U);
  const auto sixteenths = static_cast<int>(~(bits << zeros) >> 27U & 15U);
  return (16 * zeros + sixteenths) * temperature / 16;
}

class Annealer {
 public:
  Annealer(const Cascade& cascade, const GateProblem& problem, const AnnealingParameters& parameters)
      : problem_(problem),
        parameters_(parameters),
        rows_(problem.function.rows()),
        steps_left_(parameters.steps) {
    describe_columns(static_cast<int>(cascade.size()));
    fill_table(cascade);
  }

  Cascade shrink(Cascade best) {
    const Progress progress("Searching for fewer layers");
    while (table_.gates() > parameters_.fewest_gates) {
      remove_gate();
      for (std::int64_t sweeps = 0; reweigh_rows(sweeps) > 0; ++sweeps) {
        if (sweeps >= parameters_.patience || steps_left_ <= 0) return best;
        progress.update(1 - static_cast<double>(steps_left_) / static_cast<double>(parameters_.steps));
        for (int gate = 0; gate < table_.gates(); ++gate) improve(gate);
      }
      best = to_cascade();
    }
    return best;
  }

 private:
  struct ColumnRule {
    int least = 0;
    int greatest = 0;
    int cost = 1;
    bool odd = true;
    std::uint64_t planes = 0;
  };

  void describe_columns(int gates) {
    const GateLimits& limits = parameters_.limits;
    std::int64_t widest = 1;
    for (const VariableCost& variable : problem_.variables) widest = std::max(widest, variable.total_weight);
    const auto rule_for = [&](const VariableCost& cost, bool odd) {
      std::int64_t heaviest = std::min(heaviest_annealed_weight * widest / cost.total_weight, heaviest_total);
      if (limits.max_weight) heaviest = std::min(heaviest, *limits.max_weight / cost.heaviest);
      return ColumnRule{cost.direction > 0 ? 0 : -static_cast<int>(heaviest),
                        cost.direction < 0 ? 0 : static_cast<int>(heaviest),
                        static_cast<int>(cost.total_weight), odd, cost.planes};
    };
    rules_.push_back({-static_cast<int>(heaviest_total), static_cast<int>(heaviest_total)});
    for (int v = 0; v < problem_.function.variables(); ++v) {
      rules_.push_back(rule_for(problem_.variables[v], problem_.function.row(0)[v] % 2 != 0));
    }
    rules_.resize(rules_.size() + gates, rule_for({.direction = problem_.is_monotone() ? 1 : 0}, true));
    while (robustness_of(1, most_total_) < limits.min_robustness && most_total_ > 0) --most_total_;
  }

  void fill_table(const Cascade& cascade) {
    const Column zeros((rows_ + RowBlock::rows - 1) / RowBlock::rows);
    table_.first_gate = 1 + problem_.function.variables();
    table_.columns.assign(rules_.size(), zeros);
    table_.sums = table_.other_sums = std::vector<Column>(cascade.size(), zeros);
    table_.wanted = table_.importance = table_.gain_if_off = zeros;
    table_.wanted_margin = wanted_margin;
    table_.worst_shortfall = worst_shortfall;
    for (int row = 0; row < rows_; ++row) {
      at_row(table_.columns[0], row) = 1;
      for (int v = 0; v < problem_.function.variables(); ++v) {
        at_row(table_.columns[1 + v], row) = static_cast<std::int16_t>(problem_.function.row(row)[v]);
      }
      at_row(table_.wanted, row) = problem_.function.is_on(row) ? 1 : -1;
      at_row(table_.importance, row) = least_importance;
    }
    for (const Gate& gate : cascade) {
      table_.weights.push_back({static_cast<int>(gate.bias)});
      table_.weights.back().insert(table_.weights.back().end(), gate.weights.begin(), gate.weights.end());
    }
    work_out_sums();
  }

  void work_out_sums() {
    for (int gate = 0; gate < table_.gates(); ++gate) {
      std::fill(table_.sums[gate].begin(), table_.sums[gate].end(), RowBlock{});
      for (int column = 0; column < table_.first_gate + gate; ++column) {
        kernel_.move_sums(table_, gate, {column, 0, table_.weights[gate][column], 0});
      }
      for (int row = 0; row < static_cast<int>(table_.wanted.size()) * RowBlock::rows; ++row) {
        at_row(table_.columns[table_.first_gate + gate], row) = at_row(table_.sums[gate], row) < 0 ? -1 : 1;
      }
    }
  }

  Cascade to_cascade() const {
    Cascade cascade;
    for (const std::vector<int>& weights : table_.weights) {
      cascade.push_back({{weights.begin() + 1, weights.end()}, weights.front()});
    }
    return cascade;
  }

  /// Puts a constant in the place of the gate for which that adds least to the loss.
  void remove_gate() {
    std::tuple<int, int, int> best{std::numeric_limits<int>::max(), 0, 0};
    for (int gate = 0; gate + 1 < table_.gates(); ++gate) {
      kernel_.take_in_hand(table_, gate);
      const int loss = kernel_.loss_after(table_, gate, {});
      int loss_if_off = 0;
      for (int row = 0; row < rows_; ++row) loss_if_off -= at_row(table_.gain_if_off, row);
      best = std::min({best, std::tuple(-loss, gate, 1), std::tuple(loss_if_off - loss, gate, -1)});
    }
    const auto [added_loss, gate, constant] = best;
    const int column = table_.first_gate + gate;
    for (int reader = gate + 1; reader < table_.gates(); ++reader) {
      std::vector<int>& weights = table_.weights[reader];
      weights.front() += constant * weights[column];
      weights.erase(weights.begin() + column);
    }
    table_.weights.erase(table_.weights.begin() + gate);
    work_out_sums();
  }

  /// Gives the number of wrong rows.
  int reweigh_rows(std::int64_t sweeps) {
    const int shift = sweeps % decay_period == 0 ? decay_shift : 15;
    int wrong = 0;
    for (std::size_t block = 0; block < table_.wanted.size(); ++block) {
      const RowBlock sums = table_.sums[table_.gates() - 1][block];
      const RowBlock wanted = table_.wanted[block];
      RowBlock importance = table_.importance[block];
      for (int i = 0; i < RowBlock::rows; ++i) {
        const int is_wrong = sums.values[i] * wanted.values[i] < 0 ? 1 : 0;
        const int excess = std::max(importance.values[i] - least_importance, 0);
        const int kept = importance.values[i] - ((excess + (shift < 15 ? (1 << shift) - 1 : 0)) >> shift);
        importance.values[i] =
            static_cast<std::int16_t>(std::min(kept + is_wrong * importance_step, greatest_importance));
        wrong += is_wrong;
      }
      table_.importance[block] = importance;
    }
    return wrong;
  }

  /// Two steps of 1 that keep the sums odd.
  WeightMove random_move(std::uint32_t bits, int columns) const {
    WeightMove move{static_cast<int>((bits & 0xFFFU) * columns >> 12U),
                    static_cast<int>((bits >> 12U & 0xFFFU) * columns >> 12U),
                    static_cast<int>(bits >> 23U & 2U) - 1, static_cast<int>(bits >> 24U & 2U) - 1};
    move.second *= static_cast<int>(bits >> 26U & 7U) >= bias_share ? 1 : 0;
    if (move.first == move.second) return {move.first, move.first == 0 ? 1 : 0, 2 * move.first_step, 0};
    if (rules_[move.first].odd && !rules_[move.second].odd) move.first_step = 0;
    if (!rules_[move.first].odd && rules_[move.second].odd) move.second_step = 0;
    return move;
  }

  bool may_step(const std::vector<int>& weights, int column, int step) const {
    const int weight = weights[column] + step;
    return (weight <= rules_[column].greatest || step <= 0) && (weight >= rules_[column].least || step >= 0);
  }

  int added_weight(const std::vector<int>& weights, int column, int step) const {
    return (std::abs(weights[column] + step) - std::abs(weights[column])) * rules_[column].cost;
  }

  bool reads_too_much(const std::vector<int>& weights, WeightMove move, bool is_last) const {
    std::uint64_t planes = 0;
    int lone_planes = 0;
    for (int column = 1; column < static_cast<int>(weights.size()); ++column) {
      const int step =
          (column == move.first ? move.first_step : 0) + (column == move.second ? move.second_step : 0);
      if (weights[column] + step == 0) continue;
      planes |= rules_[column].planes;
      lone_planes += rules_[column].planes == 0 ? 1 : 0;
    }
    if (is_last) planes &= ~problem_.own_plane;
    return std::popcount(planes) + lone_planes > *parameters_.limits.max_reads;
  }

  void improve(int gate) {
    const bool is_last = gate + 1 == table_.gates();
    std::vector<int>& weights = table_.weights[gate];
    const auto columns = static_cast<int>(weights.size());
    if (!is_last) kernel_.take_in_hand(table_, gate);
    int total = 0;
    for (int column = 0; column < columns; ++column) total += std::abs(weights[column]) * rules_[column].cost;
    int loss = kernel_.loss_after(table_, gate, {});

    for (int trial = 0; trial < moves_per_column * columns; ++trial) {
      const std::uint64_t bits = random_.bits();
      const WeightMove move = random_move(static_cast<std::uint32_t>(bits), columns);
      const int new_loss = kernel_.loss_after(table_, gate, move);
      if (new_loss > loss + random_allowance(static_cast<std::uint32_t>(bits >> 32U))) continue;
      const int new_total = total + added_weight(weights, move.first, move.first_step) +
                            added_weight(weights, move.second, move.second_step);
      if (new_total > most_total_ || !may_step(weights, move.first, move.first_step) ||
          !may_step(weights, move.second, move.second_step) ||
          (parameters_.limits.max_reads && reads_too_much(weights, move, is_last))) {
        continue;
      }
      kernel_.move_sums(table_, gate, move);
      weights[move.first] += move.first_step;
      weights[move.second] += move.second_step;
      total = new_total;
      loss = new_loss;
    }
    if (!is_last) kernel_.put_down(table_, gate);
    const auto blocks = static_cast<std::int64_t>(table_.wanted.size());
    steps_left_ -=
        (moves_per_column * columns + (table_.gates() - gate) * (table_.gates() - gate) / 4) * (blocks + 8);
  }

  const GateProblem& problem_;
  const AnnealingParameters& parameters_;
  const AnnealingKernel kernel_ = annealing_kernel();
  const int rows_;
  std::vector<ColumnRule> rules_;
  std::int64_t most_total_ = heaviest_total;
  CascadeTable table_;
  std::int64_t steps_left_;
  Random random_{1};
};

}  // namespace

Cascade anneal(const Cascade& cascade, const GateProblem& problem, const AnnealingParameters& parameters) {
  const auto too_heavy = [&](const Gate& gate) { return total_weight(gate, problem) > heaviest_total; };
  const auto too_wide = [](const VariableCost& variable) {
    return variable.total_weight > heaviest_total / 2;
  };
  if (std::any_of(cascade.begin(), cascade.end(), too_heavy) ||
      std::any_of(problem.variables.begin(), problem.variables.end(), too_wide)) {
    return cascade;
  }
  Cascade smaller = Annealer(cascade, problem, parameters).shrink(cascade);
  remove_unread_gates(smaller);
  return smaller;
}

}  // namespace cellc::synthesis

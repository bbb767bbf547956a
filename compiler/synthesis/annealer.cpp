// With all other gates fixed, a row's loss depends only on whether the gate in hand is on there. So one pass
// down the cascade prices both results on every row, and after it a change of that gate's weights is judged
// by a single masked sum. Rows that stay wrong grow in importance, which reshapes the loss and leads the
// search out of each local minimum.

#include "compiler/synthesis/annealer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>

namespace cellc::synthesis {
namespace {

constexpr int heaviest_total = 16000;
constexpr int most_annealed_rows = 1 << 15;
constexpr int heaviest_annealed_weight = 30;
constexpr int least_importance = 8;
constexpr int greatest_importance = 32000 / worst_shortfall;
constexpr int importance_step = 8;
constexpr int decay_period = 4;
constexpr int decay_shift = 3;
constexpr int temperature = 6;
constexpr int moves_per_column = 2;
constexpr int long_moves = 6;  ///< In 16.

/// About `-log2(u) * temperature` for a uniform u, in integers.
int random_allowance(std::uint32_t bits) {
  const int zeros = std::countl_zero(bits | 1U);
  const auto sixteenths = static_cast<int>(~(bits << zeros) >> 27U & 15U);
  return (16 * zeros + sixteenths) * temperature / 16;
}

}  // namespace

bool Annealer::can_hold(const GateProblem& problem) {
  const auto is_too_wide = [](const VariableCost& variable) {
    return variable.total_weight > heaviest_total / 8;
  };
  return problem.function.rows() <= most_annealed_rows &&
         std::ranges::none_of(problem.variables, is_too_wide);
}

Annealer::Annealer(const GateProblem& problem, const GateLimits& limits)
    : problem_(&problem),
      limits_(limits),
      rules_{{-heaviest_total, heaviest_total}},
      most_total_(heaviest_total) {
  while (most_total_ > 1 && robustness_of(1, most_total_) < limits.min_robustness) --most_total_;
  const PartialFunction& function = problem.function;
  for (int v = 0; v < function.variables(); ++v)
    rules_.push_back(rule_for(problem.variables[v], function.row(0)[v] % 2 != 0));

  table_.first_gate = 1 + function.variables();
  table_.wanted = table_.importance = table_.gain_if_off =
      Column((function.rows() + RowBlock::rows - 1) / RowBlock::rows);
  table_.columns.assign(rules_.size(), table_.wanted);
  for (int row = 0; row < function.rows(); ++row) {
    at_row(table_.columns[0], row) = 1;
    for (int v = 0; v < function.variables(); ++v)
      at_row(table_.columns[1 + v], row) = static_cast<std::int16_t>(function.row(row)[v]);
    at_row(table_.wanted, row) = function.is_on(row) ? 1 : -1;
    at_row(table_.importance, row) = least_importance;
  }
}

/// A cell beside a count may need a weight to match the count's whole length.
Annealer::ColumnRule Annealer::rule_for(const VariableCost& cost, bool is_odd) const {
  std::int64_t widest = 1;
  for (const VariableCost& variable : problem_->variables) widest = std::max(widest, variable.total_weight);
  std::int64_t heaviest =
      std::max(heaviest_annealed_weight / cost.total_weight, 3 * widest / cost.total_weight);
  if (limits_.max_weight) heaviest = std::min(heaviest, *limits_.max_weight / cost.heaviest);
  return {cost.direction > 0 ? 0 : -static_cast<int>(heaviest),
          cost.direction < 0 ? 0 : static_cast<int>(heaviest), static_cast<int>(cost.total_weight), is_odd,
          cost.planes};
}

Cascade Annealer::cascade() const {
  Cascade gates;
  for (const std::vector<int>& weights : table_.weights)
    gates.push_back({{weights.begin() + 1, weights.end()}, weights.front()});
  remove_unread_gates(gates);
  return gates;
}

int Annealer::total_of(const std::vector<int>& weights) const {
  int total = 0;
  for (std::size_t column = 0; column < weights.size(); ++column)
    total += std::abs(weights[column]) * rules_[column].cost;
  return total;
}

void Annealer::work_out_sums() {
  const Column zeros(table_.wanted.size());
  table_.sums.assign(gates(), zeros);
  table_.other_sums.resize(gates(), zeros);
  table_.columns.resize(table_.first_gate + gates(), zeros);
  for (int gate = 0; gate < gates(); ++gate) {
    for (int column = 0; column < table_.first_gate + gate; ++column) {
      kernel_.move_sums(table_, gate, {column, 0, table_.weights[gate][column], 0});
    }
    for (int row = 0; row < static_cast<int>(zeros.size()) * RowBlock::rows; ++row) {
      at_row(table_.columns[table_.first_gate + gate], row) = at_row(table_.sums[gate], row) < 0 ? -1 : 1;
    }
  }
}

void Annealer::add_gates(int count) {
  rules_.resize(rules_.size() + count, rule_for({.direction = problem_->is_monotone() ? 1 : 0}, true));
  for (std::vector<int>& weights : table_.weights)
    weights.insert(weights.begin() + table_.first_gate, count, 0);
  for (int gate = 0; gate < count; ++gate) {
    table_.weights.emplace(table_.weights.begin() + gate, table_.first_gate + gate)->front() = 1;
  }
  work_out_sums();
}

void Annealer::remove_gate(int rank) {
  std::vector<std::tuple<int, int, int>> choices;
  for (int gate = 0; gate + 1 < gates(); ++gate) {
    kernel_.take_in_hand(table_, gate);
    const int loss = kernel_.losses_after(table_, gate, {}).front();
    int loss_if_off = 0;
    for (int row = 0; row < problem_->function.rows(); ++row) loss_if_off -= at_row(table_.gain_if_off, row);
    choices.push_back(std::min(std::tuple(-loss, gate, 1), std::tuple(loss_if_off - loss, gate, -1)));
  }
  std::ranges::sort(choices);
  const auto [added_loss, gate, constant] = choices[rank % choices.size()];
  const int column = table_.first_gate + gate;
  for (int reader = gate + 1; reader < gates(); ++reader) {
    std::vector<int>& weights = table_.weights[reader];
    weights.front() += constant * weights[column];
    weights.erase(weights.begin() + column);
  }
  table_.weights.erase(table_.weights.begin() + gate);
  work_out_sums();
}

bool Annealer::lighten() {
  int heaviest = 0;
  for (const std::vector<int>& weights : table_.weights) heaviest = std::max(heaviest, total_of(weights));
  most_total_ = heaviest - 1 - heaviest / 10;
  if (most_total_ < 3) return false;
  for (std::vector<int>& weights : table_.weights) {
    const std::vector<int> old = weights;
    for (int sixty_fourths = 63; total_of(weights) > most_total_; --sixty_fourths) {
      int parity = 0;
      for (std::size_t column = 0; column < old.size(); ++column) {
        weights[column] = (old[column] * sixty_fourths + (old[column] < 0 ? -32 : 32)) / 64;
        parity += rules_[column].is_odd ? weights[column] : 0;
      }
      if (parity % 2 == 0) weights.front() += weights.front() > 0 ? -1 : 1;
    }
  }
  work_out_sums();
  return true;
}

void Annealer::reweigh_rows() {
  const int decays = sweeps_++ % decay_period == 0 ? 1 : 0;
  int wrong = 0;
  for (std::size_t block = 0; block < table_.wanted.size(); ++block) {
    const RowBlock sums = table_.sums.back()[block];
    const RowBlock wanted = table_.wanted[block];
    RowBlock importance = table_.importance[block];
    for (int i = 0; i < RowBlock::rows; ++i) {
      const int is_wrong = sums.values[i] * wanted.values[i] < 0 ? 1 : 0;
      const int excess = std::max(importance.values[i] - least_importance, 0);
      const int kept = importance.values[i] - decays * ((excess + (1 << decay_shift) - 1) >> decay_shift);
      importance.values[i] =
          static_cast<std::int16_t>(std::min(kept + is_wrong * importance_step, greatest_importance));
      wrong += is_wrong;
    }
    table_.importance[block] = importance;
  }
  wrong_rows_ = wrong;
}

/// Two steps that keep the sums odd.
WeightMove Annealer::random_move(std::uint32_t bits, int columns) const {
  const auto first = static_cast<int>((bits & 0x3FFFU) * columns >> 14U);
  auto second = static_cast<int>((bits >> 14U & 0x3FFFU) * (columns - 1) >> 14U);
  second += second >= first ? 1 : 0;
  const bool is_first_odd = rules_[first].is_odd;
  const bool is_second_odd = rules_[second].is_odd;
  const int length = static_cast<int>(bits >> 28U) < long_moves ? 2 : 1;
  if (is_first_odd == is_second_odd) return {first, second, length, length};
  const auto odd_step = static_cast<int>(bits >> 28U & 2U);
  return {first, second, is_first_odd ? odd_step : 1, is_second_odd ? odd_step : 1};
}

int Annealer::added_weight(int gate, WeightMove move) const {
  const std::vector<int>& weights = table_.weights[gate];
  const auto added = [&](int column, int step) {
    return (std::abs(weights[column] + step) - std::abs(weights[column])) * rules_[column].cost;
  };
  return added(move.first, move.first_step) + added(move.second, move.second_step);
}

bool Annealer::reads_too_much(int gate, WeightMove move) const {
  const std::vector<int>& weights = table_.weights[gate];
  std::uint64_t planes = 0;
  int lone_planes = 0;
  for (int column = 1; column < std::ssize(weights); ++column) {
    const int step =
        (column == move.first ? move.first_step : 0) + (column == move.second ? move.second_step : 0);
    if (weights[column] + step == 0) continue;
    planes |= rules_[column].planes;
    lone_planes += rules_[column].planes == 0 ? 1 : 0;
  }
  if (gate + 1 == gates()) planes &= ~problem_->own_plane;
  return limits_.max_reads < std::popcount(planes) + lone_planes;
}

bool Annealer::is_allowed(int gate, WeightMove move, int total) const {
  const auto fits = [&](int column, int step) {
    const int weight = table_.weights[gate][column] + step;
    return weight >= rules_[column].least && weight <= rules_[column].greatest;
  };
  return fits(move.first, move.first_step) && fits(move.second, move.second_step) &&
         total + added_weight(gate, move) <= most_total_ &&
         !(limits_.max_reads && reads_too_much(gate, move));
}

void Annealer::improve(int gate) {
  const bool is_last = gate + 1 == gates();
  std::vector<int>& weights = table_.weights[gate];
  const auto columns = static_cast<int>(weights.size());
  if (!is_last) kernel_.take_in_hand(table_, gate);
  int total = total_of(weights);
  int loss = kernel_.losses_after(table_, gate, {}).front();

  for (int trial = 0; trial < moves_per_column * columns; ++trial) {
    const std::uint64_t bits = random_.bits();
    const WeightMove move = random_move(static_cast<std::uint32_t>(bits), columns);
    const Losses losses = kernel_.losses_after(table_, gate, move);
    int least = loss + random_allowance(static_cast<std::uint32_t>(bits >> 32U)) + 1;
    if (*std::ranges::min_element(losses) >= least) continue;
    // Ties must not always fall the same way, or the weights would drift.
    std::optional<WeightMove> best;
    for (unsigned i = 0; i < losses.size(); ++i) {
      const auto turns = static_cast<int>((i + (bits >> 32U)) % losses.size());
      if (losses[turns] >= least || !is_allowed(gate, move.variant(turns), total)) continue;
      least = losses[turns];
      best = move.variant(turns);
    }
    if (!best) continue;
    kernel_.move_sums(table_, gate, *best);
    total += added_weight(gate, *best);
    weights[best->first] += best->first_step;
    weights[best->second] += best->second_step;
    loss = least;
  }
  if (!is_last) kernel_.put_down(table_, gate);
}

bool Annealer::mend(std::int64_t steps) {
  // A trial costs about as much again as 16 blocks of rows do, and taking a gate in hand grows with those
  // after it.
  const std::int64_t count = gates();
  const std::int64_t trials =
      moves_per_column * count * (table_.first_gate + count / 2) + count * count * count / 32;
  for (reweigh_rows(); wrong_rows_ > 0; steps -= trials * (std::ssize(table_.wanted) + 16)) {
    if (steps <= 0) return false;
    for (int gate = 0; gate < gates(); ++gate) improve(gate);
    reweigh_rows();
  }
  return true;
}

}  // namespace cellc::synthesis

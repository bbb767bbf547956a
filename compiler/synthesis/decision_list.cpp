// The last template of a chain overrules all before it, so the chain is built from its end. Along any
// direction, the rows beyond the last one that is not on can be turned on, and those before the first one
// that is not off can be turned off. Annealing looks for the direction that settles the most rows. They then
// stop mattering, which lets the next cut go deeper. Each row is a corner of the cube, which a hyperplane can
// cut off by itself, so this always ends.

#include "compiler/synthesis/decision_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <set>

#include "compiler/synthesis/separation.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc::synthesis {
namespace {

/// Sets of variables that share one weight.
using Ties = std::vector<unsigned>;

/// The rows of each ruling that no later cut has settled.
using LiveRows = std::array<std::vector<unsigned>, 3>;

int signed_count(unsigned row, unsigned variables) {
  return 2 * std::popcount(row & variables) - std::popcount(variables);
}

/// `tied` has a weight for each tie, and may have one more, for the state.
Cut untied(const Gate& tied, const Ties& ties) {
  const int variables = std::popcount(std::accumulate(ties.begin(), ties.end(), 0U));
  Cut cut{std::vector<std::int64_t>(variables + 1), tied.bias};
  for (std::size_t tie = 0; tie < ties.size(); ++tie) {
    for (int i = 0; i < variables; ++i) cut.weights[i] += (ties[tie] >> i & 1U) * tied.weights[tie];
  }
  if (tied.weights.size() > ties.size()) cut.weights.back() = tied.weights.back();
  return cut;
}

/// The weighted sums of some rows, in blocks that the compiler makes vectors of.
class RowSums {
 public:
  RowSums(const std::vector<unsigned>& rows, const Ties& ties)
      : sums_((rows.size() + lanes - 1) / lanes), counted_(sums_.size()), columns_(ties.size(), sums_) {
    // Copies of the last row fill the last block. They change no extreme, and are not counted.
    for (std::size_t i = 0; i < sums_.size() * lanes; ++i) {
      counted_[i / lanes][i % lanes] = i < rows.size() ? 1 : 0;
      for (std::size_t tie = 0; tie < ties.size(); ++tie) {
        columns_[tie][i / lanes][i % lanes] = signed_count(rows[std::min(i, rows.size() - 1)], ties[tie]);
      }
    }
  }

  void add(int tie, std::int16_t change) {
    for (std::size_t b = 0; b < sums_.size(); ++b) {
      const Block column = columns_[tie][b];
      Block& sums = sums_[b];
      for (int i = 0; i < lanes; ++i) sums[i] += change * column[i];
    }
  }

  /// Of the sums times `sign`; `otherwise` if that is greater.
  int greatest(std::int16_t sign, int otherwise) const {
    Block best;
    best.fill(otherwise);
    for (const Block& sums : sums_) {
      for (int i = 0; i < lanes; ++i) best[i] = std::max<std::int16_t>(best[i], sign * sums[i]);
    }
    return *std::ranges::max_element(best);
  }

  int count_above(std::int16_t sign, std::int16_t level) const {
    Block counts{};
    for (std::size_t b = 0; b < sums_.size(); ++b) {
      for (int i = 0; i < lanes; ++i) {
        counts[i] +=
            counted_[b][i] & -static_cast<int>(static_cast<std::int16_t>(sign * sums_[b][i]) > level);
      }
    }
    return std::accumulate(counts.begin(), counts.end(), 0);
  }

 private:
  static constexpr int lanes = 8;
  using Block = std::array<std::int16_t, lanes>;

  std::vector<Block> sums_;
  std::vector<Block> counted_;
  std::vector<std::vector<Block>> columns_;
};

class CutSearch {
 public:
  CutSearch(const LiveRows& rows, const Ties& ties, const GateLimits& limits, int heaviest)
      : rows_(rows),
        ties_(ties),
        limits_(limits),
        heaviest_(heaviest),
        off_(rows[0], ties),
        on_(rows[1], ties),
        open_(rows[2], ties),
        weights_(ties.size()) {}

  std::optional<Cut> run(Random& random) {
    constexpr int restarts = 3;
    for (int restart = 0; restart < restarts; ++restart) {
      aim_at_some_row(random, restart == 0 ? 1 : random.between(1, heaviest_ * 2 / 3));
      anneal(random);
    }
    return best_settled_ > 0 ? std::optional(untied(best_, ties_)) : std::nullopt;
  }

 private:
  void set_weight(int tie, int weight) {
    for (RowSums* sums : {&on_, &off_, &open_}) sums->add(tie, weight - weights_[tie]);
    reach_ += (std::abs(weight) - std::abs(weights_[tie])) * std::popcount(ties_[tie]);
    weights_[tie] = weight;
  }

  void aim_at_some_row(Random& random, int scale) {
    const auto offs = static_cast<int>(rows_[0].size());
    const int pick = random.below(offs + static_cast<int>(rows_[1].size()));
    const unsigned row = pick < offs ? ~rows_[0][pick] : rows_[1][pick - offs];
    for (int tie = 0; tie < std::ssize(ties_); ++tie) {
      set_weight(tie, signed_count(row, ties_[tie]) > 0 ? scale : -scale);
    }
  }

  void anneal(Random& random) {
    constexpr int moves_for_each_pair = 40;
    const auto ties = static_cast<int>(ties_.size());
    int score = consider();
    for (int move = 0; move < moves_for_each_pair * ties * ties; ++move) {
      const int tie = random.below(ties);
      const int old = weights_[tie];
      const int step = random.between(1, 2);
      set_weight(tie, std::clamp(old + (random.chance(0.5) ? step : -step), -heaviest_, heaviest_));
      const int next = consider();
      // A loss is taken with a chance of a quarter for each row lost.
      if (2 * (score - next) <= std::countr_zero(random.bits())) {
        score = next;
      } else {
        set_weight(tie, old);
      }
    }
  }

  /// How many rows the present direction settles. All sums have the parity of `reach_`, so the hyperplanes
  /// lie between them, at a margin of 1.
  int consider() {
    const int high = off_.greatest(1, open_.greatest(1, -reach_ - 2)) + 1;
    const int low = std::min(high, -on_.greatest(-1, open_.greatest(-1, -reach_ - 2)) - 1);
    const int total = reach_ + std::max(std::abs(high), std::abs(low));
    if (limits_.any() && !keeps_limits(total, (high - low) / 2)) return -total;
    const int settled = on_.count_above(1, high) + off_.count_above(-1, -low);
    if (settled > best_settled_ || (settled == best_settled_ && total < best_total_)) {
      best_ = {{weights_.begin(), weights_.end()}, -(high + low) / 2};
      best_.weights.push_back((high - low) / 2);
      best_settled_ = settled;
      best_total_ = total;
    }
    return settled;
  }

  bool keeps_limits(int total, int on_state) const {
    int largest = on_state + 1;
    for (const int weight : weights_) largest = std::max(largest, std::abs(weight));
    return robustness_of(1, total) >= limits_.min_robustness &&
           largest <= limits_.max_weight.value_or(largest);
  }

  const LiveRows& rows_;
  const Ties& ties_;
  const GateLimits& limits_;
  int heaviest_;
  RowSums off_;
  RowSums on_;
  RowSums open_;
  std::vector<int> weights_;
  int reach_ = 0;  ///< The greatest sum that any row could have.
  Gate best_;
  int best_settled_ = 0;
  int best_total_ = 0;
};

bool is_settled_by(const Cut& cut, unsigned row) {
  std::int64_t sum = cut.bias;
  for (std::size_t i = 0; i + 1 < cut.weights.size(); ++i) sum += signed_count(row, 1U << i) * cut.weights[i];
  return std::abs(sum) > cut.weights.back();
}

std::optional<std::vector<Cut>> cut_greedily(const Rulings& rulings, const Ties& ties,
                                             const GateLimits& limits, int heaviest, int most,
                                             Random& random) {
  LiveRows live;
  for (unsigned row = 0; row < rulings.size(); ++row) live[static_cast<int>(rulings[row])].push_back(row);
  std::vector<Cut> cuts;
  while (!live[0].empty() || !live[1].empty()) {
    check_interrupt();
    if (std::ssize(cuts) >= most) return std::nullopt;
    const std::optional<Cut> cut = CutSearch(live, ties, limits, heaviest).run(random);
    if (!cut) return std::nullopt;
    for (std::vector<unsigned>& rows : live)
      std::erase_if(rows, [&](unsigned row) { return is_settled_by(*cut, row); });
    cuts.insert(cuts.begin(), *cut);
  }
  return cuts;
}

/// Variables that can be exchanged without changing any ruling share a weight.
Ties symmetric_ties(const Rulings& rulings) {
  Ties ties;
  for (unsigned bit = 1; bit < rulings.size(); bit <<= 1U) {
    const auto tie = std::ranges::find_if(ties, [&](unsigned variables) {
      const unsigned both = bit | std::bit_floor(variables);
      for (unsigned row = 0; row < rulings.size(); ++row) {
        if (std::popcount(row & both) == 1 && rulings[row] != rulings[row ^ both]) return false;
      }
      return true;
    });
    (tie == ties.end() ? ties.emplace_back() : *tie) |= bit;
  }
  return ties;
}

/// Whether each variable moves the result one way only, as it must under a single cut.
bool is_unate(const Rulings& rulings) {
  constexpr std::array<int, 3> height{0, 2, 1};
  for (unsigned bit = 1; bit < rulings.size(); bit <<= 1U) {
    bool rises = false;
    bool falls = false;
    for (unsigned row = 0; row < rulings.size(); ++row) {
      const int change =
          height[static_cast<int>(rulings[row | bit])] - height[static_cast<int>(rulings[row])];
      rises = rises || change > 0;
      falls = falls || change < 0;
    }
    if (rises && falls) return false;
  }
  return true;
}

/// Decides exactly whether one cut is enough, and gives the most robust.
std::optional<Cut> single_cut(const Rulings& rulings, const Ties& ties, const GateLimits& limits) {
  if (!is_unate(rulings)) return std::nullopt;
  const bool has_state = std::ranges::contains(rulings, Ruling::open);
  GateProblem problem{PartialFunction(static_cast<int>(ties.size()) + (has_state ? 1 : 0))};
  for (const unsigned tie : ties) problem.variables.push_back({.total_weight = std::popcount(tie)});
  if (has_state) problem.variables.push_back({.direction = 1});
  std::set<std::vector<std::int64_t>> seen;
  for (unsigned row = 0; row < rulings.size(); ++row) {
    for (const int state : {-1, 1}) {
      std::vector<std::int64_t> values;
      for (const unsigned tie : ties) values.push_back(signed_count(row, tie));
      if (has_state) values.push_back(state);
      const bool on = rulings[row] == Ruling::open ? state > 0 : rulings[row] == Ruling::on;
      if (seen.insert(values).second) problem.function.add_row(values, on);
    }
  }
  const std::optional<Gate> gate = fit_gate(problem, {limits.min_robustness, limits.max_weight});
  // The weight on the state joins the self-feedback of 1.
  if (!gate || (has_state && limits.max_weight && gate->weights.back() >= *limits.max_weight))
    return std::nullopt;
  return untied(*gate, ties);
}

}  // namespace

std::optional<std::vector<Cut>> find_decision_list(const Rulings& rulings, const GateLimits& limits,
                                                   int effort, int most) {
  const Ties symmetric = symmetric_ties(rulings);
  if (const std::optional<Cut> cut = single_cut(rulings, symmetric, limits)) return std::vector{*cut};
  Ties apart;
  for (unsigned bit = 1; bit < rulings.size(); bit <<= 1U) apart.push_back(bit);

  Random random(rulings.size());
  std::optional<std::vector<Cut>> best;
  for (int attempt = 0; attempt <= 1 + 2 * effort; ++attempt) {
    // Light weights are more robust, so heavy ones must save a template to be chosen.
    const int heaviest = attempt == 0 ? 2 : 6;
    for (const Ties* ties : {&symmetric, static_cast<const Ties*>(&apart)}) {
      if (most < 2 || (ties == &apart && apart == symmetric)) continue;
      if (auto cuts = cut_greedily(rulings, *ties, limits, heaviest, most, random)) {
        most = static_cast<int>(cuts->size()) - 1;
        best = std::move(cuts);
      }
    }
  }
  return best;
}

}  // namespace cellc::synthesis

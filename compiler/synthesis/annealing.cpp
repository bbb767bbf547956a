// Annealing first makes a cascade right with gates to spare. Then it takes one out and mends the rest, for as
// long as that works. The wait for each success is close to memoryless, so two chains that race from the same
// start halve it. They run in rounds of a fixed number of steps, and the first in order wins a tie, so
// threads change nothing.

#include "compiler/synthesis/annealing.hpp"

#include <algorithm>
#include <array>

#include "compiler/synthesis/annealer.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

constexpr int racing_chains = 2;
constexpr std::int64_t longest_round = 1'000'000;
constexpr std::int64_t gates_that_take_all_steps = 13;
constexpr std::int64_t steps_a_row_before_more_gates = 120'000;
constexpr int rows_that_add_steps = 1024;
/// With more than one row in this many still wrong, further gates will not mend them.
constexpr int rows_per_hopeless_row = 4;
/// A short cascade that is stuck is better tried again without another gate.
constexpr int tries_for_a_short_cascade = 4;
constexpr int longest_short_cascade = 8;
/// Beside the steps for a shorter cascade, this share more goes to making it lighter.
constexpr int steps_per_lightening_step = 8;

class Race {
 public:
  explicit Race(const Annealer& start) : chains_(racing_chains, start) { restart_from(start); }

  /// Sets the steps that all later calls of `mend` may take together.
  void allow(std::int64_t steps) { steps_left_ = steps; }

  void restart_from(const Annealer& start) {
    for (Annealer& chain : chains_) {
      chain = start;
      chain.reseed(++seeds_);
    }
  }

  std::vector<Annealer>& chains() { return chains_; }

  /// The first chain to be right, if any is before `steps` have run out.
  std::optional<Annealer> mend(std::int64_t steps) {
    const std::int64_t end = std::max<std::int64_t>(steps_left_ - steps, 0);
    for (std::int64_t round = longest_round / 64; steps_left_ > end;
         round = std::min(2 * round, longest_round)) {
      check_interrupt();
      std::array<bool, racing_chains> is_right{};
      share_among_threads(racing_chains, static_cast<double>(round), [&](int first, int last) {
        for (int i = first; i < last; ++i) is_right[i] = chains_[i].mend(round);
      });
      steps_left_ -= racing_chains * round;
      for (int i = 0; i < racing_chains; ++i) {
        if (is_right[i]) return chains_[i];
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<Annealer> chains_;
  std::uint64_t seeds_ = 0;
  std::int64_t steps_left_ = 0;
};

/// A short cascade has few ways to be, and is either found soon or not at all.
std::int64_t patience_for(std::int64_t gates, std::int64_t steps) {
  return gates >= gates_that_take_all_steps
             ? steps
             : steps * gates * gates / (gates_that_take_all_steps * gates_that_take_all_steps);
}

std::optional<Annealer> first_right(Race& race, int rows, const AnnealingParameters& parameters) {
  const std::int64_t steps_before_more_gates =
      steps_a_row_before_more_gates * std::min(rows, rows_that_add_steps);
  for (int gates = parameters.first_gates;; gates = std::min(gates * 3 / 2 + 1, parameters.most_gates)) {
    for (Annealer& chain : race.chains()) chain.add_gates(gates - chain.gates());
    const bool is_last_try = gates == parameters.most_gates;
    const std::int64_t steps = patience_for(gates, is_last_try ? parameters.steps : steps_before_more_gates);
    race.allow(steps);
    std::optional<Annealer> right = race.mend(steps);
    const bool is_hopeless =
        race.chains().front().wrong_rows() > std::max(rows / rows_per_hopeless_row, gates);
    if (right || is_last_try || is_hopeless) return right;
  }
}

std::optional<Annealer> one_gate_shorter(Race& race, const Annealer& right, std::int64_t steps) {
  const int gates = right.gates() - 1;
  const int tries = gates <= longest_short_cascade ? tries_for_a_short_cascade : 1;
  std::optional<Annealer> shorter;
  for (int rank = 0; !shorter && rank < tries * racing_chains;) {
    race.restart_from(right);
    for (Annealer& chain : race.chains()) chain.remove_gate(rank++);
    shorter = race.mend(patience_for(gates, steps) / tries);
  }
  return shorter;
}

}  // namespace

std::optional<Cascade> anneal(const GateProblem& problem, const AnnealingParameters& parameters) {
  if (!Annealer::can_hold(problem)) return std::nullopt;
  Race race(Annealer(problem, parameters.limits));
  std::optional<Annealer> best = first_right(race, problem.function.rows(), parameters);
  if (!best) return std::nullopt;

  race.allow(parameters.steps);
  while (best->gates() > parameters.fewest_gates) {
    std::optional<Annealer> shorter = one_gate_shorter(race, *best, parameters.steps);
    if (!shorter) break;
    best = std::move(shorter);
  }

  const std::int64_t steps = patience_for(best->gates(), parameters.steps) / steps_per_lightening_step;
  race.allow(steps);
  for (Annealer scaled = *best; scaled.lighten(); scaled = *best) {
    race.restart_from(scaled);
    std::optional<Annealer> lighter = race.mend(steps);
    if (!lighter) break;
    best = std::move(lighter);
  }
  return best->cascade();
}

}  // namespace cellc::synthesis

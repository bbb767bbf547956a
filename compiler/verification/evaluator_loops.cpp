// Two loops are compared by induction on a pass, with the invariant found as van Eijk does for circuits.
// Start from the boldest guess, that no variable ever changes, and part variables until one pass keeps the
// guess true. Variables that still share a plane then do so before every pass. So two that get equal planes
// from that pass end equal, after the same count of passes, or when both loops have come to rest.

#include <limits>

#include "compiler/verification/evaluator.hpp"

namespace cellc::prover {
namespace {

constexpr int most_partners = 8;
constexpr std::size_t most_fixed_points_tried = 64;

/// A variable that a pass reads, and the plane that is guessed to stand for it.
struct Guess {
  std::size_t run = 0;
  std::size_t variable = 0;
  Literal entry;
  Literal plane;
  bool varies = false;
};

void share_equal_entries(PlaneAlgebra& algebra, std::vector<Guess>& guesses) {
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    for (std::size_t j = 0; j < i && guesses[i].plane.node() != guesses[j].plane.node(); ++j) {
      const Literal other = guesses[j].plane ^ !algebra.look_equal(guesses[i].plane, guesses[j].plane);
      if (!algebra.equal(guesses[i].plane, other)) continue;
      guesses[i].plane = other;
      break;
    }
  }
}

/// Parts the guesses that the pass has shown wrong. Returns whether there were any.
bool refine_guesses(PlaneAlgebra& algebra, std::vector<Guess>& guesses,
                    const std::vector<std::vector<Literal>>& after) {
  struct Class {
    int old_node = 0;
    Literal next;
    std::vector<Guess*> members;
  };
  std::vector<Class> classes;
  bool was_wrong = false;
  for (Guess& guess : guesses) {
    const Literal next = after[guess.run][guess.variable];
    if (!guess.varies && algebra.equal(next, guess.plane)) continue;
    const Class own{guess.plane.node(), next ^ guess.plane.is_negated(), {&guess}};
    const auto was_together = [&](const Class& other) { return other.old_node == own.old_node; };
    const auto same = std::ranges::find_if(classes, [&](const Class& other) {
      return was_together(other) && algebra.equal(other.next, own.next);
    });
    if (same != classes.end()) {
      same->members.push_back(&guess);
    } else {
      was_wrong = was_wrong || !guess.varies || std::ranges::any_of(classes, was_together);
      classes.push_back(own);
    }
  }
  if (!was_wrong) return false;
  for (const Class& parted : classes) {
    const Literal plane = algebra.unknown(parted.members[0]->entry ^ parted.members[0]->plane.is_negated());
    for (Guess* member : parted.members) {
      member->plane = plane ^ member->plane.is_negated();
      member->varies = true;
    }
  }
  return true;
}

}  // namespace

Evaluator::State Evaluator::evaluate_loop(const Frame& frame, PlaneId id) {
  const Reading& reading = frame.subject->reading;
  LoopRun run{frame, id};
  const node::Loop& loop = run.loop();
  const std::set<PlaneId> read = read_by_pass(reading.graph, loop);
  for (const node::Carried& carried : loop.carried) {
    run.entry.push_back(frame.planes[carried.entry]);
    run.is_read.push_back(read.contains(carried.variable));
  }
  if (loop.passes && *loop.passes <= most_unrolled_) {
    State state = run.entry;
    for (std::int64_t i = 0; i < *loop.passes; ++i) state = pass(run, state);
    return state;
  }

  std::optional<LoopOutcome> best;
  const auto is_done = [&] { return best && best->unsettled == 0; };
  const auto consider = [&](std::optional<LoopOutcome> outcome) {
    if (outcome && (!best || outcome->unsettled < best->unsettled)) best = std::move(outcome);
  };
  for (int i = static_cast<int>(known_loops_.size()) - 1, tried = 0;
       i >= 0 && tried < most_partners && !is_done(); --i) {
    if (known_loops_[i].is_partnered || !may_keep_step(known_loops_[i], run)) continue;
    ++tried;
    LoopRun partner = known_loops_[i];
    known_loops_[i].is_partnered = true;
    consider(outcome_of(run, induct({&partner, &run}), &partner));
    known_loops_[i].is_partnered = false;
  }
  if (!is_done()) {
    const Induction alone = induct({&run});
    consider(outcome_of(run, alone, nullptr));
    if (!loop.passes && !is_done()) consider(as_fixed_point(run, alone));
  }

  std::map<int, Literal> unknown_exits;
  for (std::size_t i = 0; i < run.entry.size(); ++i) {
    if (!best->exit[i]) {
      const auto [known, is_new] = unknown_exits.try_emplace(best->next[i].node());
      if (is_new) known->second = algebra_.unknown();
      best->exit[i] = known->second ^ best->next[i].is_negated();
    }
    run.exit.push_back(*best->exit[i]);
  }
  duties_.append_range(best->duties);
  if (is_done() || !std::ranges::contains(reading.open_loops, id)) {
    known_loops_.push_back(run);
  } else {
    duties_.push_back({Literal::constant(true)});
  }
  return run.exit;
}

Evaluator::State Evaluator::pass(LoopRun& run, const State& state) {
  const std::vector<node::Carried>& carried = run.loop().carried;
  for (std::size_t i = 0; i < carried.size(); ++i) assign(run.frame, carried[i].variable, state[i]);
  evaluate_scope(run.frame, run.frame.subject->scopes.inside[run.id]);
  State next;
  for (const node::Carried& variable : carried) next.push_back(run.frame.planes[variable.next]);
  return next;
}

std::vector<Duty> Evaluator::take_duties_from(std::size_t first) {
  std::vector<Duty> taken(duties_.begin() + static_cast<std::ptrdiff_t>(first), duties_.end());
  duties_.resize(first);
  return taken;
}

Evaluator::Induction Evaluator::induct(const std::vector<LoopRun*>& runs) {
  Induction induction{.first_varying = std::numeric_limits<int>::max()};
  std::vector<Guess> guesses;
  for (std::size_t r = 0; r < runs.size(); ++r) {
    // A variable that no pass reads may still be read by an obligation, so nothing is assumed of it.
    State& before = induction.before.emplace_back();
    for (std::size_t i = 0; i < runs[r]->entry.size(); ++i) {
      before.push_back(runs[r]->is_read[i] ? runs[r]->entry[i] : algebra_.unknown());
      if (runs[r]->is_read[i]) guesses.push_back({r, i, before[i], before[i]});
    }
  }
  share_equal_entries(algebra_, guesses);

  for (;;) {
    for (const Guess& guess : guesses) induction.before[guess.run][guess.variable] = guess.plane;
    const std::size_t known = known_loops_.size();
    induction.after.clear();
    for (std::size_t r = 0; r < runs.size(); ++r) {
      const std::size_t first_duty = duties_.size();
      induction.after.push_back(pass(*runs[r], induction.before[r]));
      induction.duties = take_duties_from(first_duty);
    }
    known_loops_.resize(known);
    if (!refine_guesses(algebra_, guesses, induction.after)) break;
  }
  for (const Guess& guess : guesses) {
    if (guess.varies) induction.first_varying = std::min(induction.first_varying, guess.plane.node());
  }
  return induction;
}

bool Evaluator::may_keep_step(const LoopRun& first, const LoopRun& second) const {
  if (first.loop().passes != second.loop().passes) return false;
  for (std::size_t i = 0; i < second.entry.size(); ++i) {
    for (const Literal entry : first.entry) {
      const bool is_alike =
          algebra_.look_equal(entry, second.entry[i]) || algebra_.look_equal(!entry, second.entry[i]);
      if (second.is_read[i] && is_alike) return true;
    }
  }
  return false;
}

Evaluator::LoopOutcome Evaluator::outcome_of(const LoopRun& run, Induction induction,
                                             const LoopRun* partner) {
  LoopOutcome outcome{.next = induction.after.back(), .duties = std::move(induction.duties)};
  for (std::size_t i = 0; i < run.entry.size(); ++i) {
    const Literal next = induction.after.back()[i];
    const Literal before = induction.before.back()[i];
    std::optional<Literal>& exit = outcome.exit.emplace_back();
    if (run.is_read[i] && before.node() < induction.first_varying) {
      exit = before;
    } else if (next.node() < induction.first_varying) {
      exit = next;
    }
    for (std::size_t j = 0; partner != nullptr && !exit && j < partner->exit.size(); ++j) {
      const bool negate = !algebra_.look_equal(next, induction.after[0][j]);
      if (algebra_.equal(next, induction.after[0][j] ^ negate)) exit = partner->exit[j] ^ negate;
    }
    if (run.is_read[i] && !exit) ++outcome.unsettled;
  }
  return outcome;
}

std::optional<Evaluator::LoopOutcome> Evaluator::as_fixed_point(LoopRun& run, const Induction& alone) {
  const State& before = alone.before[0];
  std::optional<std::size_t> varying;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!run.is_read[i] || before[i].node() < alone.first_varying) continue;
    if (varying && before[*varying].node() != before[i].node()) return std::nullopt;
    varying = i;
  }
  const std::vector<PlaneAlgebra::FixedPoint> targets = algebra_.fixed_points();
  for (std::size_t i = 0; varying && i < std::min(targets.size(), most_fixed_points_tried); ++i) {
    for (const bool negate : {false, true}) {
      if (auto outcome = as_fixed_point(run, before, *varying, negate, targets[targets.size() - 1 - i]))
        return outcome;
    }
  }
  return std::nullopt;
}

// Let P be the least fixed point of F, and let the loop take p to G(p), where p lies between its entry and P.
// If G(p) lies there too, and holds both p and F(p), then p only grows, and can stop nowhere short of P. The
// same follows if G is F, and the first pass takes nothing away.
std::optional<Evaluator::LoopOutcome> Evaluator::as_fixed_point(LoopRun& run, const State& before,
                                                                std::size_t variable, bool negate,
                                                                PlaneAlgebra::FixedPoint target) {
  const Literal entry = run.entry[variable] ^ negate;
  if (!algebra_.implies(entry, target.value)) return std::nullopt;
  const std::size_t first_duty = duties_.size();
  const auto pass_from = [&](Literal plane) {
    State state = before;
    for (Literal& other : state) {
      if (other.node() == before[variable].node()) other = plane ^ (negate != (other != before[variable]));
    }
    const std::size_t known = known_loops_.size();
    State next = pass(run, state);
    known_loops_.resize(known);
    return next;
  };

  const Literal iterate = algebra_.either(entry, algebra_.both(algebra_.unknown(), target.value));
  const Literal step = algebra_.substitute(target.body, iterate);
  const Literal grown = algebra_.either(iterate, step);
  const Literal next = pass_from(iterate)[variable] ^ negate;
  std::vector<Duty> duties = take_duties_from(first_duty);
  const bool arrives =
      algebra_.equal(next, grown) ||
      (algebra_.equal(next, step) && algebra_.implies(entry, algebra_.substitute(target.body, entry))) ||
      (algebra_.implies(grown, next) && algebra_.implies(next, target.value));
  if (!arrives) return std::nullopt;

  const State last = pass_from(target.value);
  take_duties_from(first_duty);
  LoopOutcome outcome{.exit = {last.begin(), last.end()}, .duties = std::move(duties)};
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (last[i].node() == last[variable].node())
      outcome.exit[i] = target.value ^ (negate != (last[i] != last[variable]));
  }
  return outcome;
}

}  // namespace cellc::prover

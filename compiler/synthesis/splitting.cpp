// The searches can fail: under a chip's limits, on a huge table, or where weights must keep their signs.
// Shannon's expansion cannot. It asks whether one tally reaches a threshold, and so parts a formula into two
// simpler ones, down to gates of two inputs if need be. Fusion later joins what did not have to be parted.

#include "compiler/synthesis/splitting.hpp"

#include <algorithm>

#include "compiler/synthesis/cofactors.hpp"
#include "compiler/synthesis/refusal.hpp"
#include "compiler/synthesis/relaying.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

/// Splitting gives up when the formulas that it has parted have this many rows, beyond a multiple of the
/// first's.
constexpr std::int64_t rows_to_split = 30'000;
constexpr std::int64_t rows_to_split_per_row = 24;
constexpr std::size_t surely_solved_rows = 4096;

class Splitter {
 public:
  Splitter(const Net& whole, Netlist& netlist, Solver& solver)
      : whole_(whole),
        netlist_(netlist),
        solver_(solver),
        rows_left_(rows_to_split + rows_to_split_per_row * std::ssize(whole.formula()->table)) {}

  NetId run() {
    Net net = whole_;
    net.source = solvable(net, without_own_cell(net, near_enough(*net.formula())));
    return netlist_.add(std::move(net));
  }

 private:
  Formula near_enough(const Formula& formula) {
    if (formula.radius() <= netlist_.max_radius) return formula;
    if (netlist_.max_radius == 0) give_up(formula);
    return within_radius(formula, netlist_,
                         [&](const Formula& part, Boundary boundary) { return add_part(part, boundary); });
  }

  NetId add_part(const Formula& formula, Boundary boundary) {
    const std::pair key(formula, boundary.value);
    if (const auto known = parts_.find(key); known != parts_.end()) return known->second;
    Net part{formula, boundary, "", whole_.span, netlist_.reads_rising(formula)};
    part.source = solvable(part, near_enough(formula));
    return parts_[key] = netlist_.add(std::move(part));
  }

  /// A constant or a literal for the formula.
  Formula operand_for(const Formula& formula) {
    if (formula.is_constant() || formula.is_literal()) return formula;
    return Formula::literal({add_part(formula, netlist_.boundary)});
  }

  bool is_surely_solved(const Formula& formula) const {
    const auto is_plain = [](const Tally& tally) {
      return tally.values.back() - tally.values.front() < std::ssize(tally.values);
    };
    return !limits_of(solver_.options()).any() && formula.table.size() <= surely_solved_rows &&
           std::ranges::all_of(formula.tallies, is_plain) && !netlist_.reads_rising(formula);
  }

  Formula solvable(const Net& net, Formula formula) {
    while (!is_surely_solved(formula) && !solver_.solve(net, formula, 0)) {
      check_interrupt();
      rows_left_ -= std::ssize(formula.table);
      if (rows_left_ < 0) give_up(*whole_.formula());
      formula = expansion_of(formula);
    }
    return formula;
  }

  /// A single threshold is expanded along half of its cells.
  Formula with_two_tallies(const Formula& formula) const {
    const LinearForm& terms = formula.tallies.front().terms;
    const LinearForm half(terms.begin(), terms.begin() + std::ssize(terms) / 2);
    std::optional<Formula> halves = refined(formula, {half}, most_rows);
    if (!halves) give_up(formula);
    return std::move(*halves);
  }

  Formula expansion_of(Formula formula) {
    const auto is_threshold = [&] {
      return formula.tallies.size() == 1 && changes_along(formula, 0).size() == 1;
    };
    if (formula.is_constant() || (formula.taps().size() <= 2 && direction_of(formula, 0) != 0))
      give_up(formula);
    if (is_threshold()) formula = with_two_tallies(formula);

    std::size_t tally = 0;
    std::vector<std::size_t> changes;
    for (std::size_t i = 0; i < formula.tallies.size(); ++i) {
      std::vector<std::size_t> own = changes_along(formula, i);
      if (own.empty() || (!changes.empty() && own.size() >= changes.size())) continue;
      tally = i;
      changes = std::move(own);
    }
    const std::size_t place = changes[changes.size() / 2];
    const Tally& parted = formula.tallies[tally];
    Formula test = Formula::at_least(parted.terms, parted.values[place]);
    Formula passed = clamped(formula, tally, place, parted.values.size() - 1);
    Formula failed = clamped(formula, tally, 0, place - 1);
    const int direction = direction_of(formula, tally);
    if (direction < 0) {
      test = negated(std::move(test));
      std::swap(passed, failed);
    }

    test = operand_for(test);
    Formula if_passed = both(test, operand_for(passed));
    const Formula if_failed = direction != 0 ? operand_for(failed) : both(negated(test), operand_for(failed));
    if (if_failed == Formula::constant(false)) return if_passed;
    const Formula first = operand_for(if_passed);
    return either(first, operand_for(if_failed));
  }

  [[noreturn]] void give_up(const Formula& formula) const {
    const std::string what = whole_.name.empty() ? "this plane" : "'" + whole_.name + "'";
    const CompileOptions unlimited;
    if (const std::optional<Solution> best = Solver(netlist_, unlimited).solve(whole_, formula, 0)) {
      require_limits(demands_of(best->gates), solver_.options(), whole_.span, what);
    }
    refuse(whole_.span, "no network was found for " + what + ": its table is too large");
  }

  const Net& whole_;
  Netlist& netlist_;
  Solver& solver_;
  std::int64_t rows_left_;
  std::map<std::pair<Formula, double>, NetId> parts_;  ///< By formula and edge value.
};

}  // namespace

NetId add_solvable(Net net, Netlist& netlist, Solver& solver) {
  net.rising = netlist.reads_rising(*net.formula());
  return Splitter(net, netlist, solver).run();
}

}  // namespace cellc::synthesis

#include "compiler/synthesis/solver.hpp"

#include <algorithm>
#include <stdexcept>

namespace cellc::synthesis {
namespace {

/// Up to this many rows, giving each cell a weight of its own is tried too: always, and where some cases
/// cannot occur or the effort is high.
constexpr std::size_t rows_always_taken_apart = 16;
constexpr std::size_t rows_taken_apart = 512;

/// Larger tables than this are solved only if a few gates will do.
constexpr std::size_t large_table = 4096;
constexpr int gates_for_a_large_table = 8;

bool is_count(const Tally& tally) {
  return std::ranges::all_of(tally.terms, [](const Term& term) { return std::abs(term.weight) == 1; });
}

}  // namespace

double Solution::robustness() const {
  double weakest = 1;
  for (const WiredGate& gate : gates) weakest = std::min(weakest, synthesis::robustness(gate));
  return weakest;
}

Solution wire_cascade(const Cascade& cascade, const PosedFormula& posed) {
  const std::optional<std::vector<std::int64_t>> margins = check_cascade(cascade, posed.problem.function);
  if (!margins) throw std::logic_error("a search gave gates that do not compute their function");
  Solution solution;
  const auto variables = static_cast<int>(posed.variables.size());
  for (const Gate& gate : cascade) {
    WiredGate wired{{}, gate.bias, (*margins)[solution.size()]};
    for (int v = 0; v < variables; ++v) {
      for (const auto& [tap, weight] : posed.variables[v])
        wired.wires.push_back({tap.plane, tap.offset, weight * gate.weights[v]});
    }
    for (int i = 0; i < solution.size(); ++i)
      wired.wires.push_back({gate_plane(i), {}, gate.weights[variables + i]});
    tidy_wires(wired);
    solution.gates.push_back(std::move(wired));
  }
  return solution;
}

GateLimits limits_of(const CompileOptions& options) {
  return {options.min_robustness, options.max_weight, options.max_reads};
}

AffineForm Solver::expanded(const LinearForm& form) const {
  AffineForm whole;
  for (LinearForm left = form; !left.empty();) {
    const Term term = left.back();
    left.pop_back();
    const std::optional<AffineForm>& dissolved = netlist_[term.tap.plane].dissolved;
    if (!dissolved) {
      whole.terms.push_back(term);
      continue;
    }
    whole.constant += term.weight * dissolved->constant;
    for (const Term& part : dissolved->terms)
      left.push_back({{part.tap.plane, term.tap.offset}, term.weight * part.weight});
  }
  whole.terms = tidied(std::move(whole.terms));
  return whole;
}

PosedFormula Solver::pose(const Net& net, const Formula& formula,
                          const std::vector<Exclusion>& exclusions) const {
  PosedFormula posed{{PartialFunction(static_cast<int>(formula.tallies.size()))}};
  std::map<NetId, std::uint64_t> plane_bits;
  const auto bit_of = [&](NetId plane) {
    return options_.max_reads
               ? plane_bits.try_emplace(plane, std::uint64_t{1} << plane_bits.size() % 64).first->second
               : 0;
  };
  if (net.body_of) posed.problem.own_plane = bit_of(net.body_of->iterate);

  // A variable is twice its tally, less its origin.
  std::vector<std::int64_t> origins;
  std::map<Tap, std::size_t> lone_cells;
  for (const Tally& tally : formula.tallies) {
    if (tally.terms.size() == 1) lone_cells[tally.terms.front().tap] = origins.size();
    AffineForm form = expanded(tally.terms);
    VariableCost cost{.total_weight = form.terms.empty() ? 1 : 0};
    origins.push_back(2 * form.constant);
    for (const auto& [tap, weight] : form.terms) {
      origins.back() += weight;
      cost.total_weight += std::abs(weight);
      cost.heaviest = std::max(cost.heaviest, std::abs(weight));
      cost.planes |= bit_of(tap.plane);
      if (netlist_[tap.plane].rising) cost.direction = weight > 0 ? 1 : -1;
    }
    posed.problem.variables.push_back(cost);
    posed.variables.push_back(std::move(form.terms));
  }

  std::vector<std::int64_t> tallies(origins.size());
  std::vector<std::int64_t> values(origins.size());
  const auto has = [&](Tap tap, bool on) {
    return lone_cells.contains(tap) && (tallies[lone_cells[tap]] == 1) == on;
  };
  const auto excludes = [&](const Exclusion& e) {
    return has(e.first, e.first_on) && has(e.second, e.second_on);
  };
  for (std::size_t row = 0; row < formula.table.size(); ++row) {
    for (std::size_t i = 0, rest = row; i < values.size(); rest /= formula.tallies[i++].values.size()) {
      tallies[i] = formula.tallies[i].values[rest % formula.tallies[i].values.size()];
      values[i] = 2 * tallies[i] - origins[i];
    }
    if (std::ranges::none_of(exclusions, excludes))
      posed.problem.function.add_row(values, formula.table[row] != 0);
  }
  return posed;
}

/// The searches keep to the limits variable by variable, but dissolved nets can put two variables on one
/// cell.
bool Solver::is_allowed(const Net& net, const Solution& solution) const {
  return std::ranges::all_of(solution.gates, [&](const WiredGate& gate) {
    const bool reads_itself = net.body_of && &gate == &solution.gates.back();
    const int reads =
        planes_read(gate, reads_itself ? net.body_of->iterate : std::numeric_limits<NetId>::max());
    return robustness(gate) >= options_.min_robustness && reads <= options_.max_reads.value_or(reads) &&
           (!options_.max_weight || heaviest_weight(gate) <= *options_.max_weight);
  });
}

std::optional<Solution> Solver::search(const Net& net, const PosedFormula& posed, int effort, int max_gates) {
  if (max_gates < 1) return std::nullopt;
  Attempt& attempt = attempts_[posed.problem];
  std::optional<Cascade>& best = attempt.result.cascade;
  const int known = best ? static_cast<int>(best->size()) : any_number;
  const bool is_new = effort > attempt.effort || (!best && max_gates > attempt.max_gates);
  if (is_new && std::min(known - 1, max_gates) >= attempt.result.lower_bound) {
    SearchResult found = find_cascade(posed.problem, {effort, limits_of(options_), max_gates});
    if (found.cascade && std::ssize(*found.cascade) < known) best = std::move(found.cascade);
    attempt.result.lower_bound = std::max(attempt.result.lower_bound, found.lower_bound);
    attempt.effort = effort;
    attempt.max_gates = max_gates;
  }
  if (!best || std::ssize(*best) > max_gates) return std::nullopt;
  Solution solution = wire_cascade(*best, posed);
  solution.lower_bound = attempt.result.lower_bound;
  return is_allowed(net, solution) ? std::optional(std::move(solution)) : std::nullopt;
}

std::optional<Solution> Solver::solve(const Net& net, const Formula& formula, int effort, int max_gates) {
  if (trend_of(netlist_, formula) != 1) return std::nullopt;
  if (formula.table.size() > large_table) max_gates = std::min(max_gates, gates_for_a_large_table);
  std::optional<Solution> best =
      search(net, pose(net, formula), effort, formula.coarse ? std::min(max_gates, 1) : max_gates);
  if (best && best->size() == 1) return best;

  // Averaging over the swaps of like cells turns any one gate into one on their count. That is not so of a
  // cascade, nor of cells of unlike weight.
  const std::vector<Exclusion> exclusions = implications_.among_taps_of(formula);
  const bool is_counted = std::ranges::all_of(formula.tallies, is_count);
  if (best && (!is_counted || !exclusions.empty())) best->lower_bound = 1;
  if (best && best->size() == best->lower_bound) return best;

  const bool looks_further = !exclusions.empty() || effort > 1;
  const std::optional<Formula> cells =
      cell_by_cell(formula, looks_further ? rows_taken_apart : rows_always_taken_apart);
  if (!cells || (cells->tallies.size() == formula.tallies.size() && exclusions.empty())) return best;
  std::optional<Solution> apart =
      search(net, pose(net, *cells, exclusions), effort, best ? best->size() : max_gates);
  if (best && apart) best->lower_bound = std::max(best->lower_bound, apart->lower_bound);
  return apart && (!best || apart->size() < best->size()) ? apart : best;
}

}  // namespace cellc::synthesis

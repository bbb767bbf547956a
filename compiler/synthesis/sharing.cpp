// A gate that reads only cells of a formula has a known result on each of that formula's rows. So it can be
// offered to the search as one more variable, as the carry of an adder can be to its sum.

#include "compiler/synthesis/sharing.hpp"

#include <algorithm>
#include <set>

namespace cellc::synthesis {
namespace {

constexpr std::size_t spares_looked_at = 256;
constexpr std::size_t most_spares_offered = 16;
constexpr std::size_t most_rows_with_spares = 1024;

std::vector<const SpareGate*> spares_over(const Formula& formula, const std::vector<SpareGate>& spares) {
  const std::vector<Tap> taps = formula.taps();
  std::set<Tap> known(taps.begin(), taps.end());
  std::vector<const SpareGate*> chosen;
  for (const SpareGate& spare : std::span(spares).last(std::min(spares.size(), spares_looked_at))) {
    const std::vector<Wire>& wires = spare.gate.wires;
    const auto is_known = [&](const Wire& wire) { return known.contains({wire.signal, wire.offset}); };
    if (wires.size() < 2 || !std::ranges::all_of(wires, is_known)) continue;
    if (known.insert({spare.plane}).second) chosen.push_back(&spare);
    if (chosen.size() == most_spares_offered) break;
  }
  return chosen;
}

/// The gate's weights on the variables, each of which it must read as a whole.
Gate over_variables(const WiredGate& wired, const std::vector<LinearForm>& variables) {
  Gate gate{{}, wired.bias};
  for (const LinearForm& variable : variables) {
    const Term first = variable.front();
    const auto wire = std::ranges::find_if(
        wired.wires, [&](const Wire& w) { return Tap{w.signal, w.offset} == first.tap; });
    gate.weights.push_back(wire == wired.wires.end() ? 0 : wire->weight / first.weight);
  }
  return gate;
}

}  // namespace

std::optional<Solution> solve_with_spares(const Net& net, const std::vector<SpareGate>& spares, int gates,
                                          Solver& solver) {
  const std::vector<const SpareGate*> chosen = spares_over(*net.formula(), spares);
  if (chosen.empty()) return std::nullopt;
  std::set<NetId> chosen_planes;
  std::vector<LinearForm> forms;
  for (const SpareGate* spare : chosen) {
    LinearForm& form = forms.emplace_back();
    for (const Wire& wire : spare->gate.wires) {
      if (!chosen_planes.contains(wire.signal)) form.push_back({{wire.signal, wire.offset}, wire.weight});
    }
    chosen_planes.insert(spare->plane);
  }
  const std::optional<Formula> finer = refined(*net.formula(), std::move(forms), most_rows_with_spares);
  if (!finer) return std::nullopt;

  PosedFormula posed = solver.pose(net, *finer);
  for (std::size_t i = 0; i < posed.variables.size(); ++i) {
    if (posed.variables[i] != finer->tallies[i].terms) return std::nullopt;  // It reads a dissolved net.
  }
  for (const SpareGate* spare : chosen) {
    posed.problem = with_gate(
        posed.problem, results_of(over_variables(spare->gate, posed.variables), posed.problem.function));
    posed.variables.push_back({{{spare->plane}}});
  }
  return solver.search(net, posed, solver.options().effort, gates - 1);
}

}  // namespace cellc::synthesis

// The LP's witness is over tallies: as many on-cases as off-cases, with the same total of each tally. Dealing
// out each tally's cells in turn, like cards, gives every cell the same share on both sides.

#include "compiler/synthesis/inseparability.hpp"

#include <algorithm>

#include "compiler/synthesis/fusion.hpp"
#include "compiler/synthesis/netlist_builder.hpp"
#include "compiler/synthesis/separation.hpp"

namespace cellc::synthesis {
namespace {

constexpr std::int64_t most_cases_dealt = 100'000;

/// The same function over tallies in which every cell counts as much as the others.
std::optional<Formula> with_plain_counts(const Formula& formula) {
  std::vector<LinearForm> groups;
  for (const Tally& tally : formula.tallies) {
    std::map<std::int64_t, LinearForm> by_size;
    for (const Term& term : tally.terms) by_size[std::abs(term.weight)].push_back(term);
    for (auto& [size, terms] : by_size) groups.push_back(std::move(terms));
  }
  return refined(formula, std::move(groups), most_rows);
}

InseparableWitness witness_for(GateProblem problem) {
  std::vector<InseparableWitness> small = find_small_witnesses(problem.function);
  if (!small.empty()) return std::move(small.front());
  for (VariableCost& variable : problem.variables) variable.direction = 0;
  std::variant<Gate, InseparableWitness> verdict = separate(problem);
  auto* witness = std::get_if<InseparableWitness>(&verdict);
  return witness != nullptr ? std::move(*witness) : InseparableWitness{};
}

std::vector<WitnessCase> deal_cases(const Formula& formula, const InseparableWitness& witness, bool on) {
  std::vector<std::size_t> dealt(formula.tallies.size());
  std::map<std::vector<bool>, std::int64_t> cases;
  for (const WitnessRow& entry : witness) {
    for (std::int64_t time = 0; time < entry.times && (formula.table[entry.row] != 0) == on; ++time) {
      std::vector<bool> cells;
      std::size_t rest = entry.row;
      for (std::size_t t = 0; t < formula.tallies.size(); rest /= formula.tallies[t++].values.size()) {
        const LinearForm& terms = formula.tallies[t].terms;
        const std::size_t count = rest % formula.tallies[t].values.size();
        for (std::size_t i = 0; i < terms.size(); ++i) {
          const bool counts = (i + terms.size() - dealt[t]) % terms.size() < count;
          cells.push_back(counts == (terms[i].weight > 0));
        }
        dealt[t] = (dealt[t] + count) % terms.size();
      }
      ++cases[cells];
    }
  }
  std::vector<WitnessCase> listed;
  listed.reserve(cases.size());
  for (const auto& [cells, times] : cases) listed.push_back({cells, times});
  return listed;
}

}  // namespace

std::vector<Inseparability> find_inseparable(const Rule& rule, const CompileOptions& options) {
  const CompileOptions quick{.effort = 0, .max_radius = options.max_radius};
  Netlist netlist;
  Solver solver(netlist, quick);
  build_netlist(rule, netlist, solver);
  fuse(netlist, solver);
  flatten_cones(netlist, solver);

  const Usage usage = find_usage(netlist);
  const std::vector<std::string> names = name_nets(netlist, usage);
  std::vector<Inseparability> found;
  for (NetId id = 0; id < netlist.size(); ++id) {
    const Net& net = netlist[id];
    if (!usage.is_needed(id) || net.formula() == nullptr || net.dissolved ||
        solver.solve(net, *net.formula(), 0, 1))
      continue;
    const std::optional<Formula> formula = with_plain_counts(*net.formula());
    if (!formula) continue;
    const InseparableWitness witness = witness_for(solver.pose(net, *formula).problem);
    const auto is_too_many = [](const WitnessRow& entry) { return entry.times > most_cases_dealt; };
    if (witness.empty() || std::ranges::any_of(witness, is_too_many)) continue;
    found.push_back(
        {names[id], net.span, {}, deal_cases(*formula, witness, true), deal_cases(*formula, witness, false)});
    for (const Tap& tap : formula->taps()) found.back().cells.push_back({names[tap.plane], tap.offset});
  }
  return found;
}

}  // namespace cellc::synthesis

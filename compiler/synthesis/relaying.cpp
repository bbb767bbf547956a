// A far cell can be read through a chain of shifted copies. As long as no step turns back, a read that has
// left the grid stays off it, so the chain is exact under every boundary. Where a formula only asks whether
// any, or all, of many cells are on, one net can stand for a whole shape of them, as a dilation is made of
// smaller ones.

#include "compiler/synthesis/relaying.hpp"

#include <algorithm>

#include "compiler/synthesis/shape_factoring.hpp"

namespace cellc::synthesis {
namespace {

/// The multiple of `radius`, nearest to zero, from which `distance` is at most `radius` further on.
int last_relay(int distance, int radius) {
  return (distance - std::clamp(distance, -1, 1)) / radius * radius;
}

LinearForm cells_of(NetId plane, const Shape& shape) {
  LinearForm form;
  for (const Offset offset : shape) form.push_back({{plane, offset}});
  return form;
}

/// The one that leaves the fewest cells over, if it gathers any that lie beyond `radius`.
std::optional<Factoring> best_factoring(const Shape& whole, int radius) {
  const std::vector<Factoring> all = factorings_of(whole, radius);
  const auto best =
      std::ranges::min_element(all, {}, [](const Factoring& parts) { return parts.rest.size(); });
  const auto far_cells = [&](const Shape& shape) {
    return std::ranges::count_if(shape, [&](Offset cell) { return cell.radius() > radius; });
  };
  if (best == all.end() || far_cells(best->rest) == far_cells(whole)) return std::nullopt;
  return *best;
}

/// The formula with a tally's far cells of one plane gathered by one net, if it only asks for any or all of
/// them.
std::optional<Formula> with_gathered(const Formula& formula, std::size_t index, const Netlist& netlist,
                                     const AddNet& add_net) {
  const Tally& tally = formula.tallies[index];
  const auto is_far = [&](const Term& term) { return term.tap.offset.radius() > netlist.max_radius; };
  const auto far = std::ranges::find_if(tally.terms, is_far);
  const std::vector<std::size_t> changes = changes_along(formula, index);
  if (far == tally.terms.end() || changes.size() != 1) return std::nullopt;
  const bool above_least = changes.front() == 1;
  const NetId plane = far->tap.plane;
  if ((!above_least && changes.front() + 1 != tally.values.size()) || formula.coarse) return std::nullopt;

  Shape whole;
  LinearForm terms;
  for (const Term& term : tally.terms) {
    if (term.tap.plane == plane && term.weight == far->weight) {
      whole.insert(term.tap.offset);
    } else {
      terms.push_back(term);
    }
  }
  const std::optional<Factoring> best = best_factoring(whole, netlist.max_radius);
  if (!best) return std::nullopt;

  const bool is_any = above_least == (far->weight > 0);
  const NetId core =
      add_net(Formula::at_least(cells_of(plane, best->core), is_any ? 1 : std::ssize(best->core)),
              netlist[plane].boundary);
  for (const LinearForm& cells : {cells_of(core, best->steps), cells_of(plane, best->rest)}) {
    for (const Term& term : cells) terms.push_back({term.tap, far->weight});
  }
  const std::int64_t extreme = above_least ? range_of(terms).low : range_of(terms).high;
  std::vector<LinearForm> forms;
  forms.reserve(formula.tallies.size());
  for (const Tally& each : formula.tallies) forms.push_back(&each == &tally ? terms : each.terms);
  const auto test = [&](std::span<const std::int64_t> sums) {
    std::vector<std::int64_t> values(sums.begin(), sums.end());
    values[index] = (sums[index] == extreme) == above_least ? tally.values.front() : tally.values.back();
    return formula.at(values);
  };
  return tabulate(forms, test, most_rows);
}

}  // namespace

Formula within_radius(Formula formula, const Netlist& netlist, const AddNet& add_net) {
  for (std::size_t tally = 0; tally < formula.tallies.size();) {
    std::optional<Formula> gathered = with_gathered(formula, tally, netlist, add_net);
    tally = gathered ? 0 : tally + 1;
    if (gathered) formula = std::move(*gathered);
  }
  for (Tally& tally : formula.tallies) {
    for (Term& term : tally.terms) {
      const auto [plane, offset] = term.tap;
      const Offset relay{last_relay(offset.dx, netlist.max_radius),
                         last_relay(offset.dy, netlist.max_radius)};
      if (relay != Offset{})
        term.tap = {add_net(Formula::literal({plane, relay}), netlist[plane].boundary), offset + -relay};
    }
    std::ranges::sort(tally.terms);
  }
  return formula;
}

}  // namespace cellc::synthesis

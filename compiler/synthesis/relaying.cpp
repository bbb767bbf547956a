// A far cell can be read through a chain of shifted copies. As long as no step turns back, a read that has
// left the grid stays off it, so the chain is exact under every boundary. Where a formula only asks whether
// any, or all, of many cells are on, one net can stand for a whole shape of them, as a dilation is made of
// smaller ones.

#include "compiler/synthesis/relaying.hpp"

#include <algorithm>
#include <set>

namespace cellc::synthesis {
namespace {

using Shape = std::set<Offset>;

/// The multiple of `radius`, nearest to zero, from which `distance` is at most `radius` further on.
int last_relay(int distance, int radius) {
  return (distance - std::clamp(distance, -1, 1)) / radius * radius;
}

bool keeps_going(Offset first, Offset second) {
  return first.dx * second.dx >= 0 && first.dy * second.dy >= 0;
}

/// A square, a diamond, a row and a column. With each cell they hold those between it and the centre.
std::vector<Shape> step_shapes(int radius) {
  std::vector<Shape> shapes(4);
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      shapes[0].insert({dx, dy});
      if (std::abs(dx) + std::abs(dy) <= radius) shapes[1].insert({dx, dy});
      if (dy == 0) shapes[2].insert({dx, dy});
      if (dx == 0) shapes[3].insert({dx, dy});
    }
  }
  return shapes;
}

/// A shape as a copy of `core` at each of `steps`, and some cells more.
struct Factoring {
  Shape steps;
  Shape core;
  Shape rest;
};

std::optional<Factoring> factor_by(const Shape& whole, const Shape& steps) {
  Factoring parts{steps, {}, whole};
  for (const Offset cell : whole) {
    if (std::all_of(steps.begin(), steps.end(), [&](Offset step) { return whole.contains(cell + step); }))
      parts.core.insert(cell);
  }
  for (const Offset step : steps) {
    // A step off the grid gives the edge value, so some cell of the whole must truly lie further out.
    bool goes_on = false;
    for (const Offset cell : parts.core) {
      if (!keeps_going(step, cell)) continue;
      goes_on = true;
      parts.rest.erase(cell + step);
    }
    if (!goes_on) return std::nullopt;
  }
  return parts;
}

LinearForm cells_of(NetId plane, const Shape& shape) {
  LinearForm form;
  for (const Offset offset : shape) form.push_back({{plane, offset}});
  return form;
}

/// The formula with a tally's far cells of one plane gathered by one net, if it only asks for any or all of
/// them.
std::optional<Formula> with_gathered(const Formula& formula, std::size_t index, const Netlist& netlist,
                                     const AddNet& add_net) {
  const Tally& tally = formula.tallies[index];
  const auto is_far = [&](const Term& term) { return term.tap.offset.radius() > netlist.max_radius; };
  const auto far = std::find_if(tally.terms.begin(), tally.terms.end(), is_far);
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
  std::optional<Factoring> best;
  for (const Shape& steps : step_shapes(netlist.max_radius)) {
    std::optional<Factoring> parts = factor_by(whole, steps);
    if (parts && (!best || parts->rest.size() < best->rest.size())) best = std::move(parts);
  }
  if (!best || std::count_if(best->rest.begin(), best->rest.end(), [&](Offset o) {
                 return is_far({{plane, o}});
               }) == std::count_if(whole.begin(), whole.end(), [&](Offset o) {
                 return is_far({{plane, o}});
               })) {
    return std::nullopt;
  }

  const bool is_any = above_least == (far->weight > 0);
  const NetId core =
      add_net(Formula::at_least(cells_of(plane, best->core), is_any ? 1 : std::ssize(best->core)),
              netlist[plane].boundary);
  for (const LinearForm& cells : {cells_of(core, best->steps), cells_of(plane, best->rest)}) {
    for (const Term& term : cells) terms.push_back({term.tap, far->weight});
  }
  std::int64_t extreme = 0;
  for (const Term& term : terms) extreme += (term.weight < 0) == above_least ? term.weight : 0;
  std::vector<LinearForm> forms;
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
    std::sort(tally.terms.begin(), tally.terms.end());
  }
  return formula;
}

}  // namespace cellc::synthesis

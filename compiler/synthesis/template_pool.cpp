#include "compiler/synthesis/template_pool.hpp"

#include <set>

#include "compiler/synthesis/cofactors.hpp"

namespace cellc::synthesis {
namespace {

int unit_towards(int distance) {
  return std::clamp(distance, -1, 1);
}

/// The shift along one axis from which a read of `distance` is 0 or 1 further out. A read that turned back
/// would miss the cells that the shift has pushed off the grid. Pairs are counted from the `farthest` read on
/// that side.
int shift_for(int distance, int farthest) {
  const int away = std::abs(distance);
  return away <= 1 ? 0 : unit_towards(distance) * (farthest - 1 - (farthest - away) / 2 * 2);
}

}  // namespace

TemplateRun TemplateRun::of(const Cut& cut, const std::vector<Tap>& taps, std::optional<PlaneId> start) {
  TemplateRun run{.bias = cut.bias};
  for (std::size_t i = 0; i < taps.size(); ++i) run.reads.push_back({taps[i], cut.weights[i]});
  run.reads = tidied(std::move(run.reads));
  if (start && cut.weights.back() != 0) run.start = Term{{*start}, cut.weights.back()};
  return run;
}

LinearForm TemplateRun::terms() const {
  LinearForm all = reads;
  if (start) all.push_back(*start);
  return all;
}

PlaneId TemplatePool::add_given(Boundary boundary) {
  entries_.push_back({std::nullopt, boundary, true});
  return size() - 1;
}

PlaneId TemplatePool::add(const TemplateRun& run) {
  Boundary like = boundary_;
  std::int64_t sum = run.bias;
  for (const auto& [tap, weight] : run.terms()) {
    like = entries_[tap.plane].boundary;
    sum += like.value > 0 ? weight : -weight;
  }
  return add(run, !like.is_fixed() ? like : sum > 0 ? Boundary::on() : Boundary::off());
}

PlaneId TemplatePool::add(const TemplateRun& run, Boundary boundary) {
  const auto [place, is_new] = known_.try_emplace({run, boundary.kind, boundary.value}, size());
  if (is_new) entries_.push_back({run, boundary});
  return place->second;
}

PlaneId TemplatePool::add_copy(const Formula& literal) {
  TemplateRun run;
  std::int64_t constant = 0;
  add_literal(literal, 1, run.reads, constant);
  if (literal.is_constant()) run.bias = 2 * constant - 1;
  return add(run);
}

PlaneId TemplatePool::with_boundary(PlaneId plane, Boundary boundary) {
  if (entries_[plane].boundary == boundary) return plane;
  return add(entries_[plane].run.value_or(TemplateRun{{{{plane}}}}), boundary);
}

PlaneId TemplatePool::shift(PlaneId plane, Offset offset) {
  if (offset == Offset{}) return plane;
  const Offset last{unit_towards(offset.dx), unit_towards(offset.dy)};
  return add_copy(Formula::literal({shift(plane, offset + -last), last}));
}

std::map<Tap, Tap> TemplatePool::within_block(const std::vector<Tap>& taps) {
  std::map<Tap, int> farthest;
  const auto sides = [&](Tap tap) {
    return std::tie(farthest[{tap.plane, {unit_towards(tap.offset.dx), 0}}],
                    farthest[{tap.plane, {0, unit_towards(tap.offset.dy)}}]);
  };
  for (const Tap& tap : taps) {
    auto [across, down] = sides(tap);
    across = std::max(across, std::abs(tap.offset.dx));
    down = std::max(down, std::abs(tap.offset.dy));
  }
  std::map<Tap, Tap> near;
  for (const Tap& tap : taps) {
    const auto [across, down] = sides(tap);
    const Offset by{shift_for(tap.offset.dx, across), shift_for(tap.offset.dy, down)};
    near[tap] = {shift(tap.plane, by), tap.offset + -by};
  }
  return near;
}

Formula TemplatePool::within_block(const Formula& formula) {
  const std::map<Tap, Tap> near = within_block(formula.taps());
  return with_taps(formula, [&](Tap tap) { return Formula::literal(near.at(tap)); });
}

std::vector<PlaneId> TemplatePool::runs_needed(PlaneId plane) const {
  std::vector<PlaneId> needed;
  std::set<PlaneId> seen;
  const auto need = [&](PlaneId other) {
    if (!entries_[other].is_kept && seen.insert(other).second) needed.push_back(other);
  };
  need(plane);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (std::size_t i = 0; i < needed.size(); ++i) {
    for (const Term& term : entries_[needed[i]].run.value().terms()) need(term.tap.plane);
  }
  return needed;
}

void TemplatePool::forget_from(PlaneId first) {
  std::erase_if(known_, [&](const auto& entry) { return entry.second >= first; });
}

void TemplatePool::keep(PlaneId plane) {
  for (const PlaneId needed : runs_needed(plane)) entries_[needed].is_kept = true;
}

}  // namespace cellc::synthesis

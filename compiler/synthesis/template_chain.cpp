// A template reads one plane, so a formula over several is taken apart plane by plane, as in a decision
// diagram. Each neighbourhood of the plane in hand turns the result on, turns it off, or leaves a formula
// over the other planes. With one such formula left, its plane is the initial state of a decision list. With
// more, each gets a list that turns off the cells where it does not apply, and the results are joined by OR.

#include "compiler/synthesis/template_chain.hpp"

#include <algorithm>

#include "compiler/synthesis/wide_formula.hpp"
#include "runtime/support/error.hpp"

namespace cellc::synthesis {
namespace {

int open_count(const Cofactors& cofactors) {
  return static_cast<int>(std::ranges::count_if(
      cofactors.formulas, [](const Formula& formula) { return !formula.is_constant(); }));
}

/// On where the ruling is this one.
Formula where_ruled(const std::vector<Tap>& taps, const Rulings& rulings, Ruling ruling) {
  LinearForm row_number;
  for (std::size_t i = 0; i < taps.size(); ++i) row_number.push_back({taps[i], std::int64_t{1} << i});
  const auto test = [&](std::span<const std::int64_t> row) { return rulings[row.front()] == ruling; };
  return tabulate({row_number}, test, rulings.size()).value();
}

}  // namespace

PlaneId ChainBuilder::plane_for(const Formula& formula) {
  if (const auto known = planes_.find(formula); known != planes_.end()) return known->second;
  const PlaneId plane = build(formula);
  planes_.emplace(formula, plane);
  return plane;
}

Formula ChainBuilder::literal_for(const Formula& formula) {
  if (formula.is_constant() || formula.is_literal()) return formula;
  const auto opposite = planes_.find(negated(formula));
  if (opposite != planes_.end() && !planes_.contains(formula))
    return Formula::literal({opposite->second}, true);
  return Formula::literal({plane_for(formula)});
}

void ChainBuilder::forget_from(PlaneId first) {
  std::erase_if(planes_, [&](const auto& entry) { return entry.second >= first; });
  pool_.forget_from(first);
}

PlaneId ChainBuilder::build(const Formula& formula) {
  if (const std::optional<Formula> narrower = narrowed(formula, *this)) return plane_for(*narrower);
  if (formula.radius() > 1) return plane_for(pool_.within_block(formula));
  if (formula.is_constant()) return pool_.add_copy(formula);
  if (!formula.is_literal()) return build_by_planes(formula);
  return formula.radius() == 0 && !formula.is_negated() ? formula.tap().plane : pool_.add_copy(formula);
}

PlaneId ChainBuilder::build_by_planes(const Formula& formula) {
  const std::vector<std::vector<Tap>> groups = taps_by_plane(formula);
  std::vector<Cofactors> choices;
  choices.reserve(groups.size());
  for (const std::vector<Tap>& taps : groups) choices.push_back(cofactors_of(formula, taps));
  std::ranges::stable_sort(
      choices, [](const Cofactors& a, const Cofactors& b) { return open_count(a) < open_count(b); });

  if (groups.size() == 1) {
    Rulings rulings;
    for (const int index : choices.front().of_row) {
      rulings.push_back(choices.front().formulas[index].table.front() != 0 ? Ruling::on : Ruling::off);
    }
    const std::optional<PlaneId> listed = run_list(groups.front(), rulings, Formula::constant(false));
    // Where the limits allow no template this wide, go cell by cell.
    return listed ? *listed : build_from(cofactors_of(formula, {groups.front().front()}));
  }

  constexpr std::size_t most_planes_to_permute = 4;
  PlaneId best = build_from(choices.front());
  for (std::size_t i = 1; i < choices.size() && choices.size() <= most_planes_to_permute; ++i) {
    if (open_count(choices[i]) <= open_count(choices.front()) + 1)
      best = cheaper(best, build_from(choices[i]));
  }
  return best;
}

PlaneId ChainBuilder::build_from(const Cofactors& cofactors) {
  constexpr int most_compared = 16;
  const int open = open_count(cofactors);
  std::optional<PlaneId> result;
  for (const Formula& cofactor : cofactors.formulas) {
    if (cofactor.is_constant()) continue;
    // A cofactor may also be let through wherever a greater one applies, which makes for simpler lists.
    Rulings by_cofactor;
    for (const Formula& other : cofactors.formulas) {
      const bool passes = &other == &cofactor || (open <= most_compared && implies(cofactor, other));
      by_cofactor.push_back(other == Formula::constant(true) ? Ruling::on
                            : passes                         ? Ruling::open
                                                             : Ruling::off);
    }
    Rulings rulings;
    for (const int index : cofactors.of_row) {
      rulings.push_back(result && by_cofactor[index] == Ruling::on ? Ruling::open : by_cofactor[index]);
    }
    const PlaneId part = select(cofactors.taps, rulings, cofactor, open == 1);
    result = result ? plane_for(either(Formula::literal({*result}), Formula::literal({part}))) : part;
  }
  return result.value();
}

/// The plane that follows the rulings, and is `cofactor` where they are open.
PlaneId ChainBuilder::select(const std::vector<Tap>& taps, const Rulings& rulings, const Formula& cofactor,
                             bool is_only) {
  const std::optional<PlaneId> listed = run_list(taps, rulings, cofactor);
  if (is_only && taps.size() == 1 && cofactor.is_literal()) {
    if (listed) return *listed;
    throw Refusal(
        "no single-layer network keeps to these limits: the AND of two planes needs a self-feedback of 2, "
        "and its robustness stays below 1/3");
  }
  // A list may need many cuts to step round its open rows. Planes of their own can then do the choosing.
  const Formula allowed = literal_for(negated(where_ruled(taps, rulings, Ruling::off)));
  const Formula forced = literal_for(where_ruled(taps, rulings, Ruling::on));
  return cheaper(listed, plane_for(either(forced, literal_for(both(allowed, literal_for(cofactor))))));
}

std::optional<PlaneId> ChainBuilder::run_list(const std::vector<Tap>& taps, const Rulings& rulings,
                                              const Formula& start) {
  constexpr int most_cuts = 64;
  const auto [place, is_new] = lists_.try_emplace(rulings);
  if (is_new) place->second = find_decision_list(rulings, limits_, effort_, most_cuts);
  const std::optional<std::vector<Cut>>& cuts = place->second;
  if (!cuts) return std::nullopt;
  // A list with no open row has no weight on the state in its first cut.
  std::optional<PlaneId> plane = start.is_constant() ? std::nullopt : std::optional(plane_for(start));
  for (const Cut& cut : *cuts) plane = pool_.add(TemplateRun::of(cut, taps, plane));
  return plane;
}

PlaneId ChainBuilder::cheaper(std::optional<PlaneId> first, PlaneId second) const {
  return first && pool_.cost_of(*first) <= pool_.cost_of(second) ? *first : second;
}

}  // namespace cellc::synthesis

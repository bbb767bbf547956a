// Let `low` be the body with all neighbours off, and `high` with all on. Most bodies are `low or high and
// h(neighbours)`. A template has room for one of the two as its input. The other becomes the initial state:
// the wave starts from `low`, which is the seed within the mask, and a self-feedback above 1/R holds those
// cells on until neighbours join them.

#include "compiler/synthesis/propagating_template.hpp"

#include <algorithm>

#include "compiler/synthesis/separation.hpp"

namespace cellc::synthesis {
namespace {

/// Whether one template, which has one boundary, can read all that `body` does.
bool is_within_one_template(const Formula& body, PlaneId iterate, const TemplatePool& pool) {
  const std::vector<Tap> taps = body.taps();
  const auto has_one_boundary = [&](Tap tap) {
    return tap.offset == Offset{} || pool[tap.plane].boundary == pool[iterate].boundary;
  };
  std::vector<std::vector<Tap>> others = taps_by_plane(body);
  std::erase_if(others, [&](const std::vector<Tap>& plane) { return plane.front().plane == iterate; });
  return body.radius() <= 1 && others.size() <= 1 && std::ranges::all_of(taps, has_one_boundary);
}

std::optional<TemplateRun> as_one_gate(const Formula& body, const GateLimits& limits) {
  GateProblem problem{PartialFunction(static_cast<int>(body.tallies.size()))};
  for (const Tally& tally : body.tallies) {
    VariableCost& cost = problem.variables.emplace_back(
        VariableCost{.total_weight = tally.values.back() - tally.values.front()});
    for (const Term& term : tally.terms) cost.heaviest = std::max(cost.heaviest, std::abs(term.weight));
  }
  std::vector<std::int64_t> sums(body.tallies.size());
  for (std::size_t row = 0; row < body.table.size(); ++row) {
    for (std::size_t i = 0, rest = row; i < sums.size(); ++i) {
      const std::vector<std::int64_t>& values = body.tallies[i].values;
      sums[i] = 2 * values[rest % values.size()] - values.front() - values.back();
      rest /= values.size();
    }
    problem.function.add_row(sums, body.table[row] != 0);
  }
  const std::optional<Gate> gate = fit_gate(problem, {limits.min_robustness, limits.max_weight});
  if (!gate) return std::nullopt;
  TemplateRun run{.bias = gate->bias};
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const auto& [tap, weight] : body.tallies[i].terms)
      run.reads.push_back({tap, weight * gate->weights[i]});
  }
  return run;
}

/// Whether the body is `high` on each neighbourhood of the iterate; nothing if it is ever neither that nor
/// `low`.
std::optional<std::vector<bool>> where_high(const Cofactors& cofactors, const Formula& low,
                                            const Formula& high) {
  std::vector<bool> is_high;
  for (const Formula& formula : cofactors.formulas) {
    is_high.push_back(implies(high, formula));
    if (!is_high.back() && !implies(formula, low)) return std::nullopt;
  }
  std::vector<bool> rows;
  rows.reserve(cofactors.of_row.size());
  for (const int index : cofactors.of_row) rows.push_back(is_high[index]);
  return rows;
}

}  // namespace

std::optional<TemplateRun> propagating_template(const Formula& body, PlaneId iterate, bool least,
                                                ChainBuilder& chains) {
  if (is_within_one_template(body, iterate, chains.pool())) {
    if (std::optional<TemplateRun> run = as_one_gate(body, chains.limits())) return run;
  }
  std::vector<Tap> taps = body.taps();
  std::erase_if(taps, [&](Tap tap) { return tap.plane != iterate; });
  if (std::ranges::any_of(taps, [](Tap tap) { return tap.offset.radius() > 1; })) return std::nullopt;
  const Cofactors cofactors = cofactors_of(body, taps);
  const Formula& low = cofactors.formulas[cofactors.of_row.front()];
  const Formula& high = cofactors.formulas[cofactors.of_row.back()];
  const std::optional<std::vector<bool>> spreads = where_high(cofactors, low, high);
  if (!spreads || (low.is_constant() && high.is_constant())) return std::nullopt;

  const bool needs_start = !low.is_constant() && !high.is_constant();
  const bool reads_high = needs_start ? least : low.is_constant();
  Formula input = chains.literal_for(reads_high ? high : low);
  if (input.radius() > 0) input = Formula::literal({chains.plane_for(input)});
  if (input.is_constant()) return std::nullopt;
  taps.push_back(input.tap());

  Rulings rulings;
  for (const bool is_on : {input.is_negated(), !input.is_negated()}) {
    for (const bool is_high : *spreads) {
      const bool is_read = is_high == reads_high;
      const Ruling otherwise = needs_start ? Ruling::open : is_high ? Ruling::on : Ruling::off;
      // As `low` lies within `high`, the input also settles the other one where it is off (`high`) or on
      // (`low`).
      rulings.push_back(is_read || is_on != reads_high ? (is_on ? Ruling::on : Ruling::off) : otherwise);
    }
  }
  const std::optional<std::vector<Cut>> cuts = find_decision_list(rulings, chains.limits(), 0, 1);
  if (!cuts) return std::nullopt;
  return TemplateRun::of(cuts->front(), taps,
                         needs_start ? std::optional(chains.plane_for(least ? low : high)) : std::nullopt);
}

}  // namespace cellc::synthesis

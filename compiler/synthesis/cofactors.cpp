#include "compiler/synthesis/cofactors.hpp"

#include <algorithm>
#include <limits>

#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

using TallyValue = std::function<std::int64_t(std::size_t tally, std::int64_t form)>;

/// `formula` over other forms, one for each tally.
Formula over_forms(const Formula& formula, const std::vector<LinearForm>& forms, const TallyValue& value_of) {
  std::vector<std::int64_t> values(forms.size());
  const auto test = [&](std::span<const std::int64_t> sums) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_of(i, sums[i]);
    return formula.at(values);
  };
  if (!formula.coarse || formula.is_constant())
    return tabulate(forms, test, std::numeric_limits<std::size_t>::max()).value();

  // Bisect for the least sum at which the result has changed.
  const bool starts_on = formula.table.front() != 0;
  const Range possible = range_of(forms.front());
  std::int64_t low = possible.low;
  std::int64_t high = possible.high + 1;
  while (low < high) {
    const std::int64_t middle = low + (high - low) / 2;
    if (test({&middle, 1}) != starts_on) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  const Formula rising = Formula::at_least(forms.front(), low);
  return starts_on ? negated(rising) : rising;
}

std::vector<LinearForm> forms_of(const Formula& formula) {
  std::vector<LinearForm> forms;
  forms.reserve(formula.tallies.size());
  for (const Tally& tally : formula.tallies) forms.push_back(tally.terms);
  return forms;
}

}  // namespace

void add_literal(const Formula& literal, std::int64_t weight, LinearForm& form, std::int64_t& constant) {
  const bool at_zero = literal.table.front() != 0;
  if (at_zero) constant += weight;
  if (!literal.is_constant()) form.push_back({literal.tap(), at_zero ? -weight : weight});
}

Formula with_taps(const Formula& formula, const std::function<Formula(Tap)>& replacement) {
  std::vector<LinearForm> forms(formula.tallies.size());
  std::vector<std::int64_t> constants(forms.size());
  for (std::size_t i = 0; i < forms.size(); ++i) {
    for (const auto& [tap, weight] : formula.tallies[i].terms)
      add_literal(replacement(tap), weight, forms[i], constants[i]);
  }
  return over_forms(formula, forms,
                    [&](std::size_t tally, std::int64_t sum) { return sum + constants[tally]; });
}

Formula with_tally(const Formula& formula, std::size_t tally, const LinearForm& form,
                   const std::function<std::int64_t(std::int64_t)>& value_of) {
  std::vector<LinearForm> forms = forms_of(formula);
  forms[tally] = form;
  const std::vector<std::int64_t>& values = formula.tallies[tally].values;
  return over_forms(formula, forms, [&](std::size_t i, std::int64_t sum) {
    return i == tally ? std::clamp(value_of(sum), values.front(), values.back()) : sum;
  });
}

Cofactors cofactors_of(const Formula& formula, std::vector<Tap> taps) {
  check_interrupt();
  std::vector<LinearForm> rest(formula.tallies.size());
  std::vector<std::pair<std::size_t, std::int64_t>> shares(taps.size());
  for (std::size_t i = 0; i < rest.size(); ++i) {
    for (const Term& term : formula.tallies[i].terms) {
      const auto place = std::ranges::find(taps, term.tap);
      if (place == taps.end()) {
        rest[i].push_back(term);
      } else {
        shares[place - taps.begin()] = {i, term.weight};
      }
    }
  }

  Cofactors found{std::move(taps)};
  std::map<std::vector<std::int64_t>, int> by_sums;
  std::map<Formula, int> by_formula;
  for (unsigned row = 0; row < 1U << shares.size(); ++row) {
    std::vector<std::int64_t> known(rest.size());
    for (std::size_t i = 0; i < shares.size(); ++i)
      known[shares[i].first] += (row >> i & 1U) * shares[i].second;
    const auto [place, is_new] = by_sums.try_emplace(known);
    if (is_new) {
      Formula left =
          over_forms(formula, rest, [&](std::size_t tally, std::int64_t sum) { return sum + known[tally]; });
      place->second = by_formula.try_emplace(left, by_formula.size()).first->second;
      if (place->second == std::ssize(found.formulas)) found.formulas.push_back(std::move(left));
    }
    found.of_row.push_back(place->second);
  }
  return found;
}

bool implies(const Formula& first, const Formula& second) {
  constexpr std::size_t most_rows_compared = 1U << 12U;
  std::vector<LinearForm> forms = forms_of(first);
  for (const Tally& tally : second.tallies) forms.push_back(tally.terms);
  const auto holds = [&](std::span<const std::int64_t> sums) {
    return !first.at(sums) || second.at(sums.subspan(first.tallies.size()));
  };
  return first == second || tabulate(forms, holds, most_rows_compared) == Formula::constant(true);
}

Formula count_test(const std::vector<Formula>& literals, const std::function<bool(std::int64_t)>& test) {
  LinearForm form;
  std::int64_t constant = 0;
  for (const Formula& literal : literals) add_literal(literal, 1, form, constant);
  const auto on_sum = [&](std::span<const std::int64_t> sums) { return test(sums.front() + constant); };
  return tabulate({form}, on_sum, std::numeric_limits<std::size_t>::max()).value();
}

Formula both(const Formula& first, const Formula& second) {
  return count_test({first, second}, [](std::int64_t count) { return count == 2; });
}

Formula either(const Formula& first, const Formula& second) {
  return count_test({first, second}, [](std::int64_t count) { return count > 0; });
}

std::vector<std::vector<Tap>> taps_by_plane(const Formula& formula) {
  std::vector<Tap> taps = formula.taps();
  std::ranges::sort(taps);
  std::vector<std::vector<Tap>> groups;
  for (const Tap& tap : taps) {
    if (groups.empty() || groups.back().front().plane != tap.plane) groups.emplace_back();
    groups.back().push_back(tap);
  }
  return groups;
}

}  // namespace cellc::synthesis

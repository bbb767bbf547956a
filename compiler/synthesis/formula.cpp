#include "compiler/synthesis/formula.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace cellc::synthesis {
namespace {

bool has_no_gaps(const Tally& tally) {
  return tally.values.back() - tally.values.front() + 1 == static_cast<std::int64_t>(tally.values.size());
}

/// Walks a table along one tally.
struct Axis {
  std::size_t stride = 1;
  std::size_t length = 0;

  Axis(const Formula& formula, std::size_t tally) : length(formula.tallies[tally].values.size()) {
    for (std::size_t i = 0; i < tally; ++i) stride *= formula.tallies[i].values.size();
  }

  std::size_t place(std::size_t row) const { return row / stride % length; }
  bool is_last(std::size_t row) const { return place(row) + 1 == length; }
};

/// Whether a step up the tally ever turns the result on, and whether it ever turns it off.
std::pair<bool, bool> rises_and_falls(const Formula& formula, std::size_t tally) {
  const Axis axis(formula, tally);
  bool rises = false;
  bool falls = false;
  for (std::size_t start = 0; start < formula.table.size() && !(rises && falls);
       start += axis.stride * axis.length) {
    for (std::size_t row = start; row < start + axis.stride * (axis.length - 1); ++row) {
      rises |= formula.table[row] < formula.table[row + axis.stride];
      falls |= formula.table[row] > formula.table[row + axis.stride];
    }
  }
  return {rises, falls};
}

/// Whether the formula sees two tallies only through `first + sign * second`.
bool sees_only_sum(const Formula& formula, std::size_t first, std::size_t second, int sign) {
  if (!has_no_gaps(formula.tallies[first]) || !has_no_gaps(formula.tallies[second])) return false;
  const Axis a(formula, first);
  const Axis b(formula, second);
  for (std::size_t row = 0; row < formula.table.size(); ++row) {
    if (a.is_last(row) || b.is_last(row)) continue;
    const bool same = sign > 0 ? formula.table[row + a.stride] == formula.table[row + b.stride]
                               : formula.table[row] == formula.table[row + a.stride + b.stride];
    if (!same) return false;
  }
  return true;
}

/// Tallies of a formula that can be added into one, each with its sign.
using TallyGroup = std::vector<std::pair<std::size_t, int>>;

std::vector<TallyGroup> group_tallies(const Formula& formula) {
  std::vector<TallyGroup> groups;
  const auto joins = [&](std::size_t tally, TallyGroup& group) {
    for (const int sign : {1, -1}) {
      if (!sees_only_sum(formula, group.front().first, tally, sign)) continue;
      group.emplace_back(tally, sign);
      return true;
    }
    return false;
  };
  for (std::size_t tally = 0; tally < formula.tallies.size(); ++tally) {
    if (rises_and_falls(formula, tally) == std::pair(false, false)) continue;
    if (std::ranges::none_of(groups, [&](TallyGroup& group) { return joins(tally, group); })) {
      groups.push_back({{tally, 1}});
    }
  }
  return groups;
}

/// The tally of a group, and for each of its values a part of the number of a row that has it.
std::pair<Tally, std::vector<std::size_t>> merge_group(const Formula& formula, const TallyGroup& group) {
  Tally merged = formula.tallies[group.front().first];
  std::vector<std::size_t> rows(merged.values.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i * Axis(formula, group.front().first).stride;
  for (const auto& [index, sign] : std::span(group).subspan(1)) {
    const Tally& tally = formula.tallies[index];
    const Axis axis(formula, index);
    for (const Term& term : tally.terms) merged.terms.push_back({term.tap, sign * term.weight});
    const std::int64_t least =
        merged.values.front() + (sign > 0 ? tally.values.front() : -tally.values.back());
    merged.values.resize(merged.values.size() + axis.length - 1);
    std::ranges::iota(merged.values, least);
    for (std::size_t& row : rows) row += sign > 0 ? 0 : (axis.length - 1) * axis.stride;
    for (std::size_t i = 1; i < axis.length; ++i) {
      rows.push_back(sign > 0 ? rows.back() + axis.stride : rows.back() - axis.stride);
    }
  }
  std::ranges::sort(merged.terms);
  return {std::move(merged), std::move(rows)};
}

Formula simplified(Formula formula) {
  const std::vector<TallyGroup> groups = group_tallies(formula);
  if (groups.size() == formula.tallies.size()) return formula;
  Formula simple;
  std::vector<std::size_t> rows{0};
  for (const TallyGroup& group : groups) {
    auto [tally, parts] = merge_group(formula, group);
    std::vector<std::size_t> longer;
    for (const std::size_t part : parts) {
      for (const std::size_t row : rows) longer.push_back(row + part);
    }
    rows = std::move(longer);
    simple.tallies.push_back(std::move(tally));
  }
  simple.table.clear();
  for (const std::size_t row : rows) simple.table.push_back(formula.table[row]);
  return simple;
}

std::optional<Formula> list_rows(const std::vector<LinearForm>& forms, const FormTest& test,
                                 std::size_t max_rows) {
  std::optional<Partition> cells = partition(forms, max_rows);
  if (!cells) return std::nullopt;
  Formula formula{{}, {}};
  formula.table.reserve(rows_of(cells->tallies));
  for_each_row(*cells, [&](auto, auto values) { formula.table.push_back(test(values) ? 1 : 0); });
  formula.tallies = std::move(cells->tallies);
  return formula;
}

}  // namespace

Formula Formula::constant(bool on) {
  return {{}, {static_cast<std::uint8_t>(on)}};
}

Formula Formula::literal(Tap tap, bool negated) {
  return {{{{{tap, 1}}, {0, 1}}}, {static_cast<std::uint8_t>(negated), static_cast<std::uint8_t>(!negated)}};
}

Formula Formula::at_least(LinearForm form, std::int64_t threshold) {
  const auto reaches = [&](std::span<const std::int64_t> sum) { return sum[0] >= threshold; };
  if (std::optional<Formula> listed = tabulate({form}, reaches, most_rows)) return std::move(*listed);
  form = tidied(std::move(form));
  const auto [least, greatest] = range_of(form);
  if (threshold <= least || threshold > greatest) return constant(threshold <= least);
  std::vector<std::int64_t> values{least, threshold - 1, threshold, greatest};
  values.erase(std::ranges::unique(values).begin(), values.end());
  Formula formula{{{std::move(form), values}}, {}, true};
  for (const std::int64_t value : values) formula.table.push_back(value >= threshold ? 1 : 0);
  return formula;
}

std::vector<Tap> Formula::taps() const {
  std::vector<Tap> all;
  for (const Tally& tally : tallies) {
    for (const Term& term : tally.terms) all.push_back(term.tap);
  }
  return all;
}

int Formula::radius() const {
  int farthest = 0;
  for (const Tap& tap : taps()) farthest = std::max(farthest, tap.offset.radius());
  return farthest;
}

bool Formula::at(std::span<const std::int64_t> values) const {
  std::size_t row = 0;
  for (std::size_t i = tallies.size(); i-- > 0;) {
    const std::vector<std::int64_t>& all = tallies[i].values;
    row =
        row * all.size() + (has_no_gaps(tallies[i]) ? values[i] - all.front()
                                                    : std::ranges::lower_bound(all, values[i]) - all.begin());
  }
  return table[row] != 0;
}

std::optional<Formula> tabulate(const std::vector<LinearForm>& forms, const FormTest& test,
                                std::size_t max_rows) {
  std::optional<Formula> formula = list_rows(forms, test, max_rows);
  return formula ? std::optional(simplified(std::move(*formula))) : std::nullopt;
}

std::optional<Formula> refined(const Formula& formula, std::vector<LinearForm> forms, std::size_t max_rows) {
  const std::size_t first_own = forms.size();
  for (const Tally& tally : formula.tallies) forms.push_back(tally.terms);
  return list_rows(forms, [&](auto values) { return formula.at(values.subspan(first_own)); }, max_rows);
}

std::optional<Formula> cell_by_cell(const Formula& formula, std::size_t max_rows) {
  std::vector<LinearForm> cells;
  for (const Tap& tap : formula.taps()) cells.push_back({{tap, 1}});
  return refined(formula, std::move(cells), max_rows);
}

std::vector<std::size_t> changes_along(const Formula& formula, std::size_t tally) {
  const Axis axis(formula, tally);
  std::set<std::size_t> places;
  for (std::size_t row = 0; row < formula.table.size(); ++row) {
    if (!axis.is_last(row) && formula.table[row] != formula.table[row + axis.stride])
      places.insert(axis.place(row) + 1);
  }
  return {places.begin(), places.end()};
}

Formula clamped(Formula formula, std::size_t tally, std::size_t first, std::size_t last) {
  const Axis axis(formula, tally);
  for (std::size_t row = 0; row < formula.table.size(); ++row) {
    const std::size_t place = axis.place(row);
    formula.table[row] =
        formula.table[row - place * axis.stride + std::clamp(place, first, last) * axis.stride];
  }
  return simplified(std::move(formula));
}

Formula negated(Formula formula) {
  for (std::uint8_t& result : formula.table) result ^= 1U;
  return formula;
}

Formula shifted(Formula formula, Offset offset) {
  for (Tally& tally : formula.tallies) {
    for (Term& term : tally.terms) term.tap.offset = term.tap.offset + offset;
  }
  return formula;
}

std::optional<Formula> compose(const Formula& formula, const std::map<Tap, Formula>& parts,
                               std::size_t max_rows) {
  struct Use {
    const Formula* part;
    std::size_t first_form;
    std::size_t tally;
    std::int64_t weight;
  };
  // First come what is left of the formula's own tallies, and then those of each part.
  std::vector<LinearForm> forms(formula.tallies.size());
  std::vector<Use> uses;
  for (std::size_t tally = 0; tally < formula.tallies.size(); ++tally) {
    for (const Term& term : formula.tallies[tally].terms) {
      const auto part = parts.find(term.tap);
      if (part == parts.end()) {
        forms[tally].push_back(term);
        continue;
      }
      uses.push_back({&part->second, forms.size(), tally, term.weight});
      for (const Tally& inner : part->second.tallies) forms.push_back(inner.terms);
    }
  }
  std::vector<std::int64_t> outer;
  const auto test = [&](std::span<const std::int64_t> values) {
    outer.assign(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(formula.tallies.size()));
    for (const Use& use : uses)
      outer[use.tally] += use.part->at(values.subspan(use.first_form)) ? use.weight : 0;
    return formula.at(outer);
  };
  return tabulate(forms, test, max_rows);
}

std::optional<bool> decided_by(const Formula& formula, const std::function<std::optional<bool>(Tap)>& known) {
  std::vector<std::size_t> rows{0};
  for (std::size_t i = 0; i < formula.tallies.size(); ++i) {
    const Tally& tally = formula.tallies[i];
    std::int64_t least = 0;
    std::int64_t greatest = 0;
    for (const Term& term : tally.terms) {
      const std::optional<bool> on = known(term.tap);
      if (on.value_or(term.weight < 0)) least += term.weight;
      if (on.value_or(term.weight > 0)) greatest += term.weight;
    }
    // A coarse tally lists too few values, so take in those on either side.
    const auto first = std::ranges::upper_bound(tally.values, least) - 1;
    const auto last = std::ranges::lower_bound(tally.values, greatest);
    const std::size_t stride = Axis(formula, i).stride;
    std::vector<std::size_t> longer;
    for (auto value = first; value <= last; ++value) {
      for (const std::size_t row : rows) longer.push_back(row + stride * (value - tally.values.begin()));
    }
    rows = std::move(longer);
  }
  const std::uint8_t result = formula.table[rows.front()];
  const bool alike = std::ranges::all_of(rows, [&](std::size_t row) { return formula.table[row] == result; });
  return alike ? std::optional(result != 0) : std::nullopt;
}

int direction_of(const Formula& formula, std::size_t tally) {
  const auto [rises, falls] = rises_and_falls(formula, tally);
  return rises && falls ? 0 : falls ? -1 : 1;
}

}  // namespace cellc::synthesis

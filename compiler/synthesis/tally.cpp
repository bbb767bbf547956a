#include "compiler/synthesis/tally.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

namespace cellc::synthesis {
namespace {

/// Up to this many rows, cells of different weight are kept apart, which leaves gates the most freedom.
constexpr std::size_t few_rows = 1024;

/// A cell's weight in each form that has it.
using Signature = std::vector<std::pair<int, std::int64_t>>;

std::optional<std::vector<std::int64_t>> values_of(const LinearForm& terms, std::size_t most) {
  std::vector<std::int64_t> values{0};
  if (std::ranges::all_of(terms, [](const Term& term) { return std::abs(term.weight) == 1; })) {
    values.resize(terms.size() + 1);
    std::ranges::iota(values,
                      -std::ranges::count_if(terms, [](const Term& term) { return term.weight < 0; }));
    return values;
  }
  for (const Term& term : terms) {
    std::vector<std::int64_t> raised = values;
    for (std::int64_t& value : raised) value += term.weight;
    std::vector<std::int64_t> both;
    std::ranges::set_union(values, raised, std::back_inserter(both));
    if (both.size() > most) return std::nullopt;
    values = std::move(both);
  }
  return values;
}

std::int64_t common_factor(const LinearForm& terms) {
  std::int64_t factor = 0;
  for (const Term& term : terms) factor = std::gcd(factor, term.weight);
  return terms.front().weight < 0 ? -factor : factor;
}

/// Cells share a tally if their signatures are equal up to sign or, with `any_ratio`, up to any factor.
std::optional<Partition> group_cells(const std::map<Tap, Signature>& signatures, bool any_ratio,
                                     std::size_t max_rows) {
  std::map<Signature, std::size_t> tally_of;
  Partition result;
  for (auto [tap, signature] : signatures) {
    std::int64_t factor = any_ratio ? 0 : 1;
    for (const auto& entry : signature) factor = std::gcd(factor, entry.second);
    if (signature.front().second < 0) factor = -factor;
    for (auto& entry : signature) entry.second /= factor;
    const auto [place, is_new] = tally_of.try_emplace(signature, result.tallies.size());
    if (is_new) {
      result.tallies.emplace_back();
      result.shares.emplace_back();
      for (const auto& [form, weight] : signature) result.shares.back().push_back({form, weight});
    }
    result.tallies[place->second].terms.push_back({tap, factor});
  }

  std::size_t rows = 1;
  for (std::size_t i = 0; i < result.tallies.size(); ++i) {
    Tally& tally = result.tallies[i];
    const std::int64_t factor = common_factor(tally.terms);
    for (Term& term : tally.terms) term.weight /= factor;
    for (Partition::Share& share : result.shares[i]) share.factor *= factor;
    std::optional<std::vector<std::int64_t>> values = values_of(tally.terms, max_rows / rows);
    if (!values || values->size() > max_rows / rows) return std::nullopt;
    tally.values = std::move(*values);
    rows *= tally.values.size();
  }
  return result;
}

}  // namespace

LinearForm tidied(LinearForm form) {
  std::ranges::sort(form);
  LinearForm tidy;
  for (const Term& term : form) {
    if (tidy.empty() || tidy.back().tap != term.tap) tidy.push_back({term.tap, 0});
    tidy.back().weight += term.weight;
  }
  std::erase_if(tidy, [](const Term& term) { return term.weight == 0; });
  return tidy;
}

Range range_of(const LinearForm& form) {
  Range range;
  for (const Term& term : form) (term.weight < 0 ? range.low : range.high) += term.weight;
  return range;
}

std::size_t rows_of(const std::vector<Tally>& tallies) {
  std::size_t rows = 1;
  for (const Tally& tally : tallies) rows *= tally.values.size();
  return rows;
}

std::optional<Partition> partition(const std::vector<LinearForm>& forms, std::size_t max_rows) {
  std::map<Tap, Signature> signatures;
  for (std::size_t form = 0; form < forms.size(); ++form) {
    for (const Term& term : tidied(forms[form])) signatures[term.tap].emplace_back(form, term.weight);
  }
  std::optional<Partition> result = group_cells(signatures, false, std::min(few_rows, max_rows));
  if (!result) result = group_cells(signatures, true, max_rows);
  if (result) result->forms = static_cast<int>(forms.size());
  return result;
}

void for_each_row(const Partition& partition, const RowVisitor& visit) {
  const std::size_t count = partition.tallies.size();
  std::vector<std::size_t> places(count);
  std::vector<std::int64_t> tallies(count);
  std::vector<std::int64_t> forms(partition.forms);
  const auto move_to = [&](std::size_t tally, std::size_t place) {
    const std::int64_t value = partition.tallies[tally].values[place];
    for (const Partition::Share& share : partition.shares[tally]) {
      forms[share.form] += share.factor * (value - tallies[tally]);
    }
    tallies[tally] = value;
    places[tally] = place;
  };
  for (std::size_t tally = 0; tally < count; ++tally) move_to(tally, 0);
  while (true) {
    visit(tallies, forms);
    std::size_t tally = 0;
    for (; tally < count && places[tally] + 1 == partition.tallies[tally].values.size(); ++tally)
      move_to(tally, 0);
    if (tally == count) return;
    move_to(tally, places[tally] + 1);
  }
}

}  // namespace cellc::synthesis

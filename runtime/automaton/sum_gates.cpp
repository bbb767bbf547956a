// A full adder turns three bits of one weight into two, so a tree of them leaves a few bits that carry the
// whole sum, and the test becomes a small function of those. Each row of a neighbourhood is added up first:
// rows with the same weights then share their adders, as do different tests on one sum.
#include "runtime/automaton/sum_gates.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "runtime/automaton/table_gates.hpp"

namespace cellc::bitwise {
namespace {

struct Term {
  Signal bit;
  std::int64_t weight = 0;

  auto operator<=>(const Term&) const = default;
};

/// A sum with positive weights, in rows from north to south.
struct RowSums {
  std::vector<std::vector<Term>> rows;
  std::int64_t constant = 0;
  std::int64_t lightest = 0;  ///< Of the weights.
  std::int64_t total = 0;     ///< Of the weights.
  /// Terms that are better left out of the adders. Their weights may be negative.
  std::vector<Term> apart;
};

RowSums group_by_row(const SumTest& test, std::span<const Tap> taps, std::span<const Signal> inputs) {
  RowSums sums;
  std::map<std::pair<PlaneId, int>, std::map<std::pair<int, std::size_t>, Term>> rows;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::int64_t weight = test.weights[i];
    if (inputs[i].is_constant() || weight == 0) {
      sums.constant += inputs[i].inverted ? weight : 0;
      continue;
    }
    rows[{taps[i].plane, taps[i].offset.dy}][{taps[i].offset.dx, i}] = {inputs[i] ^ (weight < 0),
                                                                        std::abs(weight)};
    sums.constant += std::min<std::int64_t>(weight, 0);
    sums.lightest = sums.total == 0 ? std::abs(weight) : std::min(sums.lightest, std::abs(weight));
    sums.total += std::abs(weight);
  }
  for (const auto& row : rows) {
    sums.rows.emplace_back();
    for (const auto& entry : row.second) sums.rows.back().push_back(entry.second);
  }
  return sums;
}

/// Neighbourhoods often lack their centre, or weigh it differently. If a row is the row above but for one
/// term, this makes the two alike and sets the difference apart.
void even_out_a_row(RowSums& sums) {
  for (std::size_t i = 1; i < sums.rows.size(); ++i) {
    if (sums.rows[i - 1].size() < 3) continue;
    std::vector<Term> like_above = sums.rows[i - 1];
    std::map<Signal, std::int64_t> difference;
    for (Term& term : like_above) {
      term.bit = term.bit.below(1);
      difference[term.bit] -= term.weight;
    }
    for (const Term& term : sums.rows[i]) difference[term.bit] += term.weight;
    std::erase_if(difference, [](const auto& entry) { return entry.second == 0; });
    if (difference.size() != 1) continue;
    sums.rows[i] = std::move(like_above);
    sums.apart.push_back({difference.begin()->first, difference.begin()->second});
    return;
  }
}

/// The same sum with at most `most` bits for each power of two.
std::vector<Term> add_up(Circuit& circuit, const std::vector<Term>& terms, std::size_t most) {
  std::map<std::uint64_t, std::vector<Signal>> columns;
  for (const Term& term : terms) {
    for (std::uint64_t rest = term.weight; rest != 0; rest &= rest - 1)
      columns[rest & -rest].push_back(term.bit);
  }
  std::vector<Term> sum;
  for (auto& [weight, bits] : columns) {
    std::size_t next = 0;
    while (bits.size() - next > most) {
      if (bits.size() - next == 2) bits.emplace_back();
      const Signal low = circuit.gate(tables::parity, bits[next], bits[next + 1], bits[next + 2]);
      columns[2 * weight].push_back(
          circuit.gate(tables::majority, bits[next], bits[next + 1], bits[next + 2]));
      bits.push_back(low);
      next += 3;
    }
    for (; next < bits.size(); ++next) sum.push_back({bits[next], static_cast<std::int64_t>(weight)});
  }
  return sum;
}

Signal any_of(Circuit& circuit, std::vector<Signal> bits) {
  std::size_t next = 0;
  for (; next + 1 < bits.size(); next += 3) {
    if (bits.size() - next == 2) bits.emplace_back();
    bits.push_back(circuit.gate(tables::any, bits[next], bits[next + 1], bits[next + 2]));
  }
  return bits.empty() ? Signal{} : bits.back();
}

Signal any_term(Circuit& circuit, const RowSums& sums, bool inverted) {
  std::vector<Signal> rows;
  for (const std::vector<Term>& row : sums.rows) {
    std::vector<Signal> bits;
    bits.reserve(row.size());
    for (const Term& term : row) bits.push_back(term.bit ^ inverted);
    rows.push_back(any_of(circuit, std::move(bits)));
  }
  return any_of(circuit, std::move(rows));
}

bool is_even_over(const SumTest& test, std::int64_t low, std::int64_t high) {
  return std::ranges::none_of(test.accepted, [&](Range range) {
    return (low < range.low && range.low <= high) || (low <= range.high && range.high < high);
  });
}

/// Chooses by the last term until the answer is known, or a small table is left.
Signal test_terms(Circuit& circuit, const SumTest& test, std::span<const Term> terms, std::int64_t base) {
  Range reach{base, base};
  for (const Term& term : terms) (term.weight < 0 ? reach.low : reach.high) += term.weight;
  if (is_even_over(test, reach.low, reach.high)) return Signal::constant(test.accepts(base));
  if (terms.size() > small_variables) {
    const auto rest = terms.first(terms.size() - 1);
    const Signal off = test_terms(circuit, test, rest, base);
    return circuit.gate(tables::choice, off, test_terms(circuit, test, rest, base + terms.back().weight),
                        terms.back().bit);
  }
  std::vector<Signal> bits;
  for (const Term& term : terms) bits.push_back(term.bit);
  const TruthTable table = TruthTable::of(static_cast<int>(terms.size()), [&](std::size_t row) {
    std::int64_t sum = base;
    for (; row != 0; row &= row - 1) sum += terms[std::countr_zero(row)].weight;
    return test.accepts(sum);
  });
  return build_table(circuit, table, bits);
}

}  // namespace

Signal build_sum(Circuit& circuit, const SumTest& test, std::span<const Tap> taps,
                 std::span<const Signal> inputs) {
  RowSums sums = group_by_row(test, taps, inputs);
  const std::int64_t least = sums.constant;
  const std::int64_t most = least + sums.total;
  if (is_even_over(test, least, most)) return Signal::constant(test.accepts(least));
  // A test that only asks whether any term is on, or whether all are, needs no adders.
  if (is_even_over(test, least + sums.lightest, most) && test.accepts(least) != test.accepts(most)) {
    return any_term(circuit, sums, false) ^ test.accepts(least);
  }
  if (is_even_over(test, least, most - sums.lightest) && test.accepts(least) != test.accepts(most)) {
    return any_term(circuit, sums, true) ^ test.accepts(most);
  }

  even_out_a_row(sums);
  std::vector<Term> terms;
  for (const std::vector<Term>& row : sums.rows) {
    const std::vector<Term> row_sum = add_up(circuit, row, 2);
    terms.append_range(row_sum);
  }
  terms = add_up(circuit, terms, 2);
  if (terms.size() + sums.apart.size() >= small_variables) terms = add_up(circuit, terms, 1);
  terms.append_range(sums.apart);
  return test_terms(circuit, test, terms, least);
}

}  // namespace cellc::bitwise

// A wide `any` or `all` is done in rounds, as a dilation by a large square is several by a small one. Any
// other wide sum is added up in binary, with a plane for each bit. Both go row by row where they can: rows of
// one shape are one plane, read at several heights, and that is exact at the edge since a step down never
// undoes a step across.

#include "compiler/synthesis/wide_formula.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "compiler/synthesis/shape_factoring.hpp"

namespace cellc::synthesis {
namespace {

/// The terms of each plane and row, moved to the middle row. The key is the read that puts them back.
std::map<Tap, LinearForm> rows_of_form(const LinearForm& form) {
  std::map<Tap, LinearForm> rows;
  for (const auto& [tap, weight] : form) {
    rows[{tap.plane, {0, tap.offset.dy}}].push_back({{tap.plane, {tap.offset.dx, 0}}, weight});
  }
  return rows;
}

int radius_of_form(const LinearForm& form) {
  int radius = 0;
  for (const Term& term : form) radius = std::max(radius, term.tap.offset.radius());
  return radius;
}

/// The literals that raise the form.
std::vector<Formula> raising_literals(const LinearForm& form) {
  std::vector<Formula> literals;
  for (const auto& [tap, weight] : form) literals.push_back(Formula::literal(tap, weight < 0));
  return literals;
}

/// Fewer literals, of which any are on, or all, just where that holds for the literals that raise `form`.
std::optional<std::vector<Formula>> in_rounds(const LinearForm& form, bool all, ChainBuilder& chains) {
  const auto joined = [&](const LinearForm& part) {
    const auto test = [&](std::int64_t count) { return all ? count == std::ssize(part) : count > 0; };
    return chains.literal_for(count_test(raising_literals(part), test));
  };
  const Term first = form.front();
  Shape cells;
  for (const auto& [tap, weight] : form) {
    if (tap.plane == first.tap.plane && weight == first.weight) cells.insert(tap.offset);
  }
  std::vector<Formula> literals;
  for (const Factoring& parts : factorings_of(cells, 1)) {
    if (cells.size() != form.size() || !parts.rest.empty() || !parts.core.contains({})) continue;
    LinearForm inner;
    for (const Offset cell : parts.core) inner.push_back({{first.tap.plane, cell}, first.weight});
    const Formula literal = joined(inner);
    for (const Offset step : parts.steps) literals.push_back(shifted(literal, step));
    return literals;
  }

  const std::map<Tap, LinearForm> rows = rows_of_form(form);
  if (rows.size() == 1 || rows.size() == form.size()) return std::nullopt;
  for (const auto& [read, row] : rows) literals.push_back(shifted(joined(row), read.offset));
  return literals;
}

/// A number as literals: those in column k count 2^k each.
using Columns = std::vector<std::vector<Formula>>;

/// `form` less its least value.
Columns columns_of(const LinearForm& form) {
  std::uint64_t greatest = 0;
  for (const Term& term : form) greatest += std::abs(term.weight);
  Columns columns(std::bit_width(greatest));
  for (const auto& [tap, weight] : form) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if ((std::abs(weight) >> k & 1) != 0) columns[k].push_back(Formula::literal(tap, weight < 0));
    }
  }
  return columns;
}

class Adder {
 public:
  explicit Adder(ChainBuilder& chains) : chains_(chains) {}

  /// With at most one literal in each column.
  Columns sum(const LinearForm& form) {
    const std::map<Tap, LinearForm> rows = rows_of_form(form);
    Columns columns = columns_of(form);
    if (radius_of_form(form) > 1 && rows.size() > 1) {
      columns = Columns(columns.size());
      for (const auto& [read, row] : rows) {
        const Columns bits = sum(row);
        for (std::size_t k = 0; k < bits.size(); ++k) {
          for (const Formula& bit : bits[k]) columns[k].push_back(shifted(bit, read.offset));
        }
      }
    }
    // The sum has no further column, so a carry out of the last is never on.
    const std::size_t width = columns.size();
    columns.resize(width + 3);
    for (std::size_t k = 0; k < width; ++k) {
      count_within_planes(std::span(columns).subspan(k));
      add_across_planes(columns[k], columns[k + 1]);
    }
    columns.resize(width);
    return columns;
  }

 private:
  /// Decision lists count the cells of one block more cheaply than full adders do.
  void count_within_planes(std::span<std::vector<Formula>> columns) {
    if (columns.front().size() < 2) return;
    std::vector<Tap> taps;
    std::erase(columns.front(), Formula::constant(false));
    for (const Formula& bit : columns.front()) {
      if (!bit.is_constant()) taps.push_back(bit.tap());
    }
    const std::map<Tap, Tap> near = chains_.pool().within_block(taps);
    std::map<PlaneId, std::vector<Formula>> blocks;
    for (const Formula& bit : std::exchange(columns.front(), {})) {
      const Formula moved = with_taps(bit, [&](Tap tap) { return Formula::literal(near.at(tap)); });
      (moved.is_constant() ? columns.front() : blocks[moved.tap().plane]).push_back(moved);
    }
    constexpr std::size_t most_counted = 15;
    for (const auto& [plane, bits] : blocks) {
      if (bits.size() < 3 || bits.size() > most_counted) {
        columns.front().append_range(bits);
        continue;
      }
      for (std::size_t k = 0; bits.size() >> k != 0; ++k) {
        columns[k].push_back(
            chains_.literal_for(count_test(bits, [&](std::int64_t count) { return count >> k & 1; })));
      }
    }
  }

  void add_across_planes(std::vector<Formula>& column, std::vector<Formula>& carries) {
    while (column.size() > 1) {
      Formula carry = half_add(column);
      if (column.size() > 1) carry = chains_.literal_for(either(carry, half_add(column)));
      carries.push_back(carry);
    }
  }

  /// Replaces the last two bits by their sum, and gives the carry.
  Formula half_add(std::vector<Formula>& column) {
    const Formula second = column.back();
    column.pop_back();
    Formula carry = chains_.literal_for(both(column.back(), second));
    column.back() =
        chains_.literal_for(both(chains_.literal_for(either(column.back(), second)), negated(carry)));
    return carry;
  }

  ChainBuilder& chains_;
};

/// How many templates it takes to read each cell once.
std::size_t blocks_read(const LinearForm& form, TemplatePool& pool) {
  std::vector<Tap> taps;
  for (const Term& term : form) taps.push_back(term.tap);
  std::set<PlaneId> planes;
  for (const auto& [far, near] : pool.within_block(taps)) planes.insert(near.plane);
  return planes.size();
}

std::optional<Formula> with_rounds(const Formula& formula, std::size_t index, bool all,
                                   ChainBuilder& chains) {
  const Tally& tally = formula.tallies[index];
  const std::optional<std::vector<Formula>> literals = in_rounds(tally.terms, all, chains);
  if (!literals) return std::nullopt;
  LinearForm form;
  std::int64_t constant = 0;
  for (const Formula& literal : *literals) add_literal(literal, 1, form, constant);
  return with_tally(formula, index, form, [&](std::int64_t sum) {
    return sum + constant >= (all ? std::ssize(*literals) : 1) ? tally.values.back() : tally.values.front();
  });
}

std::optional<Formula> with_adders(const Formula& formula, std::size_t index, ChainBuilder& chains) {
  const Tally& tally = formula.tallies[index];
  const Columns columns = columns_of(tally.terms);
  if (std::ranges::all_of(columns, [](const auto& column) { return column.size() < 3; })) return std::nullopt;
  const Columns bits = Adder(chains).sum(tally.terms);
  LinearForm form;
  std::int64_t constant = tally.values.front();
  for (std::size_t k = 0; k < bits.size(); ++k) {
    for (const Formula& bit : bits[k]) add_literal(bit, std::int64_t{1} << k, form, constant);
  }
  return with_tally(formula, index, form, [&](std::int64_t sum) { return sum + constant; });
}

}  // namespace

std::optional<Formula> narrowed(const Formula& formula, ChainBuilder& chains) {
  for (std::size_t index = 0; index < formula.tallies.size(); ++index) {
    const Tally& tally = formula.tallies[index];
    const std::size_t blocks = blocks_read(tally.terms, chains.pool());
    if (blocks == 1) continue;
    // A decision diagram must tell apart the sums from one end of the tally up to the farthest change.
    const std::vector<std::size_t> changes = changes_along(formula, index);
    const std::size_t depth =
        formula.coarse ? tally.terms.size() : std::min(changes.back(), tally.values.size() - changes.front());
    std::optional<Formula> result;
    if (depth == 1 && radius_of_form(tally.terms) > 1)
      result = with_rounds(formula, index, changes.back() > 1, chains);
    constexpr std::size_t largest_diagram = 48;
    if (depth > 1 && (blocks - 1) * depth * depth > largest_diagram)
      result = with_adders(formula, index, chains);
    if (result) return result;
  }
  return std::nullopt;
}

}  // namespace cellc::synthesis

#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc::synthesis {

struct Term {
  Tap tap;
  std::int64_t weight = 1;

  auto operator<=>(const Term&) const = default;
};

/// The sum of the weights of the taps that are on.
using LinearForm = std::vector<Term>;

struct AffineForm {
  LinearForm terms;
  std::int64_t constant = 0;
};

/// Sorts the terms, adds up those of one tap and drops those of no weight.
LinearForm tidied(LinearForm form);

/// Its least and greatest value, if no two terms have one tap.
Range range_of(const LinearForm& form);

/// A group of cells that matter only through their weighted count.
struct Tally {
  LinearForm terms;                  ///< Tidy, with no common factor, and the first weight positive.
  std::vector<std::int64_t> values;  ///< All that it can take, rising.

  auto operator<=>(const Tally&) const = default;
};

/// One row for each choice of a value for each tally. The first tally changes fastest.
std::size_t rows_of(const std::vector<Tally>& tallies);

/// The fewest tallies, with no cell in two of them, that give the values of some linear forms.
struct Partition {
  struct Share {
    int form = 0;
    std::int64_t factor = 0;
  };

  std::vector<Tally> tallies;
  std::vector<std::vector<Share>> shares;  ///< For each tally, what it adds to the forms.
  int forms = 0;
};

/// Cells of different weight share a tally only where that keeps the rows few. Nothing if there would be more
/// than `max_rows`.
std::optional<Partition> partition(const std::vector<LinearForm>& forms, std::size_t max_rows);

using RowVisitor =
    std::function<void(std::span<const std::int64_t> tallies, std::span<const std::int64_t> forms)>;

/// Gives the values of the tallies and of the forms on each row in turn.
void for_each_row(const Partition& partition, const RowVisitor& visit);

}  // namespace cellc::synthesis

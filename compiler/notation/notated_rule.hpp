#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/grid/geometry.hpp"
#include "runtime/logic/sum_test.hpp"
#include "runtime/logic/truth_table.hpp"

namespace cellc {

/// A cell's fate hangs on its own state and on the number of its neighbours that are on.
struct CountingStep {
  std::vector<Offset> neighbours;  ///< Without the centre.
  std::vector<Range> birth;
  std::vector<Range> survival;
};

/// Variable i of the table is the cell at `cells[i]`.
struct TableStep {
  std::vector<Offset> cells;
  TruthTable table;
};

/// The ":T30,20" or ":P30,20" of a rule string. A side of 0 is unbounded.
struct BoundedGrid {
  Size size;
  Boundary boundary;  ///< Wrap or off.
};

/// A two-state rule in one of the notations that other programs use.
struct NotatedRule {
  std::string name;  ///< The rule string without its grid, or the name in a .rule file.
  std::variant<CountingStep, TableStep> step;
  std::optional<BoundedGrid> grid;

  /// How far one step reads along each axis.
  Offset reach() const;
  int radius() const { return reach().radius(); }
  /// B0: a cell turns on with nothing on around it.
  bool births_from_nothing() const;
};

/// The grid on which `steps` steps give what Golly's universe would, for a pattern that is centred on it: the
/// rule's bounded grid, with room enough along each unbounded axis that the edge cannot change a cell. The
/// boundary is `wrap` for an unbounded B0 rule, whose background changes. Too large a grid is an
/// `InputError`.
BoundedGrid grid_for_pattern(const NotatedRule& rule, Size pattern, std::int64_t steps);

}  // namespace cellc

#pragma once

#include <optional>
#include <vector>

#include "compiler/explanation/phrase.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc::printing {

/// One variable of a local function.
struct Cell {
  Phrase plane;
  Offset offset;
};

/// The function's table, if that is small enough to work on.
std::optional<TruthTable> small_table(const LocalFunction& function);

/// The shortest expression found for `function` of `cells`: by cases on counts, by a mask, or as one sum.
Phrase write_function(const LocalFunction& function, const std::vector<Cell>& cells);

}  // namespace cellc::printing

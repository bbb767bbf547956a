#include "compiler/explanation/propagation_writer.hpp"

#include <fmt/core.h>

namespace cellc::printing {
namespace {

/// A function that agrees with `seeds` wherever `mask` is on, and reads as few variables as it can.
TruthTable seeds_within(TruthTable seeds, TruthTable mask) {
  const int variables = seeds.variables();
  for (int variable = 0; variable < variables; ++variable) {
    const std::size_t bit = std::size_t{1} << variable;
    bool matters = false;
    for (std::size_t row = 0; row < seeds.rows(); ++row) {
      matters = matters || (mask.at(row) && mask.at(row ^ bit) && seeds.at(row) != seeds.at(row ^ bit));
    }
    if (matters) continue;
    for (TruthTable* table : {&seeds, &mask}) {
      *table =
          TruthTable::of(variables, [&](std::size_t row) { return table->at(row) || table->at(row ^ bit); });
    }
  }
  return seeds;
}

}  // namespace

std::optional<Phrase> write_propagation(const SimpleFixedPoint& point) {
  const std::optional<TruthTable> body = small_table(point.body);
  if (!body) return std::nullopt;
  std::size_t iterate = 0;
  for (std::size_t i = 0; i < point.cells.size(); ++i) iterate |= std::size_t{point.is_iterate[i]} << i;
  // Where the signal spreads, given where it is: on for a least fixed point, off for a greatest.
  const auto spreads = [&](std::size_t row, std::size_t signal) {
    return point.least ? body->at((row & ~iterate) | signal) : !body->at((row | iterate) & ~signal);
  };
  const auto given = [&](std::size_t signal) {
    return TruthTable::of(body->variables(), [&](std::size_t row) { return spreads(row, signal); });
  };

  const TruthTable seeds = given(0);
  const TruthTable mask = given(iterate);
  std::vector<Offset> steps;
  std::size_t sources = 0;
  for (std::size_t i = 0; i < point.cells.size(); ++i) {
    if (!point.is_iterate[i] || given(std::size_t{1} << i) == seeds) continue;
    sources |= std::size_t{1} << i;
    if (point.cells[i].offset != Offset{}) steps.push_back(-point.cells[i].offset);
  }
  for (std::size_t row = 0; row < body->rows(); ++row) {
    if (spreads(row, row & iterate) != ((row & sources) != 0 ? mask : seeds).at(row)) return std::nullopt;
  }

  Phrase from = write_function(seeds_within(seeds, mask), point.cells);
  if (steps.empty() || from.text.contains("outside")) return std::nullopt;
  if (point.edge == point.least) from = any_of_phrases({from, {"outside"}});
  const Phrase through = write_function(mask, point.cells);
  const Phrase call{fmt::format("propagate(from: {}{}, along: {})", from.text,
                                through == constant_phrase(true) ? "" : ", through: " + through.text,
                                neighbourhood_text(steps))};
  return point.least ? call : negated(call);
}

}  // namespace cellc::printing

#pragma once

#include <string>
#include <vector>

#include "compiler/synthesis/options.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

struct SeenRow {
  std::vector<bool> cells;  ///< One for each of `SeenTable::offsets`.
  bool on = false;
};

/// A local rule of one input, known only on some neighbourhoods. All others are don't-cares.
struct SeenTable {
  std::vector<Offset> offsets;
  std::vector<SeenRow> rows;  ///< No two have the same cells.
  Boundary boundary;
  std::string input = "image";
  std::string output = "result";
};

/// A network of one stage that is right on every row of `table`. Its margins are over those rows; on any
/// other row the sums are at least not zero. A `Refusal` if no network is found within the limits.
Network compile_table(const SeenTable& table, const CompileOptions& options = {});

}  // namespace cellc

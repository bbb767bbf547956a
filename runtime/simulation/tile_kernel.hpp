#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/simulation/tiled_layer.hpp"

namespace cellc {

/// The columns and rows of a tile in which something holds, as bits.
struct TilePart {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
};

/// One tile of one layer that takes part in a step, and what the step finds there.
struct AwakeTile {
  int layer = 0;  ///< An index into the stage's layers.
  int tile = 0;

  // From the first phase.
  float unrest = 0;  ///< The greatest |drive - v| of a cell that is not at rest.
  TilePart moving;   ///< Cells whose outputs are expected to change.

  // From the last.
  float error = 0;  ///< Relative to max(1, |v|).
  TilePart changed;
  std::array<std::uint32_t, tile_height> flipped{};  ///< For each row, the cells that crossed zero.
};

/// Roughly what one phase takes on one tile.
constexpr double tile_nanoseconds = 400;

/// Phase 0 samples the drive at the start of a step, 1 at its middle and 2 at its end.
void run_phase(int phase, const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles);

}  // namespace cellc

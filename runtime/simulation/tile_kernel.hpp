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

/// So many tiles stay in the cache, in whatever order they are visited.
constexpr std::size_t tiles_in_cache = 256;
/// Roughly what one phase takes on one tile.
constexpr double tile_nanoseconds = 400;

/// A few rows of tiles that stand in for a layer's planes between the phases of a `DenseStep`.
struct Ring {
  explicit Ring(const TileGrid& rows)
      : first_drive(rows.tiled_floats()),
        second_drive(rows.tiled_floats()),
        outputs{Floats(rows.framed_floats()), Floats(rows.framed_floats()), Floats(rows.framed_floats())} {}

  Floats first_drive;
  Floats second_drive;
  std::array<Floats, 3> outputs;
};

/// Where a row of tiles lies in the rings, one for each layer. With no rings, the layers' planes serve.
struct RingRow {
  std::span<Ring> rings;
  int rows_down = 0;  ///< From its row in the grid.
};

/// Writes the outputs that phase 0 reads, from the states.
void show_states(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
                 RingRow place = {});

/// Phase 0 samples the drive at the start of a step, 1 at its middle and 2 at its end.
void run_phase(int phase, const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
               RingRow place = {});

}  // namespace cellc

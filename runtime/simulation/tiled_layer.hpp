#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <vector>

#include "runtime/simulation/array_state.hpp"
#include "runtime/simulation/simulate.hpp"

namespace cellc {

constexpr int tile_width = 32;
constexpr int tile_height = 8;
constexpr int tile_cells = tile_width * tile_height;

/// A cell is at rest when its state is this near to its target.
constexpr float rest_distance = 1e-6F;

using Floats = std::vector<float, ZeroedAllocator<float>>;

/// The two layouts of a layer's floats. What only a cell itself reads lies tile after tile. Outputs lie row
/// after row, inside a frame that holds what lies beyond the edge.
struct TileGrid {
  TileGrid(Size size, int radius);

  int tiles() const { return tiles_across * tiles_down; }
  /// How many rows of tiles a cell's reads reach, up or down.
  int tile_rows_read() const { return (radius + tile_height - 1) / tile_height; }
  Offset corner(int tile) const {
    return {tile % tiles_across * tile_width, tile / tiles_across * tile_height};
  }
  /// The part of a tile that is on the grid.
  Size extent(Offset corner) const {
    return {std::min(tile_width, size.width - corner.dx), std::min(tile_height, size.height - corner.dy)};
  }
  int tile_at(int x, int y) const { return y / tile_height * tiles_across + x / tile_width; }

  std::ptrdiff_t tiled_index(int x, int y) const {
    return std::ptrdiff_t{tile_at(x, y)} * tile_cells + y % tile_height * tile_width + x % tile_width;
  }
  std::ptrdiff_t framed_index(int x, int y) const { return (y + radius) * stride + x + left_margin; }
  std::size_t tiled_floats() const { return static_cast<std::size_t>(tiles()) * tile_cells; }
  std::size_t framed_floats() const {
    return framed_index(0, tiles_down * tile_height + radius) + tile_width;
  }

  Size size;
  int radius;
  int tiles_across;
  int tiles_down;
  int left_margin;
  std::ptrdiff_t stride;
};

/// What one step of length h makes of the drives that it samples; see `Integrator`.
struct StepWeights {
  float half = 0;    ///< 1 - exp(-h / 2RC)
  float whole = 0;   ///< 1 - exp(-h / RC)
  float middle = 0;  ///< Of the drive's change by the middle of the step.
  float end = 0;     ///< Of its change by the end.
};

/// One moving layer, as RC dv/dt = drive - v. The drive is R times the sum of all terms.
struct TiledLayer {
  struct Read {
    int source = 0;  ///< An index into the stage's layers.
    std::ptrdiff_t offset = 0;
    float weight = 0;
  };

  /// Copies the cells of the edge that `wrap` or `copy` shows beyond it.
  struct FrameCopy {
    std::ptrdiff_t to = 0;
    std::ptrdiff_t from = 0;
  };

  TiledLayer(const Wiring& wiring, const ArrayState& array, const TileGrid& grid,
             const std::map<int, int>& place_in_stage, int layer, const Mismatch& mismatch);

  void refresh_frame(int tile, int phase);
  /// Makes every buffer agree on a tile that the next steps will skip.
  void freeze(const TileGrid& grid, int tile);
  /// Moves `cells`, a tile's states, on by `time` under their last drives.
  void relax(int tile, double time, float* cells) const;
  /// How long the tile's saturated cells stay saturated under their last drives.
  double time_in_saturation(const TileGrid& grid, int tile) const;

  Boundary boundary;
  double time_constant;
  std::vector<Read> reads;  ///< Of moving layers; the others are in `held_drive`.
  float bias;
  StepWeights step;

  Floats states;
  Floats first_drive;
  Floats scratch;     ///< The second drive, and then the next states.
  Floats held_drive;  ///< Empty where it is `bias` everywhere.
  /// What each phase of a step reads. The last phase writes the next outputs over the second's.
  std::array<Floats, 3> outputs;
  std::vector<std::vector<FrameCopy>> frame;  ///< For each tile; empty under a fixed boundary.

  // Empty without mismatch.
  Floats cell_weights;  ///< For each read, a tiled plane; empty too if only the capacitors differ.
  Floats cell_speeds;
};

}  // namespace cellc

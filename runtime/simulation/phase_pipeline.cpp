// Where nothing sleeps, a step costs what its trips to memory cost. So the three phases go down the grid
// together, each just far enough behind the last, and find their rows still in the cache.

#include "runtime/simulation/phase_pipeline.hpp"

#include "runtime/support/parallel.hpp"

namespace cellc {

void run_all_phases(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles) {
  constexpr int phases = 3;
  std::vector<int> next_phase(grid.tiles_down);
  const auto advance = [&](int row) {
    const int phase = next_phase[row]++;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const std::span<AwakeTile> band =
          tiles.subspan(layer * grid.tiles() + row * grid.tiles_across, grid.tiles_across);
      run_phase(phase, grid, layers, band);
      if (phase + 1 == phases) continue;
      for (const AwakeTile& tile : band) layers[layer].refresh_frame(tile.tile, phase + 1);
    }
  };

  // Each phase keeps a margin further from the seams. It is a row more than the lag, as the last row may be
  // short.
  const int lag = (grid.radius + tile_height - 1) / tile_height;
  const int margin = lag + 1;
  const double row_cost = phases * tile_nanoseconds * grid.tiles_across * static_cast<double>(layers.size());
  share_in_bands(grid.tiles_down, row_cost, [&](int begin, int end) {
    for (int front = begin; front < end; ++front) {
      for (int phase = 0; phase < phases; ++phase) {
        const int row = front - phase * lag;
        if (row >= begin + phase * margin && row < end - phase * margin) advance(row);
      }
    }
  });
  for (int phase = 1; phase < phases; ++phase) {
    for (int row = 0; row < grid.tiles_down; ++row) {
      if (next_phase[row] == phase) advance(row);
    }
  }
}

}  // namespace cellc

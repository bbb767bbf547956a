// Where nothing sleeps, a step costs what its trips to memory cost. So the phases go down the grid together,
// each just far enough behind the last, and hand their results on in rings of a few rows that stay in the
// cache. Each thread works out again the rows next to its band that it reads. Near the grid's top and bottom,
// where cells read the frame, the phases run on the layers' own planes.

#include "runtime/simulation/dense_step.hpp"

#include <algorithm>

#include "runtime/support/parallel.hpp"

namespace cellc {
namespace {

/// The legs of a step are the outputs at its start, and then its phases.
constexpr int last_leg = 3;

/// Rows of tiles at the top and at the bottom that rings cannot serve. The last row may be short.
int margin_of(const TileGrid& grid) {
  return last_leg * grid.tile_rows_read() + 1;
}

TileGrid ring_grid_of(const TileGrid& grid) {
  return {{grid.size.width, (2 * grid.tile_rows_read() + 1) * tile_height}, grid.radius};
}

/// Runs the legs of a step on rows of tiles.
class RowStepper {
 public:
  RowStepper(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles)
      : grid_(grid), ring_grid_(ring_grid_of(grid)), layers_(layers), tiles_(tiles) {}

  double leg_nanoseconds() const {
    return tile_nanoseconds / 2 * grid_.tiles_across * static_cast<double>(layers_.size());
  }

  void step_margins() const {
    for (int leg = 0; leg <= last_leg; ++leg) {
      const int rows = margin_of(grid_) + (last_leg - leg) * grid_.tile_rows_read();
      const auto row_at = [&](int i) { return i < rows ? i : grid_.tiles_down - 2 * rows + i; };
      share_among_threads(2 * rows, leg_nanoseconds(), [&](int begin, int end) {
        for (int i = begin; i < end; ++i) run_in_place(leg, row_at(i));
      });
    }
  }

  void step_band(int begin, int end, std::span<Ring> rings) const {
    const int lag = grid_.tile_rows_read();
    std::vector<AwakeTile> borrowed;
    for (int front = begin - last_leg * lag; front < end + last_leg * lag; ++front) {
      for (int leg = 0; leg <= last_leg; ++leg) {
        const int row = front - leg * lag;
        if (row < begin - (last_leg - leg) * lag) break;
        const RingRow place{rings, row % ring_grid_.tiles_down - row};
        for (int layer = 0; layer < std::ssize(layers_); ++layer) {
          std::span<AwakeTile> tiles = tiles_in_row(layer, row);
          if (row < begin || row >= end) tiles = borrowed = blank_tiles(layer, row);  // Another band's own.
          run_leg(leg, tiles, place);
          if (leg < last_leg) frame_ring_row(layer, row + place.rows_down, rings[layer].outputs[leg]);
        }
      }
    }
  }

 private:
  std::span<AwakeTile> tiles_in_row(int layer, int row) const {
    return tiles_.subspan((std::ptrdiff_t{layer} * grid_.tiles_down + row) * grid_.tiles_across,
                          grid_.tiles_across);
  }

  std::vector<AwakeTile> blank_tiles(int layer, int row) const {
    std::vector<AwakeTile> tiles(grid_.tiles_across, {layer, row * grid_.tiles_across});
    for (int i = 0; i < grid_.tiles_across; ++i) tiles[i].tile += i;
    return tiles;
  }

  void run_leg(int leg, std::span<AwakeTile> tiles, RingRow place) const {
    leg == 0 ? show_states(grid_, layers_, tiles, place) : run_phase(leg - 1, grid_, layers_, tiles, place);
  }

  void run_in_place(int leg, int row) const {
    for (int layer = 0; layer < std::ssize(layers_); ++layer) {
      run_leg(leg, tiles_in_row(layer, row), {});
      if (leg == last_leg) continue;
      for (const AwakeTile& tile : tiles_in_row(layer, row)) layers_[layer].refresh_frame(tile.tile, leg);
    }
  }

  /// To its sides a ring shows what the boundary says. Above its first row it shows its last, and so on.
  void frame_ring_row(int layer, int ring_row, Floats& outputs) const {
    const Boundary boundary = layers_[layer].boundary;
    const auto [width, height] = ring_grid_.size;
    const int radius = grid_.radius;
    for (int y = ring_row * tile_height; y < (ring_row + 1) * tile_height; ++y) {
      float* cells = &outputs[grid_.framed_index(0, y)];
      for (int reach = 1; reach <= radius; ++reach) {
        for (const int x : {-reach, width - 1 + reach}) {
          cells[x] =
              boundary.is_fixed() ? static_cast<float>(boundary.value) : cells[boundary.resolve(x, width)];
        }
      }
      if (y >= radius && y < height - radius) continue;
      std::copy_n(cells - radius, width + 2 * radius,
                  &outputs[grid_.framed_index(-radius, y < radius ? y + height : y - height)]);
    }
  }

  const TileGrid& grid_;
  TileGrid ring_grid_;
  std::span<TiledLayer> layers_;
  std::span<AwakeTile> tiles_;
};

}  // namespace

bool DenseStep::suits(const TileGrid& grid, std::size_t layers) {
  return grid.tiles_down >= 6 * margin_of(grid) && layers * grid.tiles() > tiles_in_cache;
}

void DenseStep::run(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles) {
  const RowStepper stepper(grid, layers, tiles);
  stepper.step_margins();  // First, since it leaves drives where the bands put their next states.
  const int margin = margin_of(grid);
  // A band must be high enough to repay the rows that it works out again.
  const int least_band = 2 * margin;
  const std::int64_t rows = grid.tiles_down - 2 * margin;
  const auto parts = static_cast<int>(rows / least_band);
  const auto start_of = [&](int part) { return margin + static_cast<int>(part * rows / parts); };
  share_in_bands(parts, least_band * last_leg * stepper.leg_nanoseconds(), [&](int first, int last) {
    stepper.step_band(start_of(first), start_of(last), rings_of_band(first, grid, layers.size()));
  });
}

std::vector<Ring>& DenseStep::rings_of_band(int band, const TileGrid& grid, std::size_t layers) {
  const std::lock_guard lock(rings_mutex_);
  std::vector<Ring>& rings = rings_[band];
  while (rings.size() < layers) rings.emplace_back(ring_grid_of(grid));
  return rings;
}

}  // namespace cellc

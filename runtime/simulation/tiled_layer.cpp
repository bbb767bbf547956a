#include "runtime/simulation/tiled_layer.hpp"

#include <cmath>
#include <limits>

#include "runtime/support/parallel.hpp"
#include "runtime/support/random.hpp"

namespace cellc {
namespace {

constexpr int float_bits = 24;

/// Cells of a tile that are off the grid get `filler`.
template <typename Value>
void fill_tiles(const TileGrid& grid, float* tiled, float filler, Value value_at) {
  share_among_threads(grid.tiles(), tile_cells, [&](int begin, int end) {
    for (int tile = begin; tile < end; ++tile) {
      float* cells = tiled + std::ptrdiff_t{tile} * tile_cells;
      const Offset corner = grid.corner(tile);
      const Size extent = grid.extent(corner);
      if (extent.cells() < tile_cells) std::fill_n(cells, tile_cells, filler);
      for (int y = 0; y < extent.height; ++y) {
        for (int x = 0; x < extent.width; ++x)
          cells[y * tile_width + x] = value_at(corner.dx + x, corner.dy + y);
      }
    }
  });
}

template <typename Value>
Floats make_tiles(const TileGrid& grid, float filler, Value value_at) {
  Floats tiled(grid.tiled_floats());
  fill_tiles(grid, tiled.data(), filler, value_at);
  return tiled;
}

Floats make_framed_outputs(const TileGrid& grid, const GrayPlane& states, float beyond) {
  Floats framed(grid.framed_floats());
  float* const cells = framed.data();
  std::fill(cells, cells + grid.framed_index(0, 0), beyond);
  share_among_threads(states.height(), states.width(), [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      float* row_end =
          std::transform(states.row(y), states.row(y) + states.width(), cells + grid.framed_index(0, y),
                         [](float state) { return std::min(std::max(state, -1.0F), 1.0F); });
      std::fill(row_end, cells + grid.framed_index(0, y + 1), beyond);
    }
  });
  std::fill(cells + grid.framed_index(0, states.height()), cells + grid.framed_floats(), beyond);
  return framed;
}

std::vector<std::vector<TiledLayer::FrameCopy>> plan_frame(const TileGrid& grid, Boundary boundary) {
  if (boundary.is_fixed() || grid.radius == 0) return {};
  std::vector<std::vector<TiledLayer::FrameCopy>> frame(grid.tiles());
  const Size size = grid.size;
  for (int y = -grid.radius; y < size.height + grid.radius; ++y) {
    for (int x = -grid.radius; x < size.width + grid.radius; ++x) {
      if (x == 0 && y >= 0 && y < size.height) x = size.width;
      const int from_x = boundary.resolve(x, size.width);
      const int from_y = boundary.resolve(y, size.height);
      frame[grid.tile_at(from_x, from_y)].push_back(
          {grid.framed_index(x, y), grid.framed_index(from_x, from_y)});
    }
  }
  return frame;
}

/// A component's errors are a function of where it is, so that every stage meets the same chip.
class ChipErrors {
 public:
  static constexpr int bias_part = -1;
  static constexpr int capacitor_part = -2;

  ChipErrors(const Mismatch& mismatch, int layer) : seed_(mix_bits(mix_bits(mismatch.seed) + layer + 1)) {}

  float factor(double share, std::int64_t part, int x, int y) const {
    const std::uint64_t cell = static_cast<std::uint64_t>(y) << 32U | static_cast<std::uint64_t>(x);
    return static_cast<float>(1 + share * (2 * Random(mix_bits(seed_ + part) ^ cell).uniform() - 1));
  }

 private:
  std::uint64_t seed_;
};

}  // namespace

TileGrid::TileGrid(Size size, int radius)
    : size(size),
      radius(radius),
      tiles_across((size.width + tile_width - 1) / tile_width),
      tiles_down((size.height + tile_height - 1) / tile_height),
      left_margin((radius + 15) / 16 * 16),  // Rows start on cache lines.
      stride(std::ptrdiff_t{tiles_across} * tile_width + 2 * left_margin) {}

TiledLayer::TiledLayer(const Wiring& wiring, const ArrayState& array, const TileGrid& grid,
                       const std::map<int, int>& place_in_stage, int layer, const Mismatch& mismatch) {
  require_exact_sums(wiring, layer, float_bits);
  const Layer& nominal = wiring.layer(layer);
  boundary = nominal.boundary;
  time_constant = nominal.resistance * nominal.capacitance;
  bias = static_cast<float>(nominal.resistance * nominal.bias);

  std::vector<WiredTerm> terms = wiring.terms(layer);
  if (nominal.self_weight() != 0) terms.push_back({layer, {}, nominal.self_weight()});
  std::vector<WiredTerm> held_terms;
  std::vector<int> held_parts;
  std::vector<int> read_parts;
  for (int part = 0; part < std::ssize(terms); ++part) {
    WiredTerm term = terms[part];
    term.weight *= nominal.resistance;
    const auto moving = place_in_stage.find(term.plane);
    if (moving == place_in_stage.end()) {
      held_terms.push_back(term);
      held_parts.push_back(part);
    } else {
      reads.push_back(
          {moving->second, term.offset.dy * grid.stride + term.offset.dx, static_cast<float>(term.weight)});
      read_parts.push_back(part);
    }
  }

  if (mismatch.any() && mismatch.only_layer.value_or(nominal.name) == nominal.name) {
    const ChipErrors errors(mismatch, layer);
    const GrayPlane held = sum_terms(wiring, array, held_terms, 0, [&](std::size_t term, int x, int y) {
      return errors.factor(mismatch.weights, held_parts[term], x, y);
    });
    held_drive = make_tiles(grid, 0, [&](int x, int y) {
      return held.at(x, y) + bias * errors.factor(mismatch.weights, ChipErrors::bias_part, x, y);
    });
    cell_speeds = make_tiles(grid, 1, [&](int x, int y) {
      return 1 / errors.factor(mismatch.capacitance, ChipErrors::capacitor_part, x, y);
    });
    if (mismatch.weights > 0) cell_weights = Floats(reads.size() * grid.tiled_floats());
    for (std::size_t i = 0; !cell_weights.empty() && i < reads.size(); ++i) {
      fill_tiles(grid, cell_weights.data() + i * grid.tiled_floats(), 0, [&](int x, int y) {
        return reads[i].weight * errors.factor(mismatch.weights, read_parts[i], x, y);
      });
    }
  } else if (!held_terms.empty()) {
    const GrayPlane held = sum_terms(wiring, array, held_terms, bias);
    held_drive = make_tiles(grid, 0, [&](int x, int y) { return held.at(x, y); });
  }

  const GrayPlane start = array.states(layer);
  states = make_tiles(grid, 0, [&](int x, int y) { return start.at(x, y); });
  first_drive = Floats(grid.tiled_floats());
  scratch = Floats(grid.tiled_floats());
  frame = plan_frame(grid, nominal.boundary);
  for (Floats& framed : outputs)
    framed = make_framed_outputs(grid, start, static_cast<float>(nominal.boundary.value));
  for (int tile = 0; tile < std::ssize(frame); ++tile) refresh_frame(tile, 0);
}

void TiledLayer::refresh_frame(int tile, int phase) {
  if (frame.empty()) return;
  float* const cells = outputs[phase].data();
  for (const FrameCopy& copy : frame[tile]) cells[copy.to] = cells[copy.from];
}

void TiledLayer::freeze(const TileGrid& grid, int tile) {
  const Offset corner = grid.corner(tile);
  const Size extent = grid.extent(corner);
  for (const int phase : {1, 2}) {
    for (int y = 0; y < extent.height; ++y) {
      const std::ptrdiff_t row = grid.framed_index(corner.dx, corner.dy + y);
      std::copy_n(&outputs[0][row], extent.width, &outputs[phase][row]);
    }
    refresh_frame(tile, phase);
  }
  const std::ptrdiff_t first = std::ptrdiff_t{tile} * tile_cells;
  std::copy_n(&states[first], tile_cells, &scratch[first]);
}

void TiledLayer::relax(int tile, double time, float* cells) const {
  const std::ptrdiff_t first = std::ptrdiff_t{tile} * tile_cells;
  const auto decay = static_cast<float>(-time / time_constant);
  const float* drives = &first_drive[first];
  if (!cell_speeds.empty()) {
    for (int i = 0; i < tile_cells; ++i)
      cells[i] -= std::expm1(decay * cell_speeds[first + i]) * (drives[i] - cells[i]);
  } else {
    const float share = -std::expm1(decay);
    for (int i = 0; i < tile_cells; ++i) cells[i] += share * (drives[i] - cells[i]);
  }
}

double TiledLayer::time_in_saturation(const TileGrid& grid, int tile) const {
  const Offset corner = grid.corner(tile);
  const Size extent = grid.extent(corner);
  float least_ratio = std::numeric_limits<float>::infinity();
  float fastest = 1;
  for (int y = 0; y < extent.height; ++y) {
    const std::ptrdiff_t row = grid.tiled_index(corner.dx, corner.dy + y);
    for (std::ptrdiff_t i = row; i < row + extent.width; ++i) {
      const float depth = std::abs(states[i]) - 1;
      const float shortfall = 1 - (states[i] > 0 ? first_drive[i] : -first_drive[i]);
      if (depth >= 0 && shortfall > rest_distance) least_ratio = std::min(least_ratio, depth / shortfall);
      if (!cell_speeds.empty()) fastest = std::max(fastest, cell_speeds[i]);
    }
  }
  return std::log1p(least_ratio) * time_constant / fastest;
}

}  // namespace cellc

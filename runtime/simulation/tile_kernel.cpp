#include "runtime/simulation/tile_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simulation/tile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/grid/lanes-inl.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 16>;
using Values = hn::Vec<Tag>;
using Lanes = hn::Mask<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Values all(float value) {
  return hn::Set(tag, value);
}

HWY_INLINE Values output_of(Values state) {
  return hn::Min(hn::Max(state, all(-1)), all(1));
}

/// `from`, moved by `share` of the way to `to`.
HWY_INLINE Values towards(Values from, Values to, Values share) {
  return hn::MulAdd(hn::Sub(to, from), share, from);
}

HWY_INLINE void fetch_early(const float* values) {
  constexpr int into_second_cache = 2;
  __builtin_prefetch(values, 0, into_second_cache);
}

/// Lanes off the grid lie in the frame, and must stay as they are.
HWY_INLINE void store_on_grid(Values outputs, int lanes_on_grid, float* where) {
  if (lanes_on_grid < lanes)
    outputs = hn::IfThenElse(hn::FirstN(tag, lanes_on_grid), outputs, hn::Load(tag, where));
  hn::Store(outputs, tag, where);
}

HWY_INLINE float* outputs_for_phase(int phase, std::span<TiledLayer> layers, RingRow place, int layer) {
  return (place.rings.empty() ? layers[layer].outputs : place.rings[layer].outputs)[phase].data();
}

/// One phase of a step on one tile, a strip of `lanes` columns at a time.
template <int Phase, bool Mismatched, bool InRings>
class TileStep {
 public:
  HWY_INLINE TileStep(const TileGrid& grid, std::span<TiledLayer> layers, AwakeTile& tile, RingRow place)
      : grid_(grid), layers_(layers), layer_(layers[tile.layer]), tile_(tile), place_(place) {}

  HWY_INLINE void run() {
    const Offset corner = grid_.corner(tile_.tile);
    const Size extent = grid_.extent(corner);
    if constexpr (Phase == 2) tile_.flipped = {};
    for (int x = 0; x < extent.width; x += lanes) {
      const std::ptrdiff_t tiled = std::ptrdiff_t{tile_.tile} * tile_cells + x;
      const std::ptrdiff_t framed =
          grid_.framed_index(corner.dx + x, corner.dy + place_.rows_down * tile_height);
      Values drives[tile_height];
      sum_drives(tiled, framed, drives);
      const Lanes on_grid = hn::FirstN(tag, std::min(extent.width - x, lanes));
#pragma GCC unroll 8
      for (int y = 0; y < tile_height; ++y) {
        if (y >= extent.height) break;
        finish({x, y, tiled + y * tile_width, framed + y * stride_, on_grid, extent.width - x}, drives[y]);
      }
    }
    if constexpr (Phase != 1) {
      if (InRings && Phase == 0 && !hn::AllFalse(tag, marked_lanes_)) marked_ = {~0U, ~0U};
      (Phase == 0 ? tile_.unrest : tile_.error) = hn::GetLane(hn::MaxOfLanes(tag, greatest_));
      (Phase == 0 ? tile_.moving : tile_.changed) = marked_;
    }
  }

 private:
  struct Cells {
    int x;
    int y;
    std::ptrdiff_t tiled;
    std::ptrdiff_t framed;
    Lanes on_grid;
    int lanes_on_grid;
  };

  HWY_INLINE void sum_drives(std::ptrdiff_t tiled, std::ptrdiff_t framed, Values* drives) const {
    const float* held = layer_.held_drive.empty() ? nullptr : layer_.held_drive.data();
#pragma GCC unroll 8
    for (int y = 0; y < tile_height; ++y) {
      drives[y] = held != nullptr ? hn::Load(tag, held + tiled + y * tile_width) : all(layer_.bias);
    }
    if (Mismatched && !layer_.cell_weights.empty()) return add_reads<true>(tiled, framed, drives);
    add_reads<false>(tiled, framed, drives);
  }

  template <bool OwnWeights>
  HWY_INLINE void add_reads(std::ptrdiff_t tiled, std::ptrdiff_t framed, Values* drives) const {
    for (const TiledLayer::Read& read : layer_.reads) {
      const float* source =
          (InRings ? place_.rings[read.source].outputs : layers_[read.source].outputs)[Phase].data() +
          (framed + read.offset);
      Values weight = all(read.weight);
#pragma GCC unroll 8
      for (int y = 0; y < tile_height; ++y) {
        if constexpr (OwnWeights) weight = hn::Load(tag, layer_.cell_weights.data() + tiled + y * tile_width);
        drives[y] = hn::MulAdd(weight, hn::LoadU(tag, source + y * stride_), drives[y]);
      }
      tiled += static_cast<std::ptrdiff_t>(grid_.tiled_floats());
    }
  }

  /// The drive that would move a nominal cell as `drive` moves this one.
  HWY_INLINE Values felt(const Cells& cells, Values state, Values drive) const {
    if constexpr (Mismatched)
      return towards(state, drive, hn::Load(tag, layer_.cell_speeds.data() + cells.tiled));
    return drive;
  }

  HWY_INLINE void write_outputs(const Cells& cells, Values outputs) const {
    if constexpr (Phase < 2 || !InRings) store_on_grid(outputs, cells.lanes_on_grid, written_ + cells.framed);
  }

  HWY_INLINE std::uint32_t bits_on_grid(const Cells& cells, Lanes mask) const {
    return static_cast<std::uint32_t>(bits_from_mask(tag, hn::And(mask, cells.on_grid))) << cells.x;
  }

  HWY_INLINE void record(const Cells& cells, Values measure, Lanes marked) {
    greatest_ = hn::Max(greatest_, hn::IfThenElseZero(cells.on_grid, measure));
    if constexpr (InRings) {  // Nobody is to be woken, so it matters only whether any cell is marked.
      marked_lanes_ = hn::Or(marked_lanes_, hn::And(marked, cells.on_grid));
    } else {
      const std::uint32_t columns = bits_on_grid(cells, marked);
      marked_.columns |= columns;
      marked_.rows |= static_cast<std::uint32_t>(columns != 0) << cells.y;
    }
  }

  HWY_INLINE void finish(const Cells& cells, Values drive) {
    const Values state = hn::Load(tag, states_ + cells.tiled);
    // The phases that work in the cache fetch what the others will need from memory.
    if constexpr (InRings && Phase == 0) fetch_early(next_states_ + cells.tiled);
    if constexpr (InRings && Phase == 1) fetch_early(states_ + cells.tiled + ahead_);
    const std::ptrdiff_t handed_on = cells.tiled + ring_shift_;
    if constexpr (Phase == 0) hn::Store(drive, tag, first_drive_ + handed_on);
    const Values first = felt(cells, state, Phase == 0 ? drive : hn::Load(tag, first_drive_ + handed_on));
    const Values midway = towards(state, first, all(step_.half));
    if constexpr (Phase == 0) {
      write_outputs(cells, output_of(midway));
      return survey(cells, state, drive, towards(state, first, all(step_.whole)));
    }
    const Values second = Phase == 1 ? felt(cells, midway, drive) : hn::Load(tag, second_drive_ + handed_on);
    const Values guess = towards(state, hn::MulSub(all(2), second, first), all(step_.whole));
    if constexpr (Phase == 1) {
      hn::Store(second, tag, second_drive_ + handed_on);
      return write_outputs(cells, output_of(guess));
    }
    const Values by_middle = hn::Sub(second, first);
    const Values by_end = hn::Sub(felt(cells, guess, drive), first);
    const Values bend = hn::MulAdd(by_middle, all(step_.middle), hn::Mul(by_end, all(step_.end)));
    const Values next = hn::Add(state, hn::MulAdd(hn::Sub(first, state), all(step_.whole), bend));
    hn::Store(next, tag, next_states_ + cells.tiled);
    write_outputs(cells, output_of(next));
    const Values error = hn::Mul(hn::NegMulAdd(all(2), by_middle, by_end), all(step_.end));
    record(cells, hn::Div(hn::Abs(error), hn::Max(hn::Abs(next), all(1))),
           hn::Ne(output_of(next), output_of(state)));
    tile_.flipped[cells.y] |= bits_on_grid(cells, hn::Xor(hn::Gt(next, all(0)), hn::Gt(state, all(0))));
  }

  /// A saturated cell that satisfies the sign equation cannot change its output (Claim 1 of Chua and Shi).
  HWY_INLINE void survey(const Cells& cells, Values state, Values drive, Values forecast) {
    const Values output = output_of(state);
    const Values distance = hn::Abs(hn::Sub(drive, state));
    const Lanes saturated = hn::Ge(hn::Abs(state), all(1));
    const Lanes held = hn::And(saturated, hn::Ge(hn::Mul(output, drive), all(1 - rest_distance)));
    const Lanes at_rest = hn::Or(held, hn::Le(distance, all(rest_distance)));
    const Lanes stays = hn::And(saturated, hn::Gt(hn::Mul(output, forecast), all(1)));
    record(cells, hn::IfThenZeroElse(at_rest, distance), hn::Not(hn::Or(at_rest, stays)));
  }

  const TileGrid& grid_;
  std::span<TiledLayer> layers_;
  TiledLayer& layer_;
  AwakeTile& tile_;
  RingRow place_;
  // Copies, which the compiler can keep in registers across the stores.
  const std::ptrdiff_t stride_ = grid_.stride;
  const StepWeights step_ = layer_.step;
  const float* const states_ = layer_.states.data();
  const std::ptrdiff_t ahead_ =
      std::ptrdiff_t{2 * grid_.tile_rows_read() + 1} * grid_.tiles_across * tile_cells;
  float* const next_states_ = layer_.scratch.data();
  const std::ptrdiff_t ring_shift_ =
      InRings ? std::ptrdiff_t{place_.rows_down} * grid_.tiles_across * tile_cells : 0;
  float* const first_drive_ = (InRings ? place_.rings[tile_.layer].first_drive : layer_.first_drive).data();
  float* const second_drive_ = (InRings ? place_.rings[tile_.layer].second_drive : layer_.scratch).data();
  float* const written_ = outputs_for_phase(Phase == 1 ? 2 : 1, layers_, place_, tile_.layer);
  Values greatest_ = hn::Zero(tag);
  TilePart marked_;
  Lanes marked_lanes_ = hn::FirstN(tag, 0);
};

template <int Phase, bool InRings>
void run_tiles(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
               RingRow place) {
  for (AwakeTile& tile : tiles) {
    if (layers[tile.layer].cell_speeds.empty()) {
      TileStep<Phase, false, InRings>(grid, layers, tile, place).run();
    } else {
      TileStep<Phase, true, InRings>(grid, layers, tile, place).run();
    }
  }
}

}  // namespace

void show_states_here(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
                      RingRow place) {
  for (const AwakeTile& tile : tiles) {
    const Offset corner = grid.corner(tile.tile);
    const Size extent = grid.extent(corner);
    const float* states = &layers[tile.layer].states[std::ptrdiff_t{tile.tile} * tile_cells];
    float* outputs = outputs_for_phase(0, layers, place, tile.layer) +
                     grid.framed_index(corner.dx, corner.dy + place.rows_down * tile_height);
    for (int y = 0; y < extent.height; ++y, states += tile_width, outputs += grid.stride) {
      for (int x = 0; x < extent.width; x += lanes)
        store_on_grid(output_of(hn::Load(tag, states + x)), extent.width - x, outputs + x);
    }
  }
}

void run_phase_here(int phase, const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
                    RingRow place) {
  constexpr std::array in_place = {run_tiles<0, false>, run_tiles<1, false>, run_tiles<2, false>};
  constexpr std::array in_rings = {run_tiles<0, true>, run_tiles<1, true>, run_tiles<2, true>};
  (place.rings.empty() ? in_place : in_rings)[phase](grid, layers, tiles, place);
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc {

void show_states(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
                 RingRow place) {
  CELLC_DISPATCH(show_states_here)(grid, layers, tiles, place);
}

void run_phase(int phase, const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles,
               RingRow place) {
  CELLC_DISPATCH(run_phase_here)(phase, grid, layers, tiles, place);
}

}  // namespace cellc
#endif

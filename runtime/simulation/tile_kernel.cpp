#include "runtime/simulation/tile_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simulation/tile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/simulation/mask_bits-inl.hpp"
#include "runtime/support/vector_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellc::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
using Lanes = hn::Mask<Tag>;
constexpr Tag tag;
constexpr int lanes = hn::MaxLanes(tag);

HWY_INLINE Floats all(float value) {
  return hn::Set(tag, value);
}

HWY_INLINE Floats output_of(Floats state) {
  return hn::Min(hn::Max(state, all(-1)), all(1));
}

/// `from`, moved by `share` of the way to `to`.
HWY_INLINE Floats towards(Floats from, Floats to, Floats share) {
  return hn::MulAdd(hn::Sub(to, from), share, from);
}

/// One phase of a step on one tile, a strip of `lanes` columns at a time.
template <int Phase, bool Mismatched>
class TileStep {
 public:
  HWY_INLINE TileStep(const TileGrid& grid, std::span<TiledLayer> layers, AwakeTile& tile)
      : grid_(grid), layers_(layers), layer_(layers[tile.layer]), tile_(tile) {}

  HWY_INLINE void run() {
    const Offset corner = grid_.corner(tile_.tile);
    const Size extent = grid_.extent(corner);
    if constexpr (Phase == 2) tile_.flipped = {};
    for (int x = 0; x < extent.width; x += lanes) {
      const std::ptrdiff_t tiled = std::ptrdiff_t{tile_.tile} * tile_cells + x;
      const std::ptrdiff_t framed = grid_.framed_index(corner.dx + x, corner.dy);
      Floats drives[tile_height];
      sum_drives(tiled, framed, drives);
      const Lanes on_grid = hn::FirstN(tag, std::min(extent.width - x, lanes));
#pragma GCC unroll 8
      for (int y = 0; y < tile_height; ++y) {
        if (y >= extent.height) break;
        finish({x, y, tiled + y * tile_width, framed + y * stride_, on_grid, x + lanes <= extent.width},
               drives[y]);
      }
    }
    if constexpr (Phase != 1) {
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
    bool whole;
  };

  HWY_INLINE void sum_drives(std::ptrdiff_t tiled, std::ptrdiff_t framed, Floats* drives) const {
    const float* held = layer_.held_drive.empty() ? nullptr : layer_.held_drive.data();
#pragma GCC unroll 8
    for (int y = 0; y < tile_height; ++y) {
      drives[y] = held != nullptr ? hn::Load(tag, held + tiled + y * tile_width) : all(layer_.bias);
    }
    if (Mismatched && !layer_.cell_weights.empty()) return add_reads<true>(tiled, framed, drives);
    add_reads<false>(tiled, framed, drives);
  }

  template <bool OwnWeights>
  HWY_INLINE void add_reads(std::ptrdiff_t tiled, std::ptrdiff_t framed, Floats* drives) const {
    for (const TiledLayer::Read& read : layer_.reads) {
      const float* source = layers_[read.source].outputs[Phase].data() + (framed + read.offset);
      Floats weight = all(read.weight);
#pragma GCC unroll 8
      for (int y = 0; y < tile_height; ++y) {
        if constexpr (OwnWeights) weight = hn::Load(tag, layer_.cell_weights.data() + tiled + y * tile_width);
        drives[y] = hn::MulAdd(weight, hn::LoadU(tag, source + y * stride_), drives[y]);
      }
      tiled += static_cast<std::ptrdiff_t>(grid_.tiled_floats());
    }
  }

  /// The drive that would move a nominal cell as `drive` moves this one.
  HWY_INLINE Floats felt(const Cells& cells, Floats state, Floats drive) const {
    if constexpr (Mismatched)
      return towards(state, drive, hn::Load(tag, layer_.cell_speeds.data() + cells.tiled));
    return drive;
  }

  /// Lanes off the grid lie in the frame, and must stay as they are.
  HWY_INLINE void write_outputs(const Cells& cells, Floats outputs) const {
    float* where = written_ + cells.framed;
    hn::Store(cells.whole ? outputs : hn::IfThenElse(cells.on_grid, outputs, hn::Load(tag, where)), tag,
              where);
  }

  HWY_INLINE std::uint32_t bits_on_grid(const Cells& cells, Lanes mask) const {
    return static_cast<std::uint32_t>(bits_from_mask(tag, hn::And(mask, cells.on_grid))) << cells.x;
  }

  HWY_INLINE void record(const Cells& cells, Floats measure, Lanes marked) {
    greatest_ = hn::Max(greatest_, hn::IfThenElseZero(cells.on_grid, measure));
    const std::uint32_t columns = bits_on_grid(cells, marked);
    marked_.columns |= columns;
    marked_.rows |= static_cast<std::uint32_t>(columns != 0) << cells.y;
  }

  HWY_INLINE void finish(const Cells& cells, Floats drive) {
    const Floats state = hn::Load(tag, states_ + cells.tiled);
    if constexpr (Phase == 0) hn::Store(drive, tag, first_drive_ + cells.tiled);
    const Floats first = felt(cells, state, Phase == 0 ? drive : hn::Load(tag, first_drive_ + cells.tiled));
    const Floats midway = towards(state, first, all(step_.half));
    if constexpr (Phase == 0) {
      write_outputs(cells, output_of(midway));
      return survey(cells, state, drive, towards(state, first, all(step_.whole)));
    }
    const Floats second = Phase == 1 ? felt(cells, midway, drive) : hn::Load(tag, scratch_ + cells.tiled);
    const Floats guess = towards(state, hn::MulSub(all(2), second, first), all(step_.whole));
    if constexpr (Phase == 1) {
      hn::Store(second, tag, scratch_ + cells.tiled);
      return write_outputs(cells, output_of(guess));
    }
    const Floats by_middle = hn::Sub(second, first);
    const Floats by_end = hn::Sub(felt(cells, guess, drive), first);
    const Floats bend = hn::MulAdd(by_middle, all(step_.middle), hn::Mul(by_end, all(step_.end)));
    const Floats next = hn::Add(state, hn::MulAdd(hn::Sub(first, state), all(step_.whole), bend));
    hn::Store(next, tag, scratch_ + cells.tiled);
    write_outputs(cells, output_of(next));
    const Floats error = hn::Mul(hn::NegMulAdd(all(2), by_middle, by_end), all(step_.end));
    record(cells, hn::Div(hn::Abs(error), hn::Max(hn::Abs(next), all(1))),
           hn::Ne(output_of(next), output_of(state)));
    tile_.flipped[cells.y] |= bits_on_grid(cells, hn::Xor(hn::Gt(next, all(0)), hn::Gt(state, all(0))));
  }

  /// A saturated cell that satisfies the sign equation cannot change its output (Claim 1 of Chua and Shi).
  HWY_INLINE void survey(const Cells& cells, Floats state, Floats drive, Floats forecast) {
    const Floats output = output_of(state);
    const Floats distance = hn::Abs(hn::Sub(drive, state));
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
  // Copies, which the compiler can keep in registers across the stores.
  const std::ptrdiff_t stride_ = grid_.stride;
  const StepWeights step_ = layer_.step;
  const float* const states_ = layer_.states.data();
  float* const first_drive_ = layer_.first_drive.data();
  float* const scratch_ = layer_.scratch.data();
  float* const written_ = layer_.outputs[Phase == 1 ? 2 : 1].data();
  Floats greatest_ = hn::Zero(tag);
  TilePart marked_;
};

template <int Phase>
void run_tiles(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles) {
  for (AwakeTile& tile : tiles) {
    if (!layers[tile.layer].cell_speeds.empty()) {
      TileStep<Phase, true>(grid, layers, tile).run();
    } else {
      TileStep<Phase, false>(grid, layers, tile).run();
    }
  }
}

}  // namespace

void run_phase_here(int phase, const TileGrid& grid, std::span<TiledLayer> layers,
                    std::span<AwakeTile> tiles) {
  (phase == 0 ? run_tiles<0> : phase == 1 ? run_tiles<1> : run_tiles<2>)(grid, layers, tiles);
}

}  // namespace cellc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellc {

void run_phase(int phase, const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles) {
  CELLC_DISPATCH(run_phase_here)(phase, grid, layers, tiles);
}

}  // namespace cellc
#endif

#pragma once

#include "runtime/simulation/tile_kernel.hpp"

namespace cellc {

/// All three phases of a step, on every tile of every layer. `tiles` holds them all, in memory order.
void run_all_phases(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles);

}  // namespace cellc

#pragma once

#include <map>
#include <mutex>

#include "runtime/simulation/tile_kernel.hpp"

namespace cellc {

/// Takes steps in which no tile sleeps. They read only the layers' states and write only the next states:
/// afterwards, the outputs and drives in a `TiledLayer` are out of date.
class DenseStep {
 public:
  /// On a smaller grid, the phases one after another are as fast.
  static bool suits(const TileGrid& grid, std::size_t layers);

  /// All three phases. `tiles` holds every tile of every layer, in memory order.
  void run(const TileGrid& grid, std::span<TiledLayer> layers, std::span<AwakeTile> tiles);

 private:
  std::vector<Ring>& rings_of_band(int band, const TileGrid& grid, std::size_t layers);

  std::mutex rings_mutex_;
  std::map<int, std::vector<Ring>> rings_;
};

}  // namespace cellc

#include "runtime/simulation/dense_step.hpp"

#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"
#include "tests/simulation/plain_network.hpp"

namespace cellc {
namespace {

/// Every layer of a network, about to take a step from gray states.
struct AwakeStage {
  AwakeStage(const Wiring& wiring, const ArrayState& array, const TileGrid& grid, const Mismatch& mismatch) {
    std::map<int, int> places;
    for (int layer = 0; layer < wiring.layer_count(); ++layer) places[layer] = layer;
    for (int layer = 0; layer < wiring.layer_count(); ++layer) {
      layers.emplace_back(wiring, array, grid, places, layer, mismatch).step = {0.1F, 0.2F, 0.12F, 0.04F};
      for (int tile = 0; tile < grid.tiles(); ++tile) tiles.push_back({layer, tile});
    }
  }

  std::vector<float> next_states(const TileGrid& grid) const {
    std::vector<float> states;
    for (const TiledLayer& layer : layers) {
      for (int y = 0; y < grid.size.height; ++y) {
        for (int x = 0; x < grid.size.width; ++x) states.push_back(layer.scratch[grid.tiled_index(x, y)]);
      }
    }
    return states;
  }

  std::vector<TiledLayer> layers;
  std::vector<AwakeTile> tiles;
};

ArrayState random_states(const Wiring& wiring, Size size, Random& random) {
  ArrayState array{size, std::vector<Plane>(wiring.layer_count()),
                   std::vector<std::optional<GrayPlane>>(wiring.layer_count())};
  array.planes.emplace_back(noise_image(size, 0.5, random));
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    GrayPlane states(size);
    for (float& state : states.values()) state = static_cast<float>(3 * random.uniform() - 1.5);
    array.set_states(layer, states);
  }
  return array;
}

}  // namespace

TEST_CASE("a dense step finds exactly what the phases find one after another") {
  Random random(7);
  on_each_vector_target([&] {
    for (int trial = 0; trial < 8; ++trial) {
      const Network network = random_network(random);
      const Wiring wiring(network);
      const TileGrid grid({random.between(1, 100), random.between(400, 700)}, trial % 2 == 0 ? 3 : 9);
      const ArrayState array = random_states(wiring, grid.size, random);
      const Mismatch mismatch = trial < 6 ? Mismatch{} : Mismatch{.weights = 0.1, .capacitance = 0.1};

      AwakeStage plain(wiring, array, grid, mismatch);
      for (int phase = 0; phase < 3; ++phase) {
        for (const AwakeTile& tile : plain.tiles) plain.layers[tile.layer].refresh_frame(tile.tile, phase);
        run_phase(phase, grid, plain.layers, plain.tiles);
      }
      AwakeStage dense(wiring, array, grid, mismatch);
      DenseStep().run(grid, dense.layers, dense.tiles);

      CHECK((dense.next_states(grid) == plain.next_states(grid)));
      CHECK(std::equal(dense.tiles.begin(), dense.tiles.end(), plain.tiles.begin(),
                       [](const AwakeTile& a, const AwakeTile& b) {
                         return a.error == b.error && a.unrest == b.unrest && a.flipped == b.flipped &&
                                (a.moving.rows == 0) == (b.moving.rows == 0);
                       }));
    }
  });
}

}  // namespace cellc

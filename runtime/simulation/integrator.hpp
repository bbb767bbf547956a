#pragma once

#include <set>
#include <vector>

#include "runtime/simulation/dense_step.hpp"
#include "runtime/simulation/reach.hpp"

namespace cellc {

/// A cell whose state has crossed zero.
struct Flip {
  int layer = 0;  ///< An index into the stage's layers.
  int x = 0;
  int y = 0;
};

/// Integrates some layers under error control, while all others hold.
class Integrator {
 public:
  Integrator(const Wiring& wiring, const std::vector<int>& layers, const ArrayState& array, double tolerance,
             const Mismatch& mismatch);

  /// Takes one step, which ends no later than `latest`. With `stop_when_settled` it takes none, and returns
  /// false, if every cell is at rest or carries a current below the tolerance.
  bool step(double latest, bool stop_when_settled);

  double time() const { return time_; }
  /// The greatest |drive - v| of a cell that was not at rest before the last step.
  double unrest() const { return unrest_; }
  /// Those of the last step.
  const std::vector<Flip>& flips() const { return flips_; }
  /// Indices into the stage's layers.
  std::vector<int> restless_layers() const;

  bool is_on(int layer, int x, int y) const { return layers_[layer].states[grid_.tiled_index(x, y)] > 0; }
  GrayPlane states(int layer) const;
  float state(int layer, Offset cell) const;

 private:
  struct TileStatus {
    bool awake = true;
    std::int64_t needed_in_attempt = -1;
    double asleep_since = 0;
    double alarm = 0;
  };

  /// The longest steps at which a layer cannot ring.
  struct StableLength {
    double by_itself = 0;
    double in_its_group = 0;
  };

  std::int64_t index_of(int layer, int tile) const { return std::int64_t{layer} * grid_.tiles() + tile; }
  std::array<float, tile_cells> present_states(int layer, int tile) const;
  double choose_length(double latest);
  void run(int phase, std::size_t first_tile);
  void refresh_frames(int phase);
  void survey(double length);
  bool too_busy_to_sleep() const;
  void choose_method();
  void step_densely();
  void wake(std::int64_t index);
  void wake_readers(int layer, int tile, TilePart part);
  bool fall_asleep(const AwakeTile& tile, double length);
  void accept();

  double tolerance_;
  TileGrid grid_;
  std::vector<TiledLayer> layers_;
  std::vector<std::vector<Reach>> readers_;
  std::vector<StableLength> stable_length_;

  std::vector<AwakeTile> awake_;
  std::vector<TileStatus> status_;
  std::set<std::pair<double, std::int64_t>> alarms_;

  DenseStep dense_step_;
  bool dense_ = false;  ///< So much moves that no tile sleeps.

  double time_ = 0;
  double next_length_;
  std::int64_t attempt_ = 0;
  double unrest_ = 0;
  std::vector<Flip> flips_;
};

}  // namespace cellc

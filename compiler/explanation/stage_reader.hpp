#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/explanation/plane_builder.hpp"
#include "compiler/explanation/reading.hpp"
#include "runtime/network/race_freedom.hpp"
#include "runtime/network/wiring.hpp"

namespace cellc {

/// Works out what a stage leaves in its layers, as planes, and adds to a `Reading` what that rests on.
class StageReader {
 public:
  /// `outputs` has an entry for each of the wiring's planes. Each stage updates it.
  StageReader(const Wiring& wiring, const ReadingOptions& options, PlaneBuilder& builder, Reading& reading,
              std::vector<LayerOutput>& outputs);

  void settle(const std::vector<int>& layers);
  /// One step of a discrete-time network.
  void step(const std::vector<int>& layers);
  /// Makes `layers` one `External` node, and notes the obstacle.
  void give_up(const std::vector<int>& layers, const std::string& reason);

 private:
  /// At every moment of the stage, a cell of `low` is at +1, and a cell that is not of `high` is at -1.
  struct Bounds {
    PlaneId low = 0;
    PlaneId high = 0;
  };

  /// Which current: the one at the end of the stage, or a bound on all of them during it.
  enum class Moment { last, lowest, highest };

  /// A group of layers that all move one way, each up or down.
  struct Wave {
    std::map<int, bool> rises;
    std::vector<int> heads;  ///< Every loop runs through one of these.
    std::vector<int> gates;  ///< The others, each after those that it reads.
    std::optional<int> number;
  };

  std::optional<std::string> unreadable(const std::vector<int>& group) const;
  bool reads_moving_layer(const std::vector<int>& group) const;
  std::int64_t excess(int layer) const;
  Bounds bounds_of(const LayerOutput& output) const;
  Current current(int layer, Moment moment);
  void set_output(int layer, PlaneId plane);
  void require(Hazard hazard, int layer, PlaneId plane, std::optional<int> wave = {});

  void settle_gate(int layer);

  Wave plan_wave(const CooperativeGroup& group);
  void settle_wave(const Wave& wave);
  PlaneId advanced(int layer, bool rises, PlaneId seeds);
  void find_wave_end(const Wave& wave, const std::map<int, PlaneId>& seeds);
  void require_wave_to_stop(int layer, bool rises, bool is_fed_in_motion);

  const Wiring& wiring_;
  const ReadingOptions& options_;
  PlaneBuilder& builder_;
  Reading& reading_;
  std::vector<LayerOutput>& outputs_;
  std::map<int, Bounds> moving_;  ///< The layers of the stage that have been read so far.
  int waves_ = 0;
};

}  // namespace cellc

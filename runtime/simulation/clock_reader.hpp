#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/grid/recurrence.hpp"
#include "runtime/simulation/integrator.hpp"

namespace cellc {

/// Reads a free-running array: each cell as its own clock rises. Far cells may be many cycles apart, so
/// several readings can be open at once.
class ClockReader {
 public:
  ClockReader(const Wiring& wiring, const step::FreeRun& stage, Size size);

  /// Call it after each step. It says whether a cycle has ended on every cell.
  bool read(const Integrator& integrator);

  std::int64_t cycles_ended() const { return cycles_ended_; }
  /// The stage's layers, once the wanted reading is whole.
  const std::optional<std::vector<BitPlane>>& result() const { return result_; }

 private:
  struct Reading {
    std::vector<BitPlane> layers;
    std::int64_t cells = 0;
  };

  void close(std::vector<BitPlane> layers);

  const step::FreeRun& stage_;
  Size size_;
  int clock_ = 0;
  std::vector<int> compared_;
  std::vector<std::int64_t> rises_;
  std::map<std::int64_t, Reading> open_;
  std::int64_t cycles_ended_ = 0;
  std::optional<std::vector<BitPlane>> previous_;
  Recurrence<std::vector<BitPlane>> recurrence_;
  std::optional<std::vector<BitPlane>> result_;
};

}  // namespace cellc

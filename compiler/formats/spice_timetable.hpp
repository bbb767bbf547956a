#pragma once

#include <cstdint>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// A stretch of time in which one step of the schedule is switched on. Times are in units of R = C = 1.
struct Phase {
  double start = 0;
  double end = 0;
  std::vector<std::string> moving;
  std::vector<step::Assignment> loads;  ///< No layer is both set and read.
};

/// A schedule for a circuit, which has no controller to see that a stage has settled or that a loop may end.
struct Timetable {
  Network network;  ///< With a spare layer for each plane that a `load` both sets and reads.
  std::vector<Phase> phases;
};

/// Simulates the network on `images` to learn how many passes each loop takes and how long each stage needs,
/// and allows half as long again.
Timetable make_timetable(Network network, const std::vector<Plane>& images);

}  // namespace cellc

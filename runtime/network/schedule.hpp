#pragma once

#include <vector>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// What the digital controller drives.
class CellArray {
 public:
  virtual ~CellArray() = default;

  /// `last` says that no layer will move after this stage.
  virtual void settle(const step::Settle& stage, bool last) = 0;
  virtual void free_run(const step::FreeRun& stage, bool last) = 0;
  virtual void load(const step::Load& load) = 0;
  /// The output of each of the wiring's planes.
  virtual const std::vector<Plane>& planes() const = 0;
};

/// Runs the network's schedule, or with `stop_in_last_stage` all of it up to and with its last stage.
/// A loop that can never become stable is a `Refusal` that gives its period.
void run_schedule(const Wiring& wiring, CellArray& array, bool stop_in_last_stage);

}  // namespace cellc

#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// A loop was neither stable nor seen to cycle within the passes that the caller allowed.
class OutOfPasses : public std::runtime_error {
 public:
  OutOfPasses() : std::runtime_error("a loop is not yet stable") {}
};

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

/// The layers of a free run that decide whether two readings are the same: outputs, and layers with memory.
/// The others may be caught on their way.
std::vector<std::string> compared_layers(const Network& network, const step::FreeRun& stage);

/// Runs the network's schedule, or with `stop_in_last_stage` all of it up to and with its last stage.
/// A loop that can never become stable is a `Refusal` that gives its period.
void run_schedule(const Wiring& wiring, CellArray& array, bool stop_in_last_stage,
                  std::optional<std::int64_t> most_passes = {});

}  // namespace cellc

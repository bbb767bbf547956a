#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/grid/plane.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

constexpr double default_tolerance = 1e-3;

/// Each cell's own errors, drawn evenly from +-the given share of the nominal value.
struct Mismatch {
  double weights = 0;  ///< Of every entry of A and B, and of I.
  double capacitance = 0;
  std::uint64_t seed = 0;
  std::optional<std::string> only_layer;

  bool any() const { return weights > 0 || capacitance > 0; }
};

/// Receives the time since the run began, and the state of every layer.
using StateObserver = std::function<void(double time, std::vector<GrayPlane> states)>;

struct SimulationOptions {
  /// The `dt` engine: iterate the sign equation instead of integrating.
  bool sign_equation = false;

  /// The integrator's accuracy. Without it, and without any option below that looks into the transient, a
  /// stage that is free of races goes straight to the result that every timing gives.
  std::optional<double> tolerance;
  /// Stop at this time of the last `settle`.
  std::optional<double> until;
  Mismatch mismatch;
  bool keep_states = false;
  /// Called at the start, about every `observe_every` of time, and after each stage and load. For it, a step
  /// of the sign equation takes one unit of time.
  StateObserver observer;
  double observe_every = 0.1;
  /// The observer gets this cell of the grid alone, as planes of 1x1, which costs next to nothing.
  std::optional<Offset> observed_cell;

  /// For a discrete-time network: the steps of each `settle`. Without it, until nothing changes.
  std::optional<std::int64_t> steps;
  /// Initial states, by layer name, in place of the network's.
  std::map<std::string, Plane> initial_states;
  /// For each loop or free run that goes on until stable. Beyond it, `OutOfPasses` is thrown.
  std::optional<std::int64_t> most_passes;
};

struct SimulationResult {
  std::vector<Plane> outputs;     ///< In the network's order; bits where every cell is saturated.
  std::vector<GrayPlane> states;  ///< Of every layer, with `keep_states`.
  double time = 0;                ///< Spent in the stages that were integrated.
};

/// Runs a valid network's schedule on inputs of one size. The result does not depend on the thread count.
/// A stage or loop that never settles is a `Refusal` that names its layers.
SimulationResult simulate(const Network& network, const std::vector<Plane>& inputs,
                          const SimulationOptions& options = {});

}  // namespace cellc

#pragma once

#include <optional>
#include <vector>

#include "compiler/api/input_files.hpp"
#include "runtime/simulation/simulate.hpp"

namespace cellc {

enum class Engine {
  ode,  ///< Integrates the network.
  dt,   ///< Iterates its sign equation.
  ca,   ///< Runs the rule itself.
};

struct RunOptions {
  Engine engine = Engine::ode;
  CompileOptions compile;
  /// Its `sign_equation` follows the engine, and its `steps` the program.
  SimulationOptions simulation;
};

/// A program made ready once, for any number of images.
class Runner {
 public:
  explicit Runner(const Program& program, const RunOptions& options = {});

  /// Takes one plane for each of the program's inputs, all of one size.
  SimulationResult run(const std::vector<Plane>& inputs) const;

  /// The same, but a TNN sees the picture's exact levels.
  SimulationResult run(const LoadedInputs& inputs) const;

  /// Null for a TNN, and under the `ca` engine.
  const Network* network() const { return std::get_if<Network>(&runnable_); }
  const SimulationOptions& simulation() const { return simulation_; }

 private:
  std::variant<Rule, Network, Tnn> runnable_;
  SimulationOptions simulation_;
};

/// The program's outputs, in order.
std::vector<Plane> run(const Program& program, const std::vector<Plane>& inputs,
                       const RunOptions& options = {});

}  // namespace cellc

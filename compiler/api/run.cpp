#include "compiler/api/run.hpp"

namespace cellc {

Runner::Runner(const Program& program, const RunOptions& options) : simulation_(options.simulation) {
  simulation_.sign_equation = options.engine == Engine::dt;
  if (options.engine != Engine::ode && (simulation_.until || simulation_.tolerance)) {
    throw InputError("--until and --tolerance are for the ode engine");
  }
  if (options.engine == Engine::ca) {
    if (simulation_.keep_states || simulation_.observer) throw InputError("the ca engine has no layers, and so no states");
    runnable_ = rule_of(program, "the ca engine");
    return;
  }
  runnable_ = compile(program, options.compile);
  if (network()->discrete_time) simulation_.steps = program.options.steps;
}

SimulationResult Runner::run(const std::vector<Plane>& inputs) const {
  if (network() != nullptr) return simulate(*network(), inputs, simulation_);
  return {.outputs = run_rule(std::get<Rule>(runnable_), inputs)};
}

std::vector<Plane> run(const Program& program, const std::vector<Plane>& inputs, const RunOptions& options) {
  return Runner(program, options).run(inputs).outputs;
}

}  // namespace cellc

#include "compiler/api/run.hpp"

#include "runtime/tnn/run_tnn.hpp"

namespace cellc {

Runner::Runner(const Program& program, const RunOptions& options) : simulation_(options.simulation) {
  simulation_.sign_equation = options.engine == Engine::dt;
  if (options.engine != Engine::ode && (simulation_.until || simulation_.tolerance)) {
    throw InputError("--until and --tolerance are for the ode engine");
  }
  if (const auto* tnn = std::get_if<Tnn>(&program.content)) {
    if (simulation_.until || simulation_.tolerance || simulation_.keep_states || simulation_.observer) {
      throw InputError(
          "a TNN runs exactly, in whole steps, so the options for a transient mean nothing for it");
    }
    runnable_ = *tnn;
    return;
  }
  if (options.engine == Engine::ca) {
    if (simulation_.keep_states || simulation_.observer)
      throw InputError("the ca engine has no layers, and so no states");
    runnable_ = rule_of(program, "the ca engine");
    return;
  }
  runnable_ = compile(program, options.compile);
  if (network()->discrete_time) simulation_.steps = program.options.steps;
}

SimulationResult Runner::run(const std::vector<Plane>& inputs) const {
  if (network() != nullptr) return simulate(*network(), inputs, simulation_);
  if (const auto* rule = std::get_if<Rule>(&runnable_)) return {.outputs = run_rule(*rule, inputs)};
  if (inputs.size() != 1) throw InputError("a TNN takes one input");
  Picture picture = std::visit([](const auto& cells) { return Picture{cells, false}; }, inputs.front());
  return {.outputs = {run_tnn(std::get<Tnn>(runnable_), TnnImage(std::move(picture)))}};
}

SimulationResult Runner::run(const LoadedInputs& inputs) const {
  if (!inputs.exact_picture) return run(inputs.planes);
  return {.outputs = {run_tnn(std::get<Tnn>(runnable_), *inputs.exact_picture)}};
}

std::vector<Plane> run(const Program& program, const std::vector<Plane>& inputs, const RunOptions& options) {
  return Runner(program, options).run(inputs).outputs;
}

}  // namespace cellc

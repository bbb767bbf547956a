#include "runtime/network/validation.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

// Within these bounds no sum or time constant can overflow the simulator's floats.
constexpr double largest_number = 1e15;
constexpr double smallest_component = 1e-18;

[[noreturn]] void reject(const std::string& key, const std::string& fault) {
  throw InputError(fmt::format("{}: {}", key, fault));
}

void check_number(double value, const std::string& key) {
  if (!(std::abs(value) <= largest_number)) {
    reject(key, fmt::format("{} is not a number within +-{:g}", value, largest_number));
  }
}

void check_component(double value, const std::string& key) {
  if (!(value > 0)) reject(key, fmt::format("must be above zero, not {}", value));
  if (value < smallest_component) reject(key, fmt::format("must be at least {:g}", smallest_component));
  check_number(value, key);
}

class Validator {
 public:
  explicit Validator(const Network& network) : network_(network) {}

  void run() {
    for (const NetworkInput& input : network_.inputs) declare(input.name, "inputs", inputs_);
    for (const Layer& layer : network_.layers) declare(layer.name, "layers", layers_);
    for (const NetworkInput& input : network_.inputs) {
      check_number(input.boundary.value, fmt::format("inputs.{}.boundary", input.name));
    }
    for (const Layer& layer : network_.layers) check_layer(layer, "layers." + layer.name);
    for (const Step* step : all_steps(network_.schedule)) check_step(*step);
    if (network_.outputs.empty()) reject("outputs", "a network needs at least one");
    for (const NetworkOutput& output : network_.outputs)
      require_layer(output.layer, "outputs." + output.name);
  }

 private:
  void declare(const std::string& name, const std::string& key, std::set<std::string>& names) {
    if (name.empty()) reject(key + ".name", "must not be empty");
    if (inputs_.contains(name) || layers_.contains(name)) {
      reject(key + ".name", fmt::format("'{}' is the name of two inputs or layers", name));
    }
    names.insert(name);
  }

  void require_layer(const std::string& name, const std::string& key) const {
    if (layers_.contains(name)) return;
    reject(key, inputs_.contains(name) ? fmt::format("'{}' is an input, not a layer", name)
                                       : fmt::format("no layer is called '{}'", name));
  }

  void require_input(const std::string& name, const std::string& key) const {
    if (inputs_.contains(name)) return;
    reject(key, layers_.contains(name) ? fmt::format("'{}' is a layer, not an input", name)
                                       : fmt::format("no input is called '{}'", name));
  }

  void require_layers(const std::vector<std::string>& names, const std::string& key) const {
    std::set<std::string> seen;
    for (const std::string& name : names) {
      require_layer(name, key);
      if (!seen.insert(name).second) reject(key, fmt::format("'{}' is listed twice", name));
    }
  }

  static void check_matrix(const Matrix& matrix, const std::string& key) {
    if (std::max(matrix.width(), matrix.height()) / 2 > limits::radius) {
      reject(key, fmt::format("its radius is over the limit of {}", limits::radius));
    }
    for (const Weight& weight : matrix.weights()) check_number(weight.value, key);
  }

  void check_layer(const Layer& layer, const std::string& key) const {
    check_component(layer.resistance, key + ".R");
    check_component(layer.capacitance, key + ".C");
    check_number(layer.bias, key + ".I");
    check_number(layer.boundary.value, key + ".boundary");
    std::visit(Overloaded{[&](double value) { check_number(value, key + ".initial"); },
                          [&](const std::string& name) { require_input(name, key + ".initial"); }},
               layer.initial);
    for (const Coupling& coupling : layer.feedback) {
      require_layer(coupling.source, key + ".A");
      check_matrix(coupling.matrix, key + ".A." + coupling.source);
    }
    for (const Coupling& coupling : layer.control) {
      require_input(coupling.source, key + ".B");
      check_matrix(coupling.matrix, key + ".B." + coupling.source);
    }
  }

  void check_load(const step::Assignment& assignment) const {
    const std::string key = "schedule.load." + assignment.layer;
    require_layer(assignment.layer, "schedule.load");
    if (const auto* name = std::get_if<std::string>(&assignment.source)) {
      if (!inputs_.contains(*name)) require_layer(*name, key);
    } else {
      check_number(std::get<double>(assignment.source), key);
    }
  }

  void check_free_run(const step::FreeRun& run) const {
    require_layers(run.layers, "schedule.free_run");
    if (!std::ranges::contains(run.layers, run.clock)) {
      reject("schedule.clock", fmt::format("'{}' is not one of the layers that run", run.clock));
    }
    if (run.cycles && *run.cycles < 1) reject("schedule.cycles", "must be at least 1");
    if (network_.discrete_time) reject("schedule.free_run", "needs continuous time");
  }

  void check_step(const Step& step) const {
    std::visit(
        Overloaded{
            [&](const step::Settle& settle) { require_layers(settle.layers, "schedule.settle"); },
            [&](const step::Load& load) {
              for (const step::Assignment& assignment : load.assignments) check_load(assignment);
            },
            [&](const step::Repeat& loop) {
              if (loop.passes < 0) reject("schedule.repeat", "must not be negative");
            },
            [&](const step::UntilStable& loop) { require_layers(loop.layers, "schedule.until_stable"); },
            [&](const step::FreeRun& run) { check_free_run(run); },
        },
        step.action);
  }

  const Network& network_;
  std::set<std::string> inputs_;
  std::set<std::string> layers_;
};

}  // namespace

void validate(const Network& network) {
  Validator(network).run();
}

}  // namespace cellc

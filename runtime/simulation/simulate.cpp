#include "runtime/simulation/simulate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "runtime/network/schedule.hpp"
#include "runtime/simulation/clock_reader.hpp"
#include "runtime/simulation/oscillation_watch.hpp"
#include "runtime/simulation/race_free_stage.hpp"
#include "runtime/simulation/sign_iteration.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

Size checked_size(const Network& network, const std::vector<Plane>& inputs) {
  if (inputs.size() != network.inputs.size()) {
    throw InputError(fmt::format("the network takes {}, not {}", counted(std::ssize(network.inputs), "input"),
                                 inputs.size()));
  }
  if (inputs.empty()) throw InputError("a network with no input has no size");
  const Size size = size_of(inputs.front());
  for (const Plane& input : inputs) {
    if (size_of(input) == size) continue;
    throw InputError(
        fmt::format("the inputs differ in size: {} and {}", to_string(size), to_string(size_of(input))));
  }
  if (network.max_size && (size.width > network.max_size->width || size.height > network.max_size->height)) {
    throw InputError(fmt::format(
        "the image is {}, and this network is right only up to {}: compile it with a larger --max-size",
        to_string(size), to_string(*network.max_size)));
  }
  const auto planes = static_cast<double>(2 * network.layers.size() + inputs.size());
  require_memory(planes * size.height * (size.width + BitPlane::word_bits) / 8, "the simulation");
  return size;
}

/// A gray input that is all black and white takes the faster paths as bits.
Plane simplest_form(const Plane& plane) {
  const auto* gray = std::get_if<GrayPlane>(&plane);
  const auto is_binary = [](float value) { return std::abs(value) == 1; };
  if (gray != nullptr && std::ranges::all_of(gray->values(), is_binary)) return to_bits(*gray);
  return plane;
}

class Simulator final : public CellArray {
 public:
  Simulator(const Wiring& wiring, const std::vector<Plane>& inputs, const SimulationOptions& options)
      : wiring_(wiring),
        options_(options),
        tolerance_(options.tolerance.value_or(default_tolerance)),
        array_{checked_size(wiring.network(), inputs), std::vector<Plane>(wiring.layer_count()),
               std::vector<std::optional<GrayPlane>>(wiring.layer_count())} {
    if (options.observed_cell && !array_.size.contains(*options.observed_cell))
      throw InputError("the cell to observe lies outside the grid");
    for (const Plane& input : inputs) array_.planes.push_back(simplest_form(input));
    for (int layer = 0; layer < wiring.layer_count(); ++layer) {
      const auto given = options.initial_states.find(wiring.layer(layer).name);
      array_.set_states(layer, given != options.initial_states.end() ? given->second
                                                                     : value_of(wiring.layer(layer).initial));
    }
    observe();
  }

  void settle(const step::Settle& stage, bool last) override {
    const std::vector<int> layers = wiring_.planes(stage.layers);
    if (wiring_.network().discrete_time) {
      iterate(layers, options_.steps);
    } else if (!transient_matters() && settle_directly(stage, layers)) {
      check_interrupt();
    } else if (options_.sign_equation) {
      iterate(layers, std::nullopt);
    } else if (!layers.empty()) {
      integrate(layers, last, nullptr);
    }
    observe();
  }

  void free_run(const step::FreeRun& stage, bool last) override {
    if (options_.sign_equation) {
      throw InputError(
          "a free-running network rests on its capacitances, which the dt engine does not have: use --engine "
          "ode");
    }
    integrate(wiring_.planes(stage.layers), last, &stage);
    observe();
  }

  void load(const step::Load& load) override {
    std::vector<Plane> values;
    values.reserve(load.assignments.size());
    for (const step::Assignment& assignment : load.assignments) values.push_back(value_of(assignment.source));
    for (std::size_t i = 0; i < values.size(); ++i) {
      array_.set_states(wiring_.plane(load.assignments[i].layer), std::move(values[i]));
    }
    observe();
  }

  const std::vector<Plane>& planes() const override { return array_.planes; }

  SimulationResult result() const {
    SimulationResult result{.time = time_};
    for (const NetworkOutput& output : wiring_.network().outputs) {
      result.outputs.push_back(array_.planes[wiring_.plane(output.layer)]);
    }
    if (options_.keep_states) result.states = all_states();
    return result;
  }

 private:
  Plane value_of(const StateSource& source) const {
    const auto* name = std::get_if<std::string>(&source);
    return name != nullptr ? array_.planes[wiring_.plane(*name)] : array_.uniform(std::get<double>(source));
  }

  bool transient_matters() const {
    if (options_.observer) return true;
    return !options_.sign_equation &&
           (options_.tolerance || options_.until || options_.mismatch.any() || options_.keep_states);
  }

  bool settle_directly(const step::Settle& stage, const std::vector<int>& layers) {
    const auto [plan, is_new] = plans_.try_emplace(&stage);
    if (is_new) plan->second = find_race_freedom(wiring_, layers);
    return plan->second && settle_without_races(wiring_, *plan->second, array_);
  }

  void iterate(const std::vector<int>& layers, std::optional<std::int64_t> steps) {
    double last_look = time_;
    iterate_signs(wiring_, layers, array_, steps, [&] {
      if (!options_.observer || ++time_ < last_look + options_.observe_every) return;
      last_look = time_;
      observe();
    });
  }

  void integrate(const std::vector<int>& layers, bool last, const step::FreeRun* free_run) {
    const Progress progress("integrating");
    Integrator integrator(wiring_, layers, array_, tolerance_, options_.mismatch);
    OscillationWatch watch(wiring_, layers, array_.size, tolerance_);
    const double end = last ? options_.until.value_or(never) : never;
    std::optional<ClockReader> reader;
    if (free_run != nullptr && end == never) reader.emplace(wiring_, *free_run, array_.size);

    const double start = time_;
    double next_look = options_.observer ? options_.observe_every : never;
    while (integrator.time() < end && !(reader && reader->result()) &&
           integrator.step(std::min(end, next_look), end == never)) {
      time_ = start + integrator.time();
      if (integrator.time() >= next_look) {
        observe_moving(layers, integrator);
        next_look += options_.observe_every;
      }
      if (reader && reader->read(integrator)) watch.restart();
      if (reader && !free_run->cycles && reader->cycles_ended() == options_.most_passes) throw OutOfPasses();
      if (end == never) watch.check(integrator);
      if (end != never) progress.update(integrator.time() / end);
      if (reader && free_run->cycles)
        progress.update(static_cast<double>(reader->cycles_ended()) / static_cast<double>(*free_run->cycles));
      check_interrupt();
    }

    if (reader) return store_reading(*reader, *free_run);
    store_states(layers, integrator);
    if (end == never) {
      for (const int layer : layers) round_to_saturation(layer);
    }
  }

  void store_states(const std::vector<int>& layers, const Integrator& integrator) {
    for (int i = 0; i < std::ssize(layers); ++i) array_.set_states(layers[i], integrator.states(i));
  }

  void store_reading(const ClockReader& reader, const step::FreeRun& stage) {
    if (!reader.result()) {
      throw Refusal(fmt::format("the clock '{}' stopped after {}", stage.clock,
                                counted(reader.cycles_ended(), "cycle")));
    }
    for (std::size_t i = 0; i < stage.layers.size(); ++i) {
      array_.set_states(wiring_.plane(stage.layers[i]), (*reader.result())[i]);
    }
  }

  /// A cell whose drive is exactly +-1 comes ever nearer to saturation, and the stage ends just short of it.
  void round_to_saturation(int layer) {
    const auto* outputs = std::get_if<GrayPlane>(&array_.planes[layer]);
    const double near = 1 - 2 * tolerance_;
    const auto is_near = [&](float output) { return std::abs(output) >= near; };
    if (outputs != nullptr && std::ranges::all_of(outputs->values(), is_near)) {
      array_.planes[layer] = to_bits(*outputs);
    }
  }

  std::vector<GrayPlane> all_states() const {
    require_memory(static_cast<double>(sizeof(float) * array_.size.cells()) * 2 * wiring_.layer_count(),
                   "keeping the states");
    std::vector<GrayPlane> states;
    states.reserve(wiring_.layer_count());
    for (int layer = 0; layer < wiring_.layer_count(); ++layer) states.push_back(array_.states(layer));
    return states;
  }

  std::vector<GrayPlane> states_of(Offset cell) const {
    std::vector<GrayPlane> states;
    states.reserve(wiring_.layer_count());
    for (int layer = 0; layer < wiring_.layer_count(); ++layer)
      states.emplace_back(Size{1, 1}, array_.state(layer, cell));
    return states;
  }

  void observe() const {
    if (!options_.observer) return;
    options_.observer(time_, options_.observed_cell ? states_of(*options_.observed_cell) : all_states());
  }

  void observe_moving(const std::vector<int>& layers, const Integrator& integrator) {
    if (!options_.observed_cell) {
      store_states(layers, integrator);
      return observe();
    }
    const Offset cell = *options_.observed_cell;
    std::vector<GrayPlane> states = states_of(cell);
    for (int i = 0; i < std::ssize(layers); ++i) states[layers[i]].set(0, 0, integrator.state(i, cell));
    options_.observer(time_, std::move(states));
  }

  const Wiring& wiring_;
  const SimulationOptions& options_;
  double tolerance_;
  ArrayState array_;
  std::map<const step::Settle*, std::optional<RaceFreeStage>> plans_;
  double time_ = 0;
};

void check_options(const Network& network, const SimulationOptions& options) {
  const double tolerance = options.tolerance.value_or(default_tolerance);
  if (!(tolerance >= 1e-6 && tolerance <= 0.1)) throw InputError("the tolerance must be from 1e-6 to 0.1");
  if (options.until && !(*options.until >= 0 && *options.until < never)) {
    throw InputError("the time to stop at must be a number, 0 or more");
  }
  if (!(options.mismatch.capacitance < 1)) throw InputError("the mismatch of capacitances must be below 1");
  if ((options.until || options.mismatch.any()) && (options.sign_equation || network.discrete_time)) {
    throw InputError("a time to stop at, and mismatch, need continuous time and the ode engine");
  }
}

}  // namespace

SimulationResult simulate(const Network& network, const std::vector<Plane>& inputs,
                          const SimulationOptions& options) {
  check_options(network, options);
  const Wiring wiring(network);
  Simulator simulator(wiring, inputs, options);
  run_schedule(wiring, simulator, options.until.has_value(), options.most_passes);
  return simulator.result();
}

}  // namespace cellc

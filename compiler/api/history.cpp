#include "compiler/api/history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/automaton/opened_loop.hpp"

namespace cellc {
namespace {

/// Takes a rule's last loop on, so many passes at a time.
class LoopStepper {
 public:
  LoopStepper(const Rule& rule, const OpenedLoop& opened, const RunOptions& options)
      : entry_(runner_for(rule, opened.entry, options)),
        advance_(runner_for(rule, opened.advance, options)),
        finish_(runner_for(rule, opened.finish, options)) {}

  /// A position is the inputs, followed by the loop's state.
  std::vector<Plane> start(std::vector<Plane> position) const {
    for (Plane& plane : entry_.run(position).outputs) position.push_back(std::move(plane));
    return position;
  }

  /// Says whether the state has changed.
  bool advance(std::vector<Plane>& position) const {
    std::vector<Plane> state = advance_.run(position).outputs;
    const auto old = position.end() - std::ssize(state);
    const bool changed = !std::equal(state.begin(), state.end(), old);
    std::ranges::move(state, old);
    return changed;
  }

  std::vector<Plane> outputs(const std::vector<Plane>& position) const {
    return finish_.run(position).outputs;
  }

 private:
  static Runner runner_for(const Rule& rule, const PlaneGraph& graph, const RunOptions& options) {
    return Runner({.content = Rule{.graph = graph, .hand_written = rule.hand_written, .source = rule.source}},
                  options);
  }

  Runner entry_;
  Runner advance_;
  Runner finish_;
};

/// The passes that change something.
std::int64_t count_passes(const Rule& rule, PlaneId loop, const std::vector<Plane>& inputs) {
  run_rule(rule, inputs);  // It refuses a loop that cycles.
  const LoopStepper stepper(rule, open_loop(rule.graph, loop, 1), {.engine = Engine::ca});
  std::int64_t passes = 0;
  for (std::vector<Plane> position = stepper.start(inputs); stepper.advance(position);) ++passes;
  return passes;
}

}  // namespace

History transient_of(const Network& network, const std::vector<Plane>& inputs,
                     const SimulationOptions& options) {
  const bool is_stepped = options.sign_equation || network.discrete_time;
  // A free run ends with what its cells read, each at its own time. That is no moment of the transient.
  const bool ends_in_reading = !options.until && !network.schedule.empty() &&
                               std::holds_alternative<step::FreeRun>(network.schedule.back().action);
  SimulationOptions first_run = options;
  first_run.keep_states = false;
  first_run.observer = [](double, const std::vector<GrayPlane>&) {};
  first_run.observed_cell = Offset{};
  first_run.observe_every = std::numeric_limits<double>::infinity();
  History history{is_stepped ? "step" : "time", simulate(network, inputs, first_run).time};
  for (const Layer& layer : network.layers) history.names.push_back(layer.name);

  history.replay = [&network, &inputs, first_run, ends_in_reading](
                       double interval, std::optional<Offset> cell, const MomentVisitor& visit) {
    SimulationOptions watched = first_run;
    watched.observe_every = interval;
    watched.observed_cell = cell;
    std::vector<Plane> held;
    double held_time = 0;
    watched.observer = [&](double time, std::vector<GrayPlane> states) {
      if (!held.empty()) visit(held_time, held);
      held.assign(std::move_iterator(states.begin()), std::move_iterator(states.end()));
      held_time = time;
    };
    simulate(network, inputs, watched);
    if (!ends_in_reading) visit(held_time, held);
  };
  return history;
}

std::optional<History> generations_of(const Rule& rule, const std::vector<Plane>& inputs,
                                      const RunOptions& options) {
  const std::optional<PlaneId> loop = last_loop(rule.graph);
  if (!loop) return std::nullopt;
  const std::optional<std::int64_t> counted_passes =
      std::get<node::Loop>(rule.graph.nodes[*loop].operation).passes;
  const std::int64_t passes = counted_passes ? *counted_passes : count_passes(rule, *loop, inputs);
  History history{"generation", static_cast<double>(passes)};
  for (const GraphOutput& output : rule.graph.outputs) history.names.push_back(output.name);

  history.replay = [rule, &inputs, options, id = *loop, passes](double interval, std::optional<Offset> cell,
                                                                const MomentVisitor& visitor) {
    const auto visit = [&](std::int64_t pass, std::vector<Plane> planes) {
      for (Plane& plane : planes) {
        if (cell) plane = cut_out(plane, *cell, {1, 1});
      }
      visitor(static_cast<double>(pass), planes);
    };
    const std::int64_t stride = std::llround(interval);
    const LoopStepper stepper(rule, open_loop(rule.graph, id, stride), options);
    std::vector<Plane> position = stepper.start(inputs);
    visit(0, stepper.outputs(position));
    for (std::int64_t turn = 1; turn <= passes / stride; ++turn) {
      stepper.advance(position);
      visit(turn * stride, stepper.outputs(position));
    }
    if (passes % stride == 0) return;
    LoopStepper(rule, open_loop(rule.graph, id, passes % stride), options).advance(position);
    visit(passes, stepper.outputs(position));
  };
  return history;
}

}  // namespace cellc

// Three Muller C-elements in a ring count six phases in each cell. Each waits for the one before it over the
// whole block that the rule reads, so no cell is ever more than one phase from a cell that it depends on.
//
//   phase   tick tock turn   master            slave
//     0      +    +    +     cleared
//     1      -    +    +                       the gates settle on it
//     2      -    -    +                       ...
//     3      -    -    -     set if next is on
//     4      +    -    -                       once all ticks round it are up: cleared if the master is off
//     5      +    +    -                       set if the master is on
//
// The latches read the counter themselves, so no layer decodes a phase. As a tick rises, its cell's slave and
// all gates are right, and no slave that they read can move before it has risen: that is when the cell is
// read.

#include "compiler/scheduling/self_timed_loop.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/network/analysis.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

/// A counter layer that is waiting rests at +-2, and is then driven towards 0: so a phase lasts at least ln 2
/// RC.
constexpr double shortest_phase = 0.69;
/// From a slave's last change to the master's first look.
constexpr double phases_for_gates = 3;
/// A counter's capacitor may be 30% small while the others are 30% large.
constexpr double mismatch_allowance = 1.3 / 0.7;

struct StatePlane {
  std::string slave;
  StateSource entry;
  StateSource next;
};

class SelfTimedLoop {
 public:
  explicit SelfTimedLoop(Network& network) : network_(network) {}

  void build() {
    read_schedule();
    tick_ = add_layer("tick");
    tock_ = add_layer("tock");
    turn_ = add_layer("turn");
    if (std::ranges::any_of(states_, [&](const StatePlane& state) { return is_layer(state.entry); })) {
      load_entries_in_first_cycle();
    }
    const double gate_time = measure_gates();
    const std::size_t first_master = network_.layers.size();
    double latch_time = 0;
    for (const StatePlane& state : states_) {
      const std::string master = add_layer(state.slave + "_master");
      wire_master(layer(master), state.next);
      wire_slave(layer(state.slave), master);
      layer(state.slave).initial = state.entry;
      latch_time = std::max(latch_time, settling_time(layer(state.slave), 1));
    }
    if (first_) wire_slave(layer(*first_), -1.0);
    for (std::size_t i = first_master; i < network_.layers.size(); ++i) {
      latch_time = std::max(latch_time, settling_time(network_.layers[i], 1));
    }

    const double phase = std::max(latch_time, gate_time / phases_for_gates);
    const double capacitance = std::ceil(mismatch_allowance * phase / shortest_phase);
    wire_counter(layer(tick_), turn_, -1, capacitance);
    wire_counter(layer(tock_), tick_, 1, capacitance);
    wire_counter(layer(turn_), tock_, 1, capacitance);

    step::FreeRun run{.clock = tick_, .cycles = cycles_};
    for (const Layer& each : network_.layers) run.layers.push_back(each.name);
    network_.schedule = {{run}};
    network_.notes.erase("minimal");
  }

 private:
  Layer& layer(const std::string& name) { return network_.layers[network_.find_layer(name).value()]; }

  bool is_layer(const StateSource& source) const {
    const auto* name = std::get_if<std::string>(&source);
    return name != nullptr && network_.find_layer(*name);
  }

  StatePlane& state_called(const std::string& name) {
    const auto found =
        std::ranges::find_if(states_, [&](const StatePlane& state) { return state.slave == name; });
    return found != states_.end() ? *found
                                  : states_.emplace_back(StatePlane{name, layer(name).initial, name});
  }

  void read_schedule() {
    bool in_loop = false;
    for (const Step* step : all_steps(network_.schedule)) {
      if (const auto* load = std::get_if<step::Load>(&step->action)) {
        for (const auto& [name, source] : load->assignments)
          (in_loop ? state_called(name).next : state_called(name).entry) = source;
      } else if (const auto* counted = std::get_if<step::Repeat>(&step->action)) {
        // The first reading is of the state before any pass.
        cycles_ = std::min(counted->passes, std::numeric_limits<std::int64_t>::max() - 2) + 1;
        in_loop = true;
      } else if (std::holds_alternative<step::UntilStable>(step->action)) {
        in_loop = true;
      }
    }
    // A state that no step loads still has to hold its start.
    for (const Layer& each : network_.layers) {
      if (each.feedback.empty()) state_called(each.name);
    }
  }

  std::string add_layer(std::string name) {
    while (network_.find_layer(name) || network_.find_input(name)) name += '_';
    network_.layers.push_back({.name = name});
    return name;
  }

  void connect(Layer& reader, const StateSource& source, double weight, Offset reach = {}) const {
    const auto* name = std::get_if<std::string>(&source);
    if (name == nullptr) {
      reader.bias += weight * std::get<double>(source);
      return;
    }
    std::vector<Weight> block;
    for (int dy = -reach.dy; dy <= reach.dy; ++dy) {
      for (int dx = -reach.dx; dx <= reach.dx; ++dx) block.push_back({{dx, dy}, weight});
    }
    (is_layer(source) ? reader.feedback : reader.control).push_back({*name, Matrix::of(block)});
  }

  /// `memory` is what the self-feedback has beyond 1/R. Every sum here stays at least 1 from zero.
  void finish(Layer& finished, double memory, double bias) const {
    connect(finished, finished.name, 1 + memory);
    finished.bias += bias;
    finished.notes["margin"] = 1.0;
    finished.notes["robustness"] = robustness(finished, 1);
  }

  /// A state can start only from an input or a constant. For any other entry, an extra cycle at the start
  /// takes the entries in place of the next values.
  void load_entries_in_first_cycle() {
    first_ = add_layer("first");
    layer(*first_).initial = 1.0;
    for (StatePlane& state : states_) {
      const std::string start = add_layer(state.slave + "_start");
      connect(layer(start), *first_, 1);
      connect(layer(start), state.entry, 1);
      finish(layer(start), 0, -1);
      const std::string choice = add_layer(state.slave + "_choice");
      connect(layer(choice), start, 2);
      connect(layer(choice), *first_, -1);
      connect(layer(choice), state.next, 1);
      finish(layer(choice), 0, 1);
      state = {state.slave, -1.0, choice};
    }
    if (cycles_) ++*cycles_;
  }

  /// Finds how far the gates read, all told, and returns how long they take. The latches have no weights yet.
  double measure_gates() {
    const Wiring wiring(network_);
    std::vector<int> layers(wiring.layer_count());
    std::ranges::iota(layers, 0);
    std::vector<double> ready(layers.size());
    std::vector<std::optional<Offset>> reach(layers.size());
    for (const StatePlane& state : states_) reach[wiring.plane(state.slave)] = Offset{};
    for (const std::vector<int>& group : feedback_groups(wiring, layers)) {
      const int gate = group.front();
      if (wiring.terms(gate).empty() && wiring.layer(gate).bias == 0) continue;
      for (const WiredTerm& term : wiring.terms(gate)) {
        if (term.plane >= wiring.layer_count()) continue;
        ready[gate] = std::max(ready[gate], ready[term.plane]);
        if (!reach[term.plane]) continue;
        const Offset far = *reach[term.plane] + Offset{std::abs(term.offset.dx), std::abs(term.offset.dy)};
        reach[gate] = farther(reach[gate].value_or(far), far);
        reach_ = farther(reach_, far);
      }
      ready[gate] += settling_time(wiring.layer(gate), noted_margin(wiring.layer(gate)).value());
    }
    if (reach_.radius() > limits::radius) {
      throw Refusal(fmt::format(
          "no free-running network: one pass reads {} cells far, and a counter can wait over at most {}",
          reach_.radius(), limits::radius));
    }
    return *std::ranges::max_element(ready);
  }

  static Offset farther(Offset a, Offset b) { return {std::max(a.dx, b.dx), std::max(a.dy, b.dy)}; }
  double block_cells() const { return (2 * reach_.dx + 1) * (2 * reach_.dy + 1); }

  /// A C-element: it changes only when the whole block of `leader` disagrees with it.
  void wire_counter(Layer& counter, const std::string& leader, double sign, double capacitance) {
    const double weight = block_cells() == 1 ? 2 : 1;
    connect(counter, leader, sign * weight, reach_);
    finish(counter, weight * block_cells() - 1, 0);
    counter.capacitance = capacitance;
    counter.initial = 2.0;
    // A fixed boundary would never agree, and the cells at the edge would wait for ever.
    const bool torus = network_.inputs.front().boundary == Boundary::wrap();
    counter.boundary = torus ? Boundary::wrap() : Boundary::copy();
  }

  void wire_master(Layer& master, const StateSource& next) const {
    connect(master, next, 1);
    for (const std::string& counter : {tick_, tock_, turn_}) connect(master, counter, -2);
    finish(master, 5, -1);
  }

  void wire_slave(Layer& slave, const StateSource& master) const {
    const double cells = block_cells();
    connect(slave, master, cells + 1);
    connect(slave, tick_, -1, reach_);
    connect(slave, tock_, cells + 1);
    finish(slave, 2 * cells + 1, cells);
  }

  Network& network_;
  std::vector<StatePlane> states_;
  std::optional<std::int64_t> cycles_;
  std::string tick_;
  std::string tock_;
  std::string turn_;
  std::optional<std::string> first_;  ///< On until the first cycle ends.
  Offset reach_;
};

}  // namespace

Network self_timed_loop(Network staged) {
  SelfTimedLoop(staged).build();
  return staged;
}

}  // namespace cellc

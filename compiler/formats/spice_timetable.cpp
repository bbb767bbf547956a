#include "compiler/formats/spice_timetable.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "runtime/network/schedule.hpp"
#include "runtime/simulation/simulate.hpp"
#include "runtime/support/error.hpp"

namespace cellc {
namespace {

/// A swap goes through spare layers, in two phases.
void part_swaps(Network& network, std::vector<Step>& steps) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (auto* loop = std::get_if<step::Repeat>(&steps[i].action)) part_swaps(network, loop->steps);
    if (auto* loop = std::get_if<step::UntilStable>(&steps[i].action)) part_swaps(network, loop->steps);
    auto* load = std::get_if<step::Load>(&steps[i].action);
    if (load == nullptr) continue;
    std::set<std::string> targets;
    for (const step::Assignment& assignment : load->assignments) targets.insert(assignment.layer);
    step::Load saving;
    for (step::Assignment& assignment : load->assignments) {
      const auto* source = std::get_if<std::string>(&assignment.source);
      if (source == nullptr || !targets.contains(*source)) continue;
      std::string spare = *source + "_spare";
      while (network.find_layer(spare) || network.find_input(spare)) spare += "_";
      network.layers.push_back({.name = spare});
      saving.assignments.push_back({spare, *source});
      assignment.source = spare;
    }
    if (!saving.assignments.empty())
      steps.emplace(steps.begin() + static_cast<std::ptrdiff_t>(i++))->action = saving;
  }
}

/// Runs one step at a time in the simulator, from the states that the step before has left.
class Rehearsal final : public CellArray {
 public:
  Rehearsal(const Network& network, const std::vector<Plane>& images) : stage_(network), images_(images) {
    stage_.schedule.clear();
    perform();
    stage_.schedule.resize(1);
  }

  void settle(const step::Settle& stage, bool /*last*/) override {
    stage_.schedule.front().action = stage;
    const double length = with_time_to_spare(simulate(stage_, images_, options_).time, stage.layers);
    // The next stage is the slower for each volt that this one sinks into saturation, so it is run out.
    options_.until = length;
    perform();
    options_.until.reset();
    add_phase(length, {.moving = stage.layers});
  }

  void free_run(const step::FreeRun& stage, bool /*last*/) override {
    stage_.schedule.front().action = stage;
    // The reading is clocked, so the run need only outlast the error in the clock's period.
    add_phase(std::ceil(1.2 * perform()), {.moving = stage.layers});
  }

  void load(const step::Load& load) override {
    stage_.schedule.front().action = load;
    perform();
    add_phase(0.5, {.loads = load.assignments});
  }

  const std::vector<Plane>& planes() const override { return planes_; }
  std::vector<Phase> phases() && { return std::move(phases_); }

 private:
  double perform() {
    const SimulationResult result = simulate(stage_, images_, options_);
    planes_.clear();
    for (std::size_t layer = 0; layer < stage_.layers.size(); ++layer) {
      options_.initial_states[stage_.layers[layer].name] = result.states[layer];
      planes_.push_back(saturate(result.states[layer]));
    }
    planes_.append_range(images_);
    return result.time;
  }

  double with_time_to_spare(double needed, const std::vector<std::string>& layers) const {
    double slowest = 0;
    for (const std::string& name : layers) {
      slowest = std::max(slowest, stage_.layer(name).resistance * stage_.layer(name).capacitance);
    }
    return std::ceil(1.5 * needed + slowest);
  }

  void add_phase(double length, Phase phase) {
    constexpr std::size_t most_phases = 10'000;
    if (phases_.size() == most_phases) {
      throw Refusal(
          fmt::format("the schedule takes over {} steps, and a netlist must time each one", most_phases));
    }
    phase.start = phases_.empty() ? 0 : phases_.back().end;
    phase.end = phase.start + std::max(length, 0.5);
    phases_.push_back(std::move(phase));
  }

  Network stage_;
  const std::vector<Plane>& images_;
  SimulationOptions options_{.keep_states = true};
  std::vector<Plane> planes_;
  std::vector<Phase> phases_;
};

}  // namespace

Timetable make_timetable(Network network, const std::vector<Plane>& images) {
  part_swaps(network, network.schedule);
  Rehearsal rehearsal(network, images);
  run_schedule(Wiring(network), rehearsal, false);
  return {std::move(network), std::move(rehearsal).phases()};
}

}  // namespace cellc

#include "compiler/verification/budget.hpp"

#include <utility>

#include "runtime/network/wiring.hpp"
#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

// The unit of work is one cell of one layer settling once, which takes about 0.1 microseconds.
constexpr double most_work = 3e7;
constexpr double cells_of_overhead = 200;
constexpr double work_of_a_free_cycle = 4;
constexpr double work_of_a_wave = 100;
constexpr double usual_passes_until_stable = 10;
constexpr double least_work_for_a_cell = 10;
constexpr double most_work_for_a_cell = 1500;
constexpr int deepest_whole_stage = 12;

/// The most groups on a path through the stage. A gate may change its mind once for each before it.
int depth_of_stage(const Wiring& wiring, const step::Settle& stage) {
  std::map<int, int> depths;
  int deepest = 0;
  for (const std::vector<int>& group : feedback_groups(wiring, wiring.planes(stage.layers))) {
    int depth = 1;
    for (const int layer : group) {
      for (const WiredTerm& term : wiring.terms(layer)) {
        if (depths.contains(term.plane)) depth = std::max(depth, depths[term.plane] + 1);
      }
    }
    for (const int layer : group) depths[layer] = depth;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

double work_of_stage(const Wiring& wiring, const step::Settle& stage) {
  const double depth = std::max(1.0, 0.7 * depth_of_stage(wiring, stage));
  double work = 0;
  for (const int layer : wiring.planes(stage.layers)) {
    work += wiring.reads_itself(layer) && !wiring.network().discrete_time ? work_of_a_wave : depth;
  }
  return work;
}

double work_of_steps(const Wiring& wiring, const std::vector<Step>& steps) {
  double work = 0;
  for (const Step& step : steps) {
    work += std::visit(Overloaded{
                           [&](const step::Settle& stage) { return work_of_stage(wiring, stage); },
                           [](const step::Load&) { return 0.1; },
                           [&](const step::Repeat& loop) {
                             return static_cast<double>(loop.passes) * work_of_steps(wiring, loop.steps);
                           },
                           [&](const step::UntilStable& loop) {
                             return usual_passes_until_stable * work_of_steps(wiring, loop.steps);
                           },
                           [](const step::FreeRun& run) {
                             const double cycles =
                                 run.cycles ? static_cast<double>(*run.cycles) : usual_passes_until_stable;
                             return work_of_a_free_cycle * cycles * static_cast<double>(run.layers.size());
                           },
                       },
                       step.action);
  }
  return work;
}

double work_for_a_cell(const Network& network, std::optional<std::int64_t> steps) {
  return work_of_steps(Wiring(network), network.schedule) * static_cast<double>(steps.value_or(1));
}

/// Returns whether there was a stage to part.
bool part_deep_stages(const Wiring& wiring, std::vector<Step>& steps) {
  bool is_parted = false;
  for (Step& step : std::exchange(steps, {})) {
    if (auto* open = std::get_if<step::UntilStable>(&step.action))
      is_parted |= part_deep_stages(wiring, open->steps);
    if (auto* counted = std::get_if<step::Repeat>(&step.action))
      is_parted |= part_deep_stages(wiring, counted->steps);
    const auto* stage = std::get_if<step::Settle>(&step.action);
    if (stage == nullptr || depth_of_stage(wiring, *stage) <= deepest_whole_stage) {
      steps.push_back(std::move(step));
      continue;
    }
    is_parted = true;
    for (const std::vector<int>& group : feedback_groups(wiring, wiring.planes(stage->layers))) {
      step::Settle& part = steps.emplace_back().action.emplace<step::Settle>();
      for (const int layer : group) part.layers.push_back(wiring.layer(layer).name);
    }
  }
  return is_parted;
}

/// Returns whether there was a loop to cut.
bool cut_loops(std::vector<Step>& schedule, std::int64_t passes) {
  bool is_cut = false;
  for (Step& step : schedule) {
    if (auto* open = std::get_if<step::UntilStable>(&step.action))
      is_cut = cut_loops(open->steps, passes) || is_cut;
    if (auto* counted = std::get_if<step::Repeat>(&step.action)) {
      is_cut = cut_loops(counted->steps, passes) || is_cut || counted->passes > passes;
      counted->passes = std::min(counted->passes, passes);
    }
  }
  return is_cut;
}

}  // namespace

SimulationBudget::SimulationBudget(const Network& network, std::optional<std::int64_t> steps)
    : cells_left_(most_work / std::max(least_work_for_a_cell, work_for_a_cell(network, steps))) {}

bool SimulationBudget::allows(Size size) const {
  return cells_of_overhead + static_cast<double>(size.cells()) <= cells_left_;
}

bool SimulationBudget::take(Size size) {
  if (!allows(size)) return false;
  cells_left_ -= cells_of_overhead + static_cast<double>(size.cells());
  return true;
}

std::optional<ShortLoops> with_short_loops(const Rule& rule, const Network& network,
                                           std::optional<std::int64_t> steps) {
  std::optional<ShortLoops> cut;
  Network shorter = network;
  for (const std::int64_t passes : {100, 20, 4}) {
    if (work_for_a_cell(shorter, steps) <= most_work_for_a_cell) break;
    if (!cut_loops(shorter.schedule, passes) && steps <= passes) continue;
    steps = std::min(steps, std::optional(passes));
    cut = {rule, shorter, steps, passes};
    for (Node& node : cut->rule.graph.nodes) {
      if (auto* loop = std::get_if<node::Loop>(&node.operation))
        loop->passes = std::min(loop->passes, std::optional(passes));
    }
  }
  return cut;
}

std::optional<Network> with_shallow_stages(const Network& network) {
  Network parted = network;
  if (network.discrete_time || !part_deep_stages(Wiring(network), parted.schedule)) return std::nullopt;
  return parted;
}

}  // namespace cellc

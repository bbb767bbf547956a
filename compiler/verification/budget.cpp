#include "compiler/verification/budget.hpp"

#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

// The unit of work is one cell of one layer settling once, which takes about 0.1 microseconds.
constexpr double most_work = 3e7;
constexpr double cells_of_overhead = 200;
constexpr double work_of_a_free_cycle = 4;
constexpr double usual_passes_until_stable = 10;
constexpr double least_work_for_a_cell = 10;
constexpr double most_work_for_a_cell = 1000;

double work_for_a_cell(const std::vector<Step>& schedule) {
  double work = 0;
  for (const Step& step : schedule) {
    work += std::visit(Overloaded{
                           [](const step::Settle& stage) { return static_cast<double>(stage.layers.size()); },
                           [](const step::Load&) { return 0.1; },
                           [](const step::Repeat& loop) {
                             return static_cast<double>(loop.passes) * work_for_a_cell(loop.steps);
                           },
                           [](const step::UntilStable& loop) {
                             return usual_passes_until_stable * work_for_a_cell(loop.steps);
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
  return work_for_a_cell(network.schedule) * static_cast<double>(steps.value_or(1));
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

}  // namespace cellc

#include "compiler/scheduling/compile_table.hpp"

#include <fmt/core.h>

#include <numeric>

#include "compiler/scheduling/schedule.hpp"
#include "compiler/synthesis/refusal.hpp"
#include "compiler/synthesis/solver.hpp"

namespace cellc {
namespace {

/// A table that needs more is noise, and the search for its gates would take hours.
constexpr int most_table_gates = 128;
constexpr std::int64_t largest_table_scale = 16;

synthesis::PosedFormula pose_table(const SeenTable& table) {
  synthesis::PosedFormula posed{{PartialFunction(static_cast<int>(table.offsets.size()))}};
  posed.problem.variables.resize(table.offsets.size(), {.planes = 1});
  for (const Offset offset : table.offsets) posed.variables.push_back({{{0, offset}}});
  std::vector<std::int64_t> values(table.offsets.size());
  for (const SeenRow& row : table.rows) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = row.cells[i] ? 1 : -1;
    posed.problem.function.add_row(values, row.on);
  }
  return posed;
}

/// An odd sum is never zero, on rows that were seen or not. An even one has a margin of 2 or more, so its
/// bias can move by 1; in a multiple of the gate that costs less robustness.
void make_sums_odd(synthesis::Cascade& cascade, const synthesis::GateProblem& problem,
                   const synthesis::GateLimits& limits) {
  const std::vector<std::int64_t> margins = synthesis::check_cascade(cascade, problem.function).value();
  for (std::size_t i = 0; i < cascade.size(); ++i) {
    const synthesis::Gate even = cascade[i];
    if (std::accumulate(even.weights.begin(), even.weights.end(), even.bias) % 2 != 0) continue;
    for (std::int64_t scale = 1; scale <= largest_table_scale; ++scale) {
      cascade[i].bias = scale * even.bias + (even.bias > 0 ? -1 : 1);
      for (std::size_t v = 0; v < even.weights.size(); ++v) cascade[i].weights[v] = scale * even.weights[v];
      if (synthesis::within_limits(cascade[i], scale * margins[i] - 1, problem, limits)) break;
    }
  }
}

}  // namespace

Network compile_table(const SeenTable& table, const CompileOptions& options) {
  const synthesis::PosedFormula posed = pose_table(table);
  const synthesis::GateLimits limits = synthesis::limits_of(options);
  synthesis::SearchResult found =
      synthesis::find_cascade(posed.problem, {options.effort, limits, most_table_gates});
  if (!found.cascade && limits.any())
    found = synthesis::find_cascade(posed.problem, {0, {}, most_table_gates});
  if (!found.cascade)
    throw Refusal(
        fmt::format("no network of up to {} layers was found for the cases seen", most_table_gates));
  make_sums_odd(*found.cascade, posed.problem, limits);
  const synthesis::Solution solution = synthesis::wire_cascade(*found.cascade, posed);
  synthesis::require_limits(synthesis::demands_of(solution.gates), options, {}, "the cases seen");

  synthesis::GateCircuit circuit{.inputs = {{table.input}},
                                 .signals = {{synthesis::InputSignal{}, table.boundary, table.input}},
                                 .outputs = {{table.output, solution.size()}},
                                 .minimal = solution.size() == found.lower_bound};
  for (synthesis::WiredGate gate : solution.gates) {
    const auto signal = static_cast<synthesis::SignalId>(circuit.signals.size());
    for (synthesis::Wire& wire : gate.wires)
      wire.signal = wire.signal < 0 ? 1 + synthesis::gate_plane(wire.signal) : 0;
    const std::string name =
        signal == solution.size() ? table.output : fmt::format("{}_{}", table.output, signal);
    circuit.signals.push_back({std::move(gate), table.boundary, name});
    circuit.actions.push_back({synthesis::action::Evaluate{signal}});
  }
  return schedule(circuit);
}

}  // namespace cellc

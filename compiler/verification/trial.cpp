#include "compiler/verification/trial.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/network/schedule.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Two integrations of one analog layer differ by less.
constexpr float gray_tolerance = 0.05F;

std::int64_t passes_allowed(const std::vector<Plane>& inputs) {
  return 200 + 2 * size_of(inputs[0]).cells();
}

/// `rule` with its open loops counted, and with the variables of the outermost ones as its outputs.
Rule with_counted_loops(Rule rule, std::int64_t passes) {
  PlaneGraph& graph = rule.graph;
  const std::vector<PlaneId> top = find_scopes(graph).top;
  graph.outputs.clear();
  for (PlaneId id = 0; id < std::ssize(graph.nodes); ++id) {
    auto* loop = std::get_if<node::Loop>(&graph.nodes[id].operation);
    if (loop == nullptr || loop->passes) continue;
    loop->passes = passes;
    const auto shown = static_cast<int>(std::ranges::binary_search(top, id) ? loop->carried.size() : 0);
    for (int i = 0; i < shown; ++i)
      graph.outputs.push_back({"", graph.add({.operation = node::Part{id, i}})});
  }
  return rule;
}

/// A loop may cycle with a period far too long to wait for.
bool ends_in_time(const Rule& rule, const std::vector<Plane>& inputs) {
  const Rule counted_rule = with_counted_loops(rule, passes_allowed(inputs));
  return counted_rule.graph.outputs.empty() ||
         run_rule(counted_rule, inputs) ==
             run_rule(with_counted_loops(rule, passes_allowed(inputs) + 1), inputs);
}

}  // namespace

WrongCells wrong_cells(const Plane& expected, const Plane& got) {
  WrongCells wrong;
  if (expected == got) return wrong;
  const GrayPlane wanted = to_gray(expected);
  const GrayPlane values = to_gray(got);
  for (int y = 0; y < wanted.height(); ++y) {
    for (int x = 0; x < wanted.width(); ++x) {
      if (std::abs(wanted.at(x, y) - values.at(x, y)) <= gray_tolerance) continue;
      if (wrong.count++ == 0) wrong.first = {x, y};
      if (std::abs(values.at(x, y)) < 1 - gray_tolerance) ++wrong.unsaturated;
    }
  }
  return wrong;
}

std::optional<std::vector<Plane>> TrialPair::expected(const std::vector<Plane>& inputs) const {
  try {
    return ends_in_time(rule, inputs) ? std::optional(run_rule(rule, inputs)) : std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

Outcome TrialPair::run(const TrialImage& image, const std::vector<Plane>& expected,
                       SimulationOptions options) const {
  options.most_passes = 2 * passes_allowed(image.inputs);
  std::vector<Plane> got;
  try {
    got = simulate(network, image.inputs, options).outputs;
  } catch (const OutOfPasses&) {
    return StillRunning{};
  } catch (const Refusal& refusal) {
    return Counterexample{image.inputs,  rule.graph.outputs[0].name, expected[0], std::nullopt, image.origin,
                          refusal.what()};
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const WrongCells wrong = wrong_cells(expected[i], got[i]);
    if (wrong.count == 0) continue;
    const std::string& name = rule.graph.outputs[i].name;
    const std::string fault =
        fmt::format("{} of '{}' {} {}", counted(wrong.count, "cell"), name, wrong.count == 1 ? "is" : "are",
                    wrong.unsaturated == wrong.count ? "not saturated" : "wrong");
    return Counterexample{image.inputs, name, expected[i], got[i], image.origin, fault};
  }
  return Agrees{};
}

Outcome TrialPair::run(const TrialImage& image) const {
  const std::optional<std::vector<Plane>> wanted = expected(image.inputs);
  return wanted ? run(image, *wanted, accurate()) : NoAnswer{};
}

}  // namespace cellc

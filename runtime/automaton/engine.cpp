#include "runtime/automaton/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "runtime/automaton/fixed_point.hpp"
#include "runtime/automaton/loop_driver.hpp"
#include "runtime/automaton/scope_plan.hpp"
#include "runtime/automaton/translation.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using bitwise::PlanStep;
using SharedPlane = std::shared_ptr<const Plane>;

SharedPlane share_plane(Plane plane) {
  return std::make_shared<Plane>(std::move(plane));
}

/// Points at a plane that outlives the pointer.
SharedPlane borrow_plane(const Plane& plane) {
  return {SharedPlane(), &plane};
}

Plane take_plane(const SharedPlane& plane) {
  if (plane.use_count() == 1) return std::move(const_cast<Plane&>(*plane));
  return *plane;
}

/// One run of a graph. What a loop runs again and again is compiled once.
class Evaluation {
 public:
  Evaluation(const PlaneGraph& graph, const std::vector<Plane>& inputs, const ExternalRunner& run_external)
      : graph_(graph),
        inputs_(inputs),
        run_external_(run_external),
        size_(inputs.empty() ? Size{1, 1} : size_of(inputs[0])),
        scopes_(find_scopes(graph)),
        sources_(graph.nodes.size()) {}

  std::vector<Plane> outputs() {
    std::vector<PlaneId> results;
    results.reserve(graph_.outputs.size());
    for (const GraphOutput& output : graph_.outputs) results.push_back(output.plane);
    run_steps(bitwise::plan_scope(graph_, scopes_, scopes_.top, results));
    std::vector<SharedPlane> shared;
    shared.reserve(results.size());
    for (const PlaneId id : results) shared.push_back(values_[id].front());
    values_.clear();
    std::vector<Plane> planes;
    planes.reserve(shared.size());
    for (const SharedPlane& plane : shared) planes.push_back(take_plane(plane));
    return planes;
  }

 private:
  /// A gray plane is followed by its bits, for the taps that read it.
  void store(PlaneId id, SharedPlane plane) {
    std::vector<SharedPlane>& value = values_[id] = {std::move(plane)};
    if (std::holds_alternative<GrayPlane>(*value[0])) value.push_back(share_plane(to_bits(*value[0])));
    sources_[id] = &std::get<BitPlane>(*value.back());
  }

  void run_steps(const std::vector<PlanStep>& steps) {
    for (const PlanStep& step : steps) {
      const PlaneId id = step.nodes.front();
      std::visit(Overloaded{
                     [&](const node::Input& input) { store(id, borrow_plane(inputs_[input.index])); },
                     [&](const node::Local&) { run_locals(step); },
                     [&](const node::FixedPoint& fixed_point) { run_fixed_point(id, fixed_point); },
                     [&](const node::Loop& loop) { run_loop(id, loop); },
                     [&](const node::External& external) { run_block(id, external); },
                     [&](const node::Part& part) { store(id, values_[part.whole][part.index]); },
                     [](const node::Variable&) {},
                 },
                 graph_.nodes[id].operation);
      for (const PlaneId released : step.released) values_.erase(released);
      if (loop_depth_ == 0) forget_programs();
    }
  }

  void forget_programs() {
    programs_.clear();
    solvers_.clear();
    iterations_.clear();
  }

  void run_locals(const PlanStep& step) {
    if (step.stored.empty()) return;
    auto program = programs_.find(step.nodes.front());
    if (program == programs_.end()) {
      bitwise::Translator translator(graph_, step.nodes);
      for (const PlaneId id : step.nodes) translator.translate(id);
      std::vector<bitwise::Signal> outputs;
      outputs.reserve(step.stored.size());
      for (const PlaneId id : step.stored) outputs.push_back(translator.read(id));
      program = programs_.try_emplace(step.nodes.front(), std::move(translator).finish(outputs), size_).first;
    }
    require_memory(
        static_cast<double>(size_.cells()) / 8 * static_cast<double>(values_.size() + step.stored.size()),
        "this rule");
    std::vector<BitPlane> planes;
    while (planes.size() < step.stored.size()) planes.emplace_back(size_);
    program->second.run(sources_, planes);
    for (std::size_t i = 0; i < planes.size(); ++i) store(step.stored[i], share_plane(std::move(planes[i])));
  }

  void run_fixed_point(PlaneId id, const node::FixedPoint& fixed_point) {
    const auto solver = solvers_.try_emplace(id, graph_, fixed_point, scopes_.inside[id], size_).first;
    store(id, share_plane(solver->second.solve(sources_)));
  }

  void run_block(PlaneId id, const node::External& external) {
    std::vector<Plane> reads;
    reads.reserve(external.reads.size());
    for (const PlaneId read : external.reads) reads.push_back(*values_[read].front());
    keep_parts(id, run_external_(external.block, reads));
  }

  template <typename Part>
  void keep_parts(PlaneId id, std::vector<Part> parts) {
    std::vector<SharedPlane>& value = values_[id] = {};
    for (Part& part : parts) value.push_back(share_plane(std::move(part)));
  }

  void run_loop(PlaneId id, const node::Loop& loop) {
    const auto is_local = [&](PlaneId inner) {
      return std::holds_alternative<node::Local>(graph_.nodes[inner].operation);
    };
    const auto is_gray = [&](PlaneId plane) { return values_.contains(plane) && values_[plane].size() > 1; };
    const auto carries_gray = [&](const node::Carried& c) { return is_gray(c.entry) || is_gray(c.next); };
    const bool plain =
        std::ranges::all_of(scopes_.inside[id], is_local) && std::ranges::none_of(loop.carried, carries_gray);
    const std::optional<std::int64_t> period = plain ? run_local_loop(id, loop) : run_general_loop(id, loop);
    if (period) refuse_cycle(id, loop, *period);
  }

  std::optional<std::int64_t> run_local_loop(PlaneId id, const node::Loop& loop) {
    bitwise::Iteration& iteration =
        iterations_.try_emplace(id, graph_, scopes_.inside[id], loop.carried, size_).first->second;
    std::vector<BitPlane> state;
    state.reserve(loop.carried.size());
    for (const node::Carried& carried : loop.carried) state.push_back(*sources_[carried.entry]);
    const auto period = bitwise::drive_loop(state, loop.passes, [&](std::int64_t most, std::int64_t hint) {
      return iteration.advance(state, sources_, most, hint);
    });
    keep_parts(id, std::move(state));
    return period;
  }

  std::optional<std::int64_t> run_general_loop(PlaneId id, const node::Loop& loop) {
    std::vector<Plane> state;
    std::vector<PlaneId> results;
    for (const node::Carried& carried : loop.carried) {
      state.push_back(*values_[carried.entry].front());
      results.push_back(carried.next);
    }
    const std::vector<PlanStep> steps = bitwise::plan_scope(graph_, scopes_, scopes_.inside[id], results);
    ++loop_depth_;
    const auto period = bitwise::drive_loop(state, loop.passes, [&](std::int64_t, std::int64_t) {
      for (std::size_t i = 0; i < state.size(); ++i) store(loop.carried[i].variable, borrow_plane(state[i]));
      run_steps(steps);
      std::vector<Plane> next;
      next.reserve(results.size());
      for (const PlaneId result : results) next.push_back(*values_[result].front());
      state.swap(next);
      return bitwise::Advance{1, state == next};
    });
    --loop_depth_;
    for (const PlaneId inner : scopes_.inside[id]) values_.erase(inner);
    keep_parts(id, std::move(state));
    return period;
  }

  [[noreturn]] void refuse_cycle(PlaneId id, const node::Loop& loop, std::int64_t period) const {
    std::vector<std::string> names;
    for (const node::Carried& carried : loop.carried) {
      const std::string& name = graph_.nodes[carried.variable].name;
      if (!name.empty()) names.push_back("'" + name + "'");
    }
    const SourceSpan& span = graph_.nodes[id].span;
    throw Refusal(fmt::format("{}the loop{} never becomes stable: it cycles with period {}",
                              span.file ? fmt::format("{}:{}: ", span.file->name, span.line()) : "",
                              names.empty() ? "" : " on " + join(names, ", "), period));
  }

  const PlaneGraph& graph_;
  const std::vector<Plane>& inputs_;
  const ExternalRunner& run_external_;
  Size size_;
  Scopes scopes_;
  std::map<PlaneId, std::vector<SharedPlane>> values_;  ///< For a loop or a block, its parts.
  bitwise::PlaneTable sources_;
  int loop_depth_ = 0;
  std::map<PlaneId, bitwise::StripProgram> programs_;
  std::map<PlaneId, bitwise::FixedPointSolver> solvers_;
  std::map<PlaneId, bitwise::Iteration> iterations_;
};

}  // namespace

std::vector<Plane> run_automaton(const PlaneGraph& graph, const std::vector<Plane>& inputs,
                                 const ExternalRunner& run_external) {
  return Evaluation(graph, inputs, run_external).outputs();
}

}  // namespace cellc

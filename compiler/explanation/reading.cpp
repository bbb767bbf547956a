#include "compiler/explanation/reading.hpp"

#include <fmt/core.h>

#include <functional>

#include "compiler/explanation/stage_reader.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

/// A fixed boundary goes before `copy`, as it can express that too. Of fixed ones, only an input's counts.
Boundary natural_boundary(const Wiring& wiring) {
  std::optional<Boundary> fixed;
  std::optional<Boundary> other;
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    for (const WiredTerm& term : wiring.terms(layer)) {
      if (term.offset == Offset{}) continue;
      const Boundary boundary = wiring.boundary(term.plane);
      if (boundary.is_fixed() && term.plane >= wiring.layer_count()) {
        return boundary.value > 0 ? Boundary::on() : Boundary::off();
      }
      if (boundary.is_fixed()) fixed = Boundary::off();
      if (!boundary.is_fixed() && !other) other = boundary;
    }
  }
  return fixed.value_or(other.value_or(Boundary::off()));
}

class ScheduleReader {
 public:
  ScheduleReader(const Wiring& wiring, const ReadingOptions& options, Reading& reading)
      : wiring_(wiring),
        options_(options),
        reading_(reading),
        builder_(reading.graph),
        stages_(wiring, options, builder_, reading, outputs_) {}

  void read() {
    const Network& network = wiring_.network();
    outputs_.resize(network.layers.size());
    for (int i = 0; i < std::ssize(network.inputs); ++i) {
      const std::string& name = network.inputs[i].name;
      reading_.graph.inputs.push_back({name});
      outputs_.emplace_back(builder_.add(node::Input{i}, name, reading_.graph.boundary));
    }
    for (int i = 0; i < wiring_.layer_count(); ++i) outputs_[i] = output_of(wiring_.layer(i).initial);
    run(network.schedule);
    for (const NetworkOutput& output : network.outputs) {
      reading_.graph.outputs.push_back({output.name, saturated_output(wiring_.plane(output.layer))});
    }
  }

 private:
  LayerOutput output_of(const StateSource& source) const {
    const auto* name = std::get_if<std::string>(&source);
    return name != nullptr ? outputs_[wiring_.plane(*name)] : builder_.level(std::get<double>(source));
  }

  PlaneId saturated_output(int layer) {
    if (const PlaneId* plane = std::get_if<PlaneId>(&outputs_[layer])) return *plane;
    const std::string& name = wiring_.layer(layer).name;
    reading_.obstacles.push_back({name, fmt::format("layer '{}' is left unsaturated", name)});
    return builder_.constant(false);
  }

  void run(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      check_interrupt();
      std::visit([&](const auto& action) { perform(action); }, step.action);
    }
  }

  void perform(const step::Load& load) {
    std::vector<LayerOutput> loaded;
    loaded.reserve(load.assignments.size());
    for (const step::Assignment& assignment : load.assignments)
      loaded.push_back(output_of(assignment.source));
    for (std::size_t i = 0; i < loaded.size(); ++i)
      outputs_[wiring_.plane(load.assignments[i].layer)] = loaded[i];
  }

  void perform(const step::FreeRun& stage) {
    stages_.give_up(wiring_.planes(stage.layers), "runs with no controller, so its result rests on timing");
    stages_.settle({});
  }

  void perform(const step::Settle& stage) {
    const std::vector<int> layers = wiring_.planes(stage.layers);
    if (!wiring_.network().discrete_time) return stages_.settle(layers);

    std::optional<std::int64_t> steps = options_.steps;
    const auto is_saturated = [&](int layer) { return std::holds_alternative<PlaneId>(outputs_[layer]); };
    if (steps != 0 && !std::ranges::all_of(layers, is_saturated)) {
      stages_.step(layers);
      if (steps) --*steps;
    }
    const std::set<int> changed(layers.begin(), layers.end());
    // A cell that reads nothing else that moves, and does not turn itself round, is at rest after one step.
    const auto keeps_moving = [&](int layer) {
      const std::vector<WiredTerm>& terms = wiring_.terms(layer);
      return wiring_.layer(layer).self_weight() < 0 ||
             std::ranges::any_of(terms, [&](const WiredTerm& term) { return changed.contains(term.plane); });
    };
    if (steps != 0 && std::ranges::none_of(layers, keeps_moving)) steps = 1;
    repeat(changed, steps, changed, [&] { stages_.step(layers); });
  }

  void perform(const step::Repeat& loop) {
    repeat(changed_by(loop.steps), loop.passes, {}, [&] { run(loop.steps); });
  }

  void perform(const step::UntilStable& loop) {
    const std::vector<int> watched = wiring_.planes(loop.layers);
    repeat(changed_by(loop.steps), std::nullopt, {watched.begin(), watched.end()}, [&] { run(loop.steps); });
  }

  std::set<int> changed_by(const std::vector<Step>& steps) const {
    std::set<int> changed;
    for (const Step* step : all_steps(steps)) {
      std::vector<std::string> names;
      if (const auto* settle = std::get_if<step::Settle>(&step->action)) names = settle->layers;
      if (const auto* free_run = std::get_if<step::FreeRun>(&step->action)) names = free_run->layers;
      if (const auto* load = std::get_if<step::Load>(&step->action)) {
        for (const step::Assignment& assignment : load->assignments) names.push_back(assignment.layer);
      }
      for (const std::string& name : names) changed.insert(wiring_.plane(name));
    }
    return changed;
  }

  /// Reads one pass, with a variable in each layer that it changes.
  void repeat(const std::set<int>& changed, std::optional<std::int64_t> passes, const std::set<int>& watched,
              const std::function<void()>& pass) {
    if (passes == 0) return;
    if (passes == 1) return pass();

    std::map<int, node::Carried> carried;
    for (const int layer : changed) {
      const PlaneId* entry = std::get_if<PlaneId>(&outputs_[layer]);
      const PlaneId variable = add_for(layer, node::Variable{});
      carried[layer] = {variable, entry != nullptr ? *entry : builder_.constant(false)};
      outputs_[layer] = entry != nullptr ? LayerOutput(variable) : LayerOutput(UnknownOutput{});
    }
    pass();

    node::Loop loop{.passes = passes};
    for (auto& [layer, variable] : carried) {
      variable.next = saturated_output(layer);
      loop.carried.push_back(variable);
    }
    if (!passes) require_watched(carried, watched, read_by_pass(reading_.graph, loop));
    const PlaneId whole = reading_.graph.add({.operation = std::move(loop)});
    if (!passes) reading_.open_loops.push_back(whole);
    int index = 0;
    for (const int layer : changed) outputs_[layer] = add_for(layer, node::Part{whole, index++});
  }

  /// A graph's loop ends when nothing changes, but the controller's as soon as the watched layers do not.
  void require_watched(const std::map<int, node::Carried>& carried, const std::set<int>& watched,
                       const std::set<PlaneId>& read) {
    for (const auto& [layer, own] : carried) {
      if (!read.contains(own.variable) || own.next == own.entry || own.next == own.variable) continue;
      bool is_watched = false;
      for (const auto& [other_layer, other] : carried) {
        if (watched.contains(other_layer) && other.entry == own.entry && other.next == own.next)
          is_watched = true;
      }
      if (is_watched) continue;
      const std::string& name = wiring_.layer(layer).name;
      reading_.obstacles.push_back(
          {name, fmt::format("a loop may stop while layer '{}' is still changing", name)});
    }
  }

  PlaneId add_for(int layer, Operation operation) {
    return builder_.add(std::move(operation), wiring_.layer(layer).name, wiring_.boundary(layer));
  }

  const Wiring& wiring_;
  const ReadingOptions& options_;
  Reading& reading_;
  std::vector<LayerOutput> outputs_;
  PlaneBuilder builder_;
  StageReader stages_;
};

}  // namespace

Reading read_network(const Network& network, const ReadingOptions& options) {
  const Wiring wiring(network);
  Reading reading{.graph = {.boundary = options.boundary.value_or(natural_boundary(wiring))}};
  ScheduleReader(wiring, options, reading).read();
  return reading;
}

std::set<PlaneId> read_by_pass(const PlaneGraph& graph, const node::Loop& loop) {
  std::set<PlaneId> read;
  std::vector<PlaneId> pending;
  std::map<PlaneId, PlaneId> entries;  // An inner loop needs those of the variables that its own pass reads.
  auto first = static_cast<PlaneId>(graph.nodes.size());
  for (const node::Carried& carried : loop.carried) {
    pending.push_back(carried.next);
    first = std::min(first, carried.variable);
  }
  while (!pending.empty()) {
    const PlaneId plane = pending.back();
    pending.pop_back();
    if (plane < first || !read.insert(plane).second) continue;
    const auto* inner = std::get_if<node::Loop>(&graph.nodes[plane].operation);
    if (inner != nullptr && inner->passes != 0) {
      for (const node::Carried& carried : inner->carried) {
        entries[carried.variable] = carried.entry;
        pending.push_back(carried.next);
      }
    } else if (entries.contains(plane)) {
      pending.push_back(entries[plane]);
    } else {
      for (const PlaneId operand : operands_of(graph.nodes[plane].operation)) pending.push_back(operand);
    }
  }
  return read;
}

std::string describe(const Obligation& obligation) {
  const char* fault = "";
  switch (obligation.hazard) {
    case Hazard::zero_sum:
      fault = "may have a sum of zero";
      break;
    case Hazard::unsaturated:
      fault = "may rest unsaturated, as its A(0,0) is below 1/R";
      break;
    case Hazard::race:
      fault = "may race with a layer that it reads in the same stage";
      break;
    case Hazard::start:
      fault = "may move both ways from its initial state, so its result can depend on timing";
      break;
  }
  return fmt::format("layer '{}' {}", obligation.layer, fault);
}

}  // namespace cellc

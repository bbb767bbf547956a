#include "compiler/scheduling/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/scheduling/staging.hpp"
#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

using synthesis::Action;
using synthesis::GateCircuit;
using synthesis::SignalId;
using Renaming = std::map<std::string, std::string>;

/// Gives out names that no two planes share.
class PlaneNames {
 public:
  std::string claim(const std::string& wish) {
    std::string name = wish;
    for (int& last = last_suffix_[wish]; !taken_.insert(name).second;)
      name = fmt::format("{}_{}", wish, ++last + 1);
    return name;
  }

  bool is_taken(const std::string& name) const { return taken_.contains(name); }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> last_suffix_;
};

StateSource renamed(StateSource source, const Renaming& names) {
  if (const auto* name = std::get_if<std::string>(&source)) return names.at(*name);
  return source;
}

void rename_steps(std::vector<Step>& steps, const Renaming& names) {
  const auto rename_all = [&](std::vector<std::string>& layers) {
    for (std::string& layer : layers) layer = names.at(layer);
  };
  const Overloaded rename{
      [&](step::Settle& stage) { rename_all(stage.layers); },
      [&](step::Load& load) {
        for (step::Assignment& each : load.assignments)
          each = {names.at(each.layer), renamed(each.source, names)};
      },
      [&](step::Repeat& loop) { rename_steps(loop.steps, names); },
      [&](step::UntilStable& loop) {
        rename_all(loop.layers);
        rename_steps(loop.steps, names);
      },
      [&](step::FreeRun& run) {
        rename_all(run.layers);
        run.clock = names.at(run.clock);
      },
  };
  for (Step& step : steps) std::visit(rename, step.action);
}

bool reads_beyond_cell(const Network& block, const std::string& input) {
  return std::ranges::any_of(block.layers, [&](const Layer& layer) {
    return std::ranges::any_of(layer.control, [&](const Coupling& coupling) {
      return coupling.source == input && coupling.matrix.radius() > 0;
    });
  });
}

void add_load(step::Load load, std::vector<Step>& steps) {
  if (!load.assignments.empty()) steps.push_back({std::move(load)});
}

class Scheduler {
 public:
  Scheduler(const GateCircuit& circuit, const std::vector<Network>& hand_written)
      : circuit_(circuit), hand_written_(hand_written), names_(circuit.signals.size()) {}

  Network run() {
    name_signals();
    for (SignalId id = 0; id < std::ssize(circuit_.signals); ++id) {
      const synthesis::Signal& signal = circuit_.signals[id];
      if (is_input(id)) network_.inputs.push_back({names_[id], circuit_.inputs[id].kind, signal.boundary});
      if (std::holds_alternative<synthesis::BlockSignal>(signal.source)) edge_is_read_.insert(id);
      if (const auto* gate = std::get_if<synthesis::WiredGate>(&signal.source)) {
        for (const synthesis::Wire& wire : gate->wires) {
          if (wire.offset != Offset{}) edge_is_read_.insert(wire.signal);
        }
      }
    }
    network_.schedule = steps_for(circuit_.actions, false);
    for (const synthesis::CircuitOutput& output : circuit_.outputs)
      network_.outputs.push_back({output.name, names_[output.signal]});
    network_.notes["minimal"] = circuit_.minimal;
    return std::move(network_);
  }

 private:
  bool is_input(SignalId id) const { return id < std::ssize(circuit_.inputs); }

  /// Inputs keep their names, and then outputs where they can.
  void name_signals() {
    for (SignalId id = 0; is_input(id); ++id) names_[id] = plane_names_.claim(circuit_.inputs[id].name);
    for (const synthesis::CircuitOutput& output : circuit_.outputs) {
      if (names_[output.signal].empty() && !plane_names_.is_taken(output.name))
        names_[output.signal] = plane_names_.claim(output.name);
    }
    for (std::size_t id = 0; id < names_.size(); ++id) {
      if (!names_[id].empty()) continue;
      const synthesis::Signal& signal = circuit_.signals[id];
      const bool is_state = std::holds_alternative<synthesis::StateSignal>(signal.source);
      names_[id] = plane_names_.claim(is_state && plane_names_.is_taken(signal.name) ? signal.name + "_state"
                                                                                     : signal.name);
    }
  }

  /// Makes `layer` the signal's, with no templates yet. The reference lasts until the next layer is added.
  Layer& add_layer(SignalId id, Layer layer = {}) {
    const synthesis::Signal& signal = circuit_.signals[id];
    layer.name = names_[id];
    layer.boundary = signal.boundary;
    layer.feedback.clear();
    layer.control.clear();
    if (signal.span.file) {
      layer.notes["source"] = fmt::format(
          "{}:{}", std::filesystem::path(signal.span.file->name).filename().string(), signal.span.line());
    }
    layer_of_[id] = network_.layers.size();
    return network_.layers.emplace_back(std::move(layer));
  }

  void couple(Layer& layer, const std::string& source, std::vector<Weight> weights) const {
    std::vector<Coupling>& couplings = network_.find_input(source) ? layer.control : layer.feedback;
    const auto old = std::ranges::find_if(couplings, [&](const Coupling& c) { return c.source == source; });
    if (old == couplings.end()) {
      couplings.push_back({source, Matrix::of(weights)});
      return;
    }
    for (const Weight& weight : old->matrix.weights()) weights.push_back(weight);
    old->matrix = Matrix::of(weights);
  }

  void add_gate(SignalId id) {
    const auto& gate = std::get<synthesis::WiredGate>(circuit_.signals[id].source);
    Layer& layer = add_layer(id);
    layer.bias = static_cast<double>(gate.bias);
    std::map<SignalId, std::vector<Weight>> templates{{id, {{{}, 1}}}};
    for (const synthesis::Wire& wire : gate.wires)
      templates[wire.signal == gate.start ? id : wire.signal].push_back(
          {wire.offset, static_cast<double>(wire.weight)});
    for (auto& [source, weights] : templates) couple(layer, names_[source], std::move(weights));
    if (gate.margin == 0) return;
    layer.notes["margin"] = static_cast<double>(gate.margin);
    layer.notes["robustness"] = robustness(gate);
  }

  /// In a loop, layers whose start matters must be loaded afresh on each pass.
  std::vector<Step> steps_for(std::span<const Action> actions, bool in_loop) {
    const auto is_gates = [](const Action& action) {
      return std::holds_alternative<synthesis::action::Evaluate>(action.what) ||
             std::holds_alternative<synthesis::action::Propagate>(action.what);
    };
    std::vector<Step> steps;
    for (auto first = actions.begin();; ++first) {
      for (; circuit_.one_at_a_time && first != actions.end() && is_gates(*first); ++first) {
        add_stage(plan_stages(circuit_, {first, 1}).front(), in_loop, steps);
      }
      const auto end = std::find_if_not(first, actions.end(), is_gates);
      for (const GateStage& stage : plan_stages(circuit_, {first, end})) add_stage(stage, in_loop, steps);
      if (end == actions.end()) return steps;
      if (const auto* loop = std::get_if<synthesis::action::Loop>(&end->what)) {
        add_loop(*loop, steps);
      } else {
        add_block(std::get<synthesis::action::RunBlock>(end->what), in_loop, steps);
      }
      first = end;
    }
  }

  void add_stage(const GateStage& stage, bool in_loop, std::vector<Step>& steps) {
    step::Load starts;
    step::Settle settle;
    for (const SignalId gate : stage.gates) {
      add_gate(gate);
      settle.layers.push_back(names_[gate]);
      if (const auto start = std::get<synthesis::WiredGate>(circuit_.signals[gate].source).start) {
        if (is_input(*start)) network_.layers.back().initial = names_[*start];
        if (in_loop || !is_input(*start)) starts.assignments.push_back({names_[gate], names_[*start]});
        continue;
      }
      if (!stage.rises.contains(gate)) continue;
      network_.layers.back().initial = stage.rises.at(gate) ? -1.0 : 1.0;
      if (in_loop) starts.assignments.push_back({names_[gate], network_.layers.back().initial});
    }
    add_load(std::move(starts), steps);
    steps.push_back({std::move(settle)});
  }

  void add_loop(const synthesis::action::Loop& loop, std::vector<Step>& steps) {
    const Overloaded source_of{[](bool on) { return StateSource(on ? 1.0 : -1.0); },
                               [&](SignalId id) { return StateSource(names_[id]); }};
    step::Load entry;
    step::Load next;
    std::vector<std::string> states;
    for (const synthesis::action::Carried& carried : loop.carried) {
      states.push_back(add_layer(carried.state).name);
      entry.assignments.push_back({states.back(), std::visit(source_of, carried.entry)});
      next.assignments.push_back({states.back(), std::visit(source_of, carried.next)});
    }
    add_load(std::move(entry), steps);
    std::vector<Step> body = steps_for(loop.body, true);
    add_load(std::move(next), body);
    if (loop.passes) {
      steps.push_back({step::Repeat{*loop.passes, std::move(body)}});
    } else {
      steps.push_back({step::UntilStable{std::move(states), std::move(body)}});
    }
  }

  /// A plane that holds the signal and has this boundary: its own if no other reader minds, or else a copy.
  std::string with_boundary(SignalId id, Boundary wanted, step::Load& copies) {
    Boundary& own = is_input(id) ? network_.inputs[id].boundary : network_.layers[layer_of_.at(id)].boundary;
    if (edge_is_read_.insert(id).second) own = wanted;
    if (own == wanted) return names_[id];
    network_.layers.push_back({.name = plane_names_.claim(names_[id] + "_copy"), .boundary = wanted});
    copies.assignments.push_back({network_.layers.back().name, names_[id]});
    return network_.layers.back().name;
  }

  void add_block(const synthesis::action::RunBlock& run, bool in_loop, std::vector<Step>& steps) {
    const Network& block = hand_written_[run.block];
    if (block.discrete_time) {
      throw SourceError(circuit_.signals[run.layers.front()].span,
                        "a discrete-time network cannot be part of a compiled one",
                        "run the rule with '--engine ca'");
    }
    Renaming planes;
    Renaming originals;  // Loads happen all at once, so none may read a copy.
    step::Load starts;
    for (std::size_t i = 0; i < block.inputs.size(); ++i) {
      const NetworkInput& input = block.inputs[i];
      originals[input.name] = names_[run.inputs[i]];
      planes[input.name] = reads_beyond_cell(block, input.name)
                               ? with_boundary(run.inputs[i], input.boundary, starts)
                               : names_[run.inputs[i]];
    }
    for (std::size_t i = 0; i < block.layers.size(); ++i)
      planes[block.layers[i].name] = names_[run.layers[i]];

    for (std::size_t i = 0; i < block.layers.size(); ++i) {
      const Layer& written = block.layers[i];
      Layer& layer = add_layer(run.layers[i], written);
      layer.notes.erase("margin");
      for (const auto* couplings : {&written.feedback, &written.control}) {
        for (const Coupling& coupling : *couplings)
          couple(layer, planes.at(coupling.source), coupling.matrix.weights());
      }
      const StateSource start = renamed(written.initial, originals);
      const auto* plane = std::get_if<std::string>(&start);
      const bool is_computed = plane != nullptr && !network_.find_input(*plane);
      layer.initial = is_computed ? -1.0 : start;
      if (in_loop || is_computed) starts.assignments.push_back({layer.name, start});
    }
    add_load(std::move(starts), steps);
    std::vector<Step> own = block.schedule;
    rename_steps(own, planes);
    steps.append_range(own);
    if (const std::optional<Size> size = block.max_size) {
      const Size old = network_.max_size.value_or(*size);
      network_.max_size = Size{std::min(old.width, size->width), std::min(old.height, size->height)};
    }
  }

  const GateCircuit& circuit_;
  const std::vector<Network>& hand_written_;
  PlaneNames plane_names_;
  std::vector<std::string> names_;  ///< For each signal.
  std::map<SignalId, std::size_t> layer_of_;
  std::set<SignalId> edge_is_read_;
  Network network_;
};

}  // namespace

Network schedule(const GateCircuit& circuit, const std::vector<Network>& hand_written) {
  return Scheduler(circuit, hand_written).run();
}

}  // namespace cellc

// A gate forgets every transient, so it may settle together with all that it reads. A propagation forgets
// nothing. It may join a stage only if each layer upstream of it there can be started so that it moves one
// way, and that is the way that feeds the propagation. Then no sum on the way is ever further on than its
// last value.

#include "compiler/scheduling/staging.hpp"

namespace cellc {
namespace {

using synthesis::SignalId;

class StagePlanner {
 public:
  explicit StagePlanner(const synthesis::GateCircuit& circuit) : circuit_(circuit) {}

  void place(const synthesis::action::Evaluate& evaluate) {
    join({evaluate.gate}, last_stage_read({evaluate.gate}));
  }

  void place(const synthesis::action::Propagate& propagate) {
    int stage = last_stage_read(propagate.gates);
    std::optional<std::map<SignalId, bool>> directions = directions_in(stage, propagate);
    if (!directions) directions = directions_in(++stage, propagate);
    join(propagate.gates, stage);
    stages_[stage].rises.merge(directions.value());
  }

  std::vector<GateStage> finish() { return std::move(stages_); }

 private:
  const std::vector<synthesis::Wire>& wires_of(SignalId gate) const {
    return std::get<synthesis::WiredGate>(circuit_.signals[gate].source).wires;
  }

  /// -1 for what is at rest throughout, or not yet placed.
  int stage_of(SignalId signal) const { return stage_of_.contains(signal) ? stage_of_.at(signal) : -1; }

  int last_stage_read(const std::vector<SignalId>& gates) const {
    int last = 0;
    for (const SignalId gate : gates) {
      for (const synthesis::Wire& wire : wires_of(gate)) last = std::max(last, stage_of(wire.signal));
    }
    return last;
  }

  void join(const std::vector<SignalId>& gates, int stage) {
    if (stage == std::ssize(stages_)) stages_.emplace_back();
    for (const SignalId gate : gates) {
      stage_of_[gate] = stage;
      stages_[stage].gates.push_back(gate);
    }
  }

  /// The further directions that the stage needs for the propagation to join it. Nothing if they conflict.
  std::optional<std::map<SignalId, bool>> directions_in(int stage,
                                                        const synthesis::action::Propagate& propagate) const {
    std::map<SignalId, bool> rises;
    for (const SignalId gate : propagate.gates) rises[gate] = propagate.least;
    for (std::vector<SignalId> left = propagate.gates; !left.empty();) {
      const SignalId reader = left.back();
      left.pop_back();
      for (const synthesis::Wire& wire : wires_of(reader)) {
        if (stage_of(wire.signal) != stage) continue;
        const bool wanted = rises[reader] == (wire.weight > 0);
        const std::map<SignalId, bool>& fixed = stages_[stage].rises;
        if (!fixed.contains(wire.signal) && rises.emplace(wire.signal, wanted).second)
          left.push_back(wire.signal);
        if ((fixed.contains(wire.signal) ? fixed : rises).at(wire.signal) != wanted) return std::nullopt;
      }
    }
    return rises;
  }

  const synthesis::GateCircuit& circuit_;
  std::vector<GateStage> stages_;
  std::map<SignalId, int> stage_of_;
};

}  // namespace

std::vector<GateStage> plan_stages(const synthesis::GateCircuit& circuit,
                                   std::span<const synthesis::Action> actions) {
  StagePlanner planner(circuit);
  for (const synthesis::Action& action : actions) {
    if (const auto* evaluate = std::get_if<synthesis::action::Evaluate>(&action.what)) {
      planner.place(*evaluate);
    } else {
      planner.place(std::get<synthesis::action::Propagate>(action.what));
    }
  }
  return planner.finish();
}

}  // namespace cellc

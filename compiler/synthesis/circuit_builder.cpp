#include "compiler/synthesis/circuit_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/synthesis/refusal.hpp"
#include "compiler/synthesis/sharing.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

/// A comparator moves at its gain times its input, and must not seem to rest on a faint one.
constexpr int comparator_gain = 1000;
constexpr int formulas_looked_ahead = 16;
/// The simulator's floats have 24 bits, and a chip has far fewer.
constexpr double least_robustness = 0x1p-21;

/// A signal that holds a net, or its complement.
struct Holder {
  SignalId signal = -1;
  bool is_complement = false;
};

class CircuitBuilder {
 public:
  CircuitBuilder(const Netlist& netlist, Solver& solver)
      : netlist_(netlist),
        solver_(solver),
        usage_(find_usage(netlist)),
        names_(name_nets(netlist, usage_)),
        holders_(netlist.size()) {}

  GateCircuit run() {
    circuit_.inputs = netlist_.inputs;
    find_complemented_outputs();
    for (NetId id = 0; id < netlist_.size(); ++id) {
      const auto* loop = std::get_if<net::Loop>(&netlist_[id].source);
      if (loop != nullptr && usage_.is_needed(id) && !loop->carried.empty())
        loop_starts_.insert(loop->carried.front().state);
    }
    for (NetId id = 0; id < netlist_.size(); ++id) {
      check_interrupt();
      if (!usage_.is_needed(id) && id >= std::ssize(netlist_.inputs)) continue;
      std::visit([&](const auto& source) { add(id, source); }, netlist_[id].source);
    }
    circuit_.actions = std::move(scopes_.front());
    for (const CircuitOutput& output : netlist_.outputs)
      circuit_.outputs.push_back({output.name, holders_[output.signal].signal});
    circuit_.minimal = is_minimal();
    return std::move(circuit_);
  }

 private:
  /// An output that is the complement of a fixed point is a fixed point too, and needs no layer more.
  void find_complemented_outputs() {
    for (const CircuitOutput& output : netlist_.outputs) {
      const Formula* formula = netlist_[output.signal].formula();
      if (formula == nullptr || !formula->is_literal() || !formula->is_negated() || formula->radius() > 0)
        continue;
      const NetId point = formula->tap().plane;
      if (!std::holds_alternative<net::FixedPoint>(netlist_[point].source) || usage_.pinned[point]) continue;
      if (netlist_[output.signal].boundary == complement_of(netlist_[point].boundary))
        complemented_.insert(point);
    }
  }

  /// Either one cascade is all that there is, and meets its bound, or every layer is an output.
  bool is_minimal() const {
    std::set<SignalId> outputs;
    for (const CircuitOutput& output : circuit_.outputs) outputs.insert(output.signal);
    const bool only_outputs = circuit_.signals.size() == circuit_.inputs.size() + outputs.size();
    return (only_outputs && outputs.size() == 1) || (cascades_ == 1 && meets_bounds_);
  }

  SignalId add_signal(NetId id, Signal signal) {
    signal.boundary = netlist_[id].boundary;
    signal.span = netlist_[id].span;
    if (signal.name.empty()) signal.name = names_[id];
    circuit_.signals.push_back(std::move(signal));
    return static_cast<SignalId>(circuit_.signals.size()) - 1;
  }

  WiredGate& gate_of(SignalId signal) { return std::get<WiredGate>(circuit_.signals[signal].source); }

  void add(NetId id, const net::Input& input) {
    holders_[id] = {add_signal(id, {InputSignal{input.index}, {}, netlist_.inputs[input.index].name})};
  }

  void add(NetId id, const net::State& /*state*/) {
    if (loop_starts_.contains(id)) scopes_.emplace_back();
    holders_[id] = {add_signal(id, {StateSignal{}})};
    if (netlist_[id].rising) wave_ = {holders_[id].signal};
  }

  void add(NetId id, const Formula& formula) {
    const Net& net = netlist_[id];
    if (net.dissolved || holders_[id].signal >= 0) return;
    if (formula.is_literal() && formula.is_negated() && formula.radius() == 0 &&
        complemented_.contains(formula.tap().plane) &&
        net.boundary == complement_of(netlist_[formula.tap().plane].boundary)) {
      holders_[id] = {holders_[formula.tap().plane].signal};
      return;
    }
    std::optional<Solution> solution = solver_.solve(net, formula, solver_.options().effort);
    if (!solution)
      refuse(net.span, fmt::format("no network was found for '{}' within the limits", names_[id]));
    if (solution->robustness() < least_robustness) {
      refuse(
          net.span,
          fmt::format("the weights in '{}' are too far apart for any layer: its robustness would be {:.2g}",
                      names_[id], solution->robustness()));
    }
    if (solution->size() > 1 && !net.rising && !net.body_of) {
      add_lesser_ones_first(id, solution->size());
      if (std::optional<Solution> shared = solve_with_spares(net, spares_, solution->size(), solver_))
        solution = std::move(shared);
    }
    ++cascades_;
    meets_bounds_ = meets_bounds_ && solution->size() == solution->lower_bound && !net.body_of;
    add_cascade(id, solution->gates);
  }

  /// Brings forward the formulas soon after `id` that read only its cells and take fewer gates, which it may
  /// share.
  void add_lesser_ones_first(NetId id, int gates) {
    const std::vector<Tap> own = netlist_[id].formula()->taps();
    const auto is_own = [&](Tap tap) { return std::ranges::contains(own, tap); };
    for (NetId later = id + 1, looked_at = 0; later < netlist_.size() && looked_at < formulas_looked_ahead;
         ++later) {
      const Net& net = netlist_[later];
      if (!usage_.is_needed(later)) continue;
      if (net.formula() == nullptr || net.body_of) return;
      ++looked_at;
      const std::vector<Tap> taps = net.formula()->taps();
      if (net.dissolved || !std::ranges::all_of(taps, is_own)) continue;
      if (solver_.solve(net, *net.formula(), solver_.options().effort, gates - 1)) add(later, *net.formula());
    }
  }

  void add(NetId id, const net::Gate& chosen) {
    meets_bounds_ = false;
    add_cascade(id, {chosen.gate});
  }

  /// Gates before the last get planes of their own, numbered on from the nets.
  void add_cascade(NetId id, std::vector<WiredGate> gates) {
    const Net& net = netlist_[id];
    const auto first_plane = static_cast<NetId>(holders_.size());
    holders_.resize(holders_.size() + gates.size() - 1);
    for (int index = 0; index < std::ssize(gates); ++index) {
      WiredGate& gate = gates[index];
      const bool is_last = index + 1 == std::ssize(gates);
      const NetId plane = is_last ? id : first_plane + index;
      for (Wire& wire : gate.wires)
        wire.signal = wire.signal < 0 ? first_plane + gate_plane(wire.signal) : wire.signal;
      if (is_last && net.body_of) {
        close_wave(on_signals(gate), net.body_of->least);
        return;
      }
      holders_[plane] = {
          add_gate(id, on_signals(gate), is_last ? names_[id] : fmt::format("{}_{}", names_[id], index + 1))};
      if (!net.rising && !net.body_of) spares_.push_back({plane, gate});
    }
  }

  WiredGate on_signals(WiredGate gate) const {
    if (gate.start) gate.start = holders_[*gate.start].signal;
    for (Wire& wire : gate.wires) {
      const Holder holder = holders_[wire.signal];
      wire = {holder.signal, wire.offset, holder.is_complement ? -wire.weight : wire.weight};
    }
    tidy_wires(gate);
    return gate;
  }

  SignalId add_gate(NetId id, WiredGate gate, std::string name) {
    const bool is_in_wave =
        std::ranges::any_of(gate.wires, [&](const Wire& wire) { return wave_.contains(wire.signal); });
    const SignalId signal = add_signal(id, {std::move(gate), {}, std::move(name)});
    if (is_in_wave) {
      wave_.insert(signal);
    } else {
      scopes_.back().push_back({action::Evaluate{signal}});
    }
    return signal;
  }

  /// Makes `gate` the layer of the fixed point in hand. A cell first moves while it is still at its start.
  void close_wave(WiredGate gate, bool least) {
    const SignalId head = *wave_.begin();
    for (Wire& wire : gate.wires) {
      if (wire.signal == head && wire.offset == Offset{})
        gate.bias += (least ? -1 : 1) * std::exchange(wire.weight, 0);
    }
    tidy_wires(gate);
    circuit_.signals[head].source = std::move(gate);
  }

  void add(NetId id, const net::FixedPoint& point) {
    const bool is_complement = complemented_.contains(id);
    holders_[id] = {*wave_.begin(), is_complement};
    action::Propagate propagate{{wave_.begin(), wave_.end()}, point.least != is_complement};
    std::rotate(propagate.gates.begin(), propagate.gates.begin() + 1, propagate.gates.end());
    if (is_complement) {
      for (const SignalId signal : wave_) {
        circuit_.signals[signal].boundary = complement_of(circuit_.signals[signal].boundary);
        gate_of(signal).bias *= -1;
        for (Wire& wire : gate_of(signal).wires) wire.weight *= wave_.contains(wire.signal) ? 1 : -1;
      }
    }
    wave_.clear();
    scopes_.back().push_back({std::move(propagate)});
  }

  void add(NetId /*id*/, const net::Loop& loop) {
    if (loop.carried.empty()) return;
    const auto signal_for = [&](Level level) {
      const auto* net = std::get_if<NetId>(&level);
      return net != nullptr ? Level(holders_[*net].signal) : level;
    };
    action::Loop made{{}, loop.passes, std::move(scopes_.back())};
    scopes_.pop_back();
    spares_.clear();  // Their layers are a pass behind the states.
    for (const action::Carried& carried : loop.carried) {
      made.carried.push_back(
          {holders_[carried.state].signal, signal_for(carried.entry), signal_for(carried.next)});
    }
    scopes_.back().push_back({std::move(made)});
  }

  void add(NetId id, const net::LoopResult& result) { holders_[id] = holders_[result.state]; }

  void add(NetId id, const net::Block& block) {
    action::RunBlock run{block.block};
    for (const NetId read : block.reads) run.inputs.push_back(holders_[read].signal);
    for (NetId layer = id + 1; layer <= id + block.layers; ++layer) {
      run.layers.push_back(add_signal(layer, {BlockSignal{}}));
      holders_[layer] = {run.layers.back()};
    }
    meets_bounds_ = false;
    scopes_.back().push_back({std::move(run)});
  }

  void add(NetId /*id*/, const net::BlockLayer& /*layer*/) {}

  /// With no bias it stays at its start, which is off, where its input is zero.
  void add(NetId id, const net::Comparator& comparator) {
    const int gain = std::min(comparator_gain, solver_.options().max_weight.value_or(comparator_gain));
    holders_[id] = {add_signal(id, {WiredGate{{{holders_[comparator.gray].signal, {}, gain}}}})};
    scopes_.back().push_back({action::Propagate{{holders_[id].signal}}});
  }

  const Netlist& netlist_;
  Solver& solver_;
  const Usage usage_;
  const std::vector<std::string> names_;
  std::vector<Holder> holders_;
  std::set<NetId> loop_starts_;
  std::set<NetId> complemented_;  ///< Fixed points whose layers hold their complements.
  /// The top, and each loop that is open.
  std::vector<std::vector<Action>> scopes_ = std::vector<std::vector<Action>>(1);
  std::set<SignalId> wave_;  ///< The open fixed point's layer, and the gates that it feeds.
  std::vector<SpareGate> spares_;
  int cascades_ = 0;
  bool meets_bounds_ = true;
  GateCircuit circuit_;
};

}  // namespace

GateCircuit build_circuit(const Netlist& netlist, Solver& solver) {
  return CircuitBuilder(netlist, solver).run();
}

}  // namespace cellc::synthesis

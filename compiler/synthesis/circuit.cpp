#include "compiler/synthesis/circuit.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/synthesis/gate.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc::synthesis {
namespace {

class CircuitPrinter {
 public:
  explicit CircuitPrinter(const GateCircuit& circuit) : circuit_(circuit) {
    for (const Signal& signal : circuit.signals) ++uses_of_name_[signal.name];
  }

  std::string name(SignalId id) const {
    const std::string& wish = circuit_.signals[id].name;
    return uses_of_name_.at(wish) > 1 ? fmt::format("{}#{}", wish, id) : wish;
  }

  std::string lines(const std::vector<Action>& actions, const std::string& indent) const {
    const Overloaded describe{
        [&](const action::Evaluate& evaluate) { return equation(evaluate.gate); },
        [&](const action::Propagate& propagate) {
          std::string text = propagate.least ? "grow\n" : "shrink\n";
          for (const SignalId gate : propagate.gates) text += indent + "  " + equation(gate);
          return text;
        },
        [&](const action::Loop& loop) {
          return fmt::format("repeat {}, from {}\n{}{}  {}\n",
                             loop.passes ? std::to_string(*loop.passes) : "until stable",
                             loads(loop, &action::Carried::entry), lines(loop.body, indent + "  "), indent,
                             loads(loop, &action::Carried::next));
        },
        [&](const action::RunBlock& block) {
          return fmt::format("{} = hand-written({})\n", names(block.layers), names(block.inputs));
        },
    };
    std::string text;
    for (const Action& action : actions) text += indent + std::visit(describe, action.what);
    return text;
  }

 private:
  std::string names(const std::vector<SignalId>& signals) const {
    std::vector<std::string> listed;
    listed.reserve(signals.size());
    for (const SignalId id : signals) listed.push_back(name(id));
    return join(listed, ", ");
  }

  std::string loads(const action::Loop& loop, Level action::Carried::* level) const {
    const Overloaded describe{[](bool on) { return std::string(on ? "on" : "off"); },
                              [&](SignalId id) { return name(id); }};
    std::vector<std::string> listed;
    listed.reserve(loop.carried.size());
    for (const action::Carried& carried : loop.carried)
      listed.push_back(name(carried.state) + " <- " + std::visit(describe, carried.*level));
    return join(listed, ", ");
  }

  std::string equation(SignalId id) const {
    const auto& gate = std::get<WiredGate>(circuit_.signals[id].source);
    std::string sum = std::to_string(gate.bias);
    for (const Wire& wire : gate.wires) {
      sum += wire.weight < 0 ? " - " : " + ";
      if (std::abs(wire.weight) != 1) sum += fmt::format("{} ", std::abs(wire.weight));
      sum += name(wire.signal);
      if (wire.offset != Offset{}) sum += fmt::format("[{},{}]", wire.offset.dx, wire.offset.dy);
    }
    return fmt::format("{} = sgn({})\n", name(id), sum);
  }

  const GateCircuit& circuit_;
  std::map<std::string, int> uses_of_name_;
};

}  // namespace

double robustness(const WiredGate& gate) {
  std::int64_t total = std::abs(gate.bias);
  for (const Wire& wire : gate.wires) total += std::abs(wire.weight);
  return robustness_of(gate.margin, total);
}

int planes_read(const WiredGate& gate, SignalId self) {
  std::set<SignalId> planes;
  for (const Wire& wire : gate.wires) planes.insert(wire.signal);
  planes.erase(self);
  return static_cast<int>(planes.size());
}

int radius_of(const WiredGate& gate) {
  int farthest = 0;
  for (const Wire& wire : gate.wires) farthest = std::max(farthest, wire.offset.radius());
  return farthest;
}

std::int64_t heaviest_weight(const WiredGate& gate) {
  std::int64_t heaviest = 0;
  for (const Wire& wire : gate.wires) heaviest = std::max(heaviest, std::abs(wire.weight));
  return heaviest;
}

void tidy_wires(WiredGate& gate) {
  std::map<std::pair<SignalId, Offset>, std::int64_t> weights;
  for (const Wire& wire : gate.wires) weights[{wire.signal, wire.offset}] += wire.weight;
  gate.wires.clear();
  for (const auto& [cell, weight] : weights) {
    if (weight != 0) gate.wires.push_back({cell.first, cell.second, weight});
  }
}

std::string to_text(const GateCircuit& circuit) {
  const CircuitPrinter printer(circuit);
  std::string text = printer.lines(circuit.actions, "");
  for (const CircuitOutput& output : circuit.outputs) {
    text += fmt::format("output {} = {}\n", output.name, printer.name(output.signal));
  }
  return text;
}

}  // namespace cellc::synthesis

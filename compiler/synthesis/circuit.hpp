#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc::synthesis {

/// An index into `GateCircuit::signals`.
using SignalId = int;

struct Wire {
  SignalId signal = 0;
  Offset offset;
  std::int64_t weight = 0;
};

/// On where `sum of weight * signal + bias` is positive, with signals at +-1. It never reads its own cell.
struct WiredGate {
  std::vector<Wire> wires;
  std::int64_t bias = 0;
  /// The sum comes no nearer to zero on any input that can occur. Zero for a gate that reads a gray plane.
  std::int64_t margin = 0;
  /// A signal whose one wire, at the centre and positive, enters through the initial state instead of a
  /// template.
  std::optional<SignalId> start;
};

struct InputSignal {
  int index = 0;  ///< Into `GateCircuit::inputs`.
};

/// Holds what an `action::Loop` loads into it.
struct StateSignal {};

/// One layer of an `action::RunBlock`.
struct BlockSignal {};

/// A plane that the network will hold: an input or a layer.
struct Signal {
  std::variant<InputSignal, WiredGate, StateSignal, BlockSignal> source;
  Boundary boundary;  ///< What a wire reads beyond the edge.
  std::string name;   ///< A wish: names may repeat.
  SourceSpan span;
};

/// What a state is loaded with: off, on, or a signal.
using Level = std::variant<bool, SignalId>;

struct Action;

namespace action {

/// Lets a gate settle. The result does not depend on its start, or on how its inputs got where they are.
struct Evaluate {
  SignalId gate = 0;
};

/// Starts these gates off (`least`) or on, and lets them settle together while all else that they read is at
/// rest. Their weights on each other are positive.
struct Propagate {
  std::vector<SignalId> gates;
  bool least = true;
};

struct Carried {
  SignalId state = 0;
  Level entry;
  Level next;
};

/// After the loop, the states hold its results.
struct Loop {
  std::vector<Carried> carried;
  std::optional<std::int64_t> passes;  ///< Nothing: until a pass changes no state.
  std::vector<Action> body;
};

/// Runs hand-written layers from their initial states.
struct RunBlock {
  int block = 0;                 ///< Into `Rule::hand_written`.
  std::vector<SignalId> inputs;  ///< One for each input of the block.
  std::vector<SignalId> layers;  ///< One for each layer of the block.
};

}  // namespace action

struct Action {
  std::variant<action::Evaluate, action::Propagate, action::Loop, action::RunBlock> what;
};

struct CircuitOutput {
  std::string name;
  SignalId signal = 0;  ///< Never an input.
};

/// A rule as threshold gates, with no word of stages. Doing the actions one after another gives the outputs.
struct GateCircuit {
  std::vector<GraphInput> inputs;  ///< Signal i is input i.
  std::vector<Signal> signals;
  std::vector<Action> actions;
  std::vector<CircuitOutput> outputs;
  /// It is proved that no cascade has fewer gates, among those that read earlier gates at the same cell.
  bool minimal = false;
  bool one_at_a_time = false;  ///< No two layers may settle together.
};

/// The relative error that all of a gate's weights may have at once, its self-feedback of 1 among them.
double robustness(const WiredGate& gate);

/// How many planes the gate that is signal `self` reads, itself apart.
int planes_read(const WiredGate& gate, SignalId self);

/// The farthest read, and the largest weight.
int radius_of(const WiredGate& gate);
std::int64_t heaviest_weight(const WiredGate& gate);

/// Sorts the wires, adds up those that read one cell and drops those of no weight.
void tidy_wires(WiredGate& gate);

/// One line for each action, for `--dump`.
std::string to_text(const GateCircuit& circuit);

}  // namespace cellc::synthesis

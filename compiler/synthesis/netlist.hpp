#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/synthesis/circuit.hpp"
#include "compiler/synthesis/formula.hpp"

namespace cellc::synthesis {

/// An index into `Netlist::nets`, and so the `plane` of a formula's taps. A net names only earlier nets.
using NetId = int;

namespace net {

struct Input {
  int index = 0;
};

/// The present value of a loop's variable, or the present iterate of a fixed point.
struct State {};

/// The nets from `iterate` on are its inside. `body` is read by nothing else.
struct FixedPoint {
  NetId iterate = 0;
  NetId body = 0;
  bool least = true;
};

/// The nets from the first state on are its inside. Its `Carried` name nets, not signals.
struct Loop {
  std::vector<action::Carried> carried;
  std::optional<std::int64_t> passes;
};

/// A state after its loop.
struct LoopResult {
  NetId loop = 0;
  NetId state = 0;
};

/// Its layers are the nets that follow it.
struct Block {
  int block = 0;
  std::vector<NetId> reads;
  int layers = 0;
};

struct BlockLayer {
  NetId block = 0;
};

/// On where a gray plane is above zero.
struct Comparator {
  NetId gray = 0;
};

/// A gate that is chosen already. Its wires name nets, not signals.
struct Gate {
  WiredGate gate;
};

}  // namespace net

struct Net {
  std::variant<Formula, net::Input, net::State, net::FixedPoint, net::Loop, net::LoopResult, net::Block,
               net::BlockLayer, net::Comparator, net::Gate>
      source;
  Boundary boundary;
  std::string name;
  SourceSpan span;
  /// It is the iterate of a fixed point, or lies between that and the body. Such a formula only rises with
  /// the rising nets that it reads.
  bool rising = false;
  /// The fixed point whose body it is. It will be that one's layer.
  std::optional<net::FixedPoint> body_of;
  /// It is this linear function of other nets at the same cell. Gates read those, so it needs no layer.
  std::optional<AffineForm> dissolved;

  const Formula* formula() const { return std::get_if<Formula>(&source); }
};

/// A rule on its way from planes to gates. Each formula that an output needs will become a cascade of gates,
/// so synthesis is the choice of which formulas to keep.
struct Netlist {
  std::vector<GraphInput> inputs;  ///< Net i is input i.
  std::vector<Net> nets;
  std::vector<CircuitOutput> outputs;  ///< These name nets, not signals.
  Boundary boundary;                   ///< The file's.
  int max_radius = 0;

  Net& operator[](NetId id) { return nets[id]; }
  const Net& operator[](NetId id) const { return nets[id]; }
  int size() const { return static_cast<int>(nets.size()); }
  NetId add(Net net);
  bool reads_rising(const Formula& formula) const;
};

/// The nets that `net` needs, rising, each once.
std::vector<NetId> operands_of(const Net& net);

/// Who needs each net, among the nets that an output needs.
struct Usage {
  std::vector<std::vector<NetId>> readers;  ///< Formulas.
  std::vector<bool> pinned;                 ///< An output, or a net that is no formula, needs it.

  bool is_needed(NetId id) const { return pinned[id] || !readers[id].empty(); }
};

Usage find_usage(const Netlist& netlist);

/// A name for each net: its own, or else that of an output that it is or feeds.
std::vector<std::string> name_nets(const Netlist& netlist, const Usage& usage);

/// Whether an operand has a boundary that a plane of the rule could have, as a hand-written layer need not.
bool is_alike_beyond_edge(Boundary operand, Boundary plane);

/// The boundary of a plane's complement.
Boundary complement_of(Boundary boundary);

/// What a read at `offset` of a plane with this formula and boundary comes to, in reads of the formula's own
/// operands. Nothing if that would differ beyond the edge, or reach too far.
std::optional<Formula> read_through(const Netlist& netlist, const Formula& formula, Boundary boundary,
                                    Offset offset);

/// +1 if the formula only rises with the rising nets that it reads, -1 if it only falls, else 0.
int trend_of(const Netlist& netlist, const Formula& formula);

/// A cell of a least fixed point first turns on while it is off, so its body need not read that cell. This is
/// `formula` with that read taken out, if `body` is a fixed point's.
Formula without_own_cell(const Net& body, Formula formula);

}  // namespace cellc::synthesis

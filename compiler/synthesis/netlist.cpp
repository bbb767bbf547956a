#include "compiler/synthesis/netlist.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/support/overloaded.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc::synthesis {
namespace {

/// Where a step of `read` along an axis leaves the grid, a further `step` stays off it unless it turns back.
bool turns_back(int read, int step) {
  return read * step < 0;
}

/// Whether the formula gives `edge` on every cell that a read of `read` along `axis` finds off the grid.
bool gives_edge_beyond(const Netlist& netlist, const Formula& formula, bool edge, int Offset::* axis,
                       int read) {
  if (read == 0) return true;
  return edge == decided_by(formula, [&](Tap tap) -> std::optional<bool> {
           if (turns_back(read, tap.offset.*axis)) return std::nullopt;
           return netlist[tap.plane].boundary == Boundary::on();
         });
}

bool is_exact_beyond_edge(const Netlist& netlist, const Formula& formula, Boundary boundary, Offset offset) {
  for (const Tap& tap : formula.taps()) {
    if (!is_alike_beyond_edge(netlist[tap.plane].boundary, boundary)) return false;
    const bool comes_back = turns_back(offset.dx, tap.offset.dx) || turns_back(offset.dy, tap.offset.dy);
    if (boundary.kind == Boundary::Kind::copy && comes_back) return false;
  }
  const bool edge = boundary == Boundary::on();
  return !boundary.is_fixed() || (gives_edge_beyond(netlist, formula, edge, &Offset::dx, offset.dx) &&
                                  gives_edge_beyond(netlist, formula, edge, &Offset::dy, offset.dy));
}

}  // namespace

NetId Netlist::add(Net net) {
  nets.push_back(std::move(net));
  return size() - 1;
}

bool Netlist::reads_rising(const Formula& formula) const {
  const std::vector<Tap> taps = formula.taps();
  return std::ranges::any_of(taps, [&](Tap tap) { return nets[tap.plane].rising; });
}

std::vector<NetId> operands_of(const Net& net) {
  std::vector<NetId> operands;
  std::visit(
      Overloaded{
          [&](const Formula& formula) {
            for (const Tap& tap : formula.taps()) operands.push_back(tap.plane);
          },
          [&](const net::FixedPoint& fixed_point) { operands = {fixed_point.iterate, fixed_point.body}; },
          [&](const net::Loop& loop) {
            for (const action::Carried& carried : loop.carried) {
              for (const Level& level : {Level(carried.state), carried.entry, carried.next}) {
                if (const auto* id = std::get_if<NetId>(&level)) operands.push_back(*id);
              }
            }
          },
          [&](const net::LoopResult& result) { operands = {result.loop}; },
          [&](const net::Block& block) { operands = block.reads; },
          [&](const net::BlockLayer& layer) { operands = {layer.block}; },
          [&](const net::Comparator& comparator) { operands = {comparator.gray}; },
          [&](const net::Gate& chosen) {
            for (const Wire& wire : chosen.gate.wires) operands.push_back(wire.signal);
          },
          [](const auto&) {},
      },
      net.source);
  sort_unique(operands);
  return operands;
}

Usage find_usage(const Netlist& netlist) {
  Usage usage{std::vector<std::vector<NetId>>(netlist.size()), std::vector<bool>(netlist.size())};
  for (const CircuitOutput& output : netlist.outputs) usage.pinned[output.signal] = true;
  for (NetId id = netlist.size() - 1; id >= 0; --id) {
    if (!usage.is_needed(id)) continue;
    for (const NetId operand : operands_of(netlist[id])) {
      if (netlist[id].formula() != nullptr) {
        usage.readers[operand].push_back(id);
      } else {
        usage.pinned[operand] = true;
      }
    }
  }
  return usage;
}

std::vector<std::string> name_nets(const Netlist& netlist, const Usage& usage) {
  std::vector<std::string> names;
  names.reserve(netlist.size());
  for (const Net& net : netlist.nets) names.push_back(net.name);
  for (const auto& output : std::views::reverse(netlist.outputs)) names[output.signal] = output.name;
  for (const CircuitOutput& output : netlist.outputs) {
    const auto has_its_name = [&](const GraphInput& input) { return input.name == names[output.signal]; };
    if (std::ranges::any_of(netlist.inputs, has_its_name)) names[output.signal] += "_next";
  }
  std::vector<std::string> stems = names;
  for (NetId id = netlist.size() - 1; id >= 0; --id) {
    if (!usage.is_needed(id)) continue;
    if (const auto* loop = std::get_if<net::Loop>(&netlist[id].source)) {
      for (const action::Carried& carried : loop->carried) {
        const auto* next = std::get_if<NetId>(&carried.next);
        const std::string& state = netlist[carried.state].name;
        if (next == nullptr || *next <= loop->carried.back().state || state.empty()) continue;
        if (names[*next].empty() || names[*next] == state) stems[*next] = names[*next] = state + "_next";
      }
    }
    if (stems[id].empty()) stems[id] = "plane";
    if (names[id].empty()) names[id] = stems[id] + "_part";
    if (const auto* point = std::get_if<net::FixedPoint>(&netlist[id].source)) {
      for (const NetId inner : {point->iterate, point->body}) {
        names[inner] = names[id];
        stems[inner] = stems[id];
      }
    }
    for (const NetId operand : operands_of(netlist[id])) {
      if (stems[operand].empty()) stems[operand] = stems[id];
    }
  }
  return names;
}

Boundary complement_of(Boundary boundary) {
  return boundary.is_fixed() ? Boundary::fixed(-boundary.value) : boundary;
}

bool is_alike_beyond_edge(Boundary operand, Boundary plane) {
  return operand.kind == plane.kind && (!operand.is_fixed() || std::abs(operand.value) == 1);
}

std::optional<Formula> read_through(const Netlist& netlist, const Formula& formula, Boundary boundary,
                                    Offset offset) {
  if (offset == Offset{}) return formula;
  Formula moved = shifted(formula, offset);
  if (moved.radius() > netlist.max_radius || !is_exact_beyond_edge(netlist, formula, boundary, offset)) {
    return std::nullopt;
  }
  return moved;
}

int trend_of(const Netlist& netlist, const Formula& formula) {
  bool rises = false;
  bool falls = false;
  for (std::size_t tally = 0; tally < formula.tallies.size(); ++tally) {
    std::optional<int> direction;
    for (const Term& term : formula.tallies[tally].terms) {
      if (!netlist[term.tap.plane].rising) continue;
      if (!direction) direction = direction_of(formula, tally);
      rises |= *direction * term.weight >= 0;
      falls |= *direction * term.weight <= 0;
    }
  }
  return rises && falls ? 0 : falls ? -1 : 1;
}

Formula without_own_cell(const Net& body, Formula formula) {
  if (!body.body_of) return formula;
  const Tap own{body.body_of->iterate, {}};
  const std::vector<Tap> taps = formula.taps();
  if (!std::ranges::contains(taps, own)) return formula;
  return compose(formula, {{own, Formula::constant(!body.body_of->least)}}, most_rows).value_or(formula);
}

}  // namespace cellc::synthesis

#include "runtime/automaton/bit_circuit.hpp"

#include <algorithm>
#include <functional>

namespace cellc::bitwise {
namespace {

/// The table of a gate on `operands`, as a function of `variables`. Operands that are not among them are off.
unsigned table_over(unsigned table, const std::array<Signal, 3>& operands,
                    const std::array<Signal, 3>& variables) {
  constexpr std::array<unsigned, 4> columns = {0xAA, 0xCC, 0xF0, 0};
  std::array<unsigned, 3> values{};
  for (int i = 0; i < 3; ++i) {
    const auto* place = std::ranges::find(variables, operands[i] ^ operands[i].inverted);
    values[i] = (operands[i].is_constant() ? 0 : columns[place - variables.begin()]) ^
                (operands[i].inverted ? 0xFF : 0);
  }
  return apply_gate(table, values) & 0xFFU;
}

/// Different, in falling order, and with constants in the places that are left.
std::array<Signal, 3> distinct_variables(std::array<Signal, 3> signals) {
  for (Signal& signal : signals) signal.inverted = false;
  std::ranges::sort(signals, std::greater());
  std::ranges::fill(std::ranges::unique(signals), Signal{});
  return signals;
}

}  // namespace

std::span<const Signal> Op::inputs() const {
  return {operands.begin(), std::ranges::find(operands, Signal{})};
}

int Circuit::intern(const Op& op) {
  const auto [place, is_new] = numbers_.try_emplace(op, static_cast<int>(ops_.size()));
  if (is_new) ops_.push_back(op);
  return place->second;
}

Signal Circuit::load(int source, bool edge) {
  edge = edge && boundary_ == Boundary::Kind::fixed;
  if (source == blank_source && !edge) return {};
  return {intern({.kind = Op::Kind::load, .bounded = true, .edge = edge, .source = source})};
}

Signal Circuit::gate(std::uint8_t table, Signal first, Signal second, Signal third) {
  const std::array operands = {first, second, third};
  std::array<Signal, 3> variables = distinct_variables(operands);
  const unsigned full = table_over(table, operands, variables);
  constexpr std::array<unsigned, 3> rows_with_off = {0x55, 0x33, 0x0F};
  for (unsigned i = 0; i < 3; ++i) {
    if (((full ^ full >> (1U << i)) & rows_with_off[i]) == 0) variables[i] = {};
  }
  variables = distinct_variables(variables);
  const unsigned needed = table_over(table, operands, variables);
  const bool inverted = (needed & 1U) != 0;
  if (variables[1].is_constant()) return variables[0] ^ inverted;

  const int dy = variables[0].dy;
  for (Signal& variable : variables) variable = variable.below(-dy);
  const auto upright = static_cast<std::uint8_t>(inverted ? ~needed : needed);
  return {intern({.kind = Op::Kind::gate, .table = upright, .operands = variables}), dy, inverted};
}

Signal Circuit::bounded(Signal value, bool edge) {
  if (boundary_ == Boundary::Kind::wrap) return value;
  edge = boundary_ == Boundary::Kind::fixed && edge != value.inverted;
  Op op = ops_[value.op];
  if (value.is_constant()) return load(blank_source, edge) ^ value.inverted;
  if (op.kind == Op::Kind::load && value.dy == 0) return load(op.source, edge) ^ value.inverted;
  if (op.kind != Op::Kind::gate || (op.bounded && value.dy != 0)) {
    op = {.kind = Op::Kind::gate, .table = tables::first, .operands = {Signal{value.op}}};
  }
  for (Signal& operand : op.operands) operand = operand.below(value.dy);
  op.bounded = true;
  op.edge = edge;
  return Signal{intern(op)} ^ value.inverted;
}

Signal Circuit::shift(Signal value, bool edge, int dx) {
  edge = boundary_ == Boundary::Kind::fixed && edge != value.inverted;
  while (dx != 0 && !value.is_constant()) {
    const int part = std::clamp(dx, 1 - BitPlane::word_bits, BitPlane::word_bits - 1);
    value.op = intern({.kind = Op::Kind::shift, .edge = edge, .dx = part, .operands = {Signal{value.op}}});
    dx -= part;
  }
  return value;
}

Signal Circuit::read(Signal value, bool edge, Offset offset) {
  return offset == Offset{} ? value : shift(bounded(value, edge), edge, offset.dx).below(offset.dy);
}

std::vector<int> Circuit::count_uses(std::span<const Signal> outputs) const {
  std::vector<int> uses(ops_.size());
  for (const Signal output : outputs) ++uses[output.op];
  for (auto id = std::ssize(ops_) - 1; id > 0; --id) {
    if (uses[id] == 0) continue;
    for (const Signal input : ops_[id].inputs()) ++uses[input.op];
  }
  return uses;
}

}  // namespace cellc::bitwise

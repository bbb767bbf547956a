// Any function is a choice, by one variable, between two functions of the others, and a choice is one gate.
// So is any function of three variables. For a small table we try every order of the variables, and also look
// for two variables that one gate can apply to a single function of the rest.
#include "runtime/automaton/table_gates.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <vector>

namespace cellc::bitwise {
namespace {

SmallTable cofactor(SmallTable table, int variable, bool value) {
  const SmallTable half = table & (value ? variable_tables[variable] : ~variable_tables[variable]);
  return half | (value ? half >> (1 << variable) : half << (1 << variable));
}

struct Support {
  std::array<int, small_variables> variables{};
  int size = 0;
};

Support support_of(SmallTable table) {
  Support support;
  for (int i = 0; i < small_variables; ++i) {
    if (cofactor(table, i, false) != table) support.variables[support.size++] = i;
  }
  return support;
}

/// The last gate of a function. It reads the variable `first`, and then either `second` and `rest`, or both
/// cofactors of `first`.
struct LastGate {
  int gates = std::numeric_limits<int>::max();
  int first = 0;
  std::optional<int> second;
  SmallTable rest = 0;
  std::uint8_t table = tables::choice;
};

/// It exists if each cofactor of the two variables is constant, or one function, or that function's inverse.
std::optional<LastGate> gate_on_pair(SmallTable table, int first, int second) {
  LastGate gate{.first = first, .second = second, .table = 0};
  for (int row = 0; row < 4; ++row) {
    const SmallTable part = cofactor(cofactor(table, first, row % 2 == 1), second, row >= 2);
    const bool inverted = (part & 1U) != 0;
    const SmallTable upright = inverted ? ~part : part;
    if (upright != 0 && gate.rest != 0 && upright != gate.rest) return std::nullopt;
    gate.rest |= upright;
    gate.table |= int{inverted} << row | int{inverted != (upright != 0)} << (row + 4);
  }
  gate.gates = 1 + count_gates(gate.rest);
  return gate;
}

LastGate best_last_gate(SmallTable table, const Support& support) {
  for (int i = 0; i < support.size; ++i) {
    for (int j = 0; j < i; ++j) {
      if (const auto gate = gate_on_pair(table, support.variables[i], support.variables[j])) return *gate;
    }
  }
  LastGate best;
  // Six variables have too many orders to be worth trying.
  for (int i = support.size - 1; i >= (support.size == small_variables ? support.size - 1 : 0); --i) {
    const SmallTable off = cofactor(table, support.variables[i], false);
    const SmallTable on = cofactor(table, support.variables[i], true);
    const int gates = 1 + count_gates(off) + (on == ~off ? 0 : count_gates(on));
    if (gates < best.gates) best = {.gates = gates, .first = support.variables[i]};
  }
  return best;
}

Signal build_one_gate(Circuit& circuit, SmallTable table, const Support& support,
                      std::span<const Signal> inputs) {
  std::array<Signal, 3> operands;
  for (int i = 0; i < support.size; ++i) operands[i] = inputs[support.variables[i]];
  unsigned gate = 0;
  for (int row = 0; row < 8; ++row) {
    int index = 0;
    for (int i = 0; i < support.size; ++i) index |= (row >> i & 1) << support.variables[i];
    gate |= (table >> index & 1U) << row;
  }
  return circuit.gate(gate, operands[0], operands[1], operands[2]);
}

/// Splits on the last variable, until a word is left.
Signal build_from_words(Circuit& circuit, std::span<const SmallTable> words, std::span<const Signal> inputs,
                        std::map<SmallTable, Signal>& built) {
  if (words.size() == 1) {
    const auto [place, is_new] = built.try_emplace(words[0]);
    if (is_new) place->second = build_small(circuit, words[0], inputs);
    return place->second;
  }
  const auto half = [&](bool value) {
    return build_from_words(circuit, words.subspan(value ? words.size() / 2 : 0, words.size() / 2),
                            inputs.first(inputs.size() - 1), built);
  };
  if (inputs.back().is_constant()) return half(inputs.back().inverted);
  const Signal off = half(false);
  return circuit.gate(tables::choice, off, half(true), inputs.back());
}

}  // namespace

int count_gates(SmallTable table) {
  const Support support = support_of(table);
  return support.size <= 3 ? int{support.size > 1} : best_last_gate(table, support).gates;
}

Signal build_small(Circuit& circuit, SmallTable table, std::span<const Signal> inputs) {
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (inputs[i].is_constant()) table = cofactor(table, i, inputs[i].inverted);
  }
  const Support support = support_of(table);
  if (support.size <= 3) return build_one_gate(circuit, table, support, inputs);
  const LastGate gate = best_last_gate(table, support);
  if (gate.second) {
    return circuit.gate(gate.table, inputs[gate.first], inputs[*gate.second],
                        build_small(circuit, gate.rest, inputs));
  }
  const Signal off = build_small(circuit, cofactor(table, gate.first, false), inputs);
  const Signal on = build_small(circuit, cofactor(table, gate.first, true), inputs);
  return circuit.gate(tables::choice, off, on, inputs[gate.first]);
}

Signal build_table(Circuit& circuit, const TruthTable& table, std::span<const Signal> inputs) {
  if (table.variables() <= small_variables) {
    SmallTable repeated = table.words()[0];
    for (int i = table.variables(); i < small_variables; ++i) repeated |= repeated << (1 << i);
    return build_small(circuit, repeated, inputs);
  }
  std::map<SmallTable, Signal> built;
  return build_from_words(circuit, table.words(), inputs, built);
}

}  // namespace cellc::bitwise

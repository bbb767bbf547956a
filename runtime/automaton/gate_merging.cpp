// A rule arrives as many small nodes, each with gates of its own. The gates that serve only one later gate
// form a cone. If the cone reads few signals, it is one small table, which often needs fewer gates than its
// parts.
#include "runtime/automaton/gate_merging.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "runtime/automaton/table_gates.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc::bitwise {
namespace {

constexpr std::size_t most_cone_gates = 16;
constexpr std::size_t most_cone_leaves = 5;

struct Cone {
  std::vector<Signal> gates;  ///< The root first, and each before those that it reads.
  std::vector<Signal> leaves;
  SmallTable table = 0;
};

SmallTable table_of_cone(const Circuit& circuit, const Cone& cone) {
  std::vector<Signal> known = cone.leaves;
  std::vector<SmallTable> values(variable_tables.begin(), variable_tables.begin() + std::ssize(known));
  for (const auto& gate : std::views::reverse(cone.gates)) {
    const Op& op = circuit.ops()[gate.op];
    std::array<SmallTable, 3> operands{};
    for (std::size_t i = 0; i < op.inputs().size(); ++i) {
      operands[i] = values[position_of(known, op.operands[i].below(gate.dy))];
    }
    known.push_back(gate);
    values.push_back(apply_gate(op.table, operands));
  }
  return values.back();
}

/// Grows a cone from `root`, latest gate first, and keeps the size that saves most.
std::optional<Cone> best_cone(const Circuit& circuit, const std::vector<int>& uses, int root) {
  std::optional<Cone> best;
  int best_saving = 0;
  Cone cone;
  std::map<Signal, int> reads = {{Signal{root}, uses[root]}};
  while (cone.gates.size() < most_cone_gates) {
    const auto next = std::find_if(reads.rbegin(), reads.rend(), [&](const auto& read) {
      const Op& op = circuit.ops()[read.first.op];
      return op.kind == Op::Kind::gate && read.second == uses[read.first.op] &&
             (!op.bounded || cone.gates.empty());
    });
    if (next == reads.rend()) break;
    const Signal gate = cone.gates.emplace_back(next->first);
    reads.erase(gate);
    for (const Signal input : circuit.ops()[gate.op].inputs()) ++reads[input.below(gate.dy)];
    if (reads.size() > most_cone_leaves || cone.gates.size() == 1) continue;

    cone.leaves.clear();
    for (const auto& read : reads) cone.leaves.push_back(read.first);
    cone.table = table_of_cone(circuit, cone);
    const int saving = static_cast<int>(cone.gates.size()) - count_gates(cone.table);
    if (saving > best_saving) best = cone;
    best_saving = std::max(best_saving, saving);
  }
  return best;
}

}  // namespace

Formula merge_gates(const Formula& formula) {
  const std::vector<Op>& ops = formula.circuit.ops();
  const std::vector<int> uses = formula.circuit.count_uses(formula.outputs);
  std::vector<bool> merged_away(ops.size());
  std::map<int, Cone> cones;
  for (int id = static_cast<int>(ops.size()) - 1; id > 0; --id) {
    if (uses[id] == 0 || merged_away[id] || ops[id].kind != Op::Kind::gate) continue;
    std::optional<Cone> cone = best_cone(formula.circuit, uses, id);
    if (!cone) continue;
    for (const Signal gate : cone->gates) merged_away[gate.op] = gate.op != id;
    cones[id] = std::move(*cone);
  }

  Formula result{Circuit(formula.circuit.boundary())};
  Circuit& circuit = result.circuit;
  std::vector<Signal> images(ops.size());
  const auto image = [&](Signal old) { return images[old.op].below(old.dy) ^ old.inverted; };
  for (int id = 1; id < std::ssize(ops); ++id) {
    const Op& op = ops[id];
    if (uses[id] == 0 || merged_away[id]) continue;
    if (op.kind == Op::Kind::load) {
      images[id] = circuit.load(op.source, op.edge);
    } else if (op.kind == Op::Kind::shift) {
      images[id] = circuit.shift(image(op.operands[0]), op.edge, op.dx);
    } else if (const auto cone = cones.find(id); cone != cones.end()) {
      for (Signal& leaf : cone->second.leaves) leaf = image(leaf);
      images[id] = build_small(circuit, cone->second.table, cone->second.leaves);
    } else {
      images[id] =
          circuit.gate(op.table, image(op.operands[0]), image(op.operands[1]), image(op.operands[2]));
    }
    if (op.bounded) images[id] = circuit.bounded(images[id], op.edge);
  }
  for (const Signal output : formula.outputs) result.outputs.push_back(image(output));
  return result;
}

}  // namespace cellc::bitwise

#include "runtime/automaton/box_rule.hpp"

#include <bit>
#include <map>

#include "runtime/automaton/box_kernels.hpp"

namespace cellc::bitwise {
namespace {

constexpr std::size_t most_box_rule_operations = 1000;
/// A shorter program is faster than looking each cell up.
constexpr std::size_t fewest_operations_to_look_up = 30;

/// Works a circuit out on every box at once.
class BoxReader {
 public:
  explicit BoxReader(const Circuit& circuit) : ops_(circuit.ops()) {}

  /// The one load, once a table has been found that is not constant.
  const Op* load() const { return load_; }

  /// Nothing if the signal reads beyond the box, or a second plane, or has an edge of its own.
  std::optional<BoxTable> table_of(Signal signal) {
    if (signal.is_constant()) return BoxTable();
    const auto known = known_.find(signal);
    if (known != known_.end()) return known->second;
    const Op& op = ops_[signal.op];
    return known_[signal] = op.kind == Op::Kind::gate ? table_of_gate(op, signal.dy)
                            : op.kind == Op::Kind::shift
                                ? table_of_cell(ops_[op.operands[0].op], {op.dx, signal.dy})
                                : table_of_cell(op, {0, signal.dy});
  }

 private:
  std::optional<BoxTable> table_of_cell(const Op& op, Offset offset) {
    if (op.kind != Op::Kind::load || op.source == blank_source || offset.radius() > 1) return std::nullopt;
    if (load_ != nullptr && load_ != &op) return std::nullopt;
    load_ = &op;
    BoxTable table;
    for (std::size_t box = 0; box < table.size(); ++box)
      table[box] = (box >> (3 * offset.dy + offset.dx + 4) & 1U) != 0;
    return table;
  }

  std::optional<BoxTable> table_of_gate(const Op& op, int dy) {
    if (op.bounded) return std::nullopt;
    std::array<BoxTable, 3> operands;
    for (int i = 0; i < 3; ++i) {
      const std::optional<BoxTable> operand = table_of(op.operands[i].below(dy));
      if (!operand) return std::nullopt;
      operands[i] = *operand;
    }
    return apply_gate(op.table, operands);
  }

  const std::vector<Op>& ops_;
  const Op* load_ = nullptr;
  std::map<Signal, std::optional<BoxTable>> known_;
};

std::optional<CountTable> by_count(const BoxTable& table) {
  const auto case_of = [](std::size_t box) { return 2 * std::popcount(box) + (box >> 4U & 1U); };
  CountTable counts{};
  for (std::size_t box = 0; box < table.size(); ++box) counts[case_of(box)] = table[box];
  for (std::size_t box = 0; box < table.size(); ++box) {
    if (counts[case_of(box)] != table[box]) return std::nullopt;
  }
  return counts;
}

}  // namespace

std::optional<BoxRule> as_box_rule(const Formula& formula) {
  const std::size_t operations = formula.circuit.ops().size();
  if (formula.outputs.size() != 1 || operations > most_box_rule_operations) return std::nullopt;
  const Signal output = formula.outputs[0];
  BoxReader reader(formula.circuit);
  std::optional<BoxTable> table = reader.table_of(output ^ output.inverted);
  if (!table || reader.load() == nullptr) return std::nullopt;
  if (output.inverted) table->flip();

  const Boundary boundary{formula.circuit.boundary(), reader.load()->edge ? 1.0 : -1.0};
  if (const auto counts = by_count(*table)) return BoxRule{reader.load()->source, boundary, *counts};
  if (operations < fewest_operations_to_look_up || !can_look_up_boxes()) return std::nullopt;
  return BoxRule{reader.load()->source, boundary, *table};
}

}  // namespace cellc::bitwise

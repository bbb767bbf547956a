// A cell can change only if something that it reads has. The words that read a change are gathered side by
// side, already shifted, so that the same gate kernels serve here as on whole strips.
#include "runtime/automaton/sparse_passes.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace cellc::bitwise {
namespace {

/// 64 cells of a row from `x` on, as the boundary has them. Only the first `wanted` need be right.
Word cells_near_edge(const Word* row, int width, int x, int wanted, Boundary boundary, bool edge) {
  const int begin = std::clamp(-x, 0, wanted);  // These bits lie on the grid.
  const int end = std::clamp(width - x, begin, wanted);
  Word cells = 0;
  if (row != nullptr && begin < end) {
    const unsigned first = x + begin;
    cells = row[first / 64] >> (first % 64);
    if (first / 64 != (x + end - 1U) / 64) cells |= row[first / 64 + 1] << (64 - first % 64);
    cells = (cells & ~Word{0} >> (64 - (end - begin))) << begin;
  }
  for (int bit = begin == 0 ? end : 0; bit < wanted; bit = bit + 1 == begin ? end : bit + 1) {
    const int source = boundary.resolve(x + bit, width);
    cells |= (source < 0 ? Word{edge} : row[source / 64] >> (source % 64) & 1U) << bit;
  }
  return cells;
}

}  // namespace

SparsePasses::SparsePasses(const Formula& formula, std::vector<int> targets, int variables, Size size)
    : targets_(std::move(targets)),
      size_(size),
      words_per_row_(BitPlane::words_for(size.width)),
      boundary_{formula.circuit.boundary()},
      is_due_(static_cast<std::size_t>(words_per_row_) * size.height) {
  const int singles = static_cast<int>(targets_.size()) - variables;
  stages_.reserve(singles + 1);
  for (int i = 0; i <= singles; ++i) add_stage(formula, i, i < singles ? 1 : variables);
}

void SparsePasses::add_stage(const Formula& formula, int first_target, int count) {
  const std::vector<Op>& ops = formula.circuit.ops();
  const auto outputs = std::span(formula.outputs).subspan(first_target, count);
  // A gate that is read in several rows is worked out for each.
  std::map<Signal, int> blocks = {{Signal{}, 0}};
  for (const Signal output : outputs) blocks[output ^ output.inverted];
  for (auto entry = blocks.end(); entry != blocks.begin();) {
    const Signal signal = (--entry)->first;
    if (ops[signal.op].kind != Op::Kind::gate) continue;
    for (const Signal input : ops[signal.op].inputs()) blocks[input.below(signal.dy)];
  }

  Stage& stage = stages_.emplace_back();
  stage.first_target = first_target;
  stage.footprints.resize(targets_.size());
  stage.workspace = WordBuffer(blocks.size() * block_words);
  const auto values = [&](Signal signal) { return stage.workspace.data() + blocks[signal] * block_words; };
  int used = 0;
  for (auto& [signal, block] : blocks) {
    block = used++;
    const Op* op = &ops[signal.op];
    if (op->kind == Op::Kind::gate) {
      Instruction gate{.run = word_kernels().gates[op->table / 2], .out = {values(signal)}};
      for (int i = 0; i < 3; ++i) gate.in[i] = values(op->operands[i].below(signal.dy));
      stage.gates.push_back(gate);
    } else if (!signal.is_constant()) {
      Offset offset{0, signal.dy};
      for (; op->kind == Op::Kind::shift; op = &ops[op->operands[0].op]) offset.dx += op->dx;
      stage.reads.push_back({op->source, op->edge, offset, values(signal)});
    }
  }
  for (const Signal output : outputs)
    stage.outputs.push_back({blocks[output ^ output.inverted], 0, output.inverted});
  for (const Read& read : stage.reads) {
    const auto target = std::ranges::find(targets_, read.source);
    if (target == targets_.end()) continue;
    Footprint& box = stage.footprints[target - targets_.begin()];
    box = {{std::min(box.low.dx, read.offset.dx), std::min(box.low.dy, read.offset.dy)},
           {std::max(box.high.dx, read.offset.dx), std::max(box.high.dy, read.offset.dy)},
           true};
  }
}

void SparsePasses::mark_readers(const Change& change, const Footprint& footprint) {
  const auto mark = [&](int west, int east) {
    for (int row = change.y - footprint.high.dy; row <= change.y - footprint.low.dy; ++row) {
      const int y = boundary_.resolve(row, size_.height);
      for (int column = std::max(west, 0) / 64; y >= 0 && column <= std::min(east, size_.width - 1) / 64;
           ++column) {
        if (std::exchange(is_due_[y * words_per_row_ + column], 1) == 0) due_.push_back({column, y});
      }
    }
  };
  const int west = 64 * change.column + std::countr_zero(change.cells) - footprint.high.dx;
  const int east = 64 * change.column + 63 - std::countl_zero(change.cells) - footprint.low.dx;
  mark(west, east);
  if (boundary_.kind != Boundary::Kind::wrap) return;
  if (west < 0) mark(west + size_.width, size_.width);
  if (east >= size_.width) mark(0, east - size_.width);
}

void SparsePasses::gather(const Read& read, const BitPlane* plane, std::span<const Change> words) const {
  Word* out = read.values;
  for (const Change& word : words) {
    const int y = boundary_.resolve(word.y + read.offset.dy, size_.height);
    const int x = 64 * word.column + read.offset.dx;
    const Word* row = plane == nullptr || y < 0 ? nullptr : plane->row(y);
    if (y < 0) {
      *out++ = -Word{read.edge};
    } else if (row != nullptr && read.offset.dx == 0) {
      *out++ = row[word.column];
    } else if (row != nullptr && x >= 0 && x + 64 < size_.width) {
      *out++ = row[x / 64] >> (x % 64) | row[x / 64 + 1] << 1U << (63 - x % 64);
    } else {
      *out++ = cells_near_edge(row, size_.width, x, std::min(64, size_.width - 64 * word.column),
                               row == nullptr ? Boundary::off() : boundary_, read.edge);
    }
  }
}

void SparsePasses::run_stage(Stage& stage, const PlaneTable& sources, std::span<BitPlane* const> planes,
                             std::vector<std::vector<Change>>& changes) {
  for (std::size_t start = 0; start < due_.size(); start += block_words) {
    const auto words =
        std::span(due_).subspan(start, std::min<std::size_t>(block_words, due_.size() - start));
    for (const Read& read : stage.reads)
      gather(read, read.source == blank_source ? nullptr : sources[read.source], words);
    const RowShape shape{.stride = static_cast<int>(words.size()), .rows = 1};
    for (const Instruction& gate : stage.gates) gate.run(gate, shape);
    for (std::size_t i = 0; i < stage.outputs.size(); ++i) {
      const BitPlane& plane = *planes[stage.first_target + i];
      const Word* value = stage.workspace.data() + stage.outputs[i].op * block_words;
      for (Change word : words) {
        word.cells = *value++ ^ -Word{stage.outputs[i].inverted} ^ plane.row(word.y)[word.column];
        if (word.column == words_per_row_ - 1) word.cells &= plane.last_word_mask();
        if (word.cells != 0) changes[stage.first_target + i].push_back(word);
      }
    }
  }
  for (std::size_t i = stage.first_target; i < stage.first_target + stage.outputs.size(); ++i) {
    for (const Change& change : changes[i]) planes[i]->row(change.y)[change.column] ^= change.cells;
  }
}

std::int64_t SparsePasses::run(const PlaneTable& sources, std::span<BitPlane* const> planes,
                               std::vector<std::vector<Change>>& changes) {
  std::int64_t work = 0;
  for (Stage& stage : stages_) {
    due_.clear();
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      if (!stage.footprints[i].is_read) continue;
      for (const Change& change : changes[i]) mark_readers(change, stage.footprints[i]);
    }
    for (const Change& word : due_) is_due_[word.y * words_per_row_ + word.column] = 0;
    for (std::size_t i = 0; i < stage.outputs.size(); ++i) changes[stage.first_target + i].clear();
    run_stage(stage, sources, planes, changes);
    work += std::ssize(due_);
  }
  return work;
}

}  // namespace cellc::bitwise

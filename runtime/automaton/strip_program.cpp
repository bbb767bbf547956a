// The program moves down the grid one strip at a time. An operation that others read to the south runs that
// many rows ahead of them, and one that they read to the north keeps its last rows. So every row of every
// operation is worked out once, each buffer stays where it is, and the instructions are the same for every
// strip.
#include "runtime/automaton/strip_program.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "runtime/support/limits.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::bitwise {
namespace {

constexpr int cache_line_words = 8;
/// A light program's strips should stay in the first cache. A heavy one's never can, and longer ones save
/// calls.
constexpr int light_strip_words = 256;
constexpr int heavy_strip_words = 512;
constexpr std::size_t most_light_operations = 80;

constexpr std::size_t whole_lines(std::size_t words) {
  return (words + cache_line_words - 1) / cache_line_words * cache_line_words;
}

}  // namespace

/// One thread's workspace, and the instructions that point into it.
class StripProgram::Band {
 public:
  Band(const StripProgram& program, const PlaneTable& sources)
      : program_(program), shape_(program.shape_), sources_(sources), workspace_(program.workspace_words_) {
    steps_.reserve(program.order_.size());
    for (const int id : program.order_) add_step(id);
  }

  void run(int top, int bottom, std::span<BitPlane> outputs) {
    for (int y = top - program_.run_up_; y < bottom; y += shape_.rows) {
      for (const Step& step : steps_) {
        if (step.instruction.run != nullptr) step.instruction.run(step.instruction, shape_);
        if (step.op->bounded) step.op->kind == Op::Kind::load ? load(step, y) : bound(step, y);
      }
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        store(program_.formula_.outputs[i], y, std::max(y, top), std::min(y + shape_.rows, bottom),
              outputs[i]);
      }
      for (const Lines* lines : keepers_) {
        kernels_.copy(row(*lines, shape_.rows - lines->kept), lines->kept * shape_.stride, 0,
                      row(*lines, -lines->kept));
      }
      check_interrupt();
    }
  }

 private:
  struct Step {
    Instruction instruction;
    const Op* op;
    const Lines* lines;
  };

  Word* row(const Lines& lines, std::ptrdiff_t index) { return base_ + lines.offset + index * shape_.stride; }

  Word* rows_for_reader(Signal signal, int lead) {
    const Lines& lines = program_.lines_[signal.op];
    return row(lines, lead + signal.dy - lines.lead);
  }

  void add_step(int id) {
    const Op& op = program_.formula_.circuit.ops()[id];
    const Lines& lines = program_.lines_[id];
    if (lines.kept > 0) keepers_.push_back(&lines);
    Instruction instruction{.out = {row(lines, 0)}};
    for (int i = 0; i < 3 && op.kind != Op::Kind::load; ++i) {
      instruction.in[i] = rows_for_reader(op.operands[op.operands[i].is_constant() ? 0 : i], lines.lead);
    }
    if (op.kind == Op::Kind::gate) instruction.run = kernels_.gates[op.table / 2];
    if (op.kind == Op::Kind::shift) {
      const bool wraps = shape_.boundary == Boundary::Kind::wrap;
      instruction.distance =
          wraps ? (std::abs(op.dx) - 1) % shape_.width + 1 : std::min(std::abs(op.dx), shape_.width);
      instruction.run = op.dx > 0 ? kernels_.read_east : kernels_.read_west;
      instruction.edge = -Word{op.edge};
    }
    if (op.table == tables::majority && !op.bounded && !steps_.empty() && !steps_.back().op->bounded &&
        steps_.back().instruction.run == kernels_.gates[tables::parity / 2] &&
        steps_.back().instruction.in == instruction.in) {
      steps_.back().instruction.run = kernels_.full_adder;
      steps_.back().instruction.out[1] = instruction.out[0];
      return;
    }
    steps_.push_back({instruction, &op, &lines});
  }

  void load(const Step& step, int y) {
    const int height = program_.size_.height;
    const BitPlane* plane = step.op->source == blank_source ? nullptr : sources_[step.op->source];
    const int first = y + step.lines->lead;
    if (plane != nullptr && plane->words_per_row() == shape_.stride && first >= 0 &&
        first + shape_.rows <= height) {
      kernels_.copy(plane->row(first), shape_.rows * shape_.stride, 0, row(*step.lines, 0));
      return;
    }
    for (int i = 0; i < shape_.rows; ++i) {
      const int source = Boundary{shape_.boundary}.resolve(first + i, height);
      if (source >= 0 && plane != nullptr) {
        kernels_.copy(plane->row(source), plane->words_per_row(), 0, row(*step.lines, i));
      } else {
        std::fill_n(row(*step.lines, i), shape_.stride, -Word{source < 0 && step.op->edge});
      }
    }
  }

  /// Overwrites the rows that lie beyond the grid.
  void bound(const Step& step, int y) {
    const Lines& lines = *step.lines;
    const int top = -(y + lines.lead);  // Where the grid's rows begin and end in the strip.
    const int bottom = top + program_.size_.height;
    if (top < 0 && bottom >= shape_.rows) return;
    const bool copies = shape_.boundary == Boundary::Kind::copy;
    const auto overwrite = [&](int index, int nearest) {
      if (copies) kernels_.copy(row(lines, nearest), shape_.stride, 0, row(lines, index));
      if (!copies) std::fill_n(row(lines, index), shape_.stride, -Word{step.op->edge});
    };
    if (!copies || (top >= 0 && top < shape_.rows)) {
      for (int i = copies ? -lines.kept : 0; i < std::min(top, shape_.rows); ++i) overwrite(i, top);
    }
    for (int i = std::max(bottom, 0); i < shape_.rows; ++i) overwrite(i, i - 1);
  }

  void store(Signal output, int y, int begin, int end, BitPlane& plane) {
    const int words = plane.words_per_row();
    for (int target = begin; target < end; ++target) {
      Word* to = plane.row(target);
      if (output.is_constant()) {
        std::fill_n(to, words, -Word{output.inverted});
      } else {
        kernels_.copy(rows_for_reader(output, target - y), words, -Word{output.inverted}, to);
      }
      if (shape_.width % BitPlane::word_bits != 0) to[words - 1] &= plane.last_word_mask();
    }
  }

  const StripProgram& program_;
  const RowShape shape_;
  const PlaneTable& sources_;
  const WordKernels& kernels_ = word_kernels();
  WordBuffer workspace_;
  Word* base_ = workspace_.data();
  std::vector<Step> steps_;
  std::vector<const Lines*> keepers_;
};

StripProgram::StripProgram(Formula formula, Size size) : formula_(std::move(formula)), size_(size) {
  const std::vector<int> uses = formula_.circuit.count_uses(formula_.outputs);
  for (int id = 1; id < std::ssize(uses); ++id) {
    if (uses[id] > 0) order_.push_back(id);
  }
  lines_.resize(uses.size());
  plan_rows();

  const int words = BitPlane::words_for(size.width);
  const int stride = words < 2 * cache_line_words ? words : static_cast<int>(whole_lines(words));
  const int strip_words = order_.size() > most_light_operations ? heavy_strip_words : light_strip_words;
  shape_ = {size.width, stride, std::clamp(strip_words / stride, 1, size.height + run_up_),
            formula_.circuit.boundary()};
  plan_memory();
  if (words >= fewest_box_rule_words && order_.size() > 2) box_rule_ = as_box_rule(formula_);
}

int StripProgram::passes_to_a_sweep() const {
  return box_rule_ ? 1 : std::clamp(64 / static_cast<int>(order_.size() + 1), 1, 8);
}

void StripProgram::plan_rows() {
  /// Rows from the outputs' strip.
  struct Need {
    int southmost = std::numeric_limits<int>::min();  ///< Of the readers' strips.
    int northmost = std::numeric_limits<int>::max();
    int first = 0;     ///< The first row that must be right.
    int overhang = 0;  ///< How far above the grid it is read.
  };
  std::vector<Need> needs(lines_.size());
  const auto note_read = [&](Signal signal, int lead, int first, int overhang) {
    Need& need = needs[signal.op];
    need = {std::max(need.southmost, lead + signal.dy), std::min(need.northmost, lead + signal.dy),
            std::min(need.first, first + signal.dy), std::max(need.overhang, overhang - signal.dy)};
  };
  for (const Signal output : formula_.outputs) note_read(output, 0, 0, 0);
  for (const auto id : std::views::reverse(order_)) {
    const Op& op = formula_.circuit.ops()[id];
    const Need need = needs[id];
    // A row that is copied upwards must be there before the rows above it are read. To copy down, keep a row.
    const bool copies =
        op.bounded && op.kind == Op::Kind::gate && formula_.circuit.boundary() == Boundary::Kind::copy;
    const int lead = need.southmost + (copies ? need.overhang : 0);
    lines_[id] = {lead, std::max(lead - need.northmost, int{copies})};
    run_up_ = std::max(run_up_, lead - need.first);
    for (const Signal input : op.inputs()) note_read(input, lead, need.first, op.bounded ? 0 : need.overhang);
  }
}

void StripProgram::plan_memory() {
  std::vector<int> uses = formula_.circuit.count_uses(formula_.outputs);
  // The spare line keeps buffers from falling on the same cache sets.
  const std::size_t strip =
      (shape_.rows * shape_.stride + block_words - 1) / block_words * block_words + cache_line_words;
  std::vector<std::size_t> vacant;
  const auto vacate_inputs = [&](const Op& op) {
    for (const Signal input : op.inputs()) {
      if (--uses[input.op] == 0 && lines_[input.op].kept == 0) vacant.push_back(lines_[input.op].offset);
    }
  };
  for (const int id : order_) {
    const Op& op = formula_.circuit.ops()[id];
    Lines& lines = lines_[id];
    if (op.kind == Op::Kind::gate)
      vacate_inputs(op);  // A gate may write over what it reads; a shift may not.
    if (lines.kept == 0 && !vacant.empty()) {
      lines.offset = vacant.back();
      vacant.pop_back();
    } else {
      lines.offset = workspace_words_ + whole_lines(static_cast<std::size_t>(lines.kept) * shape_.stride);
      workspace_words_ = lines.offset + strip;
    }
    if (op.kind != Op::Kind::gate) vacate_inputs(op);
  }
  require_memory(static_cast<double>(workspace_words_) * sizeof(Word), "a rule of this size on rows so wide");
}

void StripProgram::run(const PlaneTable& sources, std::span<BitPlane> outputs) const {
  if (box_rule_) return run_box_rule(*box_rule_, *sources[box_rule_->source], outputs[0]);
  const double row_nanoseconds = 0.08 * shape_.stride * static_cast<double>(order_.size() + 6);
  share_in_bands(size_.height, row_nanoseconds,
                 [&](int top, int bottom) { Band(*this, sources).run(top, bottom, outputs); });
}

}  // namespace cellc::bitwise

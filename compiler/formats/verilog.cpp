// Each layer is a register with a bit for each cell, and an adder tree for each cell that gives its next bit.
// The controller is a state machine: a `settle` takes one step of the sign equation a clock, until none
// changes a bit.

#include "compiler/formats/verilog.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/stated_template.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Where a read `step` away from `place` lands on an axis of `length` cells. Past a fixed edge, it is the
/// nearest cell.
std::string verilog_place(char place, int step, char length, Boundary boundary) {
  if (step == 0) return {place};
  if (boundary == Boundary::wrap())
    return fmt::format("({0}{1:+}{3})%{2}", place, step, length,
                       step < 0 ? fmt::format("+{}*{}", -step, length) : "");
  return step < 0 ? fmt::format("({0}<{1} ? 0 : {0}-{1})", place, -step)
                  : fmt::format("({0}+{1}<{2} ? {0}+{1} : {2}-1)", place, step, length);
}

/// The condition under which a read at `offset`, which is not the centre, stays on the grid.
std::string verilog_on_grid(Offset offset) {
  std::vector<std::string> tests;
  const auto test = [&](char place, int step, char length) {
    if (step != 0)
      tests.push_back(step < 0 ? fmt::format("{}>={}", place, -step)
                               : fmt::format("{}+{}<{}", place, step, length));
  };
  test('x', offset.dx, 'W');
  test('y', offset.dy, 'H');
  return join(tests, " && ");
}

/// The least of 1, 2, ..., 1000 and the higher powers of ten that makes all of `values` whole.
std::optional<double> common_scale(const std::vector<double>& values) {
  const auto makes_whole = [&](double scale) {
    return std::all_of(values.begin(), values.end(), [&](double value) {
      return std::abs(value * scale - std::round(value * scale)) <= 1e-12 * scale &&
             std::abs(value * scale) < 1e14;
    });
  };
  for (std::int64_t scale = 1; scale <= 1'000'000'000; scale = scale < 1000 ? scale + 1 : scale * 10) {
    if (makes_whole(static_cast<double>(scale))) return scale;
  }
  return std::nullopt;
}

/// The block that gives one row of `next_NAME`. With a block for each cell, Icarus Verilog takes minutes to
/// elaborate a 64x64 array.
std::string verilog_row(const Wiring& wiring, int index) {
  const Network& network = wiring.network();
  const Layer& layer = wiring.layer(index);
  std::vector<WiredTerm> terms = wiring.terms(index);
  const double self = network.discrete_time ? layer.self_weight() : wiring.excess_feedback(index);
  if (self != 0) terms.push_back({index, {}, self});

  std::vector<double> values{layer.bias};
  double total = std::abs(layer.bias);
  for (const WiredTerm& term : terms) {
    values.insert(values.end(), {term.weight, term.weight * wiring.boundary(term.plane).value});
    total += std::abs(term.weight) * std::max(1.0, std::abs(wiring.boundary(term.plane).value));
  }
  const std::optional<double> scale = common_scale(values);
  if (!scale)
    throw Refusal(fmt::format("no small factor makes the weights of '{}' whole numbers", layer.name));
  const auto bits = std::bit_width(static_cast<std::uint64_t>(std::llround(total * *scale))) + 1;
  const auto literal = [&](double value) {
    return fmt::format("{}{}'sd{}", value < 0 ? "-" : "", bits, std::llround(std::abs(value) * *scale));
  };

  std::string wires;
  std::vector<std::string> rows;
  const auto row_of = [&](int plane, int dy) {
    const std::string& name = plane < wiring.layer_count()
                                  ? wiring.layer(plane).name
                                  : network.inputs[plane - wiring.layer_count()].name;
    std::string row = fmt::format("{}{}_{}", dy < 0 ? 'n' : dy > 0 ? 's' : 'c', std::abs(dy), name);
    if (std::find(rows.begin(), rows.end(), row) != rows.end()) return row;
    wires += fmt::format("    wire [W-1:0] {} = p_{}[{}*W +: W];\n", row, name,
                         verilog_place('y', dy, 'H', wiring.boundary(plane)));
    rows.push_back(row);
    return row;
  };
  const std::string own = row_of(index, 0);
  std::string sum = literal(layer.bias);
  for (const auto& [plane, offset, weight] : terms) {
    const Boundary boundary = wiring.boundary(plane);
    std::string term =
        fmt::format("({}[{}] ? {} : {})", row_of(plane, offset.dy),
                    verilog_place('x', offset.dx, 'W', boundary), literal(weight), literal(-weight));
    if (boundary.is_fixed() && offset != Offset{}) {
      term = fmt::format("({} ? {} : {})", verilog_on_grid(offset), term, literal(weight * boundary.value));
    }
    sum += "\n          + " + term;
  }
  return fmt::format(R"(  for (y = 0; y < H; y = y + 1) begin : rows_{0}
{1}    reg [W-1:0] cells, result;
    reg signed [{2}:0] sum;
    integer x;
    always @({3}) begin
      for (x = 0; x < W; x = x + 1) begin
        sum = {4};
        cells[x] = sum == 0 ? {5} : sum > 0;
      end
      result = cells;
    end
    assign next_{0}[y*W +: W] = result;
  end
)",
                     layer.name, wires, bits - 1, join(rows, ", "), sum,
                     network.discrete_time ? "1'b1" : own + "[x]");
}

std::string verilog_bits(const StateSource& source) {
  const auto* value = std::get_if<double>(&source);
  return value == nullptr ? source_text(source, "p_") : fmt::format("{{W*H{{1'b{}}}}}", *value > 0 ? 1 : 0);
}

std::string verilog_group(const std::vector<std::string>& names, std::string_view prefix) {
  if (names.empty()) return "1'b0";
  return "{" + join_each(names, ", ", [&](const std::string& name) { return std::string(prefix) + name; }) +
         "}";
}

/// The arms of the controller's `case`. Each goes on to the next unless it says otherwise.
class VerilogController {
 public:
  VerilogController(const Network& network, std::optional<std::int64_t> steps)
      : steps_(network.discrete_time ? steps : std::nullopt) {
    add_steps(network.schedule);
  }

  const std::string& registers() const { return registers_; }
  const std::vector<std::string>& arms() const { return arms_; }

 private:
  void add_steps(const std::vector<Step>& steps) {
    for (const Step& step : steps) std::visit([&](const auto& action) { add(action); }, step.action);
  }

  void add(const step::FreeRun& /*run*/) {
    throw Refusal("a free-running network rests on its capacitances, which a digital array does not have");
  }

  void add(const step::Settle& stage) {
    if (stage.layers.empty()) return;
    const std::string now = verilog_group(stage.layers, "p_");
    const std::string next = verilog_group(stage.layers, "next_");
    if (steps_) return add_counted(*steps_, [&] { arms_.push_back(fmt::format("{} <= {};", now, next)); });
    arms_.push_back(fmt::format("{0} <= {1}; if ({0} != {1}) step <= {2};", now, next, arms_.size()));
  }

  void add(const step::Load& load) {
    arms_.push_back(join_each(load.assignments, " ", [](const step::Assignment& assignment) {
      return fmt::format("p_{} <= {};", assignment.layer, verilog_bits(assignment.source));
    }));
  }

  void add(const step::Repeat& loop) {
    add_counted(loop.passes, [&] { add_steps(loop.steps); });
  }

  template <typename Body>
  void add_counted(std::int64_t passes, Body add_body) {
    if (passes == 0) return;
    const std::size_t first = arms_.size();
    const auto bits = std::bit_width(static_cast<std::uint64_t>(passes));
    registers_ += fmt::format("  reg [{}:0] passes{};\n", bits - 1, first);
    arms_.push_back(fmt::format("passes{} <= {}'d{};", first, bits, passes));
    add_body();
    arms_.push_back(
        fmt::format("passes{0} <= passes{0} - 1; if (passes{0} != 1) step <= {1};", first, first + 1));
  }

  void add(const step::UntilStable& loop) {
    const std::size_t first = arms_.size();
    const std::string watched = verilog_group(loop.layers, "p_");
    registers_ +=
        fmt::format("  reg [{}*W*H-1:0] before{};\n", std::max<std::size_t>(loop.layers.size(), 1), first);
    arms_.push_back(fmt::format("before{} <= {};", first, watched));
    add_steps(loop.steps);
    arms_.push_back(fmt::format("if (before{0} != {1}) step <= {0};", first, watched));
  }

  std::optional<std::int64_t> steps_;
  std::string registers_;
  std::vector<std::string> arms_;
};

std::string verilog_array(const Network& network, Size size, std::optional<std::int64_t> steps) {
  const Wiring wiring(network);
  const VerilogController controller(network, steps);
  std::string text = fmt::format(
      R"(// A cellular neural network that iterates its sign equation. Bit y*W+x of a plane is a cell, and 1 is black.
// Hold the inputs steady from a clock with reset high until done rises.
module cnn #(parameter integer W = {}, parameter integer H = {}) (
  input clock,
  input reset,
)",
      size.width, size.height);
  for (const NetworkInput& input : network.inputs)
    text += fmt::format("  input [W*H-1:0] in_{},\n", input.name);
  for (const NetworkOutput& output : network.outputs)
    text += fmt::format("  output [W*H-1:0] out_{},\n", output.name);
  text += "  output done\n);\n";
  for (const NetworkInput& input : network.inputs)
    text += fmt::format("  wire [W*H-1:0] p_{0} = in_{0};\n", input.name);
  for (const Layer& layer : network.layers) {
    text += fmt::format("  reg [W*H-1:0] p_{0};\n  wire [W*H-1:0] next_{0};\n", layer.name);
  }
  for (const auto& [name, layer] : network.outputs)
    text += fmt::format("  assign out_{} = p_{};\n", name, layer);

  text += "\n  genvar y;\n  generate\n";
  for (int layer = 0; layer < wiring.layer_count(); ++layer) text += verilog_row(wiring, layer);
  text += "  endgenerate\n\n";

  const std::vector<std::string>& arms = controller.arms();
  text += fmt::format("{}  reg [{}:0] step;\n  assign done = step == {};\n", controller.registers(),
                      std::bit_width(arms.size() | 1U) - 1, arms.size());
  text += "  always @(posedge clock)\n    if (reset) begin\n      step <= 0;\n";
  for (const Layer& layer : network.layers)
    text += fmt::format("      p_{} <= {};\n", layer.name, verilog_bits(layer.initial));
  text += "    end else if (!done) begin\n      step <= step + 1;\n      case (step)\n";
  for (std::size_t i = 0; i < arms.size(); ++i) text += fmt::format("        {}: begin {} end\n", i, arms[i]);
  return text + "        default: ;\n      endcase\n    end\nendmodule\n";
}

/// Fills the memory `rows` with an image: the given one, or else the text file that a plusarg names.
std::string verilog_image(const std::string& name, const Plane* image) {
  if (image == nullptr) {
    return fmt::format(
        "    if (!$value$plusargs(\"{0}=%s\", path)) $fatal(1, \"give +{0}=FILE\");\n"
        "    $readmemb(path, rows);\n",
        name);
  }
  const GrayPlane values = to_gray(*image);
  std::string text;
  for (int y = 0; y < values.height(); ++y) {
    text += fmt::format("    rows[{}] = {}'b", y, values.width());
    for (int x = 0; x < values.width(); ++x) {
      if (std::abs(values.at(x, y)) != 1) {
        throw Refusal(
            fmt::format("the array has one bit a cell, but the image for '{}' has shades of gray", name));
      }
      text += values.at(x, y) > 0 ? '1' : '0';
    }
    text += ";\n";
  }
  return text;
}

std::string verilog_bench(const Network& network, Size size, const std::vector<Plane>& images) {
  constexpr std::string_view each_cell = "    for (y = 0; y < H; y = y + 1) for (x = 0; x < W; x = x + 1)\n";
  std::string planes;
  std::string ports;
  std::string loading;
  std::string printing;
  for (std::size_t i = 0; i < network.inputs.size(); ++i) {
    const std::string& name = network.inputs[i].name;
    planes += fmt::format("  reg [W*H-1:0] in_{};\n", name);
    ports += fmt::format(" .in_{0}(in_{0}),", name);
    loading += verilog_image(name, images.empty() ? nullptr : &images[i]);
    loading += fmt::format("{}      cells[y*W+x] = rows[y][x];\n    in_{} = cells;\n", each_cell, name);
  }
  for (const NetworkOutput& output : network.outputs) {
    planes += fmt::format("  wire [W*H-1:0] out_{};\n", output.name);
    ports += fmt::format(" .out_{0}(out_{0}),", output.name);
    printing += fmt::format("{0}      $display(\"{1} %0d %0d %0d\", y, x, out_{1}[y*W+x] ? 1 : -1);\n",
                            each_cell, output.name);
  }
  return fmt::format(R"(
`ifndef SYNTHESIS
module cnn_bench;
  parameter integer W = {}, H = {}, MOST_CLOCKS = 1000000;
  reg clock = 0, reset = 1;
  wire done;
{}  cnn #(W, H) array (.clock(clock), .reset(reset),{} .done(done));

  reg [0:W-1] rows [0:H-1];
  reg [W*H-1:0] cells;
  reg [8*1024-1:0] path;
  integer x, y, clocks;
  initial begin
{}    for (clocks = 0; reset || !done; clocks = clocks + 1) begin
      if (clocks == MOST_CLOCKS) $fatal(1, "the array has not settled");
      #1 clock = 1;
      #1 clock = 0;
      reset = 0;
    end
{}  end
endmodule
`endif
)",
                     size.width, size.height, planes, ports, loading, printing);
}

/// A register cannot hold a state between the two outputs.
void require_binary_states(const Network& network) {
  if (network.schedule.size() == 1 && std::holds_alternative<step::Settle>(network.schedule.front().action) &&
      std::get<step::Settle>(network.schedule.front().action).layers.size() == network.layers.size() &&
      forgets_initial_state(network)) {
    return;
  }
  const auto require = [](const std::string& layer, const StateSource& source) {
    const auto* value = std::get_if<double>(&source);
    if (value == nullptr || std::abs(*value) >= 1) return;
    throw Refusal(fmt::format(
        "the array has one bit a cell, but '{}' starts at {}, which can change the result", layer, *value));
  };
  for (const Layer& layer : network.layers) require(layer.name, layer.initial);
  for (const Step* step : all_steps(network.schedule)) {
    if (const auto* load = std::get_if<step::Load>(&step->action)) {
      for (const step::Assignment& assignment : load->assignments)
        require(assignment.layer, assignment.source);
    }
  }
}

}  // namespace

Exported export_verilog(const Network& given, const ExportOptions& options) {
  const Network network = with_plain_names(given);
  if (network.max_size)
    throw Refusal("this network rests on its capacitances, which a digital array does not have");
  require_binary_states(network);
  const Size size =
      options.images.empty() ? options.size.value_or(Size{16, 16}) : size_of(options.images.front());
  std::string command =
      fmt::format("run it with: iverilog -o bench {} && vvp bench", shell_word(options.path));
  if (options.images.empty()) {
    for (const NetworkInput& input : network.inputs) command += fmt::format(" +{0}={0}.txt", input.name);
    command += fmt::format("  ({} of {} digits, 0 or 1)", counted(size.height, "line"), size.width);
  }
  return {{{options.path,
            verilog_array(network, size, options.steps) + verilog_bench(network, size, options.images)}},
          {command}};
}

}  // namespace cellc

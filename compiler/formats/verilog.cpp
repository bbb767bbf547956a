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
#include "compiler/formats/verilog_bench.hpp"
#include "compiler/formats/verilog_row.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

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

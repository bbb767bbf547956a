#include "compiler/formats/verilog_bench.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/support/error.hpp"

namespace cellc {
namespace {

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

}  // namespace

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

}  // namespace cellc

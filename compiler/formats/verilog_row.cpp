#include "compiler/formats/verilog_row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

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
    return std::ranges::all_of(values, [&](double value) {
      return std::abs(value * scale - std::round(value * scale)) <= 1e-12 * scale &&
             std::abs(value * scale) < 1e14;
    });
  };
  for (std::int64_t scale = 1; scale <= 1'000'000'000; scale = scale < 1000 ? scale + 1 : scale * 10) {
    if (makes_whole(static_cast<double>(scale))) return scale;
  }
  return std::nullopt;
}

/// Writes a layer's numbers as signed integers that are wide enough for any sum of them.
class WholeWeights {
 public:
  WholeWeights(const Wiring& wiring, const Layer& layer, const std::vector<WiredTerm>& terms) {
    std::vector<double> values{layer.bias};
    double total = std::abs(layer.bias);
    for (const WiredTerm& term : terms) {
      const double beyond_edge = wiring.boundary(term.plane).value;
      values.insert(values.end(), {term.weight, term.weight * beyond_edge});
      total += std::abs(term.weight) * std::max(1.0, std::abs(beyond_edge));
    }
    const std::optional<double> scale = common_scale(values);
    if (!scale)
      throw Refusal(fmt::format("no small factor makes the weights of '{}' whole numbers", layer.name));
    scale_ = *scale;
    bits_ = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::llround(total * scale_)))) + 1;
  }

  int bits() const { return bits_; }
  std::string literal(double value) const {
    return fmt::format("{}{}'sd{}", value < 0 ? "-" : "", bits_, std::llround(std::abs(value) * scale_));
  }

 private:
  double scale_ = 1;
  int bits_ = 1;
};

}  // namespace

std::string verilog_row(const Wiring& wiring, int index) {
  const Network& network = wiring.network();
  const Layer& layer = wiring.layer(index);
  std::vector<WiredTerm> terms = wiring.terms(index);
  const double self = network.discrete_time ? layer.self_weight() : wiring.excess_feedback(index);
  if (self != 0) terms.push_back({index, {}, self});

  const WholeWeights whole(wiring, layer, terms);

  std::string wires;
  std::vector<std::string> rows;
  const auto row_of = [&](int plane, int dy) {
    const std::string& name = plane < wiring.layer_count()
                                  ? wiring.layer(plane).name
                                  : network.inputs[plane - wiring.layer_count()].name;
    std::string row = fmt::format("{}{}_{}", dy < 0 ? 'n' : dy > 0 ? 's' : 'c', std::abs(dy), name);
    if (std::ranges::contains(rows, row)) return row;
    wires += fmt::format("    wire [W-1:0] {} = p_{}[{}*W +: W];\n", row, name,
                         verilog_place('y', dy, 'H', wiring.boundary(plane)));
    rows.push_back(row);
    return row;
  };
  const std::string own = row_of(index, 0);
  std::string sum = whole.literal(layer.bias);
  for (const auto& [plane, offset, weight] : terms) {
    const Boundary boundary = wiring.boundary(plane);
    std::string term = fmt::format("({}[{}] ? {} : {})", row_of(plane, offset.dy),
                                   verilog_place('x', offset.dx, 'W', boundary), whole.literal(weight),
                                   whole.literal(-weight));
    if (boundary.is_fixed() && offset != Offset{}) {
      term = fmt::format("({} ? {} : {})", verilog_on_grid(offset), term,
                         whole.literal(weight * boundary.value));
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
                     layer.name, wires, whole.bits() - 1, join(rows, ", "), sum,
                     network.discrete_time ? "1'b1" : own + "[x]");
}

}  // namespace cellc

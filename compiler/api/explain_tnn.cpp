#include "compiler/api/explain_tnn.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/explanation/rule_printer.hpp"
#include "compiler/lowering/lower.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/tnn/stencil.hpp"

namespace cellc {
namespace {

Tnn test_of_all_steps(const Tnn& tnn) {
  constexpr int side = 2 * limits::radius + 1;
  const Stencil stencil = stencil_of(tnn, {side, side});
  int radius = 0;
  for (const StencilTap& tap : stencil.taps) radius = std::max(radius, tap.offset.radius());
  Tnn test = Tnn::of_zeros(radius, tnn.coding);
  for (const StencilTap& tap : stencil.taps) test.at(tap.offset) = tap.weight;
  test.bias = stencil.constant;
  return test;
}

/// What the test gives where all cells in reach are black, or all white.
mpq_class flat_sum(const Tnn& test, bool black) {
  const int white = test.coding == Coding::signed_levels ? -1 : 0;
  mpq_class sum = test.bias;
  for (const mpq_class& weight : test.weights) sum += weight * (black ? 1 : white);
  return sum;
}

std::string flat_regions(const Tnn& test) {
  const auto outcome = [&](bool black) {
    const int sign = sgn(flat_sum(test, black));
    return sign == 0 ? "ties, and so is on" : sign > 0 ? "is on" : "is off";
  };
  return fmt::format("A black region {}. A white region {}.", outcome(true), outcome(false));
}

/// Starting from an all-white window, each cell that turns on adds its weight once, or twice if it was -1.
std::string binary_rule_text(const Tnn& test) {
  const mpq_class least = -flat_sum(test, false) / (test.coding == Coding::signed_levels ? 2 : 1);
  mpz_class threshold;
  mpz_cdiv_q(threshold.get_mpz_t(), least.get_num_mpz_t(), least.get_den_mpz_t());
  std::string matrix;
  for (int i = 0; i < std::ssize(test.weights); ++i) {
    matrix += (i == 0 ? "" : i % test.size.width == 0 ? "; " : " ") + test.weights[i].get_str();
  }
  return fmt::format("boundary wrap\ninput image\noutput result = sum(image, [{}]) >= {}\n", matrix,
                     threshold.get_str());
}

}  // namespace

TnnExplanation explain(const Tnn& tnn) {
  if (tnn.radius() * tnn.steps > limits::radius) {
    return {.notes = {fmt::format("Its steps reach {} cells, and a rule reads at most {}.",
                                  tnn.radius() * tnn.steps, limits::radius)}};
  }
  TnnExplanation explanation{test_of_all_steps(tnn)};
  explanation.notes.push_back(flat_regions(*explanation.test));
  try {
    explanation.rule = print_rule(lower_rule({"the explanation", binary_rule_text(*explanation.test)}).graph);
  } catch (const InputError&) {
    explanation.notes.emplace_back("Its numbers are too large for the rule language.");
  }
  return explanation;
}

}  // namespace cellc

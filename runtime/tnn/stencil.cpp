// A TNN is linear, so m steps with the template t are one step with its m-th convolution power: the paper's
// corollary on circulant matrices. With t = T / d for whole numbers T, the test s(m) >= s(0) becomes
// (T^m - d^m) * s(0) + constant >= 0.

#include "runtime/tnn/stencil.hpp"

#include <algorithm>
#include <utility>

#include "runtime/lp/exact.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

/// Weights on a small torus, whose first cell is the offset zero.
struct FoldedWeights {
  Size size;
  std::vector<mpz_class> weights;

  explicit FoldedWeights(Size torus) : size(torus), weights(torus.cells()) {}

  mpz_class& at(Offset offset) {
    const Boundary wrap = Boundary::wrap();
    return weights[std::int64_t{wrap.resolve(offset.dy, size.height)} * size.width +
                   wrap.resolve(offset.dx, size.width)];
  }

  std::vector<StencilTap> take_taps() {
    std::vector<StencilTap> taps;
    for (int dy = -(size.height - 1) / 2; dy <= size.height / 2; ++dy) {
      for (int dx = -(size.width - 1) / 2; dx <= size.width / 2; ++dx) {
        mpz_class& weight = at({dx, dy});
        if (weight != 0) taps.push_back({{dx, dy}, std::exchange(weight, 0)});
      }
    }
    return taps;
  }
};

FoldedWeights convolution_power(const std::vector<StencilTap>& taps, int exponent, Size torus) {
  const Progress progress("combining the steps");
  FoldedWeights power(torus);
  power.at({0, 0}) = 1;
  for (int step = 0; step < exponent; ++step) {
    for (const StencilTap& reached : power.take_taps()) {
      for (const StencilTap& tap : taps) {
        mpz_addmul(power.at(reached.offset + tap.offset).get_mpz_t(), reached.weight.get_mpz_t(),
                   tap.weight.get_mpz_t());
      }
      progress.update(static_cast<double>(step) / exponent);
    }
  }
  return power;
}

}  // namespace

Stencil stencil_of(const Tnn& tnn, Size torus) {
  mpz_class denominator = 1;
  mpq_class gain = 0;
  for (const mpq_class& weight : tnn.weights) {
    denominator = lcm(denominator, weight.get_den());
    gain += weight;
  }
  std::vector<StencilTap> taps;
  mpz_class growth = denominator;
  for (int i = 0; i < std::ssize(tnn.weights); ++i) {
    if (tnn.weights[i] == 0) continue;
    taps.push_back({tnn.offset_of(i), mpz_class(tnn.weights[i] * denominator)});
    growth += abs(taps.back().weight);
  }

  const Size folded{std::min(torus.width, (tnn.size.width - 1) * tnn.steps + 1),
                    std::min(torus.height, (tnn.size.height - 1) * tnn.steps + 1)};
  const double bytes_a_weight =
      32 + static_cast<double>(mpz_sizeinbase(growth.get_mpz_t(), 2)) * tnn.steps / 8;
  require_memory(2 * bytes_a_weight * static_cast<double>(folded.cells()),
                 "this many steps of this template");
  FoldedWeights power = convolution_power(taps, tnn.steps, folded);

  mpz_class scale = 1;
  mpq_class constant = 0;
  for (int step = 0; step < tnn.steps; ++step) {
    scale *= denominator;
    constant = constant * gain + tnn.bias;
  }
  power.at({0, 0}) -= scale;
  const mpz_class factor = lp::remove_common_factor(power.weights);
  return {power.take_taps(), constant * scale / factor, tnn.coding};
}

}  // namespace cellc

#include "runtime/simulation/sign_layer.hpp"

#include <atomic>
#include <cmath>

#include "runtime/support/parallel.hpp"

namespace cellc {
namespace {

constexpr int sum_bits = 29;

/// Turns weights into integers, and counts how far that can move a sum.
class FixedPoint {
 public:
  explicit FixedPoint(double largest_sum)
      : scale_(largest_sum > 0 ? std::ldexp(1, sum_bits - std::ilogb(largest_sum) - 1) : 1) {}

  std::int32_t operator()(double value) {
    const double rounded = std::round(value * scale_);
    if (rounded != value * scale_) ++roundings_;
    return static_cast<std::int32_t>(rounded);
  }

  double scale() const { return scale_; }
  std::int32_t roundings() const { return roundings_; }

 private:
  double scale_;
  std::int32_t roundings_ = 0;
};

double largest_magnitude(const GrayPlane& plane) {
  float largest = 0;
  for (const float value : plane.values()) largest = std::max(largest, std::abs(value));
  return largest;
}

std::vector<std::int32_t> to_fixed_point(const GrayPlane& sums, std::ptrdiff_t stride, float scale) {
  std::vector<std::int32_t> fixed(stride * sums.height());
  for (int y = 0; y < sums.height(); ++y) {
    std::transform(sums.row(y), sums.row(y) + sums.width(), fixed.begin() + y * stride,
                   [&](float sum) { return static_cast<std::int32_t>(sum * scale); });
  }
  return fixed;
}

}  // namespace

SignLayer::SignLayer(const Wiring& wiring, const ArrayState& array, int layer, double self_weight,
                     double least_sum)
    : size(array.size), words_per_row(BitPlane::words_for(size.width)) {
  require_exact_sums(wiring, layer, sum_bits - 1);
  std::vector<WiredTerm> terms = wiring.terms(layer);
  if (self_weight != 0) terms.push_back({layer, {}, self_weight});
  const auto first_gray = std::stable_partition(terms.begin(), terms.end(), [&](const WiredTerm& term) {
    return std::holds_alternative<BitPlane>(array.planes[term.plane]);
  });
  const std::vector<WiredTerm> gray_terms(first_gray, terms.end());
  const GrayPlane gray = gray_terms.empty() ? GrayPlane() : sum_terms(wiring, array, gray_terms, 0);

  double largest_sum = std::abs(wiring.layer(layer).bias) + least_sum;
  for (const WiredTerm& term : terms) {
    largest_sum += std::abs(term.weight) * std::max(1.0, std::abs(wiring.boundary(term.plane).value));
  }
  FixedPoint fixed(largest_sum + largest_magnitude(gray));
  sum_if_all_off = fixed(wiring.layer(layer).bias);
  for (const WiredTerm& term : std::span(terms.begin(), first_gray)) {
    const auto& plane = std::get<BitPlane>(array.planes[term.plane]);
    const Boundary boundary = wiring.boundary(term.plane);
    const std::int32_t weight = fixed(term.weight);
    const std::ptrdiff_t word_offset =
        std::ptrdiff_t{term.offset.dy} * words_per_row - (term.offset.dx < 0 ? 1 : 0);
    reads.push_back({&plane, plane.row(0), term.offset, boundary, word_offset, 2 * weight,
                     weight + fixed(term.weight * boundary.value)});
    if (!std::ranges::contains(planes, &plane)) planes.push_back(&plane);
    sum_if_all_off -= weight;
    radius = std::max(radius, term.offset.radius());
  }
  largest_tie = std::max(fixed(least_sum) - 1, 0);
  largest_tie += fixed.roundings();
  if (!gray_terms.empty()) {
    constexpr std::int32_t float_rounding = 1 << (sum_bits - 22);
    gray_sums = to_fixed_point(gray, words_per_row * BitPlane::word_bits, static_cast<float>(fixed.scale()));
    largest_tie += float_rounding;
  }
}

std::optional<BitPlane> next_outputs(const SignLayer& layer, const Plane& outputs, Tie tie) {
  const auto* bits = std::get_if<BitPlane>(&outputs);
  const BitPlane signs_of_gray = bits == nullptr && tie == Tie::keeps ? to_bits(outputs) : BitPlane();
  const BitPlane& kept = bits != nullptr ? *bits : signs_of_gray;
  BitPlane next(layer.size);
  std::atomic<bool> tied = false;
  const double row_cost = layer.words_per_row * (5 + 2 * static_cast<double>(layer.reads.size()));
  share_among_threads(layer.size.height, row_cost, [&](int begin, int end) {
    std::vector<SignWord> signs(layer.words_per_row);
    BitPlane::Word ties = 0;
    for (int y = begin; y < end; ++y) {
      find_signs(layer, y, 0, signs);
      signs.back().positive &= next.last_word_mask();
      signs.back().negative |= ~next.last_word_mask();
      for (int word = 0; word < layer.words_per_row; ++word) {
        const auto [positive, negative] = signs[word];
        const BitPlane::Word if_tied = tie == Tie::keeps ? kept.row(y)[word] : ~BitPlane::Word{0};
        next.row(y)[word] = positive | (if_tied & ~negative);
        ties |= ~(positive | negative);
      }
    }
    if (ties != 0) tied = true;
  });
  return tied && tie == Tie::fails ? std::nullopt : std::optional(std::move(next));
}

}  // namespace cellc

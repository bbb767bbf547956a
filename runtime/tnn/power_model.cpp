#include "runtime/tnn/power_model.hpp"

#include <numeric>

namespace cellc {
namespace {

template <typename Number>
Number raised(const Number& base, int exponent) {
  Number product = 1;
  for (int i = 0; i < exponent; ++i) product *= base;
  return product;
}

}  // namespace

PowerModel::PowerModel(const WeightSpace& space, int radius, int steps)
    : space_(space), radius_(radius), steps_(steps) {
  for (const Offset offset : space.offsets()) {
    if (offset.radius() == 0) centre_tap_ = taps();
    if (offset.radius() <= radius) offsets_.push_back(offset);
  }
  for (const Offset from : space.offsets()) {
    std::vector<int>& targets = shifted_.emplace_back();
    if (from.radius() + radius > space.radius()) continue;
    for (const Offset tap : offsets_) targets.push_back(space.index_of(from + tap).value());
  }
}

template <typename Number>
std::vector<Number> PowerModel::power(const std::vector<Number>& z, int exponent) const {
  std::vector<Number> result(space_.dimensions());
  result[space_.centre()] = 1;
  for (int step = 0; step < exponent; ++step) {
    std::vector<Number> next(result.size());
    for (std::size_t from = 0; from < shifted_.size(); ++from) {
      if (result[from] == 0) continue;
      for (std::size_t k = 0; k < shifted_[from].size(); ++k) next[shifted_[from][k]] += result[from] * z[k];
    }
    result = std::move(next);
  }
  return result;
}

Reals PowerModel::point(const Reals& z) const {
  Reals result = power(z, steps_);
  result[space_.centre()] -= z[taps()];
  if (space_.has_bias()) result.back() = z.back();
  return result;
}

RealRows PowerModel::derivatives(const Reals& z) const {
  const Reals lower_power = power(z, steps_ - 1);
  RealRows result(parameters(), Reals(space_.dimensions()));
  for (std::size_t from = 0; from < shifted_.size(); ++from) {
    for (std::size_t k = 0; k < shifted_[from].size(); ++k)
      result[k][shifted_[from][k]] += steps_ * lower_power[from];
  }
  result[taps()][space_.centre()] = -1;
  if (space_.has_bias()) result.back().back() = 1;
  return result;
}

Reals PowerModel::whole_point(Reals whole) const {
  whole[taps()] = raised(whole[taps()], steps_);
  return point(whole);
}

std::vector<mpz_class> PowerModel::exact_point(const Reals& whole) const {
  const std::vector<mpz_class> z(whole.begin(), whole.end());
  std::vector<mpz_class> result = power(z, steps_);
  result[space_.centre()] -= raised(z[taps()], steps_);
  if (space_.has_bias()) result.back() = z.back();
  return result;
}

Tnn PowerModel::tnn(const Reals& whole) const {
  Tnn result = Tnn::of_zeros(radius_, space_.coding());
  result.steps = steps_;
  // An even number of steps hides the template's sign, and people expect a positive sum.
  const bool negate = steps_ % 2 == 0 && std::accumulate(whole.begin(), whole.begin() + taps(), 0.0) < 0;
  const mpq_class denominator(negate ? -whole[taps()] : whole[taps()]);
  mpq_class gain = 0;
  for (int k = 0; k < taps(); ++k) gain += result.at(offsets_[k]) = mpq_class(whole[k]) / denominator;
  if (!space_.has_bias() || whole.back() == 0) return result;
  // Each step adds the bias, and multiplies what earlier steps added by the sum of the template.
  // That total is never zero: it would take a sum of -1 and an even number of steps.
  mpq_class total = 0;
  for (int step = 0; step < steps_; ++step) total = total * gain + 1;
  result.bias = mpq_class(whole.back()) / (total * raised(denominator, steps_) * space_.bias_scale());
  return result;
}

}  // namespace cellc

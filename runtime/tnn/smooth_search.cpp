// The first phase leaves a point that any exact TNN of several steps must nearly equal. So the search begins
// as a fit of a convolution root to that point, whose cost does not depend on the pixels at all and which can
// afford many restarts. Only the best roots meet the pixels, under a squared hinge loss. Both losses are sums
// of squares, which suits Levenberg and Marquardt's method.

#include "runtime/tnn/smooth_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

/// Half the negated gradient of a loss at a point, and half its curvature.
struct LocalShape {
  Reals downhill;
  RealRows curvature;
};

/// The squared distance from a target, in some metric.
struct DistanceLoss {
  const RealRows& metric;
  const Reals& target;

  Reals gap(const Reals& point) const {
    Reals difference = target;
    add_multiple(difference, -1, point);
    return difference;
  }
  double value(const Reals& point) const {
    const Reals difference = gap(point);
    return dot(difference, times(metric, difference));
  }
  LocalShape shape(const Reals& point) const { return {times(metric, gap(point)), metric}; }
};

/// Rows count alike, whatever their length.
Reals row_weights(const HalfSpaces& half_spaces) {
  Reals weights(half_spaces.count());
  for (int i = 0; i < half_spaces.count(); ++i)
    weights[i] = 1 / (1 + half_spaces.length(i) * half_spaces.length(i));
  return weights;
}

/// The squares of the amounts by which rows fall short of their margins.
struct HingeLoss {
  const HalfSpaces& half_spaces;
  Reals weights;
  Reals margins;

  Reals shortfalls(const Reals& point) const {
    Reals amounts = half_spaces.products(point);
    for (std::size_t i = 0; i < amounts.size(); ++i) amounts[i] = std::max(margins[i] - amounts[i], 0.0);
    return amounts;
  }
  double value(const Reals& point) const {
    const Reals amounts = shortfalls(point);
    double sum = 0;
    for (std::size_t i = 0; i < amounts.size(); ++i) sum += weights[i] * amounts[i] * amounts[i];
    return sum;
  }
  LocalShape shape(const Reals& point) const {
    Reals pulls = shortfalls(point);
    Reals active(pulls.size());
    for (std::size_t i = 0; i < pulls.size(); ++i) {
      active[i] = pulls[i] > 0 ? weights[i] : 0;
      pulls[i] *= weights[i];
    }
    return {half_spaces.weighted_sum(pulls), half_spaces.weighted_gram(active)};
  }
};

LocalShape in_parameters(const LocalShape& shape, const RealRows& derivatives) {
  LocalShape result{times(derivatives, shape.downhill)};
  for (const Reals& derivative : derivatives) {
    Reals bent(derivative.size());
    for (std::size_t j = 0; j < bent.size(); ++j) {
      if (derivative[j] != 0) add_multiple(bent, derivative[j], shape.curvature[j]);
    }
    result.curvature.push_back(times(derivatives, bent));
  }
  return result;
}

/// `z` after one damped step. The parameter `positive` stops at zero.
std::optional<Reals> damped_step(LocalShape shape, double damping, Reals z, int positive) {
  if (z[positive] == 0 && shape.downhill[positive] < 0) shape.curvature[positive][positive] = 1e100;
  for (std::size_t k = 0; k < z.size(); ++k)
    shape.curvature[k][k] = shape.curvature[k][k] * (1 + damping) + 1e-30;
  const auto factor = cholesky(std::move(shape.curvature));
  if (!factor) return std::nullopt;
  add_multiple(z, 1, solve_factored(*factor, std::move(shape.downhill)));
  z[positive] = std::max(z[positive], 0.0);
  return z;
}

struct Descent {
  double loss = 0;
  Reals z;
};

template <typename Loss>
Descent descend(const PowerModel& model, const Loss& loss, Reals start, int iterations) {
  Descent best{loss.value(model.point(start)), std::move(start)};
  double damping = 1e-3;
  for (int iteration = 0; iteration < iterations && best.loss > 0; ++iteration) {
    check_interrupt();
    const LocalShape shape = in_parameters(loss.shape(model.point(best.z)), model.derivatives(best.z));
    const double before = best.loss;
    while (best.loss == before && damping < 1e6) {
      auto z = damped_step(shape, damping, best.z, model.taps());
      const double value = z ? loss.value(model.point(*z)) : before;
      if (value < before) best = {value, std::move(*z)};
      damping = value < before ? std::max(damping / 5, 1e-12) : damping * 6;
    }
    if (best.loss > before * (1 - 1e-3)) break;
  }
  return best;
}

Reals random_start(const PowerModel& model, const Reals& target, Random& random) {
  Reals z(model.parameters());
  for (int k = 0; k < model.taps(); ++k) z[k] = 2 * random.uniform() - 1;
  // Many useful templates stay near the one that changes nothing.
  if (random.chance(0.25)) z[model.centre_tap()] *= 8;
  const int centre = model.space().centre();
  const auto length_squared = [&](Reals point) {
    point[centre] = 0;
    if (model.space().has_bias()) point.back() = 0;
    return dot(point, point) + 1e-9;
  };
  const double scale = std::pow(length_squared(target) / length_squared(model.point(z)), 0.5 / model.steps());
  for (double& parameter : z) parameter *= static_cast<float>(scale);
  z[model.taps()] = std::max(model.point(z)[centre] - target[centre], 0.0);
  if (model.space().has_bias()) z.back() = target.back();
  return z;
}

}  // namespace

RealRows approximate_roots(const PowerModel& model, const HalfSpaces& half_spaces, const Reals& target,
                           int restarts, Random& random) {
  // The pixels' own metric knows in which directions the target is sure. The plain one has fewer traps.
  const RealRows of_pixels = half_spaces.weighted_gram(row_weights(half_spaces));
  RealRows plain(target.size(), Reals(target.size()));
  for (std::size_t j = 0; j < plain.size(); ++j) plain[j][j] = 1;

  std::vector<Descent> minima;
  for (int restart = 0; restart < restarts; ++restart) {
    Reals z = random_start(model, target, random);
    if (restart % 2 == 0) z = descend(model, DistanceLoss{plain, target}, std::move(z), 30).z;
    minima.push_back(descend(model, DistanceLoss{of_pixels, target}, std::move(z), 40));
  }
  std::ranges::stable_sort(minima, [](const Descent& a, const Descent& b) { return a.loss < b.loss; });
  RealRows roots;
  double last_loss = -1;
  for (Descent& minimum : minima) {
    if (minimum.loss <= last_loss * 1.02) continue;
    last_loss = minimum.loss + 1e-12;
    roots.push_back(std::move(minimum.z));
  }
  return roots;
}

Reals widen_margins(const PowerModel& model, const HalfSpaces& half_spaces, const Reals& target,
                    Reals start) {
  HingeLoss loss{half_spaces, row_weights(half_spaces), half_spaces.products(target)};
  for (double& margin : loss.margins) margin += 0.5;
  // Wide margins are not always to be had, and asking for them bends the answer, so each try asks for less.
  for (int attempt = 0; attempt < 4; ++attempt) {
    start = descend(model, loss, std::move(start), 15).z;
    const Reals products = half_spaces.products(model.point(start));
    if (*std::ranges::min_element(products) > 0) break;
    for (double& margin : loss.margins) margin /= 8;
  }
  return start;
}

}  // namespace cellc

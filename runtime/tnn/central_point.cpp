// A vertex of the cone is on the point of being wrong at as many pixels as it has weights. The analytic
// centre, which maximises the product of all margins, is not, and the curvature there measures how far each
// direction may be left. Where ties are forced the cone has no inside; on pixels therefore get a little room,
// which leaves the curvature across a tie so steep that lattice rounding keeps to it. Ever larger multiples
// of the centre are rounded until one violates nothing.

#include "runtime/tnn/central_point.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/progress.hpp"
#include "runtime/tnn/lattice.hpp"

namespace cellc {
namespace {

struct AnalyticCentre {
  Reals point;
  RealRows curvature_factor;
};

/// Minimises `stiffness * |u|^2 / 2 - sum of log(margin)`. The first term only fixes the length of u.
class Barrier {
 public:
  Barrier(const HalfSpaces& half_spaces, const Reals& start)
      : half_spaces_(half_spaces), stiffness_(half_spaces.count() / dot(start, start)) {
    const Reals products = half_spaces.products(start);
    room_ = std::max(room_, -2 * *std::ranges::min_element(products));
  }

  /// Newton's method.
  std::optional<AnalyticCentre> minimise(Reals point) const {
    std::optional<AnalyticCentre> centre;
    for (int iteration = 0; iteration < 60; ++iteration) {
      check_interrupt();
      const Reals margins = margins_at(point);
      Reals weights(margins.size());
      std::ranges::transform(margins, weights.begin(), [](double margin) { return 1 / margin; });
      Reals downhill = half_spaces_.weighted_sum(weights);
      add_multiple(downhill, -stiffness_, point);

      for (double& weight : weights) weight *= weight;
      RealRows curvature = half_spaces_.weighted_gram(weights);
      for (std::size_t j = 0; j < point.size(); ++j)
        curvature[j][j] = curvature[j][j] * (1 + 1e-13) + stiffness_;
      auto factor = cholesky(std::move(curvature));
      if (!factor) break;
      const Reals step = solve_factored(*factor, downhill);
      centre = AnalyticCentre{point, std::move(*factor)};
      if (dot(step, downhill) < 0.25) break;
      add_multiple(point, best_length(point, margins, step), step);
    }
    return centre;
  }

 private:
  Reals margins_at(const Reals& point) const {
    Reals margins = half_spaces_.products(point);
    for (int i = 0; i < half_spaces_.count(); ++i) margins[i] += half_spaces_.floor(i) == 0 ? room_ : 0;
    return margins;
  }

  /// Bisects on the slope along `step`, well short of the nearest wall.
  double best_length(const Reals& point, const Reals& margins, const Reals& step) const {
    const Reals changes = half_spaces_.products(step);
    double low = 0;
    double high = 16;
    for (std::size_t i = 0; i < margins.size(); ++i) {
      if (changes[i] < 0) high = std::min(high, -0.9 * margins[i] / changes[i]);
    }
    for (int halving = 0; halving < 8; ++halving) {
      const double length = (low + high) / 2;
      double slope = stiffness_ * (dot(point, step) + length * dot(step, step));
      for (std::size_t i = 0; i < margins.size(); ++i)
        slope -= changes[i] / (margins[i] + length * changes[i]);
      (slope < 0 ? low : high) = length;
    }
    return (low + high) / 2;
  }

  const HalfSpaces& half_spaces_;
  double stiffness_;
  double room_ = 1.0 / 64;
};

double sum_of_magnitudes(const Reals& point) {
  double sum = 0;
  for (const double coordinate : point) sum += std::abs(coordinate);
  return sum;
}

Reals rounded_multiple(Reals point, double multiple) {
  for (double& coordinate : point) coordinate = std::round(coordinate * multiple);
  return point;
}

}  // namespace

std::optional<std::vector<mpz_class>> small_central_point(const HalfSpaces& half_spaces,
                                                          const Reals& vertex) {
  const double vertex_size = sum_of_magnitudes(vertex);
  if (vertex_size == 0) return std::vector<mpz_class>(vertex.size());
  const auto centre = Barrier(half_spaces, vertex).minimise(vertex);
  if (!centre) return std::nullopt;
  const double centre_size = sum_of_magnitudes(centre->point);
  const LatticeRounding lattice(centre->curvature_factor, centre->point);

  // The vertex has the least sum of magnitudes, so with few examples its multiples are the simplest
  // templates.
  RealRows tried(3);
  for (double size = 1; size < 0x1p36; size *= 1.03) {
    RealRows candidates{rounded_multiple(centre->point, size / centre_size), lattice.near(size / centre_size),
                        rounded_multiple(vertex, size / vertex_size)};
    for (std::size_t k = 0; k < candidates.size(); ++k) {
      const Reals& candidate = candidates[k];
      if (candidate == tried[k] || !(sum_of_magnitudes(candidate) <= 2 * size)) continue;
      if (half_spaces.violations(candidate) == 0)
        return std::vector<mpz_class>(candidate.begin(), candidate.end());
      tried[k] = candidate;
    }
  }
  return std::nullopt;
}

}  // namespace cellc

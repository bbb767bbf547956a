#include "runtime/simulation/array_state.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numeric>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/parallel.hpp"

namespace cellc {
namespace {

void require_gray_planes(Size size, std::size_t count) {
  require_memory(static_cast<double>(size.cells()) * static_cast<double>(sizeof(float) * count),
                 "the simulation");
}

/// The row that a term sees from row `y`.
void read_shifted_row(const GrayPlane& plane, Boundary boundary, Offset offset, int y,
                      std::vector<float>& row) {
  const int width = plane.width();
  const int source_y = boundary.resolve(y + offset.dy, plane.height());
  const auto beyond = static_cast<float>(boundary.value);
  if (source_y < 0) {
    std::ranges::fill(row, beyond);
    return;
  }
  const int begin = std::clamp(-offset.dx, 0, width);
  const int end = std::clamp(width - offset.dx, begin, width);
  if (begin < end) std::copy_n(plane.row(source_y) + (begin + offset.dx), end - begin, row.begin() + begin);
  const auto read_beyond = [&](int x) {
    const int source_x = boundary.resolve(x + offset.dx, width);
    row[x] = source_x < 0 ? beyond : plane.at(source_x, source_y);
  };
  for (int x = 0; x < begin; ++x) read_beyond(x);
  for (int x = end; x < width; ++x) read_beyond(x);
}

}  // namespace

GrayPlane ArrayState::states(int layer) const {
  return deep_states[layer] ? *deep_states[layer] : to_gray(planes[layer]);
}

float ArrayState::state(int layer, Offset cell) const {
  return deep_states[layer] ? deep_states[layer]->at(cell.dx, cell.dy) : value_at(planes[layer], cell);
}

void ArrayState::set_states(int layer, Plane states) {
  deep_states[layer].reset();
  if (auto* gray = std::get_if<GrayPlane>(&states)) {
    planes[layer] = saturate(*gray);
    deep_states[layer] = std::move(*gray);
  } else {
    planes[layer] = std::move(states);
  }
}

Plane ArrayState::uniform(double value) const {
  if (std::abs(value) == 1) return BitPlane(size, value > 0);
  require_gray_planes(size, 2 * deep_states.size());
  return GrayPlane(size, static_cast<float>(value));
}

GrayPlane sum_terms(const Wiring& wiring, const ArrayState& array, const std::vector<WiredTerm>& terms,
                    double bias, const TermFactor& factor) {
  std::map<int, GrayPlane> expanded;
  std::vector<const GrayPlane*> sources;
  for (const WiredTerm& term : terms) {
    require_gray_planes(array.size, expanded.size() + 2);
    const auto* bits = std::get_if<BitPlane>(&array.planes[term.plane]);
    if (bits != nullptr && !expanded.contains(term.plane)) expanded[term.plane] = to_gray(*bits);
    sources.push_back(bits != nullptr ? &expanded[term.plane]
                                      : &std::get<GrayPlane>(array.planes[term.plane]));
  }
  const int width = array.size.width;
  GrayPlane sums(array.size, static_cast<float>(bias));
  share_among_threads(
      array.size.height, 0.2 * width * static_cast<double>(terms.size()), [&](int begin, int end) {
        std::vector<float> seen(width);
        for (int y = begin; y < end; ++y) {
          float* row = sums.row(y);
          for (std::size_t i = 0; i < terms.size(); ++i) {
            read_shifted_row(*sources[i], wiring.boundary(terms[i].plane), terms[i].offset, y, seen);
            for (int x = 0; factor && x < width; ++x) seen[x] *= factor(i, x, y);
            const auto weight = static_cast<float>(terms[i].weight);
            for (int x = 0; x < width; ++x) row[x] += weight * seen[x];
          }
        }
      });
  return sums;
}

void require_exact_sums(const Wiring& wiring, int layer, int bits) {
  std::vector<double> weights{wiring.layer(layer).bias, wiring.layer(layer).self_weight()};
  for (const WiredTerm& term : wiring.terms(layer)) weights.push_back(term.weight);
  double total = 0;
  std::int64_t common = 0;
  for (const double weight : weights) {
    if (weight != std::floor(weight)) return;
    total += std::abs(weight);
    common = std::gcd(common, static_cast<std::int64_t>(weight));
  }
  if (total > std::ldexp(static_cast<double>(common), bits)) {
    throw InputError(fmt::format("the weights of layer '{}' add up to {}, over this engine's limit of 2^{}",
                                 wiring.layer(layer).name, total, bits));
  }
}

}  // namespace cellc

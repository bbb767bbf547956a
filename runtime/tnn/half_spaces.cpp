#include "runtime/tnn/half_spaces.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/tnn/rows.hpp"

namespace cellc {
namespace {

std::vector<const float*> starts_of(const std::vector<std::vector<float>>& columns) {
  std::vector<const float*> starts;
  starts.reserve(columns.size() + 1);
  for (const auto& column : columns) starts.push_back(column.data());
  return starts;
}

}  // namespace

int HalfSpaces::add(std::span<const PairPixel> pixels) {
  const int before = count();
  for (const PairPixel pixel : pixels) {
    const std::vector<std::int64_t> whole = space_.row(pixel);
    const auto [place, is_new] =
        known_.emplace(space_.is_on(pixel), std::vector<float>(whole.begin(), whole.end()));
    if (!is_new) continue;
    const std::vector<float>& row = place->second;
    double squares = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
      columns_[j].push_back(row[j]);
      squares += double{row[j]} * row[j];
    }
    rows_.push_back(row.data());
    floors_.push_back(place->first ? 0 : 1);
    lengths_.push_back(std::sqrt(squares));
    pixels_.push_back(pixel);
  }
  return count() - before;
}

Reals HalfSpaces::products(std::span<const double> point) const {
  Reals sums(count());
  combine_rows(starts_of(columns_).data(), point, count(), sums.data());
  return sums;
}

int HalfSpaces::violations(std::span<const double> point) const {
  std::vector<const float*> columns = starts_of(columns_);
  Reals weights(point.begin(), point.end());
  columns.push_back(floors_.data());
  weights.push_back(-1);
  Reals slacks(count());
  combine_rows(columns.data(), weights, count(), slacks.data());
  BitPlane satisfied({count(), 1});
  pack_at_least(slacks.data(), count(), 0, satisfied.row(0));
  return count() - static_cast<int>(satisfied.count());
}

Reals HalfSpaces::weighted_sum(std::span<const double> weights) const {
  Reals sum(columns_.size());
  combine_rows(rows_.data(), weights, space_.dimensions(), sum.data());
  return sum;
}

RealRows HalfSpaces::weighted_gram(std::span<const double> weights) const {
  const int size = space_.dimensions();
  RealRows gram(size, Reals(size));
  // A block of rows stays in the cache while it adds to the lower triangle.
  constexpr std::size_t block = 64;
  std::vector<const float*> rows;
  Reals row_weights;
  Reals factors;
  Reals part(size);
  for (int i = 0; i < count(); ++i) {
    if (weights[i] != 0) {
      rows.push_back(rows_[i]);
      row_weights.push_back(weights[i]);
    }
    if (rows.size() < block && i + 1 < count()) continue;
    factors.resize(rows.size());
    for (int j = 0; j < size; ++j) {
      for (std::size_t k = 0; k < rows.size(); ++k) factors[k] = row_weights[k] * rows[k][j];
      combine_rows(rows.data(), factors, std::min(size, (j / 8 + 1) * 8), part.data());
      add_multiple(std::span(gram[j]).first(j + 1), 1, part);
    }
    rows.clear();
    row_weights.clear();
  }
  for (int j = 0; j < size; ++j) {
    for (int k = 0; k < j; ++k) gram[k][j] = gram[j][k];
  }
  return gram;
}

}  // namespace cellc

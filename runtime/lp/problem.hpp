#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace cellc::lp {

/// One unknown x. It adds `cost * x + magnitude_cost * |x|` to the sum that is minimised.
struct Column {
  std::int64_t cost = 0;
  std::int64_t magnitude_cost = 0;  ///< Not negative.
  std::optional<std::int64_t> low;
  std::optional<std::int64_t> high;  ///< Not under `low`.
};

/// Minimise the columns' costs, subject to their bounds and to `row(i) . x >= floors[i]` for every row.
/// No number is beyond +-2^53, so that a double holds each exactly.
struct Problem {
  std::vector<Column> columns;
  std::vector<std::int64_t> coefficients;  ///< Row after row.
  std::vector<std::int64_t> floors;

  int width() const { return static_cast<int>(columns.size()); }
  int height() const { return static_cast<int>(floors.size()); }
  std::span<const std::int64_t> row(int i) const {
    return {coefficients.data() + static_cast<std::size_t>(i) * columns.size(), columns.size()};
  }
};

/// Rationals over their least common denominator, which is positive.
struct Point {
  std::vector<mpz_class> numerators;
  mpz_class denominator = 1;
};

struct WeightedRow {
  int row = 0;
  mpz_class weight;
};

}  // namespace cellc::lp

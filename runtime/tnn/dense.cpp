#include "runtime/tnn/dense.hpp"

#include <cmath>
#include <numeric>

namespace cellc {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> term) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

Reals times(const RealRows& matrix, std::span<const double> vector) {
  Reals product(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) product[i] = dot(matrix[i], vector);
  return product;
}

std::optional<RealRows> cholesky(RealRows matrix) {
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    Reals& row = matrix[k];
    if (!(row[k] > 0)) return std::nullopt;
    const double root = std::sqrt(row[k]);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = j < k ? 0 : row[j] / root;
    for (std::size_t i = k + 1; i < matrix.size(); ++i) {
      add_multiple(std::span(matrix[i]).subspan(i), -row[i], std::span(row).subspan(i));
    }
  }
  return matrix;
}

Reals solve_factored(const RealRows& factor, Reals right) {
  const std::span<double> x(right);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] /= factor[i][i];
    add_multiple(x.subspan(i + 1), -x[i], std::span(factor[i]).subspan(i + 1));
  }
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] = (x[i] - dot(x.subspan(i + 1), std::span(factor[i]).subspan(i + 1))) / factor[i][i];
  }
  return right;
}

}  // namespace cellc

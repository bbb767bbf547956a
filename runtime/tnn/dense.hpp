#pragma once

#include <optional>
#include <span>
#include <vector>

namespace cellc {

/// Small dense linear algebra in floating point. It only guides searches: no exact claim rests on it.
using Reals = std::vector<double>;
using RealRows = std::vector<Reals>;

double dot(std::span<const double> a, std::span<const double> b);
/// `sum += factor * term`.
void add_multiple(std::span<double> sum, double factor, std::span<const double> term);
Reals times(const RealRows& matrix, std::span<const double> vector);

/// The upper triangle R with `R^T R = matrix`, or nothing if the matrix is not positive definite.
std::optional<RealRows> cholesky(RealRows matrix);
/// The x with `R^T R x = right`.
Reals solve_factored(const RealRows& factor, Reals right);

}  // namespace cellc

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/lp/problem.hpp"

namespace cellc::lp {

using IntegerRows = std::vector<std::vector<mpz_class>>;

/// Solves n equations in n unknowns; each row ends with its right-hand side. Nothing if they are singular.
std::optional<Point> solve_equations(IntegerRows equations);

/// `sum += large * small`, with no temporary.
void add_product(mpz_class& sum, const mpz_class& large, std::int64_t small);

/// Divides out the greatest common divisor, and gives it: 1 if all are zero.
mpz_class remove_common_factor(std::vector<mpz_class>& numbers);

bool within_bounds(const Problem& problem, const Point& point);
std::vector<int> violated_rows(const Problem& problem, const Point& point);
mpq_class cost_at(const Problem& problem, const Point& point);

/// The least of `scale * cost(x) - sum of weight * (row . x - floor)` over the columns' bounds; nothing if it
/// has no least value, or a weight is negative. No feasible point has `scale * cost(x)` under it. So with a
/// positive scale it can prove an optimum, and with scale 0 a positive value proves that no point is
/// feasible.
std::optional<mpz_class> dual_bound(const Problem& problem, std::span<const WeightedRow> rows,
                                    const mpz_class& scale);

}  // namespace cellc::lp

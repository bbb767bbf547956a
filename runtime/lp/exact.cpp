// The arithmetic that a linear program's answer rests on. Nothing here knows how the answer was found.

#include "runtime/lp/exact.hpp"

#include <algorithm>
#include <utility>

namespace cellc::lp {
namespace {

/// Bareiss's elimination: every entry stays a minor of the matrix, so each division is exact and the numbers
/// grow no larger than the determinant, which ends up as the last pivot.
bool make_triangular(IntegerRows& rows) {
  mpz_class previous = 1;
  mpz_class product;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto found =
        std::find_if(rows.begin() + k, rows.end(), [&](const auto& row) { return row[k] != 0; });
    if (found == rows.end()) return false;
    std::swap(rows[k], *found);
    const std::vector<mpz_class>& pivot = rows[k];
    for (std::size_t i = k + 1; i < rows.size(); ++i) {
      for (std::size_t j = k + 1; j < pivot.size(); ++j) {
        mpz_mul(product.get_mpz_t(), rows[i][j].get_mpz_t(), pivot[k].get_mpz_t());
        mpz_submul(product.get_mpz_t(), rows[i][k].get_mpz_t(), pivot[j].get_mpz_t());
        mpz_divexact(rows[i][j].get_mpz_t(), product.get_mpz_t(), previous.get_mpz_t());
      }
    }
    previous = pivot[k];
  }
  return true;
}

/// The point's numerators and then its denominator, if they are so small that no row's sum leaves 128 bits.
std::optional<std::vector<std::int64_t>> as_words(const Point& point) {
  std::vector<std::int64_t> words;
  const auto append = [&](const mpz_class& number) {
    words.push_back(number.get_si());
    return mpz_sizeinbase(number.get_mpz_t(), 2) <= 53;
  };
  if (std::ranges::all_of(point.numerators, append) && append(point.denominator)) {
    return words;
  }
  return std::nullopt;
}

/// The least of `slope * x + magnitude * |x|` within a column's bounds.
std::optional<mpz_class> least_value(const Column& column, const mpz_class& slope,
                                     const mpz_class& magnitude) {
  std::optional<std::int64_t> x =
      std::min(std::max<std::int64_t>(0, column.low.value_or(0)), column.high.value_or(INT64_MAX));
  if (slope > magnitude) x = column.low;
  if (slope < -magnitude) x = column.high;
  if (!x) return std::nullopt;
  return mpz_class(slope * *x + magnitude * std::abs(*x));
}

}  // namespace

void add_product(mpz_class& sum, const mpz_class& large, std::int64_t small) {
  if (small > 0) mpz_addmul_ui(sum.get_mpz_t(), large.get_mpz_t(), small);
  if (small < 0) mpz_submul_ui(sum.get_mpz_t(), large.get_mpz_t(), -small);
}

mpz_class remove_common_factor(std::vector<mpz_class>& numbers) {
  mpz_class factor = 0;
  for (const mpz_class& number : numbers) factor = gcd(factor, number);
  if (factor <= 1) return 1;
  for (mpz_class& number : numbers) number /= factor;
  return factor;
}

std::optional<Point> solve_equations(IntegerRows equations) {
  const std::size_t count = equations.size();
  if (count == 0) return Point{};
  if (!make_triangular(equations)) return std::nullopt;
  // By Cramer's rule the determinant is a common denominator.
  std::vector<mpz_class> numbers(count + 1);
  numbers[count] = abs(equations[count - 1][count - 1]);
  for (std::size_t i = count; i-- > 0;) {
    mpz_class rest = equations[i][count] * numbers[count];
    for (std::size_t j = i + 1; j < count; ++j) rest -= equations[i][j] * numbers[j];
    numbers[i] = rest / equations[i][i];
  }
  remove_common_factor(numbers);
  Point point{.denominator = numbers.back()};
  numbers.pop_back();
  point.numerators = std::move(numbers);
  return point;
}

bool within_bounds(const Problem& problem, const Point& point) {
  for (int j = 0; j < problem.width(); ++j) {
    const Column& column = problem.columns[j];
    if (column.low && point.numerators[j] < *column.low * point.denominator) return false;
    if (column.high && point.numerators[j] > *column.high * point.denominator) return false;
  }
  return true;
}

std::vector<int> violated_rows(const Problem& problem, const Point& point) {
  const auto words = as_words(point);
  mpz_class large_slack;
  const auto violates = [&](std::span<const std::int64_t> row, std::int64_t floor) {
    if (words) {
      __int128_t slack = -__int128_t{floor} * words->back();
      for (std::size_t j = 0; j < row.size(); ++j) slack += __int128_t{row[j]} * (*words)[j];
      return slack < 0;
    }
    large_slack = point.denominator * -floor;
    for (std::size_t j = 0; j < row.size(); ++j) add_product(large_slack, point.numerators[j], row[j]);
    return large_slack < 0;
  };
  std::vector<int> rows;
  for (int i = 0; i < problem.height(); ++i) {
    if (violates(problem.row(i), problem.floors[i])) rows.push_back(i);
  }
  return rows;
}

mpq_class cost_at(const Problem& problem, const Point& point) {
  mpz_class sum = 0;
  for (int j = 0; j < problem.width(); ++j) {
    const Column& column = problem.columns[j];
    add_product(sum, point.numerators[j], column.cost + sgn(point.numerators[j]) * column.magnitude_cost);
  }
  return mpq_class(sum) / point.denominator;
}

std::optional<mpz_class> dual_bound(const Problem& problem, std::span<const WeightedRow> rows,
                                    const mpz_class& scale) {
  mpz_class bound = 0;
  for (const WeightedRow& term : rows) {
    if (term.weight < 0) return std::nullopt;
    add_product(bound, term.weight, problem.floors[term.row]);
  }
  for (int j = 0; j < problem.width(); ++j) {
    const Column& column = problem.columns[j];
    mpz_class slope = scale * column.cost;
    for (const WeightedRow& term : rows) add_product(slope, term.weight, -problem.row(term.row)[j]);
    const auto least = least_value(column, slope, scale * column.magnitude_cost);
    if (!least) return std::nullopt;
    bound += *least;
  }
  return bound;
}

}  // namespace cellc::lp

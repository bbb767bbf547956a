// A vertex rests on no more rows than there are columns, so most rows never need to enter the simplex: only
// those that the last point violates most do. The floating simplex then names a basis. Its vertex and its row
// weights are rebuilt in rationals, and duality checks both. Only if that fails does the exact simplex run.

#include "runtime/lp/linear_program.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "runtime/lp/exact.hpp"
#include "runtime/lp/simplex.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc::lp {
namespace {

void require_exact_in_double(std::int64_t number) {
  constexpr std::int64_t largest = std::int64_t{1} << 53;
  if (number < -largest || number > largest)
    throw std::invalid_argument("a linear program's number is past 2^53");
}

void require_valid(const Column& column) {
  for (const std::int64_t number :
       {std::abs(column.cost) + column.magnitude_cost, column.low.value_or(0), column.high.value_or(0)}) {
    require_exact_in_double(number);
  }
  if (column.magnitude_cost < 0 || (column.low && column.high && *column.low > *column.high)) {
    throw std::invalid_argument(
        "a linear program's column has crossed bounds or a negative cost of magnitude");
  }
}

std::int64_t basis_entry(const Problem& problem, int row, const Basis::Basic& basic) {
  return basic.column == Basis::violation ? 1 : problem.row(row)[basic.column];
}

std::optional<Point> vertex_of(const Problem& problem, const Basis& basis) {
  IntegerRows equations;
  for (const int row : basis.tight_rows) {
    auto& equation = equations.emplace_back();
    equation.reserve(basis.basics.size() + 1);
    for (const Basis::Basic& basic : basis.basics) equation.emplace_back(basis_entry(problem, row, basic));
    mpz_class& rest = equation.emplace_back(problem.floors[row]);
    for (int j = 0; j < problem.width(); ++j) {
      if (basis.origin[j] != 0) rest -= mpz_class(problem.row(row)[j]) * basis.origin[j];
    }
  }
  const auto moves = solve_equations(std::move(equations));
  if (!moves) return std::nullopt;
  Point point{.denominator = moves->denominator};
  for (const std::int64_t value : basis.origin) point.numerators.emplace_back(value * point.denominator);
  for (std::size_t k = 0; k < basis.basics.size(); ++k) {
    if (basis.basics[k].column != Basis::violation)
      point.numerators[basis.basics[k].column] += moves->numerators[k];
  }
  return point;
}

/// The weights with which the tight rows add up to the costs of the basic columns.
std::optional<Point> duals_of(const Problem& problem, const Basis& basis) {
  IntegerRows equations;
  for (const Basis::Basic& basic : basis.basics) {
    auto& equation = equations.emplace_back();
    equation.reserve(basis.basics.size() + 1);
    for (const int row : basis.tight_rows) equation.emplace_back(basis_entry(problem, row, basic));
    equation.emplace_back(basic.cost);
  }
  return solve_equations(std::move(equations));
}

std::vector<WeightedRow> weighted_rows(const Basis& basis, const std::vector<mpz_class>& weights) {
  std::vector<WeightedRow> rows;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] != 0) rows.push_back({basis.tight_rows[k], weights[k]});
  }
  return rows;
}

bool proves_least(const Problem& problem, const Basis& basis, const mpq_class& cost) {
  const auto duals = duals_of(problem, basis);
  if (!duals) return false;
  const auto bound = dual_bound(problem, weighted_rows(basis, duals->numerators), duals->denominator);
  return bound && *bound == cost * duals->denominator;
}

std::optional<Solution> checked_certificate(const Problem& problem, const std::optional<Basis>& basis) {
  auto duals = basis ? duals_of(problem, *basis) : std::nullopt;
  if (!duals) return std::nullopt;
  remove_common_factor(duals->numerators);
  Infeasible certificate{weighted_rows(*basis, duals->numerators)};
  const auto bound = dual_bound(problem, certificate.rows, 0);
  if (!bound || *bound <= 0) return std::nullopt;
  return certificate;
}

}  // namespace

LinearProgram::LinearProgram(std::vector<Column> columns) : problem_{.columns = std::move(columns)} {
  for (const Column& column : problem_.columns) require_valid(column);
  simplex_ = std::make_unique<Simplex>(problem_.columns);
}

LinearProgram::LinearProgram(LinearProgram&&) noexcept = default;
LinearProgram& LinearProgram::operator=(LinearProgram&&) noexcept = default;
LinearProgram::~LinearProgram() = default;

int LinearProgram::add_row(std::span<const std::int64_t> coefficients, std::int64_t floor) {
  if (coefficients.size() != problem_.columns.size()) {
    throw std::invalid_argument("a linear program's row needs one coefficient for each column");
  }
  for (const std::int64_t coefficient : coefficients) require_exact_in_double(coefficient);
  require_exact_in_double(floor);
  problem_.coefficients.append_range(coefficients);
  problem_.floors.push_back(floor);
  return problem_.height() - 1;
}

void LinearProgram::set_column(int index, const Column& column) {
  require_valid(column);
  const bool needs_new_variable =
      problem_.columns.at(index).magnitude_cost == 0 && column.magnitude_cost != 0;
  problem_.columns[index] = column;
  if (needs_new_variable) {
    simplex_ = std::make_unique<Simplex>(problem_.columns);
  } else {
    simplex_->set_column(index, column);
  }
}

bool LinearProgram::enter_rows(std::span<const int> rows) {
  bool any = false;
  for (const int row : rows) {
    if (simplex_->has(row)) continue;
    simplex_->enter(problem_, row);
    any = true;
  }
  return any;
}

bool LinearProgram::enter_all_rows() {
  std::vector<int> rows(problem_.height());
  std::ranges::iota(rows, 0);
  return enter_rows(rows);
}

bool LinearProgram::enter_violated_rows(std::span<const double> point) {
  // Rows that lie side by side are often alike, so a hash orders those that are violated equally.
  std::vector<std::tuple<float, std::uint64_t, int>> violated;
  for (int i = 0; i < problem_.height(); ++i) {
    if (simplex_->has(i)) continue;
    const auto row = problem_.row(i);
    auto slack = static_cast<double>(-problem_.floors[i]);
    for (std::size_t j = 0; j < row.size(); ++j) slack += static_cast<double>(row[j]) * point[j];
    if (slack > -1e-7) continue;
    double length = 1;
    for (const std::int64_t entry : row) length += static_cast<double>(entry) * static_cast<double>(entry);
    violated.emplace_back(static_cast<float>(slack / std::sqrt(length)), mix_bits(i), i);
  }
  const auto count = std::min(violated.size(), point.size() + 8);
  std::partial_sort(violated.begin(), violated.begin() + count, violated.end());
  for (std::size_t k = 0; k < count; ++k) simplex_->enter(problem_, std::get<int>(violated[k]));
  return count > 0;
}

std::optional<Solution> LinearProgram::checked_solution(bool exactly) {
  while (true) {
    check_interrupt();
    const Simplex::Status status = simplex_->minimise(exactly);
    if (status == Simplex::Status::failed) return std::nullopt;
    if (status == Simplex::Status::infeasible) {
      return checked_certificate(problem_, simplex_->minimise_violation(exactly));
    }
    if (status == Simplex::Status::unbounded) {
      if (enter_all_rows()) continue;
      return exactly ? std::optional<Solution>(Unbounded{}) : std::nullopt;
    }
    if (enter_violated_rows(simplex_->point())) continue;

    const Basis basis = simplex_->basis();
    auto vertex = vertex_of(problem_, basis);
    if (!vertex || !within_bounds(problem_, *vertex)) return std::nullopt;
    const std::vector<int> violated = violated_rows(problem_, *vertex);
    if (enter_rows(violated)) continue;
    const mpq_class cost = cost_at(problem_, *vertex);
    if (!violated.empty() || !proves_least(problem_, basis, cost)) return std::nullopt;
    return Optimum{std::move(*vertex), cost};
  }
}

Solution LinearProgram::solve() {
  for (const bool exactly : {false, true}) {
    if (auto solution = checked_solution(exactly)) return std::move(*solution);
  }
  throw std::logic_error("the exact simplex gave an answer that does not pass its check");
}

std::optional<std::vector<double>> LinearProgram::estimate() {
  while (true) {
    check_interrupt();
    const Simplex::Status status = simplex_->minimise(false);
    if (status == Simplex::Status::unbounded && enter_all_rows()) continue;
    if (status != Simplex::Status::optimal) return std::nullopt;
    std::vector<double> point = simplex_->point();
    if (!enter_violated_rows(point)) return point;
  }
}

std::optional<std::vector<std::int64_t>> LinearProgram::integer_point(int max_nodes) {
  while (estimate()) {
    const auto found = simplex_->integer_point(max_nodes);
    if (!found) break;
    std::vector<std::int64_t> integers;
    for (const double value : *found) integers.push_back(std::llround(value));
    const Point point{{integers.begin(), integers.end()}};
    const std::vector<int> violated = violated_rows(problem_, point);
    if (violated.empty() && within_bounds(problem_, point)) return integers;
    if (!enter_violated_rows(*found) && !enter_rows(violated)) break;
  }
  return std::nullopt;
}

}  // namespace cellc::lp

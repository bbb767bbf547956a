#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "runtime/lp/problem.hpp"

namespace cellc::lp {

/// A vertex of least cost.
struct Optimum {
  Point point;
  mpq_class cost;
};

/// A Farkas certificate: these rows, added up with their weights, ask for what the columns' bounds cannot
/// give. With no bounds the weighted rows add up to zero, and their floors to more. The weights are positive
/// and have no common factor; the rows rise, and are at most one more than the columns.
struct Infeasible {
  std::vector<WeightedRow> rows;
};

struct Unbounded {};

using Solution = std::variant<Optimum, Infeasible, Unbounded>;

class Simplex;

/// An exact solver for few columns and many rows. Rows cost little until they are violated, so add them all,
/// or add them in rounds: each call starts from the last basis. The same calls always give the same answers.
/// Any number of threads may solve at once, but an object lives and dies on the thread that made it.
///
///     LinearProgram program(std::vector<Column>(inputs + 1, {.magnitude_cost = 1}));  // least sum |w| + |b|
///     for (each case) program.add_row(on ? (x, 1) : (-x, -1), 1);
///     const Solution solution = program.solve();  // Infeasible: on-cases and off-cases with the same mean
class LinearProgram {
 public:
  explicit LinearProgram(std::vector<Column> columns);
  LinearProgram(LinearProgram&&) noexcept;
  LinearProgram& operator=(LinearProgram&&) noexcept;
  ~LinearProgram();

  /// Asks for `coefficients . x >= floor`, and gives the row's number, counted from 0.
  int add_row(std::span<const std::int64_t> coefficients, std::int64_t floor);
  void set_column(int index, const Column& column);
  const Problem& problem() const { return problem_; }

  /// An `Optimum` or `Infeasible` has been checked against the problem in exact arithmetic.
  Solution solve();

  /// The optimum in floating point, or nothing if there seems to be none. Quicker, and proves nothing.
  std::optional<std::vector<double>> estimate();

  /// The cheapest integer point that branch and bound meets in about `max_nodes` nodes. It has been checked
  /// against every row and bound. Nothing means that none was met, not that none exists.
  std::optional<std::vector<std::int64_t>> integer_point(int max_nodes);

 private:
  bool enter_violated_rows(std::span<const double> point);
  bool enter_all_rows();
  bool enter_rows(std::span<const int> rows);
  std::optional<Solution> checked_solution(bool exactly);

  Problem problem_;
  std::unique_ptr<Simplex> simplex_;
};

}  // namespace cellc::lp

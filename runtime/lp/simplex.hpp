#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/lp/problem.hpp"

struct glp_prob;

namespace cellc::lp {

/// A vertex by the equations that define it: the basic columns move until the tight rows meet their floors.
struct Basis {
  /// The column that `Simplex::minimise_violation` adds to every row.
  static constexpr int violation = -1;

  struct Basic {
    int column = 0;
    std::int64_t cost = 0;
  };

  std::vector<int> tight_rows;
  std::vector<Basic> basics;         ///< As many as the tight rows.
  std::vector<std::int64_t> origin;  ///< Each column's value before the basic ones move.
};

/// The only code that sees GLPK. It holds the rows of a problem that have entered; none of its answers is
/// trusted.
class Simplex {
 public:
  enum class Status { optimal, infeasible, unbounded, failed };

  explicit Simplex(const std::vector<Column>& columns);
  ~Simplex();
  Simplex(const Simplex&) = delete;
  Simplex& operator=(const Simplex&) = delete;

  void enter(const Problem& problem, int row);
  bool has(int row) const { return row < static_cast<int>(places_.size()) && places_[row] != 0; }
  /// The column's magnitude may have a cost only if it had one at the start.
  void set_column(int index, const Column& column);

  /// `exactly` asks for the slow simplex in rationals, which does not fail.
  Status minimise(bool exactly);
  /// Minimises the most by which a row is violated. The optimal basis gives the certificate of infeasibility.
  std::optional<Basis> minimise_violation(bool exactly);

  /// These follow an optimal `minimise`.
  std::vector<double> point() const;
  Basis basis() const;
  /// Branch and bound. It takes the nodes that it uses from `nodes`.
  std::optional<std::vector<double>> integer_point(int& nodes);

 private:
  /// GLPK's variable for a column, or for the negative part of a column whose magnitude has a cost.
  struct Variable {
    int column = 0;
    int sign = 1;
  };

  int violation_variable() const { return static_cast<int>(variables_.size()) + 1; }
  Status run(bool exactly, int method);
  std::vector<double> gather(double (*value_of)(glp_prob*, int)) const;

  glp_prob* glpk_;
  std::vector<Variable> variables_;  ///< GLPK counts them from 1. The violation comes after these.
  std::vector<int> negative_parts_;  ///< For each column, its second variable or 0.
  std::vector<int> entered_;
  std::vector<int> places_;  ///< For each row of the problem, GLPK's row or 0.
};

}  // namespace cellc::lp

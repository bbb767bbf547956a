#include "runtime/lp/simplex.hpp"

#include <glpk.h>

#include <algorithm>
#include <cmath>

namespace cellc::lp {
namespace {

/// GLPK keeps one environment for each thread.
struct GlpkEnvironment {
  GlpkEnvironment() { glp_term_out(GLP_OFF); }
  ~GlpkEnvironment() { glp_free_env(); }
};

glp_prob* new_glpk_problem() {
  thread_local const GlpkEnvironment environment;
  return glp_create_prob();
}

using Bound = std::optional<std::int64_t>;

void set_variable(glp_prob* glpk, int variable, std::int64_t cost, Bound low, Bound high) {
  const int kind = low && high ? (*low == *high ? GLP_FX : GLP_DB) : low ? GLP_LO : high ? GLP_UP : GLP_FR;
  glp_set_col_bnds(glpk, variable, kind, static_cast<double>(low.value_or(0)),
                   static_cast<double>(high.value_or(0)));
  glp_set_obj_coef(glpk, variable, static_cast<double>(cost));
}

Bound positive_part(Bound bound, int sign) {
  return bound ? Bound(std::max<std::int64_t>(sign * *bound, 0)) : std::nullopt;
}

void count_node(glp_tree* tree, void* nodes) {
  if (glp_ios_reason(tree) == GLP_IBRANCH && --*static_cast<int*>(nodes) < 0) glp_ios_terminate(tree);
}

}  // namespace

Simplex::Simplex(const std::vector<Column>& columns) : glpk_(new_glpk_problem()) {
  const int width = static_cast<int>(columns.size());
  for (int j = 0; j < width; ++j) variables_.push_back({j, 1});
  negative_parts_.resize(width);
  for (int j = 0; j < width; ++j) {
    if (columns[j].magnitude_cost == 0) continue;
    variables_.push_back({j, -1});
    negative_parts_[j] = static_cast<int>(variables_.size());
  }
  glp_add_cols(glpk_, violation_variable());  // New variables are fixed at zero, as the violation should be.
  for (int j = 0; j < width; ++j) set_column(j, columns[j]);
  // The exact simplex refuses a problem with no row, so the first is one that asks for nothing.
  glp_add_rows(glpk_, 1);
}

Simplex::~Simplex() {
  glp_delete_prob(glpk_);
}

void Simplex::set_column(int index, const Column& column) {
  if (negative_parts_[index] == 0) {
    set_variable(glpk_, index + 1, column.cost, column.low, column.high);
    return;
  }
  set_variable(glpk_, index + 1, column.magnitude_cost + column.cost,
               positive_part(column.low, 1).value_or(0), positive_part(column.high, 1));
  set_variable(glpk_, negative_parts_[index], column.magnitude_cost - column.cost,
               positive_part(column.high, -1).value_or(0), positive_part(column.low, -1));
}

void Simplex::enter(const Problem& problem, int row) {
  const auto coefficients = problem.row(row);
  std::vector<int> indices{0, violation_variable()};
  std::vector<double> values{0, 1};
  double largest = 1;
  for (int v = 1; v < violation_variable(); ++v) {
    const Variable variable = variables_[v - 1];
    if (coefficients[variable.column] == 0) continue;
    indices.push_back(v);
    values.push_back(static_cast<double>(variable.sign * coefficients[variable.column]));
    largest = std::max(largest, std::abs(values.back()));
  }
  const int place = glp_add_rows(glpk_, 1);
  glp_set_mat_row(glpk_, place, static_cast<int>(indices.size()) - 1, indices.data(), values.data());
  glp_set_rii(glpk_, place, std::ldexp(1.0, -std::ilogb(largest)));
  glp_set_row_bnds(glpk_, place, GLP_LO, static_cast<double>(problem.floors[row]), 0);
  places_.resize(problem.height());
  places_[row] = place;
  entered_.push_back(row);
}

Simplex::Status Simplex::run(bool exactly, int method) {
  glp_smcp options;
  glp_init_smcp(&options);
  options.msg_lev = GLP_MSG_OFF;
  options.meth = method;
  // Rounding can make the floating simplex go round in circles.
  if (!exactly) options.it_lim = 1000 + 20 * (glp_get_num_rows(glpk_) + violation_variable());
  const auto solver = exactly ? glp_exact : glp_simplex;
  if (solver(glpk_, &options) != 0) {
    glp_std_basis(glpk_);
    if (solver(glpk_, &options) != 0) return Status::failed;
  }
  switch (glp_get_status(glpk_)) {
    case GLP_OPT:
      return Status::optimal;
    case GLP_NOFEAS:
      return Status::infeasible;
    case GLP_UNBND:
      return Status::unbounded;
    default:
      // The dual has no feasible point. Only the primal simplex tells which of the two causes it has.
      return method == GLP_PRIMAL ? Status::failed : run(exactly, GLP_PRIMAL);
  }
}

Simplex::Status Simplex::minimise(bool exactly) {
  return run(exactly, GLP_DUALP);
}

std::optional<Basis> Simplex::minimise_violation(bool exactly) {
  std::vector<double> costs;
  for (int v = 1; v < violation_variable(); ++v) {
    costs.push_back(glp_get_obj_coef(glpk_, v));
    glp_set_obj_coef(glpk_, v, 0);
  }
  set_variable(glpk_, violation_variable(), 1, 0, std::nullopt);
  std::optional<Basis> found;
  if (run(exactly, GLP_PRIMAL) == Status::optimal) found = basis();
  set_variable(glpk_, violation_variable(), 0, 0, 0);
  for (int v = 1; v < violation_variable(); ++v) glp_set_obj_coef(glpk_, v, costs[v - 1]);
  return found;
}

std::vector<double> Simplex::gather(double (*value_of)(glp_prob*, int)) const {
  std::vector<double> point(negative_parts_.size());
  for (int v = 1; v < violation_variable(); ++v) {
    point[variables_[v - 1].column] += variables_[v - 1].sign * value_of(glpk_, v);
  }
  return point;
}

std::vector<double> Simplex::point() const {
  return gather(glp_get_col_prim);
}

Basis Simplex::basis() const {
  Basis basis{.origin = std::vector<std::int64_t>(negative_parts_.size())};
  for (const int row : entered_) {
    if (glp_get_row_stat(glpk_, places_[row]) != GLP_BS) basis.tight_rows.push_back(row);
  }
  std::ranges::sort(basis.tight_rows);
  for (int v = 1; v <= violation_variable(); ++v) {
    const Variable variable = v < violation_variable() ? variables_[v - 1] : Variable{Basis::violation, 1};
    const int status = glp_get_col_stat(glpk_, v);
    if (status == GLP_BS) {
      basis.basics.push_back({variable.column, variable.sign * std::llround(glp_get_obj_coef(glpk_, v))});
    } else if (status != GLP_NF && variable.column != Basis::violation) {
      const double bound = status == GLP_NU ? glp_get_col_ub(glpk_, v) : glp_get_col_lb(glpk_, v);
      basis.origin[variable.column] += variable.sign * std::llround(bound);
    }
  }
  return basis;
}

std::optional<std::vector<double>> Simplex::integer_point(int& nodes) {
  for (int v = 1; v < violation_variable(); ++v) glp_set_col_kind(glpk_, v, GLP_IV);
  glp_iocp options;
  glp_init_iocp(&options);
  options.msg_lev = GLP_MSG_OFF;
  options.cb_func = count_node;
  options.cb_info = &nodes;
  const int outcome = glp_intopt(glpk_, &options);
  const int status = glp_mip_status(glpk_);
  if ((outcome != 0 && outcome != GLP_ESTOP) || (status != GLP_OPT && status != GLP_FEAS))
    return std::nullopt;
  return gather(glp_mip_col_val);
}

}  // namespace cellc::lp

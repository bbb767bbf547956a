#include "runtime/lp/linear_program.hpp"

#include <bit>
#include <future>

#include "runtime/lp/exact.hpp"
#include "runtime/support/random.hpp"
#include "tests/harness/harness.hpp"

namespace cellc::lp {
namespace {

using Integers = std::vector<std::int64_t>;

/// The least sum of magnitudes that separates a function of +-1 inputs with margin 1. The bias comes last.
LinearProgram separation(int inputs, const std::function<bool(unsigned)>& function) {
  LinearProgram program(std::vector<Column>(inputs + 1, {.magnitude_cost = 1}));
  for (unsigned bits = 0; bits < 1U << inputs; ++bits) {
    const int sign = function(bits) ? 1 : -1;
    Integers row(inputs + 1, sign);
    for (int i = 0; i < inputs; ++i) row[i] = (bits >> i & 1U) != 0 ? sign : -sign;
    program.add_row(row, 1);
  }
  return program;
}

int threshold_functions_of(int inputs) {
  int count = 0;
  for (unsigned table = 0; table < 1U << (1U << inputs); ++table) {
    const auto function = [&](unsigned bits) { return (table >> bits & 1U) != 0; };
    count += std::holds_alternative<Optimum>(separation(inputs, function).solve()) ? 1 : 0;
  }
  return count;
}

/// The least cost over the grid of points in [-4, 4]^2 whose coordinates are multiples of 1 / `parts`.
std::optional<mpq_class> least_cost_on_grid(const Problem& problem, std::int64_t parts) {
  std::optional<std::int64_t> least;
  const Column& a = problem.columns[0];
  const Column& b = problem.columns[1];
  for (std::int64_t x = *a.low * parts; x <= *a.high * parts; ++x) {
    for (std::int64_t y = *b.low * parts; y <= *b.high * parts; ++y) {
      bool feasible = true;
      for (int i = 0; feasible && i < problem.height(); ++i) {
        feasible = problem.row(i)[0] * x + problem.row(i)[1] * y >= problem.floors[i] * parts;
      }
      const auto cost =
          a.cost * x + a.magnitude_cost * std::abs(x) + b.cost * y + b.magnitude_cost * std::abs(y);
      if (feasible) least = std::min(least.value_or(cost), cost);
    }
  }
  return least ? std::optional<mpq_class>(mpq_class(*least) / parts) : std::nullopt;
}

Column random_column(Random& random) {
  const int low = random.between(-4, 1);
  return {random.between(-3, 3), random.between(0, 2), low, random.between(low, 4)};
}

}  // namespace

TEST_CASE("104 functions of three inputs are threshold functions, on any thread") {
  auto other = std::async(std::launch::async, threshold_functions_of, 3);
  CHECK(threshold_functions_of(3) == 104);
  CHECK(other.get() == 104);
}

TEST_CASE("the optimum is an exact rational") {
  LinearProgram program({{.cost = 1}, {.cost = 1}});
  program.add_row(Integers{3, 1}, 1);
  program.add_row(Integers{1, 5}, 1);
  const Optimum optimum = std::get<Optimum>(program.solve());
  CHECK(optimum.point.numerators == std::vector<mpz_class>{2, 1});
  CHECK(optimum.point.denominator == 7);
  CHECK(optimum.cost == mpq_class(3, 7));
}

TEST_CASE("the certificate for parity is on-cases and off-cases with the same mean") {
  LinearProgram program = separation(10, [](unsigned bits) { return std::popcount(bits) % 2 == 1; });
  const Infeasible certificate = std::get<Infeasible>(program.solve());
  CHECK(certificate.rows.size() >= 4);
  CHECK(certificate.rows.size() <= 12);
  for (int j = 0; j <= 10; ++j) {
    mpz_class sum = 0;
    for (const WeightedRow& term : certificate.rows) sum += term.weight * program.problem().row(term.row)[j];
    CHECK(sum == 0);
  }
  for (const WeightedRow& term : certificate.rows) CHECK(term.weight > 0);
}

TEST_CASE("a gap that floating point cannot see still decides") {
  constexpr std::int64_t large = std::int64_t{1} << 40;
  LinearProgram program({Column{.cost = 1}});
  program.add_row(Integers{large + 1}, large);
  program.add_row(Integers{-large - 2}, -large - 1);
  CHECK(std::get<Optimum>(program.solve()).cost == mpq_class(large, large + 1));
  program.add_row(Integers{-large}, -large + 1);
  CHECK(std::holds_alternative<Infeasible>(program.solve()));
}

TEST_CASE("no rows, empty rows and no least cost") {
  LinearProgram program({{.cost = -1, .low = 2}});
  CHECK(std::holds_alternative<Unbounded>(program.solve()));
  program.set_column(0, {.magnitude_cost = 1, .low = 2});
  CHECK(std::get<Optimum>(program.solve()).cost == 2);
  program.add_row(Integers{0}, 0);
  CHECK(std::get<Optimum>(program.solve()).cost == 2);
  const int impossible = program.add_row(Integers{0}, 1);
  const Infeasible certificate = std::get<Infeasible>(program.solve());
  REQUIRE(certificate.rows.size() == 1);
  CHECK(certificate.rows.front().row == impossible);
}

TEST_CASE("rows added in rounds agree with a search of all vertices") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    LinearProgram program({random_column(random), random_column(random)});
    for (int round = 0; round < 4; ++round) {
      // With these coefficients a vertex has a denominator of at most 6, or 8.
      program.add_row(Integers{random.between(-2, 2), random.between(-2, 2)}, random.between(-4, 1));
      if (random.chance(0.3)) program.set_column(random.below(2), random_column(random));
      std::optional<mpq_class> least;
      for (const int parts : {5, 6, 8}) {
        const auto cost = least_cost_on_grid(program.problem(), parts);
        if (cost && (!least || *cost < *least)) least = cost;
      }
      const Solution solution = program.solve();
      REQUIRE(std::holds_alternative<Optimum>(solution) == least.has_value());
      if (least) CHECK(std::get<Optimum>(solution).cost == *least);

      const auto integers = program.integer_point(1000);
      const auto least_integer = least_cost_on_grid(program.problem(), 1);
      REQUIRE(integers.has_value() == least_integer.has_value());
      if (integers)
        CHECK(cost_at(program.problem(), {{integers->begin(), integers->end()}}) == *least_integer);
    }
  }
}

TEST_CASE("calls that would abort GLPK are exceptions") {
  LinearProgram program({Column{}});
  CHECK_CONTAINS(message_of<std::invalid_argument>([&] { program.add_row(Integers{1, 2}, 0); }),
                 "one coefficient for each column");
  CHECK_CONTAINS(message_of<std::invalid_argument>([&] { program.add_row(Integers{INT64_MAX}, 0); }),
                 "past 2^53");
  CHECK_CONTAINS(message_of<std::invalid_argument>([&] { program.set_column(0, {.low = 1, .high = 0}); }),
                 "crossed bounds");
}

}  // namespace cellc::lp

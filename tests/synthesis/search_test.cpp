#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "compiler/synthesis/cascade_search.hpp"
#include "compiler/synthesis/peeling.hpp"
#include "compiler/synthesis/separation.hpp"
#include "runtime/support/random.hpp"
#include "tests/harness/harness.hpp"

namespace cellc::synthesis {
namespace {

GateProblem problem_of_cells(int cells, const std::function<bool(unsigned)>& function) {
  GateProblem problem{PartialFunction(cells), std::vector<VariableCost>(cells)};
  std::vector<std::int64_t> values(cells);
  for (unsigned row = 0; row < 1U << cells; ++row) {
    for (int i = 0; i < cells; ++i) values[i] = (row >> i & 1U) != 0 ? 1 : -1;
    problem.function.add_row(values, function(row));
  }
  return problem;
}

GateProblem problem_of_table(int cells, unsigned table) {
  return problem_of_cells(cells, [&](unsigned row) { return (table >> row & 1U) != 0; });
}

/// Worked out here, and not by `check_cascade`.
bool computes(const Cascade& cascade, const PartialFunction& function) {
  for (int row = 0; row < function.rows(); ++row) {
    std::vector<std::int64_t> values(function.row(row).begin(), function.row(row).end());
    for (const Gate& gate : cascade) {
      const std::int64_t sum =
          std::inner_product(gate.weights.begin(), gate.weights.end(), values.begin(), gate.bias);
      if (sum == 0) return false;
      values.push_back(sum > 0 ? 1 : -1);
    }
    if ((values.back() > 0) != function.is_on(row)) return false;
  }
  return true;
}

/// The tables that a function of four cells becomes when cells are swapped or negated, or the result is.
std::set<unsigned> class_of(unsigned table) {
  std::set<unsigned> members;
  std::array<unsigned, 4> order{0, 1, 2, 3};
  do {
    for (unsigned negated = 0; negated < 16; ++negated) {
      unsigned changed = 0;
      for (unsigned row = 0; row < 16; ++row) {
        unsigned moved = 0;
        for (unsigned i = 0; i < 4; ++i) moved |= ((row ^ negated) >> i & 1U) << order[i];
        changed |= (table >> row & 1U) << moved;
      }
      members.insert({changed, changed ^ 0xFFFFU});
    }
  } while (std::ranges::next_permutation(order).found);
  return members;
}

/// Calls `visit` with the table and total weight of each gate over three cells with small weights.
void for_each_small_gate(const std::function<void(unsigned, int)>& visit) {
  for (int code = 0; code < 9 * 9 * 9 * 9; ++code) {
    const std::array<int, 4> w{code % 9 - 4, code / 9 % 9 - 4, code / 81 % 9 - 4, code / 729 - 4};
    unsigned table = 0;
    int margin = 99;
    for (unsigned row = 0; row < 8; ++row) {
      int sum = w[3];
      for (unsigned i = 0; i < 3; ++i) sum += (row >> i & 1U) != 0 ? w[i] : -w[i];
      table |= sum > 0 ? 1U << row : 0U;
      margin = std::min(margin, std::abs(sum));
    }
    if (margin > 0) visit(table, std::abs(w[0]) + std::abs(w[1]) + std::abs(w[2]) + std::abs(w[3]));
  }
}

}  // namespace

TEST_CASE(
    "each gate of three cells is the lightest that trying all weights finds, and no other function has one") {
  std::map<unsigned, int> lightest;
  for_each_small_gate([&](unsigned table, int total) {
    int& least = lightest.try_emplace(table, total).first->second;
    least = std::min(least, total);
  });
  REQUIRE(lightest.size() == 104);
  for (unsigned table = 0; table < 256; ++table) {
    const GateProblem problem = problem_of_table(3, table);
    const std::optional<Gate> gate = fit_gate(problem, {});
    REQUIRE(gate.has_value() == lightest.contains(table));
    if (gate) CHECK(total_weight(*gate, problem) == lightest[table]);
  }
}

TEST_CASE("a witness has on-rows and off-rows with the same mean") {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const GateProblem problem = problem_of_cells(5, [&](unsigned) { return random.chance(0.5); });
    const auto witness = std::get<InseparableWitness>(separate(problem));
    std::vector<std::int64_t> balance(6);
    for (const WitnessRow& entry : witness) {
      const std::int64_t times = problem.function.is_on(entry.row) ? entry.times : -entry.times;
      for (int i = 0; i < 5; ++i) balance[i] += times * problem.function.row(entry.row)[i];
      balance[5] += times;
    }
    CHECK(witness.size() >= 4);
    CHECK(balance == std::vector<std::int64_t>(6));
  }
}

TEST_CASE("every class of functions of four cells takes the fewest gates, and that is proved") {
  std::vector<bool> is_met(1U << 16U);
  std::map<std::size_t, std::size_t> functions_by_gates;
  for (unsigned table = 0; table < is_met.size(); ++table) {
    if (is_met[table]) continue;
    const std::set<unsigned> members = class_of(table);
    for (const unsigned member : members) is_met[member] = true;
    const GateProblem problem = problem_of_table(4, table);
    const SearchResult found = find_cascade(problem);
    REQUIRE(computes(found.cascade.value(), problem.function));
    CHECK(found.lower_bound == std::ssize(*found.cascade));
    functions_by_gates[found.cascade->size()] += members.size();
  }
  CHECK(functions_by_gates == std::map<std::size_t, std::size_t>{{1, 1882}, {2, 50284}, {3, 13370}});
}

TEST_CASE("peeling alone is right for any function") {
  Random random(2);
  for (int cells = 1; cells <= 8; ++cells) {
    const GateProblem problem = problem_of_cells(cells, [&](unsigned) { return random.chance(0.5); });
    CHECK(computes(peel(problem, {}).value(), problem.function));
  }
}

TEST_CASE("a cascade for a monotone function has no negative weight") {
  GateProblem problem = problem_of_cells(8, [](unsigned row) { return (row & row >> 1U & 0x55U) != 0; });
  for (VariableCost& variable : problem.variables) variable.direction = 1;
  const Cascade cascade = find_cascade(problem, {.effort = 0}).cascade.value();
  CHECK(computes(cascade, problem.function));
  CHECK(cascade.size() <= 4);
  for (const Gate& gate : cascade) CHECK(*std::ranges::min_element(gate.weights) >= 0);
}

TEST_CASE("the check of a cascade catches a wrong row and a sum of zero") {
  const GateProblem both = problem_of_table(2, 0b1000);
  CHECK(check_cascade({{{2, 2}, -3}}, both.function) == std::vector<std::int64_t>{1});
  CHECK_FALSE(check_cascade({{{1, 1}, 1}}, both.function));
  CHECK_FALSE(check_cascade({{{1, 1}, 0}}, both.function));
}

}  // namespace cellc::synthesis

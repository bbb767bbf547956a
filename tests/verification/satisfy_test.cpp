#include "compiler/verification/satisfy.hpp"

#include <deque>
#include <numeric>

#include "compiler/verification/diagram.hpp"
#include "compiler/verification/outward_reads.hpp"
#include "runtime/support/random.hpp"
#include "tests/harness/harness.hpp"

namespace cellc::prover {
namespace {

/// Sums over the variables and each other. The question is whether the last three can be on together.
class RandomSums {
 public:
  RandomSums(int variables, Random& random) {
    std::vector<Literal> literals(variables);
    for (Literal& literal : literals) literal = circuit_.add_variable();
    while (sums_.size() < 4) {
      SumTest test;
      for (std::size_t i = 0; i < literals.size(); ++i)
        test.weights.push_back(random.chance(0.9) ? 1 : random.between(-5, 5));
      const int low = random.between(0, variables);
      test.accepted = {{low, low + random.below(4)}};
      literals.push_back(circuit_.apply(sums_.emplace_back(std::move(test)), literals));
    }
    goal_ = circuit_.both(literals.back(), circuit_.both(literals[variables + 1], literals[variables + 2]));
  }

  Satisfaction solve() const { return satisfy(circuit_, goal_, 100'000); }

  bool has_empty_diagram() const {
    std::vector<int> levels(circuit_.variable_count());
    std::iota(levels.rbegin(), levels.rend(), 0);
    return is_empty_diagram(circuit_, goal_, levels);
  }

  bool is_on(std::vector<bool> values) const {
    for (const LocalFunction& sum : sums_) values.push_back(evaluate(sum, values));
    return values.end()[-1] && values.end()[-2] && values.end()[-3];
  }

 private:
  Circuit circuit_{1'000'000};
  std::deque<LocalFunction> sums_;
  Literal goal_;
};

}  // namespace

TEST_CASE("questions about sums get the answer that trying every row gives") {
  Random random(2);
  int impossible = 0;
  for (int turn = 0; turn < 60; ++turn) {
    // Sixteen variables are too many for the prover to enumerate.
    const int variables = turn % 10 == 0 ? 16 : random.between(1, 9);
    const RandomSums sums(variables, random);
    const Satisfaction answer = sums.solve();
    CHECK(sums.has_empty_diagram() == std::holds_alternative<Impossible>(answer));
    if (const auto* found = std::get_if<Assignment>(&answer)) {
      CHECK(sums.is_on({found->begin(), found->begin() + variables}));
      continue;
    }
    REQUIRE(std::holds_alternative<Impossible>(answer));
    ++impossible;
    std::vector<bool> values(variables);
    bool is_possible = false;
    for (int row = 0; row < 1 << variables; ++row) {
      for (int i = 0; i < variables; ++i) values[i] = (row >> i & 1) != 0;
      is_possible = is_possible || sums.is_on(values);
    }
    CHECK_FALSE(is_possible);
  }
  CHECK(impossible >= 10);
  CHECK(impossible <= 55);
}

TEST_CASE("a read ignores the edge only if it leads outwards, to the value that it expects") {
  const Literal image = Literal::of(1);
  const Literal not_east = Literal::of(2);
  const Literal copy = Literal::of(3);
  Terms terms{.boundary = Boundary::off(), .nodes = {{}, {.kind = Term::Kind::free}}};
  terms.nodes.push_back({.reads = {{!image, {1, 0}, true}}, .function = SumTest{{1}, {{1, 1}}}});
  terms.nodes.push_back({.reads = {{not_east}}, .function = SumTest{{1}, {{1, 1}}}});
  const OutwardReads outward(terms, {}, {copy.node()});
  CHECK(outward.ignores_edge({image, {-1, 0}, false}, {-1, 0}));
  CHECK_FALSE(outward.ignores_edge({image, {-1, 0}, true}, {-1, 0}));
  for (const Literal plane : {not_east, copy}) {
    CHECK(outward.ignores_edge({plane, {1, 0}, true}, {1, -3}));
    CHECK(outward.ignores_edge({!plane, {0, 1}, false}, {0, 1}));
    CHECK_FALSE(outward.ignores_edge({plane, {1, 0}, false}, {1, 0}));
    CHECK_FALSE(outward.ignores_edge({plane, {-1, 0}, true}, {-1, 0}));
  }
}

}  // namespace cellc::prover

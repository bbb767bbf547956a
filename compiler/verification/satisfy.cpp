#include "compiler/verification/satisfy.hpp"

#include <bit>
#include <cadical.hpp>
#include <cstdint>

#include "compiler/verification/sum_expansion.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::prover {
namespace {

constexpr std::int64_t most_enumeration_steps = std::int64_t{1} << 23;
/// What CaDiCaL takes to read one element, in steps of the enumeration.
constexpr std::int64_t steps_to_load_an_element = 512;
constexpr int conflicts_between_interrupts = 10'000;

/// The elements that a goal reads, numbered from 1 with the variables first.
struct Cone {
  std::vector<int> variables;
  std::vector<std::array<Literal, 3>> choices;
  Literal goal;

  int first_choice() const { return 1 + static_cast<int>(variables.size()); }
};

Cone extract_cone(const Circuit& circuit, Literal goal) {
  const std::vector<bool> needed = circuit.cone_of(goal);
  std::vector<int> numbers(needed.size());
  const auto renumbered = [&](Literal old) { return Literal::of(numbers[old.node()]) ^ old.is_negated(); };
  Cone cone;
  int next = 1;
  for (std::size_t node = 1; node < needed.size(); ++node) {
    if (!needed[node] || circuit.elements()[node].variable < 0) continue;
    numbers[node] = next++;
    cone.variables.push_back(circuit.elements()[node].variable);
  }
  for (std::size_t node = 1; node < needed.size(); ++node) {
    if (!needed[node] || circuit.elements()[node].variable >= 0) continue;
    numbers[node] = next++;
    const std::array<Literal, 3>& choice = circuit.elements()[node].choice;
    cone.choices.push_back({renumbered(choice[0]), renumbered(choice[1]), renumbered(choice[2])});
  }
  cone.goal = renumbered(goal);
  return cone;
}

/// How many words hold all the rows, if going through them is quicker than a search.
std::optional<std::int64_t> words_to_enumerate(const Cone& cone) {
  const int high_variables = std::max(0, static_cast<int>(cone.variables.size()) - small_variables);
  if (high_variables > 20) return std::nullopt;
  const std::int64_t words = std::int64_t{1} << high_variables;
  const bool is_hard = cone.choices.size() > 500;
  if (words <= steps_to_load_an_element) return words;
  if (is_hard && words * std::ssize(cone.choices) <= most_enumeration_steps) return words;
  return std::nullopt;
}

Satisfaction enumerate_rows(const Cone& cone, std::int64_t words, int variable_count) {
  std::vector<std::uint64_t> values(cone.first_choice() + cone.choices.size());
  const auto value_of = [&](Literal literal) {
    return values[literal.node()] ^ -std::uint64_t{literal.is_negated()};
  };
  for (std::int64_t word = 0; word < words; ++word) {
    for (int i = 0; i < std::ssize(cone.variables); ++i) {
      values[1 + i] = i < small_variables ? variable_tables[i] : -(word >> (i - small_variables) & 1);
    }
    int node = cone.first_choice();
    for (const auto& [selector, if_on, if_off] : cone.choices) {
      values[node++] = (value_of(selector) & value_of(if_on)) | (~value_of(selector) & value_of(if_off));
    }
    if (value_of(cone.goal) == 0) continue;
    const int row = std::countr_zero(value_of(cone.goal));
    Assignment assignment(variable_count);
    for (std::size_t i = 0; i < cone.variables.size(); ++i)
      assignment[cone.variables[i]] = (values[1 + i] >> row & 1U) != 0;
    return assignment;
  }
  return Impossible{};
}

Satisfaction search_with_cadical(const Cone& cone, int most_conflicts, int variable_count) {
  constexpr int satisfiable = 10;
  constexpr int unsatisfiable = 20;
  CaDiCaL::Solver solver;
  solver.set("quiet", 1);
  solver.set("phase", 0);
  const auto add_clause = [&](std::initializer_list<Literal> clause) {
    if (std::ranges::contains(clause, Literal::constant(true))) return;
    for (const Literal literal : clause) {
      if (!literal.is_constant()) solver.add(literal.is_negated() ? -literal.node() : literal.node());
    }
    solver.add(0);
  };
  int node = cone.first_choice();
  for (const auto& [selector, if_on, if_off] : cone.choices) {
    for (const bool negate : {false, true}) {
      const Literal result = Literal::of(node) ^ negate;
      add_clause({!selector, if_on ^ !negate, result});
      add_clause({selector, if_off ^ !negate, result});
      add_clause({if_on ^ !negate, if_off ^ !negate, result});
    }
    ++node;
  }
  add_clause({cone.goal});

  for (int left = most_conflicts; left > 0; left -= conflicts_between_interrupts) {
    check_interrupt();
    solver.limit("conflicts", std::min(left, conflicts_between_interrupts));
    const int status = solver.solve();
    if (status == unsatisfiable) return Impossible{};
    if (status != satisfiable) continue;
    Assignment assignment(variable_count);
    for (int i = 0; i < std::ssize(cone.variables); ++i)
      assignment[cone.variables[i]] = solver.val(1 + i) > 0;
    return assignment;
  }
  return Undecided{};
}

Satisfaction satisfy_expanded(const ExpandedCircuit& expanded, int most_conflicts) {
  const Cone cone = extract_cone(expanded.circuit, expanded.goal);
  const int variable_count = expanded.circuit.variable_count();
  const std::optional<std::int64_t> words = words_to_enumerate(cone);
  return words ? enumerate_rows(cone, *words, variable_count)
               : search_with_cadical(cone, most_conflicts, variable_count);
}

}  // namespace

Satisfaction satisfy(const Circuit& circuit, Literal goal, int most_conflicts) {
  const ExpandedCircuit loose = expand_sums(circuit, goal, true);
  Satisfaction answer = satisfy_expanded(loose, most_conflicts);
  if (loose.is_exact || !std::holds_alternative<Assignment>(answer)) return answer;
  return satisfy_expanded(expand_sums(circuit, goal, false), most_conflicts);
}

}  // namespace cellc::prover

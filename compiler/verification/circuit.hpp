#pragma once

#include <array>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "compiler/verification/literal.hpp"
#include "runtime/automaton/plane_graph.hpp"

namespace cellc::prover {

/// Thrown when a question outgrows the room that it was given.
struct QuestionTooLarge {};

/// A formula over single cells, made of multiplexers and sums. Equal multiplexers are one node.
class Circuit {
 public:
  struct Element {
    int variable = -1;                ///< Its number, if it is a variable.
    int sum = -1;                     ///< Into `sums`, if it is a sum.
    std::array<Literal, 3> choice{};  ///< Otherwise: the selector, the value if on, and the value if off.
  };

  struct Sum {
    std::vector<Literal> inputs;
    const SumTest* test = nullptr;
  };

  explicit Circuit(std::size_t most_elements) : most_elements_(most_elements) {}

  /// Each element reads only earlier ones.
  const std::vector<Element>& elements() const { return elements_; }
  const std::vector<Sum>& sums() const { return sums_; }
  int variable_count() const { return variable_count_; }
  std::size_t most_elements() const { return most_elements_; }

  Literal add_variable();
  Literal choose(Literal selector, Literal if_on, Literal if_off);
  Literal both(Literal first, Literal second) { return choose(first, second, Literal::constant(false)); }
  Literal either(Literal first, Literal second) { return !both(!first, !second); }
  Literal differ(Literal first, Literal second) { return choose(first, !second, second); }
  /// `function` must outlive the circuit.
  Literal apply(const LocalFunction& function, const std::vector<Literal>& inputs);

  /// For each element, whether `goal` reads it.
  std::vector<bool> cone_of(Literal goal) const;

 private:
  struct ChoiceHash {
    std::size_t operator()(const std::array<Literal, 3>& choice) const;
  };

  Literal add(const Element& element);
  Literal apply_rows(const TruthTable& table, const std::vector<Literal>& inputs, int variables,
                     std::size_t first);

  std::size_t most_elements_;
  std::vector<Element> elements_ = std::vector<Element>(1);
  std::vector<Sum> sums_;
  std::unordered_map<std::array<Literal, 3>, Literal, ChoiceHash> choices_;
  int variable_count_ = 0;
};

}  // namespace cellc::prover

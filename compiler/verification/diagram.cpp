// A SAT solver cannot see that a tree of binary adders counts. But each wire of such a tree depends on the
// cells so far only through a few partial sums, so its decision diagram stays small if the cells come row by
// row.

#include "compiler/verification/diagram.hpp"

#include <limits>
#include <map>

#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc::prover {
namespace {

constexpr std::int64_t most_diagram_steps = 12'000'000;
constexpr std::int64_t steps_between_interrupts = 1 << 16;
constexpr std::size_t most_diagram_levels = 2000;

std::size_t hash_of(int first, Literal second, Literal third) {
  return mix_bits((std::uint64_t(first) << 42U) + (std::uint64_t(second.code()) << 21U) +
                  std::uint64_t(third.code()));
}

/// Equal functions are one literal.
class Diagrams {
 public:
  Literal variable(int level) { return branch(level, Literal::constant(true), Literal::constant(false)); }
  int level(Literal function) const { return branches_[function.node()].level; }

  Literal choose(Literal selector, Literal if_on, Literal if_off) {
    if (selector.is_negated()) return choose(!selector, if_off, if_on);
    if (selector.is_constant() || if_on == if_off) return if_off;
    if (if_off.is_negated()) return !choose(selector, !if_on, !if_off);
    if (if_on.is_constant() && if_off.is_constant()) return selector;
    const std::array<Literal, 3> question{selector, if_on, if_off};
    const std::size_t hash = hash_of(selector.code(), if_on, if_off);
    if (const Answer& known = recent_[hash % recent_.size()]; known.question == question) return known.result;

    count_step();
    const int top = std::min({level(selector), level(if_on), level(if_off)});
    const Literal on = choose(half(selector, top, true), half(if_on, top, true), half(if_off, top, true));
    const Literal off = choose(half(selector, top, false), half(if_on, top, false), half(if_off, top, false));
    const Literal result = branch(top, on, off);
    recent_[hash % recent_.size()] = {question, result};
    return result;
  }

 private:
  struct Branch {
    int level = std::numeric_limits<int>::max();
    Literal if_on;
    Literal if_off;

    bool operator==(const Branch&) const = default;
  };

  struct Answer {
    std::array<Literal, 3> question{};
    Literal result;
  };

  void count_step() {
    if (++steps_ > most_diagram_steps) throw QuestionTooLarge{};
    if (steps_ % steps_between_interrupts == 0) check_interrupt();
  }

  Literal half(Literal function, int top, bool on) const {
    const Branch& first = branches_[function.node()];
    return first.level != top ? function : (on ? first.if_on : first.if_off) ^ function.is_negated();
  }

  int& slot_of(const Branch& wanted) {
    std::size_t slot = hash_of(wanted.level, wanted.if_on, wanted.if_off) % slots_.size();
    while (slots_[slot] != 0 && branches_[slots_[slot]] != wanted) slot = (slot + 1) % slots_.size();
    return slots_[slot];
  }

  Literal branch(int level, Literal if_on, Literal if_off) {
    if (if_on == if_off) return if_on;
    if (if_off.is_negated()) return !branch(level, !if_on, !if_off);
    if (2 * branches_.size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), 0);
      recent_.assign(slots_.size() / 8, {});
      for (int node = 1; node < std::ssize(branches_); ++node) slot_of(branches_[node]) = node;
    }
    int& node = slot_of({level, if_on, if_off});
    if (node == 0) {
      node = static_cast<int>(branches_.size());
      branches_.push_back({level, if_on, if_off});
    }
    return Literal::of(node);
  }

  std::vector<Branch> branches_ = std::vector<Branch>(1);
  std::vector<int> slots_ = std::vector<int>(4096);
  std::vector<Answer> recent_ = std::vector<Answer>(4096);
  std::int64_t steps_ = 0;
};

/// Decides the inputs from the top of the diagram down, with one case for each partial sum.
class SumBuilder {
 public:
  SumBuilder(Diagrams& diagrams, const SumTest& test, const std::vector<Literal>& inputs)
      : diagrams_(diagrams), test_(test) {
    if (inputs.size() > most_diagram_levels) throw QuestionTooLarge{};
    for (std::size_t i = 0; i < inputs.size(); ++i) terms_.push_back({inputs[i], test.weights[i]});
    std::ranges::stable_sort(terms_, [&](const SumTerm& a, const SumTerm& b) {
      return diagrams.level(a.input) < diagrams.level(b.input);
    });
    terms_.emplace_back();
    for (std::size_t i = inputs.size(); i-- > 0;) {
      terms_[i].rest = terms_[i + 1].rest;
      (terms_[i].weight < 0 ? terms_[i].rest.low : terms_[i].rest.high) += terms_[i].weight;
    }
  }

  Literal from(std::size_t index, std::int64_t sum) {
    SumTerm& term = terms_[index];
    const Range possible{sum + term.rest.low, sum + term.rest.high};
    const auto met =
        std::ranges::find_if(test_.accepted, [&](Range range) { return range.high >= possible.low; });
    if (met == test_.accepted.end() || met->low > possible.high) return Literal::constant(false);
    if (met->low <= possible.low && possible.high <= met->high) return Literal::constant(true);
    if (const auto known = term.known.find(sum); known != term.known.end()) return known->second;
    if (++cases_ > most_cases) throw QuestionTooLarge{};
    const Literal if_on = from(index + 1, sum + term.weight);
    return term.known[sum] = diagrams_.choose(term.input, if_on, from(index + 1, sum));
  }

 private:
  static constexpr int most_cases = 500'000;

  struct SumTerm {
    Literal input;
    std::int64_t weight = 0;
    Range rest;  ///< What this term and the later ones can add.
    std::map<std::int64_t, Literal> known;
  };

  Diagrams& diagrams_;
  const SumTest& test_;
  std::vector<SumTerm> terms_;
  int cases_ = 0;
};

}  // namespace

bool is_empty_diagram(const Circuit& circuit, Literal goal, const std::vector<int>& levels) {
  if (levels.size() > most_diagram_levels) return false;
  const std::vector<bool> needed = circuit.cone_of(goal);
  Diagrams diagrams;
  std::vector<Literal> functions(needed.size());
  const auto function_of = [&](Literal literal) { return functions[literal.node()] ^ literal.is_negated(); };
  try {
    for (std::size_t node = 1; node < needed.size(); ++node) {
      if (!needed[node]) continue;
      const Circuit::Element& element = circuit.elements()[node];
      if (element.variable >= 0) {
        functions[node] = diagrams.variable(levels[element.variable]);
      } else if (element.sum >= 0) {
        std::vector<Literal> inputs = circuit.sums()[element.sum].inputs;
        for (Literal& input : inputs) input = function_of(input);
        functions[node] = SumBuilder(diagrams, *circuit.sums()[element.sum].test, inputs).from(0, 0);
      } else {
        functions[node] = diagrams.choose(function_of(element.choice[0]), function_of(element.choice[1]),
                                          function_of(element.choice[2]));
      }
    }
  } catch (const QuestionTooLarge&) {
    return false;
  }
  return function_of(goal) == Literal::constant(false);
}

}  // namespace cellc::prover

// A SAT solver cannot see that two adders agree. But cells that have the same weight in every sum of a
// question matter only through how many of them are on. So each such group is counted once, in unary, for all
// the sums, and a sum becomes a small decision diagram over those counts: 120 neighbours are 121 cases, not
// 2^120.

#include "compiler/verification/sum_expansion.hpp"

#include <limits>
#include <map>

namespace cellc::prover {
namespace {

constexpr std::size_t largest_counted_group = 12;
constexpr std::size_t most_groups_in_a_sum = 2000;
constexpr std::int64_t far_sum = std::numeric_limits<std::int64_t>::max() / 2;

/// Entry k is on when more than k cells are.
using UnaryCount = std::vector<Literal>;

/// Batcher's odd-even merge sort.
UnaryCount sorted_cells(Circuit& circuit, std::vector<Literal> cells) {
  const std::size_t size = cells.size();
  for (std::size_t run = 1; run < size; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      for (std::size_t block = gap % run; block + gap < size; block += 2 * gap) {
        for (std::size_t i = block; i < block + gap && i + gap < size; ++i) {
          if (i / (2 * run) != (i + gap) / (2 * run)) continue;
          const Literal larger = circuit.either(cells[i], cells[i + gap]);
          cells[i + gap] = circuit.both(cells[i], cells[i + gap]);
          cells[i] = larger;
        }
      }
    }
  }
  return cells;
}

UnaryCount unknown_count(Circuit& circuit, std::size_t size) {
  UnaryCount count{circuit.add_variable()};
  while (count.size() < size) count.push_back(circuit.both(count.back(), circuit.add_variable()));
  return count;
}

/// Answers "is the sum at least this?" for one weighted sum of counts. Bounds with one answer share it.
class SumDiagram {
 public:
  explicit SumDiagram(Circuit& circuit) : circuit_(circuit) {}

  /// The last one added is decided first.
  void add_term(const UnaryCount& count, std::int64_t weight) {
    if (levels_.size() > most_groups_in_a_sum) throw QuestionTooLarge{};
    Range reach = levels_.back().reach;
    (weight < 0 ? reach.low : reach.high) += weight * std::ssize(count);
    levels_.push_back({&count, weight, reach});
  }

  Literal at_least(std::int64_t bound) {
    return answer(levels_.size() - 1, std::clamp(bound, -far_sum, far_sum)).literal;
  }

 private:
  struct Answer {
    Range bounds;
    Literal literal;
  };

  struct Level {
    const UnaryCount* count = nullptr;
    std::int64_t weight = 0;
    Range reach;                           ///< Of the terms up to this one.
    std::map<std::int64_t, Answer> known;  ///< By the highest bound.
  };

  Answer answer(std::size_t index, std::int64_t bound) {
    Level& level = levels_[index];
    if (bound <= level.reach.low) return {{-far_sum, level.reach.low}, Literal::constant(true)};
    if (bound > level.reach.high) return {{level.reach.high + 1, far_sum}, Literal::constant(false)};
    const auto known = level.known.lower_bound(bound);
    if (known != level.known.end() && known->second.bounds.low <= bound) return known->second;

    Answer whole{{-far_sum, far_sum}};
    Literal previous;
    for (std::int64_t on = 0; on <= std::ssize(*level.count); ++on) {
      const std::int64_t share = on * level.weight;
      const Answer rest = answer(index - 1, bound - share);
      whole.bounds = {std::max(whole.bounds.low, rest.bounds.low + share),
                      std::min(whole.bounds.high, rest.bounds.high + share)};
      if (on == 0) {
        whole.literal = rest.literal;
      } else if (rest.literal != previous) {
        whole.literal = circuit_.choose((*level.count)[on - 1], rest.literal, whole.literal);
      }
      previous = rest.literal;
    }
    return level.known[whole.bounds.high] = whole;
  }

  Circuit& circuit_;
  std::vector<Level> levels_ = std::vector<Level>(1);
};

class SumExpander {
 public:
  SumExpander(const Circuit& original, Literal goal, bool free_counts)
      : original_(original),
        needed_(original.cone_of(goal)),
        free_counts_(free_counts),
        result_{Circuit(original.most_elements()), goal},
        copies_(original.elements().size()),
        terms_(original.sums().size()),
        bases_(original.sums().size()) {}

  ExpandedCircuit expand() {
    find_groups();
    const std::vector<Circuit::Element>& elements = original_.elements();
    for (std::size_t node = 1; node < elements.size(); ++node) {
      if (elements[node].variable >= 0) copies_[node] = result_.circuit.add_variable();
    }
    for (std::size_t node = 1; node < elements.size(); ++node) {
      if (!needed_[node] || elements[node].variable >= 0) continue;
      const std::array<Literal, 3>& choice = elements[node].choice;
      copies_[node] = elements[node].sum >= 0 ? expand_sum(elements[node].sum)
                                              : result_.circuit.choose(copy_of(choice[0]), copy_of(choice[1]),
                                                                       copy_of(choice[2]));
    }
    result_.goal = copy_of(result_.goal);
    return std::move(result_);
  }

 private:
  /// A cell's weight in each sum that reads it.
  using Role = std::map<int, std::int64_t>;

  struct Group {
    std::vector<Literal> cells;
    UnaryCount count;
  };

  Literal copy_of(Literal literal) const { return copies_[literal.node()] ^ literal.is_negated(); }

  std::map<int, Role> find_roles() {
    std::map<int, Role> roles;
    for (std::size_t node = 1; node < needed_.size(); ++node) {
      const int index = original_.elements()[node].sum;
      if (!needed_[node] || index < 0) continue;
      const Circuit::Sum& sum = original_.sums()[index];
      for (std::size_t i = 0; i < sum.inputs.size(); ++i) {
        const std::int64_t weight = sum.test->weights[i];
        const Literal input = sum.inputs[i];
        if (input.is_negated()) bases_[index] += weight;
        if (!input.is_constant()) roles[input.node()][index] += input.is_negated() ? -weight : weight;
      }
    }
    return roles;
  }

  // Groups are numbered in the circuit's order, so gates that read the cells are decided before the cells
  // are, and what remains is shared between sums.
  void find_groups() {
    std::map<Role, std::size_t> group_of;
    for (auto& [node, role] : find_roles()) {
      std::erase_if(role, [](const auto& entry) { return entry.second == 0; });
      if (role.empty()) continue;
      const bool negate = role.begin()->second < 0;
      if (negate) {
        for (auto& [sum, weight] : role) {
          bases_[sum] += weight;
          weight = -weight;
        }
      }
      const auto [entry, is_new] = group_of.try_emplace(role, groups_.size());
      if (is_new) {
        groups_.emplace_back();
        for (const auto& [sum, weight] : role) terms_[sum][entry->second] = weight;
      }
      groups_[entry->second].cells.push_back(Literal::of(node) ^ negate);
    }
  }

  const UnaryCount& count_of(Group& group) {
    if (!group.count.empty()) return group.count;
    if (free_counts_ && group.cells.size() > largest_counted_group) {
      result_.is_exact = false;
      return group.count = unknown_count(result_.circuit, group.cells.size());
    }
    for (Literal& cell : group.cells) cell = copy_of(cell);
    return group.count = sorted_cells(result_.circuit, group.cells);
  }

  Literal expand_sum(int index) {
    Circuit& circuit = result_.circuit;
    SumDiagram diagram(circuit);
    for (const auto& [group, weight] : terms_[index]) diagram.add_term(count_of(groups_[group]), weight);
    const auto without_base = [&](std::int64_t sum) {
      return std::clamp(sum, -far_sum, far_sum) - bases_[index];
    };
    Literal accepted = Literal::constant(false);
    for (const Range range : original_.sums()[index].test->accepted) {
      const Literal reached = diagram.at_least(without_base(range.low));
      const Literal passed = diagram.at_least(without_base(range.high) + 1);
      accepted = circuit.either(accepted, circuit.both(reached, !passed));
    }
    return accepted;
  }

  const Circuit& original_;
  std::vector<bool> needed_;
  bool free_counts_;
  ExpandedCircuit result_;
  std::vector<Literal> copies_;
  std::vector<Group> groups_;
  std::vector<std::map<std::size_t, std::int64_t>> terms_;  ///< For each sum, the weight of each group.
  std::vector<std::int64_t> bases_;
};

}  // namespace

ExpandedCircuit expand_sums(const Circuit& circuit, Literal goal, bool free_counts) {
  return SumExpander(circuit, goal, free_counts).expand();
}

}  // namespace cellc::prover

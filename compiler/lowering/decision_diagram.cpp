#include "compiler/lowering/decision_diagram.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/support/random.hpp"

namespace cellc {
namespace {

constexpr std::size_t most_diagram_steps = 600'000;
// `choice` recurses once for each variable.
constexpr int most_diagram_variables = 5'000;

}  // namespace

std::size_t DecisionDiagrams::TripleTable::place_of(const Triple& key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t place = mix_bits(mix_bits(mix_bits(key[0]) + key[1]) + key[2]) & mask;
  while (slots_[place].second != absent && slots_[place].first != key) place = (place + 1) & mask;
  return place;
}

DecisionDiagrams::Id DecisionDiagrams::TripleTable::insert(const Triple& key, Id value) {
  if (++filled_ > slots_.size() * 2 / 3) {
    for (const auto& slot : std::exchange(slots_, decltype(slots_)(4 * slots_.size(), {{}, absent}))) {
      if (slot.second != absent) slots_[place_of(slot.first)] = slot;
    }
  }
  slots_[place_of(key)] = {key, value};
  return value;
}

void DecisionDiagrams::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > most_diagram_steps) throw TooLarge();
}

DecisionDiagrams::Id DecisionDiagrams::add_variable() {
  if (variables_ == most_diagram_variables) throw TooLarge();
  return branch(variables_++, never, always);
}

DecisionDiagrams::Id DecisionDiagrams::branch(int variable, Id low, Id high) {
  if (low == high) return low;
  if (const Id known = unique_.find({variable, low, high}); known != TripleTable::absent) return known;
  branches_.push_back({variable, low, high});
  return unique_.insert({variable, low, high}, size() - 1);
}

DecisionDiagrams::Id DecisionDiagrams::choice(Id condition, Id then, Id otherwise) {
  if (condition == always || then == otherwise) return then;
  if (condition == never) return otherwise;
  if (const Id known = choices_.find({condition, then, otherwise}); known != TripleTable::absent)
    return known;
  spend(1);
  const int first =
      std::min({branches_[condition].variable, branches_[then].variable, branches_[otherwise].variable});
  const auto low_of = [&](Id id) { return branches_[id].variable == first ? branches_[id].low : id; };
  const auto high_of = [&](Id id) { return branches_[id].variable == first ? branches_[id].high : id; };
  const Id low = choice(low_of(condition), low_of(then), low_of(otherwise));
  const Id high = choice(high_of(condition), high_of(then), high_of(otherwise));
  return choices_.insert({condition, then, otherwise}, branch(first, low, high));
}

DecisionDiagrams::Id DecisionDiagrams::apply(const LocalFunction& function,
                                             const std::vector<Id>& arguments) {
  const auto* table = std::get_if<TruthTable>(&function);
  if (table == nullptr) return apply_sum(std::get<SumTest>(function), arguments);
  std::vector<Id> rows(table->rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = table->at(row) ? always : never;
  for (std::size_t i = arguments.size(); i-- > 0;) {
    const std::size_t half = std::size_t{1} << i;
    for (std::size_t row = 0; row < half; ++row)
      rows[row] = choice(arguments[i], rows[row + half], rows[row]);
  }
  return rows[0];
}

DecisionDiagrams::Id DecisionDiagrams::apply_sum(const SumTest& test, const std::vector<Id>& arguments) {
  // What the terms from i on can still add.
  std::vector<Range> rest(arguments.size() + 1);
  for (std::size_t i = arguments.size(); i-- > 0;) {
    rest[i] = rest[i + 1];
    (test.weights[i] < 0 ? rest[i].low : rest[i].high) += test.weights[i];
  }
  const auto is_open = [&](std::size_t i, std::int64_t sum) {
    const auto spans_end = [&](std::int64_t end) {
      return sum + rest[i].low <= end && end < sum + rest[i].high;
    };
    return std::ranges::any_of(
        test.accepted, [&](Range range) { return spans_end(range.low - 1) || spans_end(range.high); });
  };

  // For each partial sum that leaves the answer open, the function of the terms to come.
  std::vector<std::unordered_map<std::int64_t, Id>> open(arguments.size() + 1);
  if (is_open(0, 0)) open[0][0] = never;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    spend(open[i].size());
    for (const auto& entry : open[i]) {
      for (const std::int64_t sum : {entry.first, entry.first + test.weights[i]}) {
        if (is_open(i + 1, sum)) open[i + 1][sum] = never;
      }
    }
  }
  const auto function_at = [&](std::size_t i, std::int64_t sum) {
    const auto found = open[i].find(sum);
    return found != open[i].end() ? found->second : test.accepts(sum) ? always : never;
  };
  for (std::size_t i = arguments.size(); i-- > 0;) {
    for (auto& [sum, function] : open[i]) {
      function = choice(arguments[i], function_at(i + 1, sum + test.weights[i]), function_at(i + 1, sum));
    }
  }
  return function_at(0, 0);
}

}  // namespace cellc

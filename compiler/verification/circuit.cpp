#include "compiler/verification/circuit.hpp"

#include "runtime/support/random.hpp"

namespace cellc::prover {

std::size_t Circuit::ChoiceHash::operator()(const std::array<Literal, 3>& choice) const {
  std::uint64_t hash = 0;
  for (const Literal literal : choice) hash = (hash << 21U) + static_cast<std::uint64_t>(literal.code());
  return mix_bits(hash);
}

Literal Circuit::add(const Element& element) {
  if (elements_.size() >= most_elements_) throw QuestionTooLarge{};
  elements_.push_back(element);
  return Literal::of(static_cast<int>(elements_.size()) - 1);
}

Literal Circuit::add_variable() {
  return add({.variable = variable_count_++});
}

Literal Circuit::choose(Literal selector, Literal if_on, Literal if_off) {
  if (selector.is_negated()) return choose(!selector, if_off, if_on);
  if (selector.is_constant()) return if_off;
  if (if_on.node() == selector.node()) if_on = Literal::constant(if_on == selector);
  if (if_off.node() == selector.node()) if_off = Literal::constant(if_off != selector);
  if (if_on == if_off) return if_on;
  if (if_on.is_constant() && if_off.is_constant()) return selector ^ if_off.is_negated();

  const bool negate = if_off.is_negated();
  const std::array<Literal, 3> choice{selector, if_on ^ negate, if_off ^ negate};
  auto known = choices_.find(choice);
  if (known == choices_.end()) known = choices_.emplace(choice, add({.choice = choice})).first;
  return known->second ^ negate;
}

Literal Circuit::apply(const LocalFunction& function, const std::vector<Literal>& inputs) {
  if (const auto* table = std::get_if<TruthTable>(&function))
    return apply_rows(*table, inputs, table->variables(), 0);
  sums_.push_back({inputs, &std::get<SumTest>(function)});
  return add({.sum = static_cast<int>(sums_.size()) - 1});
}

Literal Circuit::apply_rows(const TruthTable& table, const std::vector<Literal>& inputs, int variables,
                            std::size_t first) {
  if (variables == 0) return Literal::constant(table.at(first));
  const int top = variables - 1;
  const Literal if_off = apply_rows(table, inputs, top, first);
  const Literal if_on = apply_rows(table, inputs, top, first + (std::size_t{1} << top));
  return choose(inputs[top], if_on, if_off);
}

std::vector<bool> Circuit::cone_of(Literal goal) const {
  std::vector<bool> needed(elements_.size());
  needed[goal.node()] = true;
  for (int node = goal.node(); node > 0; --node) {
    if (!needed[node]) continue;
    for (const Literal read : elements_[node].choice) needed[read.node()] = true;
    if (elements_[node].sum < 0) continue;
    for (const Literal read : sums_[elements_[node].sum].inputs) needed[read.node()] = true;
  }
  return needed;
}

}  // namespace cellc::prover

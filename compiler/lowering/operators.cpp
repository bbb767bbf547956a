#include "compiler/lowering/operators.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

namespace cellc {
namespace {

void add_multiple(TapSum& sum, const TapSum& other, std::int64_t factor) {
  sum.constant += other.constant * factor;
  for (const WeightedTap& term : other.terms) sum.terms.push_back({term.tap, term.weight * factor});
}

std::vector<Range> differences_that_satisfy(const std::string& relation) {
  constexpr std::int64_t far = 4 * largest_integer;
  std::vector<Range> accepted;
  if (relation[0] == '<' || relation == "!=") accepted.push_back({-far, -1});
  if (relation.ends_with('=') && relation != "!=") accepted.push_back({0, 0});
  if (relation[0] == '>' || relation == "!=") accepted.push_back({1, far});
  return accepted;
}

/// One call operator for each form of expression.
struct OperatorLowering {
  const std::vector<Operand>& operands;
  const SourceSpan& span;
  GraphBuilder& builder;

  Value operator()(const syntax::Switch& literal) const { return value::Bits{builder.constant(literal.on)}; }
  Value operator()(const syntax::Decimal& literal) const { return literal.value; }
  Value operator()(const syntax::Text& literal) const { return &literal; }
  Value operator()(const syntax::Weights& literal) const { return &literal; }
  Value operator()(const syntax::Not& /*form*/) const {
    return value::Bits{builder.negation(operands[0].as_plane())};
  }

  Value operator()(const syntax::Integer& literal) const {
    require_magnitude(static_cast<double>(literal.value), span);
    return constant_integer(literal.value);
  }

  Value operator()(const syntax::Coordinates& /*form*/) const {
    return make_neighbourhood({{operands[0].as_distance(), operands[1].as_distance()}});
  }

  Value operator()(const syntax::Neighbourhood& /*form*/) const {
    std::vector<Offset> offsets;
    for (const Operand& member : operands) {
      const std::vector<Offset>& more = member.as_neighbourhood();
      builder.charge(more.size());
      offsets.append_range(more);
    }
    return make_neighbourhood(std::move(offsets));
  }

  Value operator()(const syntax::Shift& /*form*/) const {
    const auto shifted = [&](Tap tap) {
      for (std::size_t i = 1; i < operands.size(); ++i)
        tap = builder.shift(tap, operands[i].as_neighbourhood()[0]);
      return tap;
    };
    if (!std::holds_alternative<value::Integer>(operands[0].value))
      return value::Bits{shifted(operands[0].as_plane())};
    TapSum sum = *operands[0].as_integer();
    builder.charge(sum.terms.size() * (operands.size() - 2));
    for (WeightedTap& term : sum.terms) term.tap = shifted(term.tap);
    return make_integer(std::move(sum), builder);
  }

  Value operator()(const syntax::Negate& /*form*/) const {
    if (const auto* number = std::get_if<double>(&operands[0].value)) return -*number;
    if (std::holds_alternative<value::Neighbourhood>(operands[0].value)) {
      std::vector<Offset> offsets = operands[0].as_neighbourhood();
      builder.charge(offsets.size() / 2);
      for (Offset& offset : offsets) offset = -offset;
      return make_neighbourhood(std::move(offsets));
    }
    return product(*operands[0].as_integer(), {{}, -1});
  }

  Value operator()(const syntax::Sum& /*form*/) const {
    if (std::holds_alternative<value::Neighbourhood>(operands[0].value)) {
      throw operands[0].is_not("an integer", "to join neighbourhoods, list them in braces: '{moore, c}'");
    }
    if (has_decimal()) return decimal_result(std::plus());
    TapSum sum;
    double size = 0;
    for (const Operand& operand : operands) {
      const value::Integer term = operand.as_integer();
      require_magnitude(size += magnitude_of(*term), span);
      builder.charge(term->terms.size() / 2);
      add_multiple(sum, *term, 1);
    }
    return make_integer(std::move(sum), builder);
  }

  Value operator()(const syntax::Product& /*form*/) const {
    if (has_decimal()) return decimal_result(std::multiplies());
    value::Integer result = operands[0].as_integer();
    for (std::size_t i = 1; i < operands.size(); ++i) result = product(*result, *operands[i].as_integer());
    return result;
  }

  Value operator()(const syntax::Comparison& comparison) const {
    TapSum difference = *operands[0].as_integer();
    add_multiple(difference, *operands[1].as_integer(), -1);
    builder.charge(difference.terms.size() / 4);
    return value::Bits{builder.test(std::move(difference), differences_that_satisfy(comparison.relation))};
  }

  Value operator()(const syntax::Membership& membership) const {
    const value::Integer tested = operands[0].as_integer();
    builder.charge(tested->terms.size() / 4);
    std::vector<Range> accepted;
    std::size_t next = 1;
    for (const bool is_range : membership.is_range) {
      accepted.push_back({operands[next].as_constant(), operands[is_range ? next + 1 : next].as_constant()});
      next += is_range ? 2 : 1;
    }
    return value::Bits{builder.test(*tested, std::move(accepted))};
  }

  Value operator()(syntax::Connective connective) const {
    std::vector<Tap> planes;
    bool has_outside = false;
    for (const Operand& operand : operands) {
      planes.push_back(operand.as_plane());
      has_outside = has_outside || std::get<value::Bits>(operand.value).has_outside;
    }
    if (connective == syntax::Connective::disjunction)
      return value::Bits{builder.any_of(planes), has_outside};
    return value::Bits{connective == syntax::Connective::parity ? builder.parity_of(planes)
                                                                : builder.all_of(planes)};
  }

  Value operator()(const syntax::Conditional& /*form*/) const {
    Operand result = operands.back();
    for (std::size_t i = operands.size() - 1; i > 0; i -= 2) {
      result.value = choice(operands[i - 2], operands[i - 1], result);
    }
    return result.value;
  }

  template <typename Form>
  Value operator()(const Form& /*form*/) const {
    throw std::logic_error("names, directions and calls are the evaluator's");
  }

  bool has_decimal() const {
    return std::ranges::any_of(
        operands, [](const Operand& operand) { return std::holds_alternative<double>(operand.value); });
  }

  /// So that a param can steer a hand-written layer, as in `I = 0.01 * percent`.
  template <typename Combine>
  double decimal_result(Combine combine) const {
    for (const Operand& operand : operands) {
      if (operand.is_number()) continue;
      throw operand.is_not("a number",
                           "decimals go only with other numbers, in the settings of a hand-written layer");
    }
    double result = operands[0].as_number();
    for (std::size_t i = 1; i < operands.size(); ++i) result = combine(result, operands[i].as_number());
    if (!std::isfinite(result)) throw Mistake(span, "this number is out of range");
    return result;
  }

  Value choice(const Operand& condition, const Operand& then, const Operand& otherwise) const {
    const Tap test = condition.as_plane();
    if (std::holds_alternative<value::Bits>(then.value) &&
        std::holds_alternative<value::Bits>(otherwise.value)) {
      return value::Bits{builder.choice(test, then.as_plane(), otherwise.as_plane())};
    }
    const std::optional<bool> known = builder.constant_value(test);
    if (known && then.value.index() == otherwise.value.index()) return (*known ? then : otherwise).value;
    if (std::holds_alternative<value::Neighbourhood>(then.value)) {
      otherwise.as_neighbourhood();
      throw Mistake(condition.span, "a choice between neighbourhoods must be the same in every cell",
                    "choose between the planes that they give instead");
    }
    TapSum difference = *then.as_integer();
    add_multiple(difference, *otherwise.as_integer(), -1);
    builder.simplify(difference);
    TapSum sum = *product(difference, {{{test, 1}}});
    add_multiple(sum, *otherwise.as_integer(), 1);
    require_magnitude(magnitude_of(sum), span);
    return make_integer(std::move(sum), builder);
  }

  value::Integer product(const TapSum& a, const TapSum& b) const {
    require_magnitude(magnitude_of(a) * magnitude_of(b), span);
    if (a.terms.size() > 1 && b.terms.size() > 1) {
      throw Mistake(span, "one side of '*' must be a constant or a plane");
    }
    TapSum result;
    add_multiple(result, a, b.constant);
    for (const WeightedTap& right : b.terms) {
      result.terms.push_back({right.tap, right.weight * a.constant});
      for (const WeightedTap& left : a.terms) {
        result.terms.push_back({builder.all_of({left.tap, right.tap}), left.weight * right.weight});
      }
    }
    return make_integer(std::move(result), builder);
  }
};

}  // namespace

Value apply_operator(const syntax::Expression& expression, const std::vector<Operand>& operands,
                     GraphBuilder& builder) {
  return std::visit(OperatorLowering{operands, expression.span, builder}, expression.form);
}

}  // namespace cellc

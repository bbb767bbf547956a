#include <fmt/core.h>

#include "compiler/lowering/arguments.hpp"
#include "compiler/lowering/builtins.hpp"
#include "compiler/lowering/evaluator.hpp"
#include "compiler/lowering/operators.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

// One expression within the limit on nesting never gets this deep; calls within calls can.
constexpr int deepest_evaluation = 16 * limits::nesting;

/// "north_east" as "ne".
std::string abbreviate_direction(const std::string& word) {
  std::string text = lower_case(word);
  std::erase(text, '_');
  for (const auto& [full, letter] : {std::pair{"north", "n"},
                                     {"south", "s"},
                                     {"east", "e"},
                                     {"west", "w"},
                                     {"up", "n"},
                                     {"down", "s"},
                                     {"right", "e"},
                                     {"left", "w"},
                                     {"centre", "c"},
                                     {"center", "c"}}) {
    if (const std::size_t at = text.find(full); at != std::string::npos) {
      text.replace(at, std::string_view(full).size(), letter);
    }
  }
  return text;
}

/// With a param at one end, an empty range may well be meant.
void warn_of_empty_ranges(const syntax::Expression& expression, Diagnostics& diagnostics) {
  const auto* membership = std::get_if<syntax::Membership>(&expression.form);
  if (membership == nullptr) return;
  std::size_t next = 1;
  for (const bool is_range : membership->is_range) {
    const syntax::Expression& first = expression.operands[next++];
    if (!is_range) continue;
    const auto* low = std::get_if<syntax::Integer>(&first.form);
    const auto* high = std::get_if<syntax::Integer>(&expression.operands[next++].form);
    if (low == nullptr || high == nullptr || low->value <= high->value) continue;
    diagnostics.warn(first.span, "this range is empty",
                     fmt::format("did you mean '{}..{}'?", high->value, low->value));
  }
}

}  // namespace

Operand Evaluator::evaluate(const syntax::Expression& expression) {
  descend(expression.span);
  const std::vector<Operand> operands = evaluate_all(expression.operands);
  Operand result{.span = expression.span};
  attempt([&] {
    builder_.set_span(expression.span);
    result.value = apply(expression, operands);
  });
  --depth_;
  return result;
}

std::vector<Operand> Evaluator::evaluate_all(const std::vector<syntax::Expression>& expressions) {
  std::vector<Operand> operands;
  operands.reserve(expressions.size());
  for (const syntax::Expression& expression : expressions) operands.push_back(evaluate(expression));
  return operands;
}

Value Evaluator::apply(const syntax::Expression& expression, const std::vector<Operand>& operands) {
  if (const auto* name = std::get_if<syntax::Name>(&expression.form)) {
    std::optional<Value> value = find_value(name->text, expression.span);
    return value ? std::move(*value) : unknown_name(name->text, expression.span);
  }
  if (const auto* word = std::get_if<syntax::Direction>(&expression.form))
    return direction(*word, expression.span);
  if (std::holds_alternative<syntax::Call>(expression.form)) return call(expression, operands);
  warn_of_empty_ranges(expression, diagnostics_);
  return any_spoilt(operands) ? Value() : apply_operator(expression, operands, builder_);
}

Value Evaluator::direction(const syntax::Direction& word, const SourceSpan& span) {
  if (const std::optional<Offset> offset = compass_offset(word.text)) return make_neighbourhood({*offset});
  if (word.in_braces) {
    if (std::optional<Value> named = find_value(word.text, span)) return *named;
    if (may_be_lost(word.text)) return {};
  }
  const std::string meant = abbreviate_direction(word.text);
  throw Mistake(span, fmt::format("'{}' is not a direction", word.text),
                compass_offset(meant)
                    ? fmt::format("did you mean '{}'?", meant)
                    : "the directions are n, ne, e, se, s, sw, w, nw and c; or write [dx, dy]");
}

Value Evaluator::call(const syntax::Expression& expression, const std::vector<Operand>& operands) {
  const auto& written = std::get<syntax::Call>(expression.form);
  if (const Declared<syntax::Definition>* function = find_function(written.function, expression.span)) {
    std::vector<ParameterName> parameters;
    parameters.reserve(function->declaration->parameters.size());
    for (const syntax::Parameter& parameter : function->declaration->parameters) {
      parameters.push_back({parameter.name.text, !parameter.fallback});
    }
    std::vector<std::optional<Operand>> arguments =
        bind_arguments(written, expression.span, operands, parameters);
    if (only_checking_ || any_spoilt(operands) || recursive_.contains(function->declaration)) return {};
    return expand(*function, std::move(arguments), &expression);
  }
  if (written.function == "template") {
    return any_spoilt(operands) ? Value() : hand_written_.add_template(written, operands);
  }
  std::optional<Value> value = call_builtin(written, operands, builder_);
  return value ? std::move(*value) : unknown_function(written.function, expression.span);
}

Value Evaluator::expand(const Declared<syntax::Definition>& function,
                        std::vector<std::optional<Operand>> arguments, const syntax::Expression* call) {
  check_interrupt();
  const syntax::Definition& definition = *function.declaration;
  called_.insert(&definition);
  Frame& frame = frames_.emplace_back(Frame{function.module, &definition.body, call});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const syntax::Parameter& parameter = definition.parameters[i];
    if (!arguments[i] && parameter.fallback) arguments[i] = evaluate(*parameter.fallback);
    const Binding binding{arguments[i] ? std::move(arguments[i]->value) : Value(), parameter.name.span, true};
    if (!frame.levels[0].emplace(parameter.name.text, binding).second) {
      diagnostics_.error(parameter.name.span,
                         fmt::format("there are two arguments called '{}'", parameter.name.text));
    }
  }
  execute(definition.body);
  if (!frame.result && function.module->file.is_whole) {
    diagnostics_.error(definition.name.span, fmt::format("'{}' returns nothing", definition.name.text),
                       "end it with 'return ...'");
  }
  Value result = std::move(frame.result).value_or(Value());
  close_level();
  frames_.pop_back();
  return result;
}

void Evaluator::descend(const SourceSpan& span) {
  if (++depth_ > deepest_evaluation) stop_at_nesting_limit(span);
}

void Evaluator::stop_at_nesting_limit(const SourceSpan& span) {
  diagnostics_.stop(
      span, fmt::format("with its calls expanded, this is nested more than {} deep", limits::nesting));
}

/// A mistake inside a function is often the caller's, so it gets the places of the nearest and the first
/// call. An unknown name never is, and without those notes it is reported once for all calls.
void Evaluator::report(Diagnostic diagnostic) {
  for (std::size_t i = frames_.size() - 1; i > 0; i = std::min<std::size_t>(i - 1, 1)) {
    const syntax::Expression* call = frames_[i].call;
    if (call == nullptr || diagnostic.message.starts_with("unknown")) continue;
    diagnostic.notes.push_back(fmt::format("in the call of '{}' at {}:{}",
                                           std::get<syntax::Call>(call->form).function, call->span.file->name,
                                           call->span.line()));
  }
  diagnostics_.add(std::move(diagnostic));
}

}  // namespace cellc

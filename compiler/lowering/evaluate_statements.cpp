#include <fmt/core.h>

#include <algorithm>

#include "compiler/lowering/evaluator.hpp"
#include "compiler/lowering/expansion.hpp"
#include "compiler/lowering/fixed_point.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string text_at(const SourceSpan& span) {
  return span.file->text.substr(span.begin, span.end - span.begin);
}

/// One value for each name. A single call may give several.
std::vector<Value> values_for(const std::vector<syntax::Word>& names, const std::vector<Operand>& operands) {
  std::vector<Value> values;
  values.reserve(operands.size());
  for (const Operand& operand : operands) values.push_back(operand.value);
  if (operands.size() == 1) {
    if (operands[0].is_spoilt()) return std::vector<Value>(names.size());
    if (const auto* several = std::get_if<std::shared_ptr<const value::Several>>(&operands[0].value)) {
      values = (*several)->values;
    }
  }
  if (values.size() == names.size()) return values;
  throw Mistake({names[0].span.file, names[0].span.begin, operands.back().span.end},
                fmt::format("{} cannot take {}", counted(std::ssize(names), "name"),
                            counted(std::ssize(values), "value")));
}

/// `boundary = on` would otherwise be a plane of that name, and silently leave the boundary as it was.
void reject_boundary_assignment(const syntax::Assignment& assignment) {
  if (assignment.names[0].text != "boundary" || assignment.values.size() != 1 || assignment.is_output) return;
  const std::string kind = text_at(assignment.values[0].span);
  if (!parse_boundary(kind)) return;
  throw Mistake(assignment.names[0].span, "the boundary is chosen without '='",
                fmt::format("write 'boundary {}'", kind));
}

}  // namespace

Evaluator::Evaluator(const std::deque<Module>& modules, const LowerOptions& options, GraphBuilder& builder,
                     HandWritten& hand_written, Diagnostics& diagnostics)
    : modules_(modules),
      options_(options),
      builder_(builder),
      hand_written_(hand_written),
      diagnostics_(diagnostics),
      recursive_(check_expansion(modules, diagnostics)) {}

void Evaluator::run() {
  try {
    for (const Module& module : modules_) {
      frames_ = {Frame{&module, &module.file.statements}};
      set_params(module);
    }
    execute(modules_.back().file.statements);
    add_outputs();
    check_uncalled_functions();
    close_level();
  } catch (const TooManyReads&) {
    stop_at_operation_limit(builder_.span(), diagnostics_);
  }
}

std::vector<std::string> Evaluator::output_names() const {
  std::vector<std::string> names;
  names.reserve(outputs_.size());
  for (const syntax::Word* name : outputs_) names.push_back(name->text);
  return names;
}

void Evaluator::set_params(const Module& module) {
  for (const syntax::Statement& statement : module.file.statements) {
    const auto* param = std::get_if<syntax::Param>(&statement.form);
    if (param == nullptr) continue;
    const Operand own = evaluate(param->value);
    Value& value = params_[param];
    if (own.is_spoilt()) continue;
    attempt([&] {
      const auto setting = options_.settings.find(param->name.text);
      const std::int64_t chosen = setting != options_.settings.end() ? setting->second : own.as_constant();
      require_magnitude(std::abs(static_cast<double>(chosen)), param->name.span);
      changed_a_param_ = chosen != own.as_constant() || changed_a_param_;
      value = constant_integer(chosen);
    });
  }
}

void Evaluator::execute(const syntax::Block& block) {
  for (const syntax::Statement& statement : block) {
    descend(statement.span);
    attempt([&] {
      if (frames_.back().result)
        throw Mistake(statement.span, "this comes after 'return', and would never run");
      builder_.set_span(statement.span);
      std::visit([&](const auto& form) { this->execute(form, statement.span); }, statement.form);
    });
    --depth_;
  }
}

void Evaluator::require_file_level(const SourceSpan& span) const {
  if (frames_.size() == 1 && frames_[0].levels.size() == 1) return;
  const std::string word = text_at(span).starts_with("example") ? "example" : text_at(span);
  throw Mistake(span, fmt::format("'{}' cannot stand inside a block", word),
                "move it to the top level of the file");
}

/// Functions, params, imports, the boundary and examples are gathered apart from the run.
template <typename Declaration>
void Evaluator::execute(const Declaration& /*declaration*/, const SourceSpan& span) {
  require_file_level(span);
}

void Evaluator::execute(const syntax::Inputs& inputs, const SourceSpan& span) {
  require_file_level(span);
  for (const auto& [name, kind] : inputs.inputs) {
    if (kind && kind->text != "gray" && kind->text != "binary") {
      diagnostics_.error(kind->span, fmt::format("an input is 'binary' or 'gray', not '{}'", kind->text),
                         suggest_name(kind->text, {"binary", "gray"}));
    }
    const bool is_gray = kind && kind->text == "gray";
    builder_.set_span(name.span);
    const PlaneId plane = builder_.add_input(name.text, is_gray ? PlaneKind::gray : PlaneKind::binary);
    assign(name, is_gray ? Value(value::GrayInput{plane}) : Value(value::Bits{{plane}}));
  }
}

void Evaluator::execute(const syntax::Assignment& assignment, const SourceSpan& span) {
  const std::vector<syntax::Word>& names = assignment.names;
  if (assignment.is_output) {
    attempt([&] {
      require_file_level(span);
      for (const syntax::Word& name : names) outputs_.push_back(&name);
    });
  }
  if (assignment.values.empty()) return;
  reject_boundary_assignment(assignment);

  std::vector<Value> values(names.size());
  attempt([&] { values = values_for(names, evaluate_all(assignment.values)); });
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    attempt([&] {
      if (names.size() > 1 && !seen.insert(names[i].text).second) {
        throw Mistake(names[i].span, fmt::format("'{}' is set twice in one statement", names[i].text));
      }
      assign(names[i], std::move(values[i]));
    });
  }
}

void Evaluator::execute(const syntax::FixedPoint& fixed_point, const SourceSpan& /*span*/) {
  const syntax::Word& name = fixed_point.name;
  builder_.set_span(name.span);
  const PlaneId unknown = builder_.add_unknown(!fixed_point.least);
  builder_.node(unknown).name = name.text;
  named_by_file_.resize(unknown + 1);
  named_by_file_[unknown] = true;

  // Inside the body, the name is the unknown, even if it already holds a plane.
  Binding* old = find_in(frames_.back(), name.text);
  Binding& binding = old != nullptr ? *old : frames_.back().levels.back()[name.text];
  const Binding saved = std::exchange(binding, {value::Bits{{unknown}}, name.span});
  const Operand body = evaluate(fixed_point.body);
  binding = saved;
  if (old == nullptr) frames_.back().levels.back().erase(name.text);

  Value solution;
  attempt([&] {
    builder_.set_span({name.span.file, name.span.begin, body.span.end});
    if (!body.is_spoilt())
      solution = value::Bits{solve_fixed_point(unknown, body.as_plane(), fixed_point.least, builder_)};
  });
  assign(name, solution);
}

std::optional<std::int64_t> Evaluator::passes_of(const syntax::Repeat& repeat) {
  if (!repeat.passes) return std::nullopt;
  const Operand given = evaluate(*repeat.passes);
  std::int64_t passes = 0;
  attempt([&] {
    if (given.is_spoilt()) return;
    if (given.as_constant() < 0)
      throw Mistake(given.span, fmt::format("a block cannot run {} times", given.as_constant()));
    passes = given.as_constant();
  });
  return passes;
}

void Evaluator::execute(const syntax::Repeat& repeat, const SourceSpan& span) {
  node::Loop loop{.passes = passes_of(repeat)};
  if (open_loops_ == limits::nesting) stop_at_nesting_limit(span);
  std::vector<const syntax::Word*> assigned;
  collect_assigned(repeat.body, assigned);
  builder_.charge(assigned.size() / 4);

  struct Updated {
    Binding* binding;
    std::string name;
    std::optional<bool> outer_edge;
  };
  std::vector<Updated> updated;
  std::set<const Binding*> seen;
  for (const syntax::Word* name : assigned) {
    Binding* binding = find_in(frames_.back(), name->text);
    const auto* bits = binding != nullptr ? std::get_if<value::Bits>(&binding->value) : nullptr;
    if (bits == nullptr || !seen.insert(binding).second) continue;
    builder_.set_span(name->span);
    builder_.charge(8);
    const bool edge = builder_.node(bits->tap.plane).edge;
    const PlaneId entry = builder_.with_edge(bits->tap, edge);
    const PlaneId variable = builder_.add(node::Variable{}, edge);
    loop.carried.push_back({variable, entry});
    updated.push_back({binding, name->text, std::exchange(binding->kept_edge, edge)});
    binding->value = value::Bits{{variable}};
    label(binding->value, name->text);
  }

  ++open_loops_;
  frames_.back().levels.emplace_back();
  execute(repeat.body);
  close_level();
  --open_loops_;

  if (updated.empty() && !diagnostics_.has_errors() && !only_checking_) {
    diagnostics_.warn(span, "this block changes nothing", "it updates only planes that were set before it");
  }
  if (updated.empty()) return;
  for (std::size_t i = 0; i < updated.size(); ++i) {
    loop.carried[i].next = std::get<value::Bits>(updated[i].binding->value).tap.plane;
  }
  builder_.set_span(span);
  const PlaneId whole = builder_.add(loop);
  for (int i = 0; i < std::ssize(updated); ++i) {
    Binding& binding = *updated[i].binding;
    binding.value = value::Bits{{builder_.add(node::Part{whole, i}, *binding.kept_edge)}};
    binding.kept_edge = updated[i].outer_edge;
    label(binding.value, updated[i].name);
  }
  for (const PlaneId read : operands_of(loop)) require_settled(read, "'repeat'", builder_);
}

void Evaluator::execute(const syntax::Return& result, const SourceSpan& span) {
  if (frames_.size() == 1)
    throw Mistake(span, "'return' belongs in a 'def'", "a file's results are named by 'output'");
  if (frames_.back().levels.size() > 1) throw Mistake(span, "'return' cannot stand inside 'repeat'");
  std::vector<Value> values;
  for (Operand& operand : evaluate_all(result.values)) values.push_back(std::move(operand.value));
  frames_.back().result = make_several(std::move(values));
}

void Evaluator::execute(const syntax::Layers& group, const SourceSpan& /*span*/) {
  std::vector<Value> planes(group.layers.size());
  const HandWritten::Scope scope{
      .evaluate = [&](const syntax::Expression& expression) { return evaluate(expression); },
      .is_defined = [&](const std::string& name) { return find_binding(name) != nullptr; },
      .report = [&](const Diagnostic& diagnostic) { report(diagnostic); },
  };
  attempt([&] { planes = hand_written_.add_layers(group, scope); });
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const syntax::Word& name = group.layers[i].name;
    if (!seen.insert(name.text).second)
      throw Mistake(name.span, fmt::format("there are two layers called '{}'", name.text));
    assign(name, planes[i]);
    // Coupled layers serve one another.
    if (Binding* binding = find_binding(name.text); binding != nullptr && planes.size() > 1)
      binding->used = true;
  }
}

/// An output is what its name holds at the end of the file.
void Evaluator::add_outputs() {
  std::set<std::string_view> seen;
  for (const syntax::Word* name : outputs_) {
    if (!seen.insert(name->text).second) {
      diagnostics_.error(name->span, fmt::format("'{}' is already an output", name->text));
    }
    const Operand output = evaluate({syntax::Name{name->text}, {}, name->span});
    if (output.is_spoilt()) continue;
    attempt([&] {
      const PlaneId plane = builder_.node_of(output.as_plane());
      label(value::Bits{{plane}}, name->text);
      builder_.graph().outputs.push_back({name->text, plane});
    });
  }
}

/// With spoilt arguments, a body shows just the mistakes that no call could mend.
void Evaluator::check_uncalled_functions() {
  only_checking_ = true;
  for (const syntax::Statement& statement : modules_.back().file.statements) {
    const auto* function = std::get_if<syntax::Definition>(&statement.form);
    if (function == nullptr || called_.contains(function)) continue;
    expand({function, &modules_.back()}, std::vector<std::optional<Operand>>(function->parameters.size()),
           nullptr);
  }
}

}  // namespace cellc

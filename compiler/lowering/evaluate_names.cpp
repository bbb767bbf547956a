#include <fmt/core.h>

#include <algorithm>

#include "compiler/lowering/builtins.hpp"
#include "compiler/lowering/evaluator.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

// A suggestion compares the name with every candidate, and a generated file can have very many.
constexpr std::size_t most_candidates = 2000;

template <typename Map>
void add_keys(std::vector<std::string>& names, const Map& map) {
  for (auto it = map.begin(); it != map.end() && names.size() < most_candidates; ++it)
    names.push_back(it->first);
}

}  // namespace

Evaluator::Binding* Evaluator::find_in(Frame& frame, const std::string& name) {
  for (auto& level : frame.levels) {
    if (const auto found = level.find(name); found != level.end()) return &found->second;
  }
  return nullptr;
}

/// A function sees its own names, then those that its file has set outside any block.
Evaluator::Binding* Evaluator::find_binding(const std::string& name) {
  if (Binding* own = find_in(frames_.back(), name)) return own;
  if (frames_.back().module != frames_.front().module) return nullptr;
  const auto found = frames_.front().levels[0].find(name);
  return found != frames_.front().levels[0].end() ? &found->second : nullptr;
}

template <typename Declaration>
const Declared<Declaration>* Evaluator::find_declared(const Declarations<Declaration>& declarations,
                                                      const std::string& name, const SourceSpan& span) {
  const auto found = declarations.find(name);
  if (found == declarations.end()) return nullptr;
  const std::vector<Declared<Declaration>>& all = found->second;
  if (all.size() == 1) return all.data();
  throw Mistake(span,
                fmt::format("both {} and {} define '{}'", all[0].module->source->name,
                            all[1].module->source->name, name),
                "define it in this file, or import only one of them");
}

const Declared<syntax::Definition>* Evaluator::find_function(const std::string& name,
                                                             const SourceSpan& span) {
  return find_declared(frames_.back().module->functions, name, span);
}

std::optional<Value> Evaluator::find_value(const std::string& name, const SourceSpan& span) {
  if (Binding* binding = find_binding(name)) {
    binding->used = true;
    return binding->value;
  }
  if (const auto* param = find_declared(frames_.back().module->params, name, span)) {
    const auto known = params_.find(param->declaration);
    if (known == params_.end()) throw Mistake(span, fmt::format("'{}' is used before it is set", name));
    return known->second;
  }
  return builtin_value(name, builder_);
}

bool Evaluator::may_be_lost(const std::string& name) const {
  return frames_.back().module->file.lost_names.contains(name);
}

Value Evaluator::unknown_name(const std::string& name, const SourceSpan& span) {
  if (may_be_lost(name)) return {};
  const Frame& frame = frames_.back();
  std::vector<const syntax::Word*> assigned;
  collect_assigned(*frame.body, assigned);
  const auto set = std::ranges::find_if(assigned, [&](auto* word) { return word->text == name; });
  if (set != assigned.end()) {
    const int line = (*set)->span.line();
    if (line == span.line() && (*set)->span.begin < span.begin) {
      throw Mistake(span, fmt::format("'{}' is used in its own definition", name),
                    fmt::format("for a plane that feeds on itself, write 'grow {} = ...'", name));
    }
    if ((*set)->span.begin > span.begin) {
      throw Mistake(span, fmt::format("'{}' is used before it is set, on line {}", name, line));
    }
    throw Mistake(
        span, fmt::format("'{}' belongs to one pass of the 'repeat' that sets it, on line {}", name, line),
        "set it before the block as well, and the block will update it");
  }

  const std::string message = fmt::format("unknown name '{}'", name);
  const std::string lowered = lower_case(name);
  if (lowered == "true" || lowered == "yes") throw Mistake(span, message, "did you mean 'on'?");
  if (lowered == "false" || lowered == "no") throw Mistake(span, message, "did you mean 'off'?");
  const std::vector<std::string> functions = builtin_function_names();
  if (frame.module->functions.contains(name) || std::ranges::contains(functions, name)) {
    throw Mistake(span, fmt::format("'{}' is a function", name),
                  fmt::format("call it, as in '{}(...)'", name));
  }
  if (compass_offset(name)) {
    throw Mistake(span, message,
                  fmt::format("as a direction, it goes after '.' or in braces: '{{{}}}'", name));
  }
  if (frame.module->lacks_import) return {};
  std::vector<std::string> candidates;
  for (const auto& level : frame.levels) add_keys(candidates, level);
  if (frame.module == frames_.front().module) add_keys(candidates, frames_.front().levels[0]);
  add_keys(candidates, frame.module->params);
  for (const std::string& builtin : builtin_value_names()) candidates.push_back(builtin);
  throw Mistake(span, message, suggest_name(name, candidates));
}

Value Evaluator::unknown_function(const std::string& name, const SourceSpan& span) {
  if (may_be_lost(name) || frames_.back().module->lacks_import) return {};
  const SourceSpan word{span.file, span.begin, span.begin + name.size()};
  if (find_value(name, word)) throw Mistake(word, fmt::format("'{}' is not a function", name));
  std::vector<std::string> candidates = builtin_function_names();
  add_keys(candidates, frames_.back().module->functions);
  std::string help = suggest_name(name, candidates);
  for (const std::filesystem::path& folder : options_.library) {
    std::error_code ignored;
    if (!std::filesystem::exists(folder / (name + ".ca"), ignored)) continue;
    help = fmt::format("the library has a rule of that name: import \"{}.ca\"", name);
  }
  throw Mistake(word, fmt::format("unknown function '{}'", name), help);
}

void Evaluator::assign(const syntax::Word& name, Value value) {
  Frame& frame = frames_.back();
  Binding* old = find_in(frame, name.text);
  if (old == nullptr) {
    const auto param = frame.module->params.find(name.text);
    if (frames_.size() == 1 && param != frame.module->params.end() &&
        param->second[0].module == frame.module) {
      throw Mistake(name.span, fmt::format("'{}' is a param, and cannot be set again", name.text));
    }
    label(value, name.text);
    frame.levels.back()[name.text] = {std::move(value), name.span};
  } else if (frame.levels.size() == 1) {
    throw Mistake(name.span, fmt::format("'{}' is already set, on line {}", name.text, old->span.line()),
                  "a name is set once, except in 'repeat'; choose another");
  } else if (old->kept_edge) {
    if (std::holds_alternative<value::Spoilt>(value)) return;
    old->value = value::Bits{{builder_.with_edge(Operand{value, name.span}.as_plane(), *old->kept_edge)}};
  } else if (frame.levels.back().contains(name.text)) {
    label(value, name.text);
    old->value = std::move(value);
  } else if (!std::holds_alternative<value::Spoilt>(old->value)) {
    Mistake mistake =
        Operand{old->value, name.span}.is_not("a plane", "use a new name, which belongs to the pass");
    mistake.diagnostic.notes.emplace_back("'repeat' can update only planes");
    throw Mistake(mistake);
  }
}

void Evaluator::label(const Value& value, const std::string& name) {
  const auto* bits = std::get_if<value::Bits>(&value);
  if (bits == nullptr || bits->tap.offset != Offset{}) return;
  Node& node = builder_.node(bits->tap.plane);
  named_by_file_.resize(builder_.graph().nodes.size());
  const bool by_file = frames_.size() == 1;
  if (named_by_file_[bits->tap.plane] || (!by_file && !node.name.empty())) return;
  named_by_file_[bits->tap.plane] = by_file;
  node.name = name;
  if (const auto* solved = std::get_if<node::FixedPoint>(&node.operation))
    builder_.node(solved->variable).name = name;
}

void Evaluator::close_level() {
  Frame& frame = frames_.back();
  for (const auto& [name, binding] : frame.levels.back()) {
    // After an error, the use may be in what could not be read.
    if (binding.used || name.starts_with('_') || frame.module != &modules_.back() ||
        diagnostics_.has_errors())
      continue;
    diagnostics_.warn(binding.span, fmt::format("'{}' is never used", name));
  }
  frame.levels.pop_back();
}

void Evaluator::collect_assigned(const syntax::Block& block, std::vector<const syntax::Word*>& names) {
  for (const syntax::Statement& statement : block) {
    std::visit(Overloaded{
                   [&](const syntax::Inputs& declared) {
                     for (const syntax::Input& input : declared.inputs) names.push_back(&input.name);
                   },
                   [&](const syntax::Assignment& assignment) {
                     if (assignment.values.empty()) return;
                     for (const syntax::Word& name : assignment.names) names.push_back(&name);
                   },
                   [&](const syntax::FixedPoint& fixed_point) { names.push_back(&fixed_point.name); },
                   [&](const syntax::Repeat& repeat) { collect_assigned(repeat.body, names); },
                   [&](const syntax::Layers& group) {
                     for (const syntax::Layer& layer : group.layers) names.push_back(&layer.name);
                   },
                   [](const auto&) {},
               },
               statement.form);
  }
}

}  // namespace cellc

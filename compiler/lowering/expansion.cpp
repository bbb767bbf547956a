#include "compiler/lowering/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

// Names and calls make no nodes, but they take time.
constexpr double most_expanded_words = 12 * limits::operations;

/// In doubles, which cannot overflow.
struct ExpandedSize {
  double operations = 0;
  double words = 0;
  int depth = 0;  ///< Of calls within calls.
};

/// Of a built-in function. The builder counts the true reads as it goes, but only this is known in advance.
double least_operations(const std::string& function) {
  if (function == "rule") return 8;
  const bool reads_around = function == "any" || function == "all" || function == "count" ||
                            function == "sum" || function == "match";
  return reads_around ? 2 : 1;
}

struct CallSite {
  Declared<syntax::Definition> callee;
  SourceSpan span;
};

/// What a piece of text does itself, and whom it calls.
struct Census {
  const Module& module;
  ExpandedSize own;
  std::vector<CallSite> calls;

  void take(const syntax::Expression& expression) {
    ++own.words;
    for (const syntax::Expression& operand : expression.operands) take(operand);
    if (const auto* call = std::get_if<syntax::Call>(&expression.form)) {
      const auto found = module.functions.find(call->function);
      if (found == module.functions.end()) own.operations += least_operations(call->function);
      if (found != module.functions.end()) calls.push_back({found->second[0], expression.span});
    } else if (!expression.operands.empty() &&
               !std::holds_alternative<syntax::Coordinates>(expression.form)) {
      own.operations += static_cast<double>(std::max<std::size_t>(expression.operands.size() - 1, 1));
    }
  }

  void take(const syntax::Statement& statement) {
    ++own.words;
    std::visit(Overloaded{
                   [&](const syntax::Assignment& assignment) { take(assignment.values); },
                   [&](const syntax::Return& result) { take(result.values); },
                   [&](const syntax::FixedPoint& fixed_point) { take_global(fixed_point.body); },
                   [&](const syntax::Layers& group) { take(group.layers); },
                   [&](const syntax::Repeat& repeat) {
                     take(repeat.passes);
                     take_global(repeat.body);
                   },
                   [](const auto&) {},
               },
               statement.form);
  }

  void take(const syntax::Layer& layer) { take_global(layer.settings); }
  void take(const syntax::Parameter& parameter) { take(parameter.fallback); }

  void take(const syntax::Setting& setting) {
    take(setting.source);
    take(setting.value);
  }

  void take(const std::optional<syntax::Expression>& expression) {
    if (expression) take(*expression);
  }

  template <typename Item>
  void take(const std::vector<Item>& items) {
    for (const Item& item : items) take(item);
  }

  template <typename Body>
  void take_global(const Body& body) {
    ++own.operations;
    take(body);
  }
};

class ExpansionCheck {
 public:
  explicit ExpansionCheck(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void check(const Module& module, bool is_run) {
    Census census{module};
    for (const syntax::Statement& statement : module.file.statements) {
      if (const auto* param = std::get_if<syntax::Param>(&statement.form)) census.take(param->value);
      if (const auto* function = std::get_if<syntax::Definition>(&statement.form)) {
        size_of({{function, &module}, function->name.span});
      }
      if (is_run) census.take(statement);
    }
    total_.operations += census.own.operations;
    total_.words += census.own.words;
    for (const CallSite& call : census.calls) {
      add_call(total_, call);
      if (total_.operations > limits::operations || total_.words > most_expanded_words) {
        stop_at_operation_limit(call.span, diagnostics_);
      }
    }
  }

  std::set<const syntax::Definition*> recursive;

 private:
  void add_call(ExpandedSize& size, const CallSite& call) {
    const ExpandedSize callee = size_of(call);
    size = {size.operations + callee.operations, size.words + callee.words,
            std::max(size.depth, callee.depth)};
  }

  ExpandedSize size_of(const CallSite& call) {
    const syntax::Definition* function = call.callee.declaration;
    if (const auto known = sizes_.find(function); known != sizes_.end()) return known->second;
    if (std::ranges::contains(open_, function)) {
      report_recursion(call);
      return {};
    }
    require_depth(std::ssize(open_) + 1, call);
    Census census{*call.callee.module};
    census.take(function->parameters);
    census.take(function->body);
    open_.push_back(function);
    for (const CallSite& inner : census.calls) add_call(census.own, inner);
    open_.pop_back();
    require_depth(++census.own.depth, call);
    return sizes_[function] = recursive.contains(function) ? ExpandedSize{} : census.own;
  }

  void require_depth(std::int64_t depth, const CallSite& call) {
    if (depth <= limits::nesting) return;
    diagnostics_.stop(call.span, fmt::format("calls are nested more than {} deep", limits::nesting));
  }

  void report_recursion(const CallSite& call) {
    const syntax::Definition* function = call.callee.declaration;
    if (!recursive.insert(function).second) return;
    std::string way;
    for (auto it = std::ranges::find(open_, function) + 1; it != open_.end(); ++it) {
      way += fmt::format("{} '{}'", way.empty() ? ", through" : " and", (*it)->name.text);
    }
    diagnostics_.error(call.span, fmt::format("'{}' calls itself{}", function->name.text, way),
                       "functions are expanded when the rule is compiled; iterate with 'repeat' or 'grow'");
  }

  Diagnostics& diagnostics_;
  ExpandedSize total_;
  std::map<const syntax::Definition*, ExpandedSize> sizes_;
  std::vector<const syntax::Definition*> open_;
};

}  // namespace

std::set<const syntax::Definition*> check_expansion(const std::deque<Module>& modules,
                                                    Diagnostics& diagnostics) {
  ExpansionCheck check(diagnostics);
  for (const Module& module : modules) check.check(module, &module == &modules.back());
  return check.recursive;
}

void stop_at_operation_limit(const SourceSpan& span, Diagnostics& diagnostics) {
  diagnostics.stop(span, "the rule expands to more than a million operations",
                   "each call copies its function; 'repeat' runs one copy many times");
}

}  // namespace cellc

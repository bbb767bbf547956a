#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/lowering/hand_written.hpp"
#include "compiler/lowering/modules.hpp"
#include "compiler/lowering/value.hpp"

namespace cellc {

/// Runs a rule file once, at compile time, with nodes of the plane graph in place of planes. Mistakes are
/// reported, and leave a spoilt value behind. Its three parts are in evaluate_names.cpp,
/// evaluate_expressions.cpp and evaluate_statements.cpp.
class Evaluator {
 public:
  Evaluator(const std::deque<Module>& modules, const LowerOptions& options, GraphBuilder& builder,
            HandWritten& hand_written, Diagnostics& diagnostics);

  /// Adds the inputs, nodes and outputs of the last module to the graph.
  void run();

  /// In order, even those that a mistake kept out of the graph.
  std::vector<std::string> output_names() const;
  /// Whether the options gave a param another value than its own.
  bool changed_a_param() const { return changed_a_param_; }

 private:
  struct Binding {
    Value value;
    SourceSpan span;
    bool used = false;
    std::optional<bool> kept_edge;  ///< While a `repeat` updates it.
  };

  /// The file itself, or one call of a function.
  struct Frame {
    const Module* module = nullptr;
    const syntax::Block* body = nullptr;
    const syntax::Expression* call = nullptr;
    /// Its own names, then those of each open `repeat`.
    std::vector<std::map<std::string, Binding>> levels{1};
    std::optional<Value> result;
  };

  // Names.
  static Binding* find_in(Frame& frame, const std::string& name);
  Binding* find_binding(const std::string& name);
  std::optional<Value> find_value(const std::string& name, const SourceSpan& span);
  template <typename Declaration>
  static const Declared<Declaration>* find_declared(const Declarations<Declaration>& declarations,
                                                    const std::string& name, const SourceSpan& span);
  const Declared<syntax::Definition>* find_function(const std::string& name, const SourceSpan& span);
  Value unknown_name(const std::string& name, const SourceSpan& span);
  Value unknown_function(const std::string& name, const SourceSpan& span);
  bool may_be_lost(const std::string& name) const;
  void assign(const syntax::Word& name, Value value);
  void label(const Value& value, const std::string& name);
  void close_level();
  static void collect_assigned(const syntax::Block& block, std::vector<const syntax::Word*>& names);

  // Expressions.
  Operand evaluate(const syntax::Expression& expression);
  std::vector<Operand> evaluate_all(const std::vector<syntax::Expression>& expressions);
  Value apply(const syntax::Expression& expression, const std::vector<Operand>& operands);
  Value direction(const syntax::Direction& word, const SourceSpan& span);
  Value call(const syntax::Expression& expression, const std::vector<Operand>& operands);
  Value expand(const Declared<syntax::Definition>& function, std::vector<std::optional<Operand>> arguments,
               const syntax::Expression* call);
  void descend(const SourceSpan& span);
  [[noreturn]] void stop_at_nesting_limit(const SourceSpan& span);
  void report(Diagnostic diagnostic);

  /// Reports the `Mistake`, if any, that `action` throws.
  template <typename Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const Mistake& mistake) {
      report(mistake.diagnostic);
    }
  }

  // Statements.
  void set_params(const Module& module);
  void execute(const syntax::Block& block);
  void execute(const syntax::Inputs& inputs, const SourceSpan& span);
  void execute(const syntax::Assignment& assignment, const SourceSpan& span);
  void execute(const syntax::FixedPoint& fixed_point, const SourceSpan& span);
  void execute(const syntax::Repeat& repeat, const SourceSpan& span);
  void execute(const syntax::Return& result, const SourceSpan& span);
  void execute(const syntax::Layers& group, const SourceSpan& span);
  template <typename Declaration>
  void execute(const Declaration& declaration, const SourceSpan& span);
  void require_file_level(const SourceSpan& span) const;
  std::optional<std::int64_t> passes_of(const syntax::Repeat& repeat);
  void add_outputs();
  void check_uncalled_functions();

  const std::deque<Module>& modules_;
  const LowerOptions& options_;
  GraphBuilder& builder_;
  HandWritten& hand_written_;
  Diagnostics& diagnostics_;

  std::deque<Frame> frames_;
  std::map<const syntax::Param*, Value> params_;
  std::set<const syntax::Definition*> recursive_;
  std::set<const syntax::Definition*> called_;
  std::vector<const syntax::Word*> outputs_;
  std::vector<bool> named_by_file_;  ///< For each node. A function's own names give way to the file's.
  int depth_ = 0;                    ///< Of expressions and blocks, through all calls.
  int open_loops_ = 0;
  bool only_checking_ = false;  ///< Calls are not expanded.
  bool changed_a_param_ = false;
};

}  // namespace cellc

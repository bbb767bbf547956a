#include "compiler/lowering/lower.hpp"

#include <fmt/core.h>

#include "compiler/lowering/evaluator.hpp"
#include "compiler/lowering/examples.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Boundary boundary_of_file(const syntax::File& file, Diagnostics& diagnostics) {
  std::optional<Boundary> boundary;
  for (const syntax::Statement& statement : file.statements) {
    const auto* choice = std::get_if<syntax::BoundaryChoice>(&statement.form);
    if (choice == nullptr) continue;
    if (boundary)
      diagnostics.error(statement.span, "the boundary is already chosen; it holds for the whole file");
    const std::string& kind = choice->kind.text;
    boundary = parse_boundary(kind);
    if (boundary) continue;
    diagnostics.error(
        choice->kind.span, fmt::format("the boundary is 'off', 'on', 'wrap' or 'copy', not '{}'", kind),
        kind == "torus" || kind == "periodic" ? "did you mean 'wrap'?"
                                              : suggest_name(kind, {"off", "on", "wrap", "copy"}));
  }
  return boundary.value_or(Boundary::off());
}

void require_known_settings(const std::deque<Module>& modules, const LowerOptions& options) {
  std::set<std::string> params;
  for (const Module& module : modules) {
    for (const auto& entry : module.params) params.insert(entry.first);
  }
  for (const auto& entry : options.settings) {
    if (params.contains(entry.first)) continue;
    const std::vector<std::string> names(params.begin(), params.end());
    std::string help = suggest_name(entry.first, names);
    if (help.empty()) help = names.empty() ? "it has none" : "it has " + join(names, ", ");
    throw InputError(
        printable(fmt::format("{} has no param '{}'; {}", modules.back().source->name, entry.first, help)));
  }
}

void require_input_and_output(const Module& main, const PlaneGraph& graph, Diagnostics& diagnostics) {
  if (diagnostics.has_errors()) return;
  const SourceSpan start{main.source, 0, 0};
  if (graph.inputs.empty())
    diagnostics.error(start, "the rule has no input", "declare one, as in 'input image'");
  if (graph.outputs.empty())
    diagnostics.error(start, "the rule has no output", "name one, as in 'output result = ...'");
}

std::vector<Example> examples_of_file(const syntax::File& file, const std::vector<GraphInput>& inputs,
                                      const std::vector<std::string>& outputs, Diagnostics& diagnostics) {
  std::vector<Example> examples;
  for (const syntax::Statement& statement : file.statements) {
    const auto* example = std::get_if<syntax::Example>(&statement.form);
    if (example == nullptr || !file.is_whole) continue;
    try {
      examples.push_back(read_example(example->pictures, inputs, outputs));
    } catch (const Mistake& mistake) {
      diagnostics.add(mistake.diagnostic);
    }
  }
  return examples;
}

}  // namespace

void require_rule_boundary(Boundary boundary) {
  if (!boundary.is_fixed() || boundary == Boundary::off() || boundary == Boundary::on()) return;
  throw InputError("a rule's boundary is off, on, wrap or copy; only a template file takes other numbers");
}

Rule lower_rule(SourceFile source, const LowerOptions& options) {
  if (options.boundary) require_rule_boundary(*options.boundary);
  Diagnostics diagnostics;
  const std::deque<Module> modules = load_modules(std::move(source), options.library, diagnostics);
  const Module& main = modules.back();
  const Boundary own_boundary = boundary_of_file(main.file, diagnostics);

  GraphBuilder builder(options.boundary.value_or(own_boundary));
  HandWritten hand_written(options, builder, diagnostics);
  Evaluator evaluator(modules, options, builder, hand_written, diagnostics);
  if (!diagnostics.has_errors()) require_known_settings(modules, options);
  evaluator.run();
  require_input_and_output(main, builder.graph(), diagnostics);

  Rule rule{.source = main.source};
  rule.examples = examples_of_file(main.file, builder.graph().inputs, evaluator.output_names(), diagnostics);
  // Examples speak of the rule as it is written.
  if (evaluator.changed_a_param() || builder.graph().boundary != own_boundary) rule.examples.clear();
  rule.warnings = diagnostics.finish();
  rule.graph = builder.finish();
  rule.hand_written = hand_written.finish(rule.graph);
  return rule;
}

}  // namespace cellc

#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/api/explain.hpp"
#include "compiler/api/explain_tnn.hpp"
#include "compiler/driver/json_parts.hpp"
#include "compiler/driver/output_paths.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "compiler/presentation/template_table.hpp"
#include "compiler/presentation/tnn_text.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/text.hpp"
#include "runtime/tnn/tnn_file.hpp"

namespace cellc {
namespace {

struct ExplainArguments {
  ProgramArguments program;
  std::optional<std::string> output;
};

Json explanation_as_json(const Explanation& explanation) {
  Json layers = Json::array();
  for (const LayerExplanation& layer : explanation.layers) {
    const bool is_known = layer.initial_state != InitialState::unknown;
    layers.push_back(layer_as_json(layer.name, layer.figures));
    layers.back().update(
        {{"zero_sums", layer.zero_sums},
         {"depends_on_initial_state", is_known ? Json(layer.initial_state == InitialState::matters) : Json()},
         {"keeps_initial_state_where", layer.remembers_where},
         {"warnings", layer.warnings}});
  }
  return {{"layers", layers},
          {"rule", or_null(explanation.rule)},
          {"proved", explanation.is_proved},
          {"rule_with_boundary_off", or_null(explanation.rule_with_boundary_off)},
          {"notes", explanation.notes}};
}

void print_layer_explanation(const Console& console, const LayerExplanation& told, const Layer& layer) {
  console.print(fmt::format("{}: {}\n", told.name, told.figures.layer_class), Console::Tone::strong);
  console.print(template_table(layer));
  const auto fact = [&](const std::string& text, Console::Tone tone = Console::Tone::plain) {
    console.print("  " + text + "\n", tone);
  };
  if (told.figures.robustness) fact(fmt::format("robustness {:.3g}%", 100 * *told.figures.robustness));
  if (told.figures.settling_time) fact(settling_text(told.figures));
  if (told.initial_state == InitialState::ignored) fact("ignores its initial state");
  if (told.initial_state == InitialState::matters) {
    fact("depends on its initial state" +
         (told.remembers_where.empty() ? "" : " where " + join(told.remembers_where, ", or where ")));
  }
  for (const std::string& condition : told.zero_sums)
    fact("warning: the sum is zero where " + condition, Console::Tone::bad);
  for (const std::string& warning : told.warnings) fact("warning: " + warning, Console::Tone::bad);
  console.print("\n");
}

void print_rule_text(const Console& console, const std::string& heading, const std::string& rule) {
  console.print(heading + "\n", Console::Tone::strong);
  for (const std::string_view line : split(trim(rule), '\n')) console.print(fmt::format("  {}\n", line));
}

void print_explanation(const Console& console, const Explanation& explanation, const Network& network) {
  for (std::size_t i = 0; i < network.layers.size(); ++i)
    print_layer_explanation(console, explanation.layers[i], network.layers[i]);
  if (explanation.rule) {
    print_rule_text(console,
                    explanation.is_proved ? "On binary images it is this rule (proved):"
                                          : "On binary images it reads as this rule:",
                    *explanation.rule);
  } else {
    console.print("No rule says what it does.\n", Console::Tone::strong);
  }
  if (explanation.outline) print_rule_text(console, "In outline:", *explanation.outline);
  for (const std::string& note : explanation.notes) console.print(note + "\n");
  if (explanation.rule_with_boundary_off)
    print_rule_text(console, "With --boundary off it would be:", *explanation.rule_with_boundary_off);
}

/// Each of these two says whether there is a rule.
bool explain_network(const ExplainArguments& arguments, const Console& console, const Program& program) {
  const Network network = compile(program, arguments.program.compile);
  const Explanation explanation =
      explain(network, network.discrete_time ? program.options.steps : std::nullopt);
  if (arguments.output && explanation.rule) write_file(*arguments.output, *explanation.rule);
  if (console.json) {
    console.print_json(explanation_as_json(explanation));
  } else {
    print_explanation(console, explanation, network);
  }
  return explanation.rule.has_value();
}

bool explain_toroidal(const ExplainArguments& arguments, const Console& console, const Tnn& tnn) {
  const auto [test, rule, notes] = explain(tnn);
  if (arguments.output && rule) write_file(*arguments.output, *rule);
  if (console.json) {
    const Json file = test ? Json::parse(format_tnn(*test)) : Json();
    console.print_json(
        {{"radius", tnn.radius()},
         {"steps", tnn.steps},
         {"coding", to_string(tnn.coding)},
         {"test", test ? Json{{"weights", file["template"]}, {"bias", test->bias.get_str()}} : Json()},
         {"rule", or_null(rule)},
         {"notes", notes}});
    return rule.has_value();
  }
  console.print(fmt::format("TNN of {}\n", tnn_summary(tnn)), Console::Tone::strong);
  console.print(tnn_table(tnn) + "\n");
  if (test) {
    console.print("A cell is on where this weighted sum of the image is zero or more:\n",
                  Console::Tone::strong);
    console.print(tnn_table(*test) + "\n");
  }
  if (rule) print_rule_text(console, "On binary images it is this rule:", *rule);
  for (const std::string& note : notes) console.print(note + "\n");
  return rule.has_value();
}

int explain_program(const ExplainArguments& arguments, const Console& console) {
  arguments.program.refuse_other_files();
  refuse_other_ending(arguments.output, "the rule", ".ca");
  const Program program = arguments.program.load(console);
  if (arguments.output) refuse_overwriting(*arguments.output, program.name, "the program itself");
  const auto* tnn = std::get_if<Tnn>(&program.content);
  const bool has_rule = tnn != nullptr ? explain_toroidal(arguments, console, *tnn)
                                       : explain_network(arguments, console, program);
  if (!arguments.output || has_rule) return 0;
  console.note(
      fmt::format("cellc: '{}' is not written, as '{}' has no rule", *arguments.output, program.name));
  return 1;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Say what existing templates do, as a rule where there is one",
          {"cellc explain EDGE.tem", "cellc explain HOLE.tem --boundary off -o holes.ca",
           "cellc explain net.json --json"},
          [](Options& options) -> Action {
            const auto arguments = std::make_shared<ExplainArguments>();
            options.text("-o,--output", "RULE.ca", arguments->output,
                         "Write the rule, to compile a robust replacement");
            arguments->program.declare(options, "NETWORK",
                                       "A network, TNN or template file, or a rule to compile first");
            return [arguments](const Console& console) { return explain_program(*arguments, console); };
          }};
}

}  // namespace cellc

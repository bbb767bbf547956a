#include "compiler/api/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/api/explain.hpp"
#include "compiler/api/recording.hpp"
#include "compiler/explanation/rule_printer.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/verification/pairing.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// How much is shown of a last stage that never settles.
constexpr double unsettled_time = 50;

/// Shapes for the first input, with noise if it is gray, and a few cells for any other.
std::vector<Plane> sample_inputs(const std::vector<GraphInput>& inputs, std::optional<Size> largest) {
  constexpr Size usual{60, 40};
  const Size size{std::min(usual.width, largest.value_or(usual).width),
                  std::min(usual.height, largest.value_or(usual).height)};
  Random random(1);
  std::vector<Plane> planes;
  for (const GraphInput& input : inputs) {
    planes.emplace_back(planes.empty() ? shapes_image(size) : noise_image(size, 0.01, random));
    if (input.kind == PlaneKind::binary) continue;
    GrayPlane gray = to_gray(planes.back());
    for (float& value : gray.values())
      value = static_cast<float>(0.4 * value + 1.2 * (random.uniform() - 0.5));
    planes.back() = std::move(gray);
  }
  return planes;
}

void describe_rule(const Program& program, const Rule& rule, Report& report) {
  report.rule = rule.source ? rule.source->text : print_rule(rule.graph);
  std::vector<std::string> settings;
  settings.reserve(program.options.settings.size());
  for (const auto& [name, value] : program.options.settings)
    settings.push_back(fmt::format("{} = {}", name, value));
  if (program.options.boundary) settings.push_back("boundary " + to_string(*program.options.boundary));
  if (!rule.source) report.rule_note = program.name + ", in the rule language.";
  if (rule.source && !settings.empty()) report.rule_note = "With " + join(settings, ", ") + ".";
}

void read_rule_from_templates(const Network& network, std::optional<std::int64_t> steps, Report& report) {
  const Explanation explanation = explain(network, steps);
  report.rule = explanation.rule.value_or("");
  report.rule_note = !explanation.rule ? "No rule could be read from the templates."
                     : explanation.is_proved
                         ? "Read from the templates, and proved equal to them on binary images."
                         : "Read from the templates, but not proved equal to them.";
  for (const std::string& note : explanation.notes) report.rule_note += "\n" + note;
}

void record_transient(const Network& network, const std::vector<Plane>& inputs,
                      const SimulationOptions& simulation, const ReportOptions& options, Report& report) {
  const Plane result = simulate(network, inputs, simulation).outputs.front();
  const History history = transient_of(network, inputs, simulation);
  const std::vector<std::string> names = names_of(network.inputs);
  const auto shrinking = [](Size grid, int) { return shrinking_to_fit(grid, report_picture_room); };
  const Offset cell = choose_cell(options.cell, result);
  const FilmOptions film{options.shown, report_frames, options.invert, shrinking};
  run_side_by_side(
      [&] { report.trace = record_cell(history, cell, without_inputs(options.shown, history, names)); },
      [&] { report.film = record_film(history, names, inputs, film); });
}

void record_what_there_is(const Network& network, const std::vector<Plane>& inputs,
                          SimulationOptions simulation, const ReportOptions& options, Report& report) {
  try {
    return record_transient(network, inputs, simulation, options, report);
  } catch (const Refusal& refusal) {
    report.refusal = refusal.what();
  }
  if (network.discrete_time) simulation.steps = static_cast<std::int64_t>(unsettled_time);
  if (!network.discrete_time) simulation.until = unsettled_time;
  try {
    record_transient(network, inputs, simulation, options, report);
  } catch (const Refusal&) {
    return;  // It is not the last stage that goes on for ever, so there is no film.
  }
}

void show_tnn(const Program& program, const LoadedInputs& inputs, Report& report) {
  report.machine = std::get<Tnn>(program.content);
  const Plane result = Runner(program).run(inputs).outputs.front();
  Film& film = report.film.emplace(
      Film{size_of(result), shrinking_to_fit(size_of(result), report_picture_room), "step", {0}});
  if (!inputs.planes.empty())
    film.tracks.push_back({"input", {shade(inputs.planes[0], film.shrinking, report.invert)}});
  film.tracks.push_back({"output", {shade(result, film.shrinking, report.invert)}});
}

}  // namespace

Report make_report(const Program& program, const ReportOptions& options) {
  Report report{.title = options.network ? options.network->name + " against " + program.name : program.name,
                .input_names = input_names(program),
                .inputs_note = options.inputs ? "the given input" : "a sample picture",
                .invert = options.invert};
  const Rule* rule = options.network ? &rule_of(program, "--network") : std::get_if<Rule>(&program.content);
  const auto choose_inputs = [&](std::optional<Size> largest) {
    return options.inputs ? *options.inputs : LoadedInputs{sample_inputs(inputs_of(program), largest)};
  };
  if (std::holds_alternative<Tnn>(program.content)) {
    show_tnn(program, choose_inputs(std::nullopt), report);
    return report;
  }

  const Network& network =
      report.machine.emplace<Network>(compile(options.network.value_or(program), options.compile));
  const std::vector<Plane> inputs = choose_inputs(network.max_size).planes;
  SimulationOptions simulation = options.simulation;
  if (!simulation.steps) simulation.steps = program.options.steps;
  if (!network.discrete_time) simulation.steps.reset();
  const Network shown = options.network ? paired_with(rule->graph, network) : network;
  const auto judge = [&] {
    if (rule == nullptr) return read_rule_from_templates(network, simulation.steps, report);
    describe_rule(program, *rule, report);
    VerifyOptions checks{.steps = simulation.steps};
    if (options.inputs) checks.images.push_back({report.inputs_note, inputs});
    report.verification = verify(*rule, network, checks);
  };
  run_side_by_side(judge, [&] { record_what_there_is(shown, inputs, simulation, options, report); });
  return report;
}

}  // namespace cellc

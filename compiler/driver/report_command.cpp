#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/api/report.hpp"
#include "compiler/api/verify.hpp"
#include "compiler/driver/picture_arguments.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct ReportArguments {
  ProgramArguments program;
  InputOptions inputs;
  ViewArguments view;
  SimulationOptions simulation;
  std::optional<std::string> network;
  std::string output;
};

int write_report(const ReportArguments& arguments, const Console& console) {
  const std::string path = lower_case(arguments.output);
  if (!path.ends_with(".html") && !path.ends_with(".htm"))
    throw InputError("say where to write the page with -o FILE.html");
  ReportOptions options{.compile = arguments.program.compile,
                        .simulation = arguments.simulation,
                        .shown = arguments.view.layers,
                        .cell = arguments.view.cell,
                        .invert = arguments.inputs.picture.invert};
  options.simulation.steps = arguments.program.program.steps;
  if (arguments.network) options.network = load_candidate(*arguments.network, arguments.program.program);
  Program program = arguments.program.load_beside(options.network, console);
  const std::vector<NamedFile> files = arguments.program.input_files(program);
  if (!files.empty()) options.inputs = load_inputs(console, program, files, arguments.inputs);

  const Report report = make_report(program, options);
  write_file(arguments.output, report_as_html(report));
  Json summary{{"file", arguments.output}};
  std::string verdict;
  if (report.verification) summary["verdict"] = verdict = to_string(report.verification->verdict);
  if (!report.refusal.empty()) {
    summary["refusal"] = report.refusal;
    console.note("cellc: " + report.refusal);
  }
  if (console.json) console.print_json(summary);
  if (!console.json)
    console.print(fmt::format("wrote {}{}\n", arguments.output, verdict.empty() ? "" : ": " + verdict));
  return !report.refusal.empty() || (report.verification && report.verification->counterexample) ? 1 : 0;
}

Action declare_report(Options& options) {
  const auto arguments = std::make_shared<ReportArguments>();
  options.text("-o,--output", "FILE.html", arguments->output, "The page");
  options.text("--network", "FILE", arguments->network,
               "Show and check this network or template file, not the compiled rule");
  Options transient = options.group("The transient");
  transient.number("--until", arguments->simulation.until, 0, 1e15, "Stop at this time of the last settle");
  arguments->view.declare(transient);
  arguments->program.declare(options, "FILES", "The program, then its inputs (default: a sample picture)");
  declare_input_options(options, arguments->inputs);
  return [arguments](const Console& console) { return write_report(*arguments, console); };
}

}  // namespace

Command report_command() {
  return {"report",
          "Write one page with the rule, the templates, the verdict and the transient",
          {"cellc report rules/holes.ca scan.png -o holes.html",
           "cellc report --rule B3/S23 --steps 8 -o life.html",
           "cellc report rules/projection.ca --network rules/radon.ca --cell 20,12 -o radon.html"},
          declare_report};
}

}  // namespace cellc

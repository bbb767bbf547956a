#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/driver/json_parts.hpp"
#include "compiler/driver/output_paths.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "compiler/explanation/rule_printer.hpp"
#include "compiler/presentation/template_table.hpp"
#include "compiler/presentation/witness_text.hpp"
#include "compiler/synthesis/synthesize.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct CompileArguments {
  ProgramArguments program;
  std::optional<std::string> output;
  bool why = false;
  bool dump = false;
};

Json compiled_as_json(const Network& network) {
  Json layers = Json::array();
  for (const LayerFigures& figures : figures_of(network)) {
    layers.push_back(layer_as_json(network.layers[layers.size()].name, figures));
  }
  return {{"layer_count", network.layers.size()},
          {"minimal", or_null(find_note<bool>(network.notes, "minimal"))},
          {"layers", layers},
          {"network", Json::parse(format_network(network))}};
}

Json witness_as_json(const synthesis::Inseparability& witness) {
  Json cells = Json::array();
  for (const auto& [plane, offset] : witness.cells) {
    cells.push_back({{"plane", plane}, {"dx", offset.dx}, {"dy", offset.dy}});
  }
  Json object{{"name", witness.name}, {"cells", cells}};
  for (const auto& [cells_on, times] : witness.on)
    object["on"].push_back({{"cells", cells_on}, {"times", times}});
  for (const auto& [cells_on, times] : witness.off)
    object["off"].push_back({{"cells", cells_on}, {"times", times}});
  return object;
}

void dump_stages(const Rule& rule, const CompileOptions& options, const Console& console) {
  console.note("# The plane graph\n" + print_rule(rule.graph));
  console.note("# The gate circuit\n" + to_text(synthesis::synthesize(rule, options)));
}

int compile_program(const CompileArguments& arguments, const Console& console) {
  arguments.program.refuse_other_files();
  refuse_other_ending(arguments.output, "the network", ".json");
  const Program program = arguments.program.load(console);
  const CompileOptions& options = arguments.program.compile;
  if (arguments.dump) dump_stages(rule_of(program, "--dump"), options, console);
  std::vector<synthesis::Inseparability> witnesses;
  if (arguments.why) witnesses = synthesis::find_inseparable(rule_of(program, "--why"), options);
  const Network network = compile(program, options);
  if (arguments.output) write_file(*arguments.output, format_network(network));

  if (console.json) {
    Json report = compiled_as_json(network);
    if (arguments.why) report["inseparable"] = Json::array();
    for (const auto& witness : witnesses) report["inseparable"].push_back(witness_as_json(witness));
    console.print_json(report);
    return 0;
  }
  const std::optional<bool> minimal = find_note<bool>(network.notes, "minimal");
  console.print(fmt::format("{}: {}{}\n\n", program.name, counted(std::ssize(network.layers), "layer"),
                            !minimal   ? ""
                            : *minimal ? ", proved minimal"
                                       : ", not proved minimal"),
                Console::Tone::strong);
  console.print(describe_network(network));
  if (arguments.why) console.print("\n" + describe_witnesses(witnesses));
  return 0;
}

}  // namespace

Command compile_command() {
  return {"compile",
          "Print a program's layers as templates, and write the network",
          {"cellc compile rules/holes.ca -o holes.json", "cellc compile --rule B3/S23 --why",
           "cellc compile --rule B36/S23 --target single-layer --min-robustness 0.02"},
          [](Options& options) -> Action {
            const auto arguments = std::make_shared<CompileArguments>();
            options.text("-o,--output", "FILE", arguments->output, "Write the network file");
            options.flag("--why", arguments->why, "Show why one layer is not enough for a function");
            options.flag("--dump", arguments->dump, "Show the plane graph and the gates, on standard error");
            arguments->program.declare(options, "PROGRAM", "A .ca, .rule, network or template file");
            return [arguments](const Console& console) { return compile_program(*arguments, console); };
          }};
}

}  // namespace cellc

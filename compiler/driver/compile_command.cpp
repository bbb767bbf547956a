#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/driver/program_arguments.hpp"
#include "compiler/presentation/template_table.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct CompileArguments {
  ProgramArguments program;
  std::optional<std::string> output;
};

Json compiled_as_json(const Network& network) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  Json layers = Json::array();
  for (const Layer& layer : network.layers) {
    const LayerFigures figures = figures_of(network, layer);
    layers.push_back({{"name", layer.name},
                      {"class", figures.layer_class},
                      {"robustness", or_null(figures.robustness)},
                      {"settling_time", or_null(figures.settling_time)}});
  }
  return {{"layer_count", network.layers.size()},
          {"minimal", or_null(find_note<bool>(network.notes, "minimal"))},
          {"layers", layers},
          {"network", Json::parse(format_network(network))}};
}

int compile_program(const CompileArguments& arguments, const Console& console) {
  arguments.program.refuse_other_files();
  const Program program = arguments.program.load(console);
  const Network network = compile(program, arguments.program.compile);
  if (arguments.output) write_file(*arguments.output, format_network(network));

  if (console.json) {
    console.print_json(compiled_as_json(network));
    return 0;
  }
  const std::optional<bool> minimal = find_note<bool>(network.notes, "minimal");
  console.print(fmt::format("{}: {}{}\n\n", program.name, counted(std::ssize(network.layers), "layer"),
                            !minimal ? "" : *minimal ? ", proved minimal" : ", not proved minimal"),
                Console::Tone::strong);
  console.print(describe_network(network));
  return 0;
}

}  // namespace

Command compile_command() {
  return {"compile",
          "Print a program's layers as templates, and write the network",
          {"cellc compile rules/holes.ca -o holes.json", "cellc compile --rule B3/S23",
           "cellc compile --rule B36/S23 --target single-layer --min-robustness 0.02"},
          [](Options& options) -> Action {
            const auto arguments = std::make_shared<CompileArguments>();
            options.text("-o,--output", "FILE", arguments->output, "Write the network file");
            arguments->program.declare(options, "PROGRAM", "A .ca, .rule, network or template file");
            return [arguments](const Console& console) { return compile_program(*arguments, console); };
          }};
}

}  // namespace cellc

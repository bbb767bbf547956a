#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/api/export.hpp"
#include "compiler/driver/output_paths.hpp"
#include "compiler/driver/program_arguments.hpp"

namespace cellc {
namespace {

struct ExportArguments {
  ProgramArguments program;
  InputOptions pictures;
  std::vector<std::string> inputs;
  std::string format;
  std::string output;
};

/// An export is easily given the name of the template file that it was made from.
void write_export(const Exported& exported, const Program& program, const std::vector<NamedFile>& inputs) {
  for (const OutputFile& file : exported.files) {
    refuse_overwriting(file.path, program.name, "the program itself");
    for (const NamedFile& input : inputs) refuse_overwriting(file.path, input.path, "an input");
  }
  std::error_code ignored;
  std::filesystem::create_directories(exported.files.front().path.parent_path(), ignored);
  write_files(exported.files);
}

int export_to_format(const ExportArguments& arguments, const Console& console) {
  if (arguments.format.empty()) throw InputError("say which format with --to; --help lists them");
  if (arguments.output.empty()) throw InputError("say where to write with -o");
  Program program = arguments.program.load(console);
  std::vector<NamedFile> files = arguments.program.input_files(program);
  for (const std::string& input : arguments.inputs)
    files.push_back(parse_named_file(input, input_names(program)));

  // On their own, a pattern that names the rule and the picture of --initial only describe the program.
  const std::size_t describing =
      (arguments.program.initial_image ? 1 : 0) + (arguments.program.pattern_is_program() ? 1 : 0);
  ExportOptions options{.path = arguments.output, .size = arguments.pictures.size};
  if (files.size() > describing || (!files.empty() && arguments.format == "spice")) {
    options.images = load_inputs(console, program, files, arguments.pictures).planes;
  }
  const Exported exported = export_program(program, arguments.format, options, arguments.program.compile);
  write_export(exported, program, files);

  std::vector<std::string> paths;
  paths.reserve(exported.files.size());
  for (const OutputFile& file : exported.files) paths.push_back(file.path.string());
  if (console.json) {
    console.print_json({{"format", arguments.format}, {"files", paths}, {"notes", exported.notes}});
    return 0;
  }
  for (const std::string& path : paths) console.print(fmt::format("wrote {}\n", path));
  for (const std::string& note : exported.notes) console.print(note + "\n");
  return 0;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a program for another simulator, as a circuit, or for a paper",
          {"cellc export rules/holes.ca --to spice --input scan.png -o holes.cir",
           "cellc export rules/life.ca --to numpy -o life.py",
           "cellc export --rule B36/S23 --to matcnn -o highlife.m",
           "cellc export HOLE.tem --boundary off --to verilog --size 32x32 -o hole.v"},
          [](Options& options) -> Action {
            const auto arguments = std::make_shared<ExportArguments>();
            std::vector<std::pair<std::string, std::string>> formats;
            for (const ExportFormat& format : export_formats())
              formats.emplace_back(format.name, format.name);
            options.choice("--to", arguments->format, formats, "The format");
            options.text("-o,--output", "PATH", arguments->output,
                         "The main file, or a folder; any other files are written beside it");
            options.repeated("--input", "[NAME=]IMAGE",
                             "An image for the netlist or the test bench, once for each input",
                             [arguments](const std::string& text) { arguments->inputs.push_back(text); });
            arguments->program.declare(options, "PROGRAM", "A .ca, .rule, network, TNN or template file");
            declare_input_options(options, arguments->pictures);
            return [arguments](const Console& console) { return export_to_format(*arguments, console); };
          }};
}

}  // namespace cellc

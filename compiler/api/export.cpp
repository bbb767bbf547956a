#include "compiler/api/export.hpp"

#include <fmt/core.h>

#include "compiler/api/explain.hpp"
#include "compiler/formats/celnn.hpp"
#include "compiler/formats/cnnsim.hpp"
#include "compiler/formats/dot.hpp"
#include "compiler/formats/golly.hpp"
#include "compiler/formats/latex.hpp"
#include "compiler/formats/matcnn.hpp"
#include "compiler/formats/numpy.hpp"
#include "compiler/formats/pycnn.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/spice.hpp"
#include "compiler/formats/tem.hpp"
#include "compiler/formats/verilog.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/scheduling/compile.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using NetworkExporter = Exported (*)(const Network&, const ExportOptions&);

/// The rule that a network computes on every binary image.
Rule rule_computed_by(const Network& network, const ExportOptions& options) {
  const Explanation explanation = explain(network, options.steps);
  if (!explanation.rule || !explanation.is_proved) {
    throw Refusal("no rule is proved to do what this network does; 'cellc explain' says why");
  }
  return lower_rule({"the explanation", *explanation.rule});
}

Exported export_one_at_a_time(NetworkExporter exporter, const Program& program, const ExportOptions& options,
                              CompileOptions compiling) {
  if (compiling.target == Target::free_running) {
    throw InputError("this format takes one template at a time, so it cannot take --target free-running");
  }
  compiling.target = Target::single_layer;
  const auto* network = std::get_if<Network>(&program.content);
  if (network == nullptr) return exporter(compile(program, compiling), options);
  try {
    return exporter(*network, options);
  } catch (const Refusal& as_it_is) {
    const auto is_gray = [](const NetworkInput& input) { return input.kind == PlaneKind::gray; };
    if (std::ranges::any_of(network->inputs, is_gray)) throw;
    try {
      Exported exported = exporter(compile(rule_computed_by(*network, options), compiling), options);
      exported.notes.push_back(
          fmt::format("{}, so these are new templates for the same rule", as_it_is.what()));
      return exported;
    } catch (const Refusal& converted) {
      throw Refusal(
          fmt::format("{}; and it cannot be converted exactly: {}", as_it_is.what(), converted.what()));
    }
  }
}

Exported export_rule_to_golly(const Program& program, const ExportOptions& options) {
  if (const auto* rule = std::get_if<Rule>(&program.content)) return export_golly(rule->graph, options);
  return export_golly(rule_computed_by(std::get<Network>(program.content), options).graph, options);
}

Exported export_tnn(const Tnn& tnn, std::string_view format, const ExportOptions& options) {
  if (format == "numpy") return export_numpy(tnn, options);
  if (format == "latex") return export_latex(tnn, options);
  throw Refusal(fmt::format(
      "a TNN is linear and never saturates, which {} cannot express: use numpy or latex", format));
}

const ExportFormat& format_called(std::string_view name) {
  std::vector<std::string> known;
  for (const ExportFormat& format : export_formats()) {
    if (format.name == name) return format;
    known.emplace_back(format.name);
  }
  throw InputError(fmt::format("no format is called '{}'; there are {}", name, join(known, ", ")));
}

}  // namespace

const std::vector<ExportFormat>& export_formats() {
  static const std::vector<ExportFormat> formats{
      {"tem", ".tem"},    {"matcnn", ".m"},  {"cnnsim", ""},          {"celnn", ".json"},
      {"pycnn", ".py"},   {"numpy", ".py"},  {"spice", ".cir", true}, {"verilog", ".v", true},
      {"golly", ".rule"}, {"latex", ".tex"}, {"dot", ".dot"}};
  return formats;
}

Exported export_program(const Program& program, std::string_view format, ExportOptions options,
                        const CompileOptions& compiling) {
  const ExportFormat& chosen = format_called(format);
  if (!chosen.holds_images && (!options.images.empty() || options.size)) {
    throw InputError(fmt::format(
        "{} takes images of any size when it runs: only spice and verilog are given them here", format));
  }
  if (std::error_code ignored;
      !options.path.has_filename() || std::filesystem::is_directory(options.path, ignored)) {
    const std::string name =
        program.notation ? program.name : std::filesystem::path(program.name).stem().string();
    options.path /= plain_name(name) + std::string(chosen.ending);
  }
  if (const auto* tnn = std::get_if<Tnn>(&program.content)) return export_tnn(*tnn, format, options);
  if (inputs_of(program).empty())
    throw InputError(fmt::format("'{}' has no input, so its grid has no size", program.name));
  if (std::holds_alternative<Network>(program.content)) options.steps = program.options.steps;

  if (format == "golly") return export_rule_to_golly(program, options);
  if (format == "tem") return export_one_at_a_time(export_tem, program, options, compiling);
  if (format == "matcnn") return export_one_at_a_time(export_matcnn, program, options, compiling);
  if (format == "cnnsim") return export_one_at_a_time(export_cnnsim, program, options, compiling);
  if (format == "celnn") return export_one_at_a_time(export_celnn, program, options, compiling);
  if (format == "pycnn") return export_one_at_a_time(export_pycnn, program, options, compiling);
  const Network network = compile(program, compiling);
  if (format == "numpy") return export_numpy(network, options);
  if (format == "spice") return export_spice(network, options);
  if (format == "verilog") return export_verilog(network, options);
  return format == "latex" ? export_latex(network, options) : export_dot(network, options);
}

}  // namespace cellc

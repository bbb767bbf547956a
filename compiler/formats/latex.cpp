#include "compiler/formats/latex.hpp"

#include <fmt/format.h>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view latex_preface =
    "% For \\input in a document that uses amsmath. A template's first row is north.\n";

/// Text and mathematics both take `\texttt`. Plain names hold nothing special but the underscore.
std::string latex_name(const std::string& name) {
  return fmt::format("\\texttt{{{}}}", fmt::join(split(name, '_'), "\\_"));
}

std::string latex_names(const std::vector<std::string>& names) {
  return join_each(names, ", ", latex_name);
}

/// An `array`, since `bmatrix` stops at ten columns.
std::string latex_matrix(const std::vector<std::string>& rows, int columns) {
  return fmt::format("\\left[\\begin{{array}}{{{}}}\n    {}\n  \\end{{array}}\\right]",
                     std::string(columns, 'r'), join(rows, " \\\\\n    "));
}

std::string latex_source(const StateSource& source) {
  const auto* name = std::get_if<std::string>(&source);
  return name != nullptr ? latex_name(*name) : fmt::format("${}$", source_text(source));
}

std::string latex_boundary(Boundary boundary) {
  if (boundary.is_fixed()) return fmt::format("${}$", number_text(boundary.value));
  return boundary == Boundary::wrap() ? "periodic" : "zero flux";
}

std::string latex_layer(const Layer& layer) {
  std::vector<std::string> terms;
  const auto add = [&](char letter, const std::vector<Coupling>& couplings) {
    for (const auto& [source, matrix] : couplings) {
      terms.push_back(
          fmt::format("{}_{{{}}} = {}", letter, latex_name(source),
                      latex_matrix(row_texts(matrix, matrix.radius(), " & "), 2 * matrix.radius() + 1)));
    }
  };
  add('A', layer.feedback);
  add('B', layer.control);
  terms.push_back("I = " + number_text(layer.bias));
  constexpr std::size_t terms_a_line = 3;
  std::string equations;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    equations += (i == 0 ? "  " : i % terms_a_line == 0 ? ", \\\\\n  " : ", \\quad\n  ") + terms[i];
  }
  return fmt::format(
      "\n\\noindent Layer {}: $R = {}$, $C = {}$, initial state {}, boundary "
      "{}.\n\\begin{{gather*}}\n{}\n\\end{{gather*}}\n",
      latex_name(layer.name), layer.resistance, layer.capacitance, latex_source(layer.initial),
      latex_boundary(layer.boundary), equations);
}

/// Braces stand for loops, as lists nest only four deep.
std::string latex_schedule(const Network& network) {
  const ScriptDialect dialect{
      .settle =
          [](const step::Settle& stage) { return fmt::format("settle {};", latex_names(stage.layers)); },
      .load =
          [](const step::Load& load) {
            return join_each(load.assignments, ", ",
                             [](const step::Assignment& assignment) {
                               return fmt::format("{} $\\leftarrow$ {}", latex_name(assignment.layer),
                                                  latex_source(assignment.source));
                             }) +
                   ";";
          },
      .repeat = [](const step::Repeat& loop,
                   int) { return LoopText{fmt::format("repeat {} times \\{{", loop.passes), "\\}"}; },
      .until_stable =
          [](const step::UntilStable& loop, int) {
            return LoopText{fmt::format("repeat until stable in {} \\{{", latex_names(loop.layers)), "\\}"};
          },
      .free_run =
          [](const step::FreeRun& run) {
            return fmt::format("let {} run freely, reading each cell as its {} rises, {};",
                               latex_names(run.layers), latex_name(run.clock),
                               run.cycles ? "for " + counted(*run.cycles, "cycle") : "until stable");
          }};
  const auto shown = [](const NetworkOutput& output) { return latex_name(output.layer); };
  return fmt::format("\n{{\\raggedright\\noindent Schedule{}:\n{}output {}.\\par}}\n",
                     network.discrete_time ? ", in discrete time" : "",
                     write_script(network.schedule, dialect), join_each(network.outputs, ", ", shown));
}

std::string latex_fraction(const mpq_class& value) {
  if (value.get_den() == 1) return value.get_str();
  return fmt::format("{}\\frac{{{}}}{{{}}}", value < 0 ? "-" : "", mpz_class(abs(value.get_num())).get_str(),
                     value.get_den().get_str());
}

}  // namespace

Exported export_latex(const Network& given, const ExportOptions& options) {
  const Network network = with_plain_names(given);
  std::string text(latex_preface);
  for (const NetworkInput& input : network.inputs) {
    text += fmt::format("\n\\noindent Input {}: {}, boundary {}.\n", latex_name(input.name),
                        input.kind == PlaneKind::gray ? "gray" : "binary", latex_boundary(input.boundary));
  }
  return {{{options.path, text + join_each(network.layers, "", latex_layer) + latex_schedule(network)}}};
}

Exported export_latex(const Tnn& tnn, const ExportOptions& options) {
  std::vector<std::string> rows(tnn.size.height);
  for (int i = 0; i < std::ssize(tnn.weights); ++i) {
    rows[i / tnn.size.width] += (i % tnn.size.width == 0 ? "" : " & ") + latex_fraction(tnn.weights[i]);
  }
  return {{{options.path, fmt::format("{}\n\\noindent A toroidal neural network of {}, with {} "
                                      "coding.\n\\[\n  t = {}, \\quad b = {}\n\\]\n",
                                      latex_preface, counted(tnn.steps, "step"), to_string(tnn.coding),
                                      latex_matrix(rows, tnn.size.width), latex_fraction(tnn.bias))}}};
}

}  // namespace cellc

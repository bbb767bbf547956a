#include "compiler/formats/dot.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string dot_template(const Matrix& matrix) {
  constexpr int widest_shown = 2;
  if (matrix.radius() > widest_shown) return fmt::format("{0}x{0}", 2 * matrix.radius() + 1);
  return join(row_texts(matrix, matrix.radius(), " "), "\\n");
}

std::string dot_layer(const Layer& layer) {
  std::string text =
      fmt::format("  \"{0}\" [label=\"{0}\\nI = {1}\"];\n", layer.name, number_text(layer.bias));
  for (const std::vector<Coupling>* couplings : {&layer.feedback, &layer.control}) {
    for (const auto& [source, matrix] : *couplings) {
      text += fmt::format("  \"{}\" -> \"{}\" [label=\"{}\"];\n", source, layer.name, dot_template(matrix));
    }
  }
  return text;
}

/// A layer that moves in several stages is drawn in the first.
std::string dot_schedule(const Network& network) {
  std::string text;
  std::set<std::string> placed;
  std::set<std::pair<std::string, std::string>> copies;
  const auto copy = [&](const StateSource& source, const std::string& layer) {
    if (const auto* name = std::get_if<std::string>(&source)) copies.emplace(*name, layer);
  };
  int stages = 0;
  const auto box = [&](std::string_view kind, const std::vector<std::string>& layers) {
    text += fmt::format("  subgraph cluster_{0} {{ label=\"{1} {0}\"; color=gray;", ++stages, kind);
    for (const std::string& name : layers)
      text += placed.insert(name).second ? fmt::format(" \"{}\";", name) : "";
    text += " }\n";
  };
  for (const Layer& layer : network.layers) copy(layer.initial, layer.name);
  for (const Step* step : all_steps(network.schedule)) {
    if (const auto* settle = std::get_if<step::Settle>(&step->action)) box("stage", settle->layers);
    if (const auto* run = std::get_if<step::FreeRun>(&step->action)) box("free run", run->layers);
    if (const auto* load = std::get_if<step::Load>(&step->action)) {
      for (const step::Assignment& assignment : load->assignments) copy(assignment.source, assignment.layer);
    }
  }
  for (const auto& [source, layer] : copies)
    text += fmt::format("  \"{}\" -> \"{}\" [style=dashed];\n", source, layer);
  return text;
}

}  // namespace

Exported export_dot(const Network& given, const ExportOptions& options) {
  const Network network = with_plain_names(given);
  std::string text =
      "digraph network {\n  rankdir=LR;\n  node [shape=box];\n  edge [fontname=\"monospace\", fontsize=9];\n";
  for (const NetworkInput& input : network.inputs)
    text += fmt::format("  \"{}\" [shape=ellipse];\n", input.name);
  text += dot_schedule(network) + join_each(network.layers, "", dot_layer);
  for (const auto& [name, layer] : network.outputs) {
    text += fmt::format(
        "  \"output {0}\" [label=\"{0}\", shape=ellipse, peripheries=2];\n  \"{1}\" -> \"output {0}\";\n",
        name, layer);
  }
  return {{{options.path, text + "}\n"}},
          {fmt::format("draw it with: dot -Tsvg -O {}", shell_word(options.path))}};
}

}  // namespace cellc

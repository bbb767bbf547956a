#include "compiler/presentation/template_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/presentation/columns.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string table_number(double value) {
  return fmt::format("{:.10g}", value + 0.0);
}

TextColumn matrix_column(std::string heading, const Matrix& matrix) {
  const std::vector<std::vector<double>> rows = matrix.rows(matrix.radius());
  std::size_t width = 0;
  for (const std::vector<double>& row : rows) {
    for (const double entry : row) width = std::max(width, table_number(entry).size());
  }
  TextColumn column{std::move(heading), {}};
  for (const std::vector<double>& row : rows) {
    std::string& line = column.lines.emplace_back();
    for (const double entry : row)
      line += fmt::format("{}{:>{}}", line.empty() ? "" : " ", table_number(entry), width);
  }
  return column;
}

std::string source_text(const StateSource& source) {
  const auto* name = std::get_if<std::string>(&source);
  return name != nullptr ? *name : table_number(std::get<double>(source));
}

std::string list_steps(const std::vector<Step>& steps, const std::string& indent) {
  const Overloaded describe{
      [](const step::Settle& stage) { return "settle " + join(stage.layers, ", ") + "\n"; },
      [](const step::Load& load) {
        std::vector<std::string> parts;
        parts.reserve(load.assignments.size());
        for (const step::Assignment& each : load.assignments)
          parts.push_back(each.layer + " <- " + source_text(each.source));
        return "load " + join(parts, ", ") + "\n";
      },
      [&](const step::Repeat& loop) {
        return fmt::format("repeat {}\n{}", loop.passes, list_steps(loop.steps, indent + "  "));
      },
      [&](const step::UntilStable& loop) {
        return fmt::format("repeat until stable: {}\n{}", join(loop.layers, ", "),
                           list_steps(loop.steps, indent + "  "));
      },
      [](const step::FreeRun& run) {
        return fmt::format("run free: {}\n  read each cell as its {} rises, {}\n", join(run.layers, ", "),
                           run.clock, run.cycles ? fmt::format("on cycle {}", *run.cycles) : "until stable");
      },
  };
  std::string text;
  for (const Step& step : steps) text += indent + std::visit(describe, step.action);
  return text;
}

std::string describe_layer(const Layer& layer, const LayerFigures& figures) {
  const std::optional<std::string> source = find_note<std::string>(layer.notes, "source");
  return fmt::format("{}: {}{}\n  {}{}\n{}", layer.name, figures.layer_class,
                     source ? " (" + *source + ")" : "",
                     figures.robustness ? fmt::format("robustness {:.3g}%, ", 100 * *figures.robustness) : "",
                     layer_settings(layer, figures), template_table(layer));
}

std::string capacitance_ratios(const Network& network) {
  std::set<double> capacitances;
  for (const Layer& layer : network.layers) capacitances.insert(layer.capacitance);
  std::vector<std::string> ratios;
  ratios.reserve(capacitances.size());
  for (const double capacitance : capacitances)
    ratios.push_back(table_number(capacitance / *capacitances.begin()));
  return ratios.size() < 2 ? "" : "capacitance ratios " + join(ratios, " : ") + "\n";
}

}  // namespace

std::string layer_settings(const Layer& layer, const LayerFigures& figures) {
  std::vector<std::string> facts;
  if (figures.settling_time) facts.push_back(settling_text(figures));
  if (layer.resistance != 1) facts.push_back("R " + table_number(layer.resistance));
  if (layer.capacitance != 1) facts.push_back("C " + table_number(layer.capacitance));
  facts.push_back("initial " + source_text(layer.initial));
  facts.push_back("boundary " + to_string(layer.boundary));
  return join(facts, ", ");
}

std::vector<std::pair<std::string, Matrix>> headed_templates(const Layer& layer) {
  std::vector<std::pair<std::string, Matrix>> templates;
  if (is_register(layer)) return templates;
  for (const auto& [source, matrix] : layer.feedback) templates.emplace_back("A[" + source + "]", matrix);
  for (const auto& [source, matrix] : layer.control) templates.emplace_back("B[" + source + "]", matrix);
  templates.emplace_back("I", Matrix::of({{{}, layer.bias}}));
  return templates;
}

std::string template_table(const Layer& layer) {
  std::vector<TextColumn> columns;
  for (const auto& [heading, matrix] : headed_templates(layer))
    columns.push_back(matrix_column(heading, matrix));
  return side_by_side(columns);
}

std::string schedule_listing(const Network& network) {
  return list_steps(network.schedule, "  ");
}

std::string describe_schedule(const Network& network) {
  std::string text = fmt::format("schedule{}\n{}", network.discrete_time ? ", in discrete time" : "",
                                 schedule_listing(network));
  for (const NetworkOutput& output : network.outputs) {
    text +=
        fmt::format("output {}{}\n", output.name, output.name == output.layer ? "" : " = " + output.layer);
  }
  text += capacitance_ratios(network);
  if (network.max_size) text += fmt::format("right for images up to {}\n", to_string(*network.max_size));
  return text;
}

std::string describe_network(const Network& network) {
  std::string text;
  const std::vector<LayerFigures> figures = figures_of(network);
  for (std::size_t i = 0; i < figures.size(); ++i)
    text += describe_layer(network.layers[i], figures[i]) + "\n";
  return text + describe_schedule(network);
}

}  // namespace cellc

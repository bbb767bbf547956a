#include "compiler/presentation/template_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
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

LayerFigures layer_figures(const Network& network, const Layer& layer, const LayerClass& layer_class) {
  LayerFigures figures{to_string(layer_class), layer_class.propagation};
  if (layer.feedback.empty() && layer.control.empty() && layer.bias == 0) return {"register"};
  std::optional<double> margin = noted_margin(layer);
  // Notes that no longer fit the weights are left over from before an edit.
  const double noted = find_note<double>(layer.notes, "robustness").value_or(0);
  if (!margin || std::abs(robustness(layer, *margin) - noted) > 1e-3 * noted)
    margin = least_margin(network, layer);
  // Below 1/R a cell need not saturate, and a sign says little of it.
  if (!margin || layer.self_weight() * layer.resistance < 1 - 1e-9) return figures;
  figures.robustness = robustness(layer, *margin);
  if (*margin > 0 && !network.discrete_time) figures.settling_time = settling_time(layer, *margin);
  return figures;
}

}  // namespace

std::vector<LayerFigures> figures_of(const Network& network) {
  std::vector<LayerFigures> figures;
  for (const LayerClass& layer_class : classify_layers(network)) {
    figures.push_back(layer_figures(network, network.layers[figures.size()], layer_class));
  }
  return figures;
}

std::string layer_settings(const Layer& layer, const LayerFigures& figures) {
  std::vector<std::string> facts;
  if (figures.settling_time) {
    facts.push_back(
        fmt::format("settling time {:.3g}{}", *figures.settling_time, figures.propagates ? " a cell" : ""));
  }
  if (layer.resistance != 1) facts.push_back("R " + table_number(layer.resistance));
  if (layer.capacitance != 1) facts.push_back("C " + table_number(layer.capacitance));
  facts.push_back("initial " + source_text(layer.initial));
  facts.push_back("boundary " + to_string(layer.boundary));
  return join(facts, ", ");
}

std::string template_table(const Layer& layer) {
  std::vector<TextColumn> columns;
  for (const Coupling& coupling : layer.feedback)
    columns.push_back(matrix_column("A[" + coupling.source + "]", coupling.matrix));
  for (const Coupling& coupling : layer.control)
    columns.push_back(matrix_column("B[" + coupling.source + "]", coupling.matrix));
  if (columns.empty() && layer.bias == 0) return "";
  columns.push_back({"I", {table_number(layer.bias)}});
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

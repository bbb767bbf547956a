#include "compiler/presentation/report_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "compiler/presentation/layer_graph.hpp"
#include "compiler/presentation/markup.hpp"
#include "compiler/presentation/report_assets.hpp"
#include "compiler/presentation/template_table.hpp"
#include "compiler/presentation/verdict_text.hpp"
#include "runtime/grid/image_codec.hpp"
#include "runtime/grid/picture.hpp"
#include "runtime/support/base64.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string paragraph(std::string_view text, std::string_view style = "") {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", style, markup_text(text));
}

/// The frames, one below the other, as the address of a PNG.
std::string strip_address(const std::vector<Shades>& frames) {
  std::vector<std::uint8_t> levels;
  for (const Shades& frame : frames) levels.append_range(frame.levels);
  const Size size{frames[0].size.width, frames[0].size.height * static_cast<int>(frames.size())};
  const Plane values = to_plane({Levels{size, 255, std::move(levels)}}, PlaneKind::gray).plane;
  return "data:image/png;base64," +
         base64_of(encode_image(saturate(std::get<GrayPlane>(values)), ImageFormat::png, false));
}

/// A small grid is magnified to about `side` pixels.
std::string figure_of(const Track& track, int side) {
  const Size size = track.frames[0].size;
  const int zoom = std::clamp(side / std::max(size.width, size.height), 1, 24);
  const std::string name = markup_text(track.name);
  const std::string picture =
      track.frames.size() == 1
          ? fmt::format(R"(<img alt="{}" width="{}")", name, size.width * zoom)
          : fmt::format(R"(<canvas width="{}" height="{}" style="width: {}px"></canvas><img alt="" hidden)",
                        size.width, size.height, size.width * zoom);
  return fmt::format("<figure><figcaption>{}</figcaption>{} src=\"{}\"></figure>\n", name, picture,
                     strip_address(track.frames));
}

std::string counterexample_figures(const Report& report, const Counterexample& found) {
  const auto figure = [&](const std::string& name, const Plane& plane) {
    return figure_of(
        {name, {shade(plane, shrinking_to_fit(size_of(plane), report_picture_room), report.invert)}}, 160);
  };
  std::string html = paragraph(fmt::format("The counterexample is {}, and comes from {}.",
                                           to_string(size_of(found.expected)), found.origin));
  html += "<div class=\"row\">";
  for (std::size_t i = 0; i < found.inputs.size(); ++i)
    html += figure(report.input_names[i], found.inputs[i]);
  html += figure("expected", found.expected);
  return html + (found.got ? figure("got", *found.got) : "") + "</div>\n";
}

std::string verdict_section(const Report& report) {
  if (!report.verification)
    return "<div id=\"verdict\"><p><b>No verdict:</b> no rule was given to hold it against.</p></div>\n";
  const Verification& result = *report.verification;
  std::string claim = verdict_claim(result);
  claim[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(claim[0])));
  std::string html = fmt::format("<div id=\"verdict\" class=\"{0}\"><p><b>Verdict: {0}.</b> {1}.</p>\n",
                                 to_string(result.verdict), markup_text(claim));
  html += paragraph(join(verdict_remarks(result), " "));
  if (!result.reasons.empty()) html += paragraph("What stands in the way of a proof:");
  html += "<ul>";
  for (const std::string& reason : result.reasons) html += "<li>" + markup_text(reason) + "</li>";
  return html + "</ul>" +
         (result.counterexample ? counterexample_figures(report, *result.counterexample) : "") + "</div>\n";
}

std::string rule_section(const Report& report) {
  if (report.rule.empty() && report.rule_note.empty()) return "";
  std::string html = "<h2>Rule</h2>\n" + paragraph(report.rule_note, "aside");
  if (report.rule.empty()) return html;
  std::string lines;
  for (const std::string_view line :
       split(std::string_view(report.rule).substr(0, report.rule.find_last_not_of('\n') + 1), '\n')) {
    lines += fmt::format("<span{}>{}</span>\n", trim(line).starts_with("# ") ? " class=\"comment\"" : "",
                         markup_text(line));
  }
  return html + "<pre id=\"rule\">" + lines + "</pre>\n";
}

/// Red is positive and blue negative, and the deepest colour is for `largest`.
std::string weight_cell(const std::string& text, double weight, double largest) {
  if (weight == 0) return "<td class=\"zero\">0</td>";
  return fmt::format("<td style=\"background: hsl({} 80% {:.0f}%)\">{}</td>", weight > 0 ? 10 : 215,
                     94 - 26 * std::abs(weight) / largest, text);
}

std::string weight_table(const std::string& heading, const std::vector<std::string>& cells,
                         std::size_t columns) {
  std::string html = "<figure class=\"wide\"><figcaption>" + markup_text(heading) + "</figcaption><table>";
  for (std::size_t i = 0; i < cells.size(); ++i) html += (i % columns == 0 ? "<tr>" : "") + cells[i];
  return html + "</table></figure>\n";
}

std::string layer_tables(const Layer& layer) {
  const auto templates = headed_templates(layer);
  if (templates.empty()) return "";
  double largest = 0;
  for (const auto& each : templates) {
    for (const Weight& weight : each.second.weights()) largest = std::max(largest, std::abs(weight.value));
  }
  std::string html = "<div class=\"row\">";
  for (const auto& [heading, matrix] : templates) {
    std::vector<std::string> cells;
    for (const std::vector<double>& row : matrix.rows(matrix.radius())) {
      for (const double weight : row)
        cells.push_back(weight_cell(fmt::format("{:.10g}", weight), weight, largest));
    }
    html += weight_table(heading, cells, 2 * matrix.radius() + 1);
  }
  return html + "</div>";
}

std::string layer_card(const Layer& layer, const LayerFigures& figures, std::size_t index) {
  const std::optional<std::string> source = find_note<std::string>(layer.notes, "source");
  std::string html = fmt::format("<article id=\"layer-{}\"><h3>{}</h3>", index, markup_text(layer.name));
  html += paragraph(figures.layer_class + (source ? " (" + *source + ")" : ""), "aside");
  if (figures.robustness) {
    html +=
        fmt::format(R"(<p><meter max="0.25" low="0.01" high="0.03" optimum="0.25" value="{0:.4f}"></meter> )"
                    "robustness <b>{1:.3g}%</b></p>\n",
                    *figures.robustness, 100 * *figures.robustness);
  }
  return html + layer_tables(layer) + paragraph(layer_settings(layer, figures), "aside") + "</article>\n";
}

std::string machine_sections(const Network& network) {
  std::string html = "<h2>Layers</h2>\n<div class=\"wide\">" + layer_graph_as_svg(network) + "</div>\n";
  html += paragraph(
      "Round boxes are inputs and heavy ones outputs. Solid arrows are templates, dashed ones load a state, "
      "and red ones feed back.",
      "aside");
  html += "<pre id=\"schedule\">" + markup_text(describe_schedule(network)) + "</pre>\n<h2>Templates</h2>\n";
  html += paragraph(
      "Red weights are positive and blue ones negative. Robustness is the relative error that every weight "
      "of a layer may have at once.",
      "aside");
  html += "<div class=\"row\">\n";
  const std::vector<LayerFigures> figures = figures_of(network);
  for (std::size_t i = 0; i < figures.size(); ++i) html += layer_card(network.layers[i], figures[i], i);
  return html + "</div>\n";
}

std::string machine_sections(const Tnn& tnn) {
  double largest = 0;
  for (const mpq_class& weight : tnn.weights) largest = std::max(largest, std::abs(weight.get_d()));
  std::vector<std::string> cells;
  cells.reserve(tnn.weights.size());
  for (const mpq_class& weight : tnn.weights)
    cells.push_back(weight_cell(weight.get_str(), weight.get_d(), largest));
  return "<h2>Template</h2>\n" +
         paragraph(fmt::format("{} on a torus, with the {} coding and a bias of {}.",
                               counted(tnn.steps, "step"), to_string(tnn.coding), tnn.bias.get_str())) +
         "<div class=\"row\">" + weight_table("t", cells, tnn.size.width) + "</div>\n";
}

std::string film_section(const Report& report) {
  const bool moves = report.film && report.film->times.size() > 1;
  std::string html = fmt::format("<h2>{}</h2>\n", moves || !report.film ? "Transient" : "Result") +
                     paragraph(report.refusal);
  if (!report.film) return html;
  const Film& film = *report.film;
  html += paragraph(fmt::format("On {}: {} cells{}. {} is on.", report.inputs_note, to_string(film.grid),
                                film.shrinking > 1 ? fmt::format(", drawn at 1/{} size", film.shrinking) : "",
                                report.invert ? "Light" : "Dark"),
                    "aside");
  html += "<div>";
  if (moves) {
    std::vector<std::string> captions;
    captions.reserve(film.times.size());
    for (std::size_t frame = 0; frame < film.times.size(); ++frame)
      captions.push_back(frame_caption(film, frame));
    html += fmt::format(
        R"(<div class="controls"><button id="play">Play</button><input id="slider" type="range" aria-label="Time" )"
        R"(min="0" max="{0}" value="{0}" data-captions="{1}"><output id="clock"></output></div>)"
        "\n",
        captions.size() - 1, join(captions, ","));
  }
  html += "<div class=\"row\" id=\"tracks\">\n";
  for (const Track& track : film.tracks) html += figure_of(track, film.tracks.size() > 3 ? 256 : 360);
  html += "</div></div>\n";
  return html + (report.trace ? "<h2>One cell</h2>\n<div class=\"wide\" id=\"plot\">" +
                                    plot_as_svg(*report.trace) + "</div>\n"
                              : "");
}

}  // namespace

std::string report_as_html(const Report& report) {
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0} - cellc report</title>
<style>{1}</style>
<script>{2}</script>
</head>
<body>
<h1>{0}</h1>
{3}{4}{5}{6}</body>
</html>
)",
      markup_text(report.title), report_style, report_script, verdict_section(report), rule_section(report),
      std::visit([](const auto& machine) { return machine_sections(machine); }, report.machine),
      film_section(report));
}

}  // namespace cellc

#include "compiler/presentation/cell_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/presentation/markup.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr int plot_left = 200;
constexpr int plot_width = 700;
constexpr int plot_top = 34;
constexpr int lane_gap = 18;

/// The least of 1, 2, 5, 10, 20, ... times any power of ten that is at least `least`.
double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

double end_of(const CellTrace& trace) {
  return trace.times.back() > 0 ? trace.times.back() : 1;
}

double x_of(const CellTrace& trace, double time) {
  return plot_left + plot_width * time / end_of(trace);
}

/// A path round the times at which the state is above zero.
std::string times_on(const CellTrace& trace, const LayerTrace& layer, int top, int height) {
  std::string path;
  for (std::size_t i = 0; i < trace.times.size(); ++i) {
    const bool was_on = i > 0 && layer.states[i - 1] > 0;
    const bool is_on = layer.states[i] > 0 && i + 1 < trace.times.size();
    if (is_on && !was_on) path += fmt::format("M{:.1f} {}v{}", x_of(trace, trace.times[i]), top, height);
    if (was_on && !is_on) path += fmt::format("H{:.1f}V{}z", x_of(trace, trace.times[i]), top);
  }
  return path;
}

std::string time_axis(const CellTrace& trace, int bottom) {
  const double step = std::max(round_step(end_of(trace) / 10), trace.clock == "time" ? 0.0 : 1.0);
  std::string svg;
  for (int tick = 0; tick * step <= end_of(trace) * 1.000001; ++tick) {
    svg += fmt::format(
        R"(<path d="M{0:.1f} {1}V{2}" stroke="#dde2e8"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4:.10g}</text>)"
        "\n",
        x_of(trace, tick * step), plot_top, bottom, bottom + 16, tick * step);
  }
  return svg + fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)"
                           "\n",
                           plot_left + plot_width / 2, bottom + 34, trace.clock);
}

/// Each lane has a scale of its own, which always shows the unsaturated band from -1 to 1.
std::string plot_lane(const CellTrace& trace, std::size_t index, int top, int height) {
  constexpr std::array colours = {"#2563c8", "#c8452d", "#1d8a55", "#8a4fc0", "#b57a00", "#0d8794"};
  const LayerTrace& layer = trace.layers[index];
  const auto [least, most] = std::ranges::minmax_element(layer.states);
  const double high = std::max(1.0, std::ceil(std::max(-*least, *most) - 0.01));
  const double low = -high;
  const auto y_of = [&](double state) { return top + height * (high - state) / (high - low); };

  std::string path;
  for (std::size_t i = 0; i < trace.times.size(); ++i) {
    const auto tenths = [&](std::size_t at) { return std::lround(10 * y_of(layer.states[at])); };
    if (i > 0 && i + 1 < trace.times.size() && tenths(i - 1) == tenths(i) && tenths(i + 1) == tenths(i))
      continue;
    const bool holds = i > 0 && trace.clock != "time";
    path += fmt::format("{}{:.1f}{}{:.1f}",
                        i == 0  ? 'M'
                        : holds ? 'H'
                                : ' ',
                        x_of(trace, trace.times[i]), holds ? 'V' : ',', y_of(layer.states[i]));
  }
  const char* colour = colours[index % colours.size()];
  std::string svg =
      fmt::format(R"(<rect x="{}" y="{:.1f}" width="{}" height="{:.1f}" fill="#8090a8" opacity=".16"/>)",
                  plot_left, y_of(1), plot_width, y_of(-1) - y_of(1));
  svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#c5ccd6"/>)",
                     plot_left, top, plot_width, height);
  svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end" font-size="13" fill="{}">{}</text>)",
                     plot_left - 36, top + height / 2 + 4, colour, markup_label(layer.name, 20));
  svg +=
      fmt::format(R"(<path d="{}" fill="{}" opacity=".13"/>)", times_on(trace, layer, top, height), colour);
  for (const double mark : {high, low}) {
    svg += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end" font-size="10">{:.3g}</text>)",
                       plot_left - 6, y_of(mark) + 3, mark);
  }
  return svg +
         fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.6" stroke-linejoin="round"/>)"
                     "\n",
                     path, colour);
}

/// A spreadsheet would take a heading that starts with a sign for a formula.
std::string csv_heading(const std::string& name) {
  const bool is_formula = name.find_first_of("=+-@\t") == 0;
  std::string heading = is_formula ? "'" : "";
  for (const char letter : printable(name)) heading.append(letter == '"' ? 2 : 1, letter);
  return heading.find_first_of(",\"\n") == std::string::npos ? heading : '"' + heading + '"';
}

}  // namespace

std::string plot_as_svg(const CellTrace& trace) {
  const int lanes = static_cast<int>(trace.layers.size());
  const int lane_height = std::clamp(260 / lanes, 44, 160);
  const int bottom = plot_top + lanes * (lane_height + lane_gap) - lane_gap / 2;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" font-family="sans-serif" )"
      R"(font-size="12" fill="#39424e"><rect width="{0}" height="{1}" fill="#fff"/>)"
      "\n"
      R"(<text x="{2}" y="18">The states of the cell in column {3}, row {4}. It is on where tinted, and unsaturated in the gray band.</text>)"
      "\n",
      plot_left + plot_width + 30, bottom + 44, plot_left, trace.cell.dx, trace.cell.dy);
  svg += time_axis(trace, bottom);
  for (int i = 0; i < lanes; ++i)
    svg += plot_lane(trace, i, plot_top + i * (lane_height + lane_gap), lane_height);
  return svg + "</svg>\n";
}

std::string plot_as_csv(const CellTrace& trace) {
  std::string text = trace.clock;
  for (const LayerTrace& layer : trace.layers) text += "," + csv_heading(layer.name);
  for (std::size_t i = 0; i < trace.times.size(); ++i) {
    text += fmt::format("\n{:.10g}", trace.times[i]);
    for (const LayerTrace& layer : trace.layers) text += fmt::format(",{:.6g}", layer.states[i]);
  }
  return text + "\n";
}

}  // namespace cellc

// Planes stand in columns, each to the right of all earlier planes that it is linked with. Links that pass a
// column take a place in it, so that none runs under a box; those of one kind from one plane share that
// place.
#include "compiler/presentation/layer_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/presentation/markup.hpp"
#include "runtime/network/wiring.hpp"

namespace cellc {
namespace {

constexpr int box_width = 128;
constexpr int box_height = 34;
constexpr int column_pitch = 188;
constexpr int box_pitch = 66;
constexpr int wire_pitch = 16;

/// The links of one kind whose left end is one plane. Planes are numbered with the inputs first.
struct Bundle {
  int plane = 0;
  bool is_load = false;
  bool runs_back = false;

  auto operator<=>(const Bundle&) const = default;
};

/// A plane's box, or the place where a bundle passes.
struct GraphPlace {
  Bundle bundle;
  bool is_box = false;
  double y = 0;
};

class LayerGraph {
 public:
  explicit LayerGraph(const Network& network)
      : network_(network),
        inputs_(static_cast<int>(network.inputs.size())),
        column_of_(inputs_ + network.layers.size()) {
    find_links();
    for (const auto& [bundle, ends] : links_) {
      for (const int end : ends) column_of_[end] = std::max(column_of_[end], column_of_[bundle.plane] + 1);
    }
    for (int plane = inputs_; plane < std::ssize(column_of_); ++plane) {
      if (column_of_[plane] == 0) move_beside_readers(plane);
    }
    columns_.resize(1 + *std::ranges::max_element(column_of_));
    for (int column = 0; column < std::ssize(columns_); ++column) fill_column(column);
  }

  std::string svg() const {
    std::string text = fmt::format(
        R"(<svg class="graph" role="img" aria-label="The layer graph" viewBox="-4 {} {} {}" width="{}" )"
        R"(style="max-width: 100%; min-width: {}px">)"
        R"(<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" )"
        R"(orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>)"
        "\n",
        -height_ / 2 - 12, width(), height_ + 12, width(), 2 * width() / 3);
    for (const auto& [bundle, ends] : links_) text += draw_bundle(bundle, ends);
    for (int plane = 0; plane < std::ssize(column_of_); ++plane) text += draw_box(plane);
    return text + "</svg>\n";
  }

 private:
  int width() const { return static_cast<int>(columns_.size() - 1) * column_pitch + box_width + 8; }

  void find_links() {
    const Wiring wiring(network_);
    const auto number = [&](int wired) { return (wired + inputs_) % static_cast<int>(column_of_.size()); };
    const auto link = [&](int from, int to, bool is_load) {
      if (from != to) links_[{std::min(from, to), is_load, from > to}].insert(std::max(from, to));
      if (from == to && !is_load) reads_itself_.insert(to);
    };
    const auto load = [&](const StateSource& source, const std::string& layer) {
      if (const auto* name = std::get_if<std::string>(&source))
        link(number(wiring.plane(*name)), number(wiring.plane(layer)), true);
    };
    for (int layer = 0; layer < wiring.layer_count(); ++layer) {
      for (const WiredTerm& term : wiring.terms(layer)) link(number(term.plane), number(layer), false);
      load(wiring.layer(layer).initial, wiring.layer(layer).name);
    }
    for (const Step* each : all_steps(network_.schedule)) {
      const auto* loading = std::get_if<step::Load>(&each->action);
      if (loading == nullptr) continue;
      for (const step::Assignment& assignment : loading->assignments)
        load(assignment.source, assignment.layer);
    }
  }

  /// A layer that reads nothing earlier need not stand among the inputs.
  void move_beside_readers(int plane) {
    int nearest = 0;
    for (const auto& [bundle, ends] : links_) {
      if (bundle.plane != plane) continue;
      for (const int end : ends)
        nearest = nearest == 0 ? column_of_[end] : std::min(nearest, column_of_[end]);
    }
    column_of_[plane] = std::max(nearest - 1, 0);
  }

  int last_column(const std::set<int>& ends) const {
    int last = 0;
    for (const int end : ends) last = std::max(last, column_of_[end]);
    return last;
  }

  /// Each place lies as near as it can to the mean height of what leads to it.
  void fill_column(int column) {
    std::vector<GraphPlace>& places = columns_[column];
    std::map<int, std::pair<double, int>> pulls;
    for (int plane = 0; plane < std::ssize(column_of_); ++plane) {
      if (column_of_[plane] == column) pulls[plane] = {0, 0};
    }
    for (const auto& [bundle, ends] : links_) {
      if (column <= column_of_[bundle.plane] || column > last_column(ends)) continue;
      const double y = height_of(bundle, column - 1);
      if (column < last_column(ends)) places.push_back({bundle, false, y + (bundle.runs_back ? 1000 : -1)});
      for (auto& [plane, pull] : pulls) {
        if (ends.contains(plane)) pull = {pull.first + y, pull.second + 1};
      }
    }
    for (const auto& [plane, pull] : pulls)
      places.push_back({{plane}, true, pull.first / std::max(pull.second, 1)});
    std::ranges::stable_sort(places, [](const GraphPlace& a, const GraphPlace& b) { return a.y < b.y; });
    int total = 0;
    for (GraphPlace& place : places) {
      const int pitch = place.is_box ? box_pitch : wire_pitch;
      place.y = total + pitch / 2.0;
      total += pitch;
    }
    for (GraphPlace& place : places) place.y -= total / 2.0;
    height_ = std::max(height_, total);
  }

  /// Different kinds of link meet a box at different heights.
  static int port_of(Bundle bundle) { return bundle.runs_back ? 10 : bundle.is_load ? -9 : 0; }

  double height_of(Bundle bundle, int column) const {
    const bool is_box = column_of_[bundle.plane] == column;
    const auto place = std::ranges::find_if(columns_[column], [&](const GraphPlace& each) {
      return each.is_box == is_box && each.bundle == (is_box ? Bundle{bundle.plane} : bundle);
    });
    return place->y + (is_box ? port_of(bundle) : 0);
  }

  std::string draw_bundle(Bundle bundle, const std::set<int>& ends) const {
    std::string text = fmt::format(R"(<g class="link{}{}">)", bundle.is_load ? " load" : "",
                                   bundle.runs_back ? " back" : "");
    const auto add_curve = [&](int column, double y, bool passes) {
      const bool has_tip = bundle.runs_back && column - 1 == column_of_[bundle.plane];
      const int left = (column - 1) * column_pitch + box_width;
      const int right = column * column_pitch;
      text += fmt::format(R"svg(<path d="M{0} {1}C{2} {1} {2} {3} {4} {3}{5}"{6}/>)svg", left,
                          height_of(bundle, column - 1), (left + right) / 2, y, right,
                          passes ? fmt::format("h{}", box_width) : "",
                          has_tip                      ? " marker-start=\"url(#tip)\""
                          : passes || bundle.runs_back ? ""
                                                       : " marker-end=\"url(#tip)\"");
    };
    for (int column = column_of_[bundle.plane] + 1; column < last_column(ends); ++column)
      add_curve(column, height_of(bundle, column), true);
    for (const int end : ends)
      add_curve(column_of_[end], height_of({end}, column_of_[end]) + port_of(bundle), false);
    return text + "</g>\n";
  }

  std::string draw_box(int plane) const {
    const bool is_input = plane < inputs_;
    const std::string& name = is_input ? network_.inputs[plane].name : network_.layers[plane - inputs_].name;
    const bool is_output = std::ranges::any_of(
        network_.outputs, [&](const NetworkOutput& output) { return output.layer == name; });
    std::string box = fmt::format(
        R"svg(<g class="{}" transform="translate({} {})"><title>{}</title><rect width="{}" height="{}" rx="{}"/>)svg"
        R"(<text x="{}" y="22">{}</text></g>)",
        is_input    ? "input"
        : is_output ? "layer output"
                    : "layer",
        column_of_[plane] * column_pitch, height_of({plane}, column_of_[plane]) - box_height / 2.0,
        markup_text(name), box_width, box_height, is_input ? box_height / 2 : 4, box_width / 2,
        markup_label(name, 14));
    if (reads_itself_.contains(plane)) {
      box += fmt::format(
          R"svg(<g class="link back"><path d="M{} {}c0 -24 -36 -24 -36 0" marker-end="url(#tip)"/></g>)svg",
          column_of_[plane] * column_pitch + box_width / 2 + 18,
          height_of({plane}, column_of_[plane]) - box_height / 2.0);
    }
    return is_input ? box + "\n" : fmt::format("<a href=\"#layer-{}\">{}</a>\n", plane - inputs_, box);
  }

  const Network& network_;
  int inputs_;
  std::vector<int> column_of_;
  std::map<Bundle, std::set<int>> links_;  ///< With their right ends.
  std::set<int> reads_itself_;             ///< At other cells.
  std::vector<std::vector<GraphPlace>> columns_;
  int height_ = 0;
};

}  // namespace

std::string layer_graph_as_svg(const Network& network) {
  return LayerGraph(network).svg();
}

}  // namespace cellc

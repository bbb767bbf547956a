// A cell's resistor and current sources meet at its summing node. A switch joins that node to the capacitor
// while the layer runs; while it is open, the capacitor holds the state. A load is another switch, from a
// voltage source.

#include "compiler/formats/spice.hpp"

#include <fmt/compile.h>

#include <map>
#include <set>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/spice_timetable.hpp"
#include "runtime/network/schedule.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

class NetlistWriter {
 public:
  NetlistWriter(const Timetable& timetable, const std::vector<Plane>& images)
      : network_(timetable.network),
        phases_(timetable.phases),
        wiring_(network_),
        size_(size_of(images.front())),
        switches_(network_.layers.size()) {
    for (const Plane& image : images) images_.push_back(to_gray(image));
    for (const Phase& phase : phases_) {
      for (const std::string& name : phase.moving)
        switches_[wiring_.plane(name)][std::nullopt].push_back(&phase);
      for (const auto& [name, source] : phase.loads) switches_[wiring_.plane(name)][source].push_back(&phase);
    }
  }

  std::string run(std::size_t elements) {
    constexpr std::size_t long_line = 64;
    text_.reserve(elements * long_line);
    say("A cellular neural network of {} cells", to_string(size_));
    say("* R = 1 is 1 kilohm and C = 1 is 1 nF, so a weight of 1 is 1 mA/V and the unit of time is 1 us. "
        "Black is +1 V.");
    say("* Nodes are named by plane, row and column: v is a state, y an output, s a summing node.");
    say("* The timing is made for the images below; others may need longer.");
    for (int input = 0; input < std::ssize(images_); ++input) write_input(input);
    for (int layer = 0; layer < wiring_.layer_count(); ++layer) write_layer(layer);
    say("\n* Fixed voltages, for boundaries and loads");
    for (const auto& [value, node] : constants_) say("V{0} {0} 0 {1}", node, number_text(value));
    write_control();
    return std::move(text_);
  }

 private:
  /// When a layer's capacitors are joined to a source, or with no source to their summing nodes.
  using Switches = std::map<std::optional<StateSource>, std::vector<const Phase*>>;

  template <typename... Values>
  void say(fmt::format_string<Values...> format, Values&&... values) {
    fmt::memory_buffer line;
    fmt::format_to(fmt::appender(line), format, std::forward<Values>(values)...);
    line.push_back('\n');
    text_.append(line.data(), line.size());
  }

  template <typename Action>
  void for_each_cell(Action action) const {
    for (int y = 0; y < size_.height; ++y) {
      check_interrupt();
      for (int x = 0; x < size_.width; ++x) action(x, y);
    }
  }

  static std::string cell(int plane, int x, int y) {
    return fmt::format(FMT_COMPILE("{}_{}_{}"), plane, y, x);
  }

  std::string constant_node(double value) {
    return constants_.emplace(value, fmt::format("k{}", constants_.size())).first->second;
  }

  std::string node_read(int plane, int x, int y) {
    const Boundary boundary = wiring_.boundary(plane);
    const int column = boundary.resolve(x, size_.width);
    const int row = boundary.resolve(y, size_.height);
    return column < 0 || row < 0 ? constant_node(boundary.value) : "y" + cell(plane, column, row);
  }

  void write_input(int input) {
    const int plane = wiring_.layer_count() + input;
    say("\n* Plane {}: the input {}", plane, network_.inputs[input].name);
    for_each_cell([&](int x, int y) { say("V{0} y{0} 0 {1}", cell(plane, x, y), images_[input].at(x, y)); });
  }

  /// A layer that moves all the time needs no switch.
  bool is_switched(int layer) const { return phases_.size() > 1 && !switches_[layer].empty(); }

  void write_layer(int index) {
    const Layer& layer = wiring_.layer(index);
    say("\n* Plane {}: the layer {}", index, layer.name);
    if (is_switched(index) || switches_[index].size() > switches_[index].count(std::nullopt))
      write_clocks(index);
    for_each_cell([&](int x, int y) {
      const auto* input = std::get_if<std::string>(&layer.initial);
      const double initial =
          input != nullptr ? images_[*network_.find_input(*input)].at(x, y) : std::get<double>(layer.initial);
      say("C{0} v{0} 0 {1}n ic={2:.7g}", cell(index, x, y), layer.capacitance, initial);
      say("B{0} y{0} 0 v=max(-1, min(1, v(v{0})))", cell(index, x, y));
      int number = 0;
      for (const auto& entry : switches_[index]) connect(index, x, y, entry.first, number++);
    });
  }

  void connect(int index, int x, int y, const std::optional<StateSource>& source, int number) {
    const std::string here = cell(index, x, y);
    std::string node = (is_switched(index) ? "s" : "v") + here;
    if (!source) {
      write_currents(index, x, y, node);
      if (!is_switched(index)) return;
    } else if (const auto* name = std::get_if<std::string>(&*source)) {
      node = node_read(wiring_.plane(*name), x, y);
    } else {
      node = constant_node(std::get<double>(*source));
    }
    say("S{0}_{1} {2} v{0} c{3}_{1} 0 {4}{3}", here, number, node, index, source ? "load" : "run");
  }

  void write_currents(int index, int x, int y, const std::string& node) {
    const Layer& layer = wiring_.layer(index);
    const std::string here = cell(index, x, y);
    say("R{} {} 0 {}k", here, node, layer.resistance);
    if (layer.bias != 0) say("I{} 0 {} {}m", here, node, layer.bias);
    if (layer.self_weight() != 0) say("G{0} 0 {1} y{0} 0 {2}m", here, node, layer.self_weight());
    int number = 0;
    for (const auto& [plane, offset, weight] : wiring_.terms(index)) {
      say("G{}_{} 0 {} {} 0 {}m", here, number++, node, node_read(plane, x + offset.dx, y + offset.dy),
          weight);
    }
  }

  /// Each switch opens before the next one closes. A load lasts 15 of its time constants.
  void write_clocks(int index) {
    constexpr double edge = 0.02;
    constexpr double load_ohms = 25;
    const Layer& layer = wiring_.layer(index);
    say(".model run{} sw vt=0.5 ron={} roff=1e15", index, layer.resistance);
    say(".model load{} sw vt=0.5 ron={} roff=1e15", index, load_ohms / layer.capacitance);
    int number = 0;
    for (const auto& entry : switches_[index]) {
      say("Vc{0}_{1} c{0}_{1} 0 pwl(0 0", index, number++);
      for (const Phase* phase : entry.second) {
        say("+ {:.2f}u 0 {:.2f}u 1 {:.2f}u 1 {:.2f}u 0", phase->start + edge, phase->start + 2 * edge,
            phase->end - 2 * edge, phase->end - edge);
      }
      say("+ )");
    }
  }

  void write_control() {
    const step::FreeRun* free_run =
        network_.schedule.empty() ? nullptr : std::get_if<step::FreeRun>(&network_.schedule.back().action);
    std::set<std::string> saved;
    if (free_run != nullptr) saved = compared_in(*free_run);
    if (free_run != nullptr) saved.insert(free_run->clock);
    for (const NetworkOutput& output : network_.outputs) saved.insert(output.layer);
    say("");
    for (const std::string& name : saved) {
      for_each_cell([&](int x, int y) { say(".save v(y{})", cell(wiring_.plane(name), x, y)); });
    }
    const double end = phases_.empty() ? 1 : phases_.back().end;
    // With the default trapezoidal rule a long step overshoots, and that can flip a latch.
    say("\n.options method=gear trtol=1");
    say(".control\ntran {0:.4g}u {1}u 0 {0:.4g}u uic", longest_step(), end);
    if (free_run != nullptr) {
      write_clocked_reading(*free_run);
    } else {
      say("let last = length(time) - 1");
      print_outputs([&](int layer, int x, int y) { say("let volts = v(y{})[last]", cell(layer, x, y)); });
    }
    say("quit\n.endc\n.end");
  }

  /// ngspice shortens its steps by itself where a fast layer moves; this bound keeps it from missing a slow
  /// start.
  double longest_step() const {
    double slowest = 0;
    for (const Layer& layer : network_.layers)
      slowest = std::max(slowest, layer.resistance * layer.capacitance);
    return slowest / 5;
  }

  template <typename Reader>
  void print_outputs(Reader set_volts) {
    for (const NetworkOutput& output : network_.outputs) {
      for_each_cell([&](int x, int y) {
        set_volts(wiring_.plane(output.layer), x, y);
        say("echo \"{} {} {} $&volts\"", output.name, y, x);
      });
    }
  }

  /// The layers whose readings say when the run is stable. The clock is at 0 whenever it is read.
  std::set<std::string> compared_in(const step::FreeRun& stage) const {
    std::set<std::string> names;
    for (const std::string& name : compared_layers(network_, stage)) {
      if (!stage.cycles && name != stage.clock) names.insert(name);
    }
    return names;
  }

  void write_clocked_reading(const step::FreeRun& stage) {
    const auto read = [&](std::string_view result, int layer, int x, int y, std::string_view cycle) {
      say("meas tran {} find v(y{}) when v(y{})=0 rise=$&{} > /dev/null", result, cell(layer, x, y),
          cell(wiring_.plane(stage.clock), x, y), cycle);
    };
    say("* Each cell is read as its own clock rises through 0 for the n-th time.");
    say("let n = {}", stage.cycles.value_or(1));
    if (!stage.cycles) {
      say("let changes = 1\nwhile changes > 0\nlet m = n\nlet n = n + 1\nlet changes = 0\nlet earlier = 0");
      for (const std::string& name : compared_in(stage)) {
        for_each_cell([&](int x, int y) {
          read("earlier", wiring_.plane(name), x, y, "m");
          read("later", wiring_.plane(name), x, y, "n");
          say("let changes = changes + (earlier * later lt 0)");
        });
      }
      say("end");
    }
    print_outputs([&](int layer, int x, int y) {
      // A reading that fails must not leave the last cell's.
      say("let volts = 0");
      read("volts", layer, x, y, "n");
    });
  }

  const Network& network_;
  const std::vector<Phase>& phases_;
  const Wiring wiring_;
  Size size_;
  std::vector<GrayPlane> images_;
  std::vector<Switches> switches_;
  std::map<double, std::string> constants_;
  std::string text_;
};

/// About how many elements the netlist has, once that is within the limit.
std::size_t count_elements(const Network& network, Size size) {
  constexpr double most_elements = 5e6;
  constexpr int elements_besides_weights = 7;
  const Wiring wiring(network);
  double elements = 0;
  for (int layer = 0; layer < wiring.layer_count(); ++layer) {
    elements +=
        static_cast<double>(size.cells() * (elements_besides_weights + std::ssize(wiring.terms(layer))));
  }
  if (elements > most_elements) {
    throw InputError(
        fmt::format("the netlist would have {:.0f} elements, over the limit of {:.0f}: use a smaller image",
                    elements, most_elements));
  }
  return static_cast<std::size_t>(elements);
}

}  // namespace

Exported export_spice(const Network& network, const ExportOptions& options) {
  if (network.discrete_time)
    throw Refusal("a circuit runs in continuous time, but this network is discrete-time");
  for (const Step* step : all_steps(network.schedule)) {
    if (std::holds_alternative<step::FreeRun>(step->action) && all_steps(network.schedule).size() > 1) {
      throw Refusal(
          "a netlist reads a free run only at its outputs, so that must be the only step of the schedule");
    }
  }
  if (options.images.empty()) throw InputError("a netlist holds its images: give each with --input");
  const std::size_t elements = count_elements(network, size_of(options.images.front()));
  const Timetable timetable = make_timetable(with_plain_names(network), options.images);
  Exported exported{.notes = {"run it with: ngspice -b " + shell_word(options.path)}};
  exported.files.push_back({options.path, NetlistWriter(timetable, options.images).run(elements)});
  return exported;
}

}  // namespace cellc

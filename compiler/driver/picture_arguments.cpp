#include "compiler/driver/picture_arguments.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "compiler/api/recording.hpp"
#include "compiler/presentation/animation.hpp"
#include "compiler/presentation/terminal_picture.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Offset parse_cell(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto coordinate = [&](std::string_view part) {
    const std::optional<std::int64_t> value = parse_integer(trim(part));
    if (parts.size() != 2 || !value || *value < 0 || *value > limits::cells) {
      throw InputError(fmt::format("'{}' is not a column and a row counted from 0, as in 12,5", text));
    }
    return static_cast<int>(*value);
  };
  return {coordinate(parts.front()), coordinate(parts.back())};
}

bool has_ending(const std::string& path, std::string_view ending) {
  return lower_case(path).ends_with(ending);
}

/// A network has its transient. The `ca` engine has only the passes of a loop.
History history_of(const FinishedRun& run, std::string_view option) {
  if (run.runner.network() != nullptr)
    return transient_of(*run.runner.network(), run.inputs, run.runner.simulation());
  if (std::holds_alternative<Tnn>(run.program.content))
    throw InputError(fmt::format("a TNN has no transient for {} to show", option));
  std::optional<History> generations =
      generations_of(std::get<Rule>(run.program.content), run.inputs, run.options);
  if (!generations) {
    throw InputError(fmt::format(
        "under the ca engine {} shows the passes of a loop, and this rule has none: {}use --engine ode",
        option, run.program.notation ? "give --steps, or " : ""));
  }
  return std::move(*generations);
}

}  // namespace

void ViewArguments::declare(Options& group) {
  group.repeated("--layers", "A,B", "Show only these layers and inputs, in this order",
                 [this](const std::string& text) {
                   for (const std::string_view name : split(text, ',')) layers.emplace_back(trim(name));
                 });
  group.value("--cell", "X,Y", "The cell to plot, from 0,0 at the top left (default: a telling one)",
              [this](const std::string& text) { cell = parse_cell(text); });
}

void PictureArguments::declare(Options& options) {
  Options group = options.group("Seeing it happen");
  group.text("--gif", "FILE.gif", gif, "Animate all layers side by side; under ca, the generations");
  group.integer("--frames", frames, 2, 10'000, "The most frames of the animation (default: 101)");
  group.text("--plot", "FILE.svg", plot, "Plot one cell's states over time; FILE.csv lists them");
  view.declare(group);
  group.flag("--spacetime", spacetime, "For one row: each output shows all its generations, downwards");
}

void PictureArguments::check() const {
  if (gif && !has_ending(*gif, ".gif"))
    throw InputError(fmt::format("--gif writes a .gif file, and '{}' is not one", *gif));
  if (plot && !has_ending(*plot, ".svg") && !has_ending(*plot, ".csv")) {
    throw InputError(fmt::format("--plot writes an .svg or a .csv file, and '{}' is neither", *plot));
  }
  if (frames && !gif) throw InputError("--frames needs --gif");
  if (view.cell && !plot) throw InputError("--cell needs --plot");
  if (!view.layers.empty() && !gif && !plot) throw InputError("--layers needs --gif or --plot");
}

std::vector<OutputFile> picture_files(const PictureArguments& arguments, const FinishedRun& run,
                                      bool invert) {
  if (!arguments.gif && !arguments.plot) return {};
  const Offset cell = arguments.plot ? choose_cell(arguments.view.cell, run.outputs.front()) : Offset{};
  const History history = history_of(run, arguments.gif ? "--gif" : "--plot");
  const std::vector<std::string> names = input_names(run.program);
  std::vector<OutputFile> files;
  if (arguments.gif) {
    FilmOptions options{
        .shown = arguments.view.layers, .invert = invert, .shrinking = shrinking_for_animation};
    if (arguments.frames) options.frames = *arguments.frames;
    files.push_back({*arguments.gif, encode_animation(record_film(history, names, run.inputs, options))});
  }
  if (arguments.plot) {
    const std::vector<std::string>& layers = arguments.view.layers;
    const CellTrace trace =
        record_cell(history, cell, arguments.gif ? without_inputs(layers, history, names) : layers);
    files.push_back(
        {*arguments.plot, has_ending(*arguments.plot, ".csv") ? plot_as_csv(trace) : plot_as_svg(trace)});
  }
  return files;
}

std::vector<Plane> spacetime_diagrams(const FinishedRun& run) {
  const Size size = size_of(run.outputs.front());
  if (size.height != 1)
    throw InputError(fmt::format("--spacetime needs a grid of one row, and this one is {}", to_string(size)));
  if (run.program.notation && !run.program.options.steps)
    throw InputError("--spacetime needs --steps for this rule");
  const auto* rule = std::get_if<Rule>(&run.program.content);
  if (rule != nullptr && !run.options.simulation.until) {
    if (const std::optional<History> generations = generations_of(*rule, run.inputs, run.options))
      return record_spacetime(*generations, {});
  }
  const History history = history_of(run, "--spacetime");
  std::vector<std::string> layers;
  for (const NetworkOutput& output : run.runner.network()->outputs) layers.push_back(output.layer);
  return record_spacetime(history, layers);
}

void draw_planes(const Console& console, const std::vector<std::string>& names,
                 const std::vector<Plane>& planes, bool invert) {
  winsize window{};
  const bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
  const TerminalStyle style{window.ws_col > 0 ? window.ws_col : 80, Console::has_colour(), invert};
  for (std::size_t i = 0; i < planes.size(); ++i) {
    if (planes.size() > 1)
      console.print(fmt::format("{}{}:\n", i > 0 ? "\n" : "", names[i]), Console::Tone::strong);
    console.print_drawing(is_terminal ? draw_for_terminal(planes[i], style) : draw_as_text(planes[i]));
  }
}

}  // namespace cellc

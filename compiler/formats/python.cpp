#include "compiler/formats/python.hpp"

#include <fmt/core.h>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "runtime/network/schedule.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view python_picture_functions = R"py(

def read_levels(path):
    """A picture's gray levels, laid over white, and the level of white."""
    picture = Image.open(path)
    if picture.mode.startswith("I"):
        return np.asarray(picture).astype(int), 65535
    paper = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")).astype(int), 255


def write_plane(path, values):
    """+1 is black."""
    levels = np.rint((1 - values) * 127.5).astype(np.uint8)
    Image.fromarray(levels > 0 if np.isin(levels, (0, 255)).all() else levels).save(path)
)py";

constexpr std::string_view python_plane_functions = R"py(

def read_plane(path, kind):
    """Dark is +1. A binary picture with two levels is split between them, and any other at mid-gray."""
    levels, white = read_levels(path)
    if kind == "gray":
        return 1 - 2 * levels / white
    shades = np.unique(levels)
    return np.where(levels < (shades.mean() if len(shades) == 2 else white / 2), 1.0, -1.0)


state = {}


def output(name):
    return np.clip(state[name], -1, 1)


def load(sources):
    """Sets states, all at once, to a number or to the output of a plane."""
    shape = next(iter(state.values())).shape
    state.update({name: output(source) if isinstance(source, str) else np.full(shape, float(source))
                  for name, source in sources.items()})
)py";

constexpr std::string_view python_until_stable = R"py(

def until_stable(*names):
    """Goes on until a pass leaves these outputs as they were."""
    seen = set()
    while True:
        before = [output(name) for name in names]
        yield
        if all(np.array_equal(output(name), old) for name, old in zip(names, before)):
            return
        outputs = hash(b"".join(output(name).tobytes() for name in state))
        if outputs in seen:
            sys.exit("the loop never becomes stable")
        seen.add(outputs)
)py";

std::string python_names(const std::vector<std::string>& names) {
  return join_each(names, ", ", [](const std::string& name) { return '"' + name + '"'; });
}

std::string python_load(const step::Load& load) {
  const auto entry = [](const step::Assignment& assignment) {
    return fmt::format("\"{}\": {}", assignment.layer, source_text(assignment.source, "\"", "\""));
  };
  return fmt::format("load({{{}}})", join_each(load.assignments, ",\n      ", entry));
}

std::string python_schedule(const Network& network) {
  const ScriptDialect dialect{
      .settle =
          [](const step::Settle& stage) { return fmt::format("settle({})", python_names(stage.layers)); },
      .load = python_load,
      .repeat = [](const step::Repeat& loop,
                   int) { return LoopText{fmt::format("for _ in range({}):", loop.passes)}; },
      .until_stable =
          [](const step::UntilStable& loop, int) {
            return LoopText{fmt::format("for _ in until_stable({}):", python_names(loop.layers))};
          },
      .free_run =
          [&](const step::FreeRun& run) {
            return fmt::format("free_run([{}],\n         clock=\"{}\", cycles={}, compared=[{}])",
                               python_names(run.layers), run.clock,
                               run.cycles ? std::to_string(*run.cycles) : "None",
                               python_names(compared_layers(network, run)));
          },
      .empty_body = "pass",
      .indent = "    "};
  step::Load start;
  for (const Layer& layer : network.layers) start.assignments.push_back({layer.name, layer.initial});
  std::vector<Step> steps(1);
  steps.front().action = std::move(start);
  steps.append_range(network.schedule);
  return "\n\ndef run():\n" + write_script(steps, dialect, 1);
}

std::string python_main(const Network& network) {
  std::string text = fmt::format(R"(

def main(paths):
    if len(paths) != {}:
        sys.exit(f"usage: {{sys.argv[0]}} {}")
)",
                                 network.inputs.size() + network.outputs.size(), picture_arguments(network));
  int argument = 0;
  for (const NetworkInput& input : network.inputs) {
    text += fmt::format("    state[\"{}\"] = read_plane(paths[{}], \"{}\")\n", input.name, argument++,
                        input.kind == PlaneKind::gray ? "gray" : "binary");
  }
  if (network.inputs.size() > 1) {
    text += "    if len({plane.shape for plane in state.values()}) > 1:\n";
    text += "        sys.exit(\"the inputs differ in size\")\n";
  }
  if (network.max_size) {
    text += fmt::format("    if np.any(np.greater(state[\"{}\"].shape, ({}, {}))):\n",
                        network.inputs.front().name, network.max_size->height, network.max_size->width);
    text += fmt::format("        sys.exit(\"this network is right only up to {}\")\n",
                        to_string(*network.max_size));
  }
  text += "    run()\n";
  for (const NetworkOutput& output : network.outputs) {
    text += fmt::format("    write_plane(paths[{}], output(\"{}\"))\n", argument++, output.layer);
  }
  return text + "\n\nif __name__ == \"__main__\":\n    main(sys.argv[1:])\n";
}

}  // namespace

std::string_view python_pictures() {
  return python_picture_functions;
}

std::string python_matrix(const std::vector<std::string>& rows, int column) {
  return fmt::format("[[{}]]", join(rows, "],\n" + std::string(column + 1, ' ') + "["));
}

std::string python_boundary(Boundary boundary) {
  return boundary.is_fixed() ? number_text(boundary.value) : '"' + to_string(boundary) + '"';
}

std::string python_controller(const Network& network) {
  return fmt::format("{}{}{}{}{}", python_picture_functions, python_plane_functions,
                     has_step<step::UntilStable>(network) ? python_until_stable : "",
                     python_schedule(network), python_main(network));
}

}  // namespace cellc

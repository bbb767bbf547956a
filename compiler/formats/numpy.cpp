#include "compiler/formats/numpy.hpp"

#include <fmt/core.h>

#include "compiler/formats/python.hpp"
#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view numpy_drive = R"py(

def drive(name, y):
    """sum(A y) + sum(B u) + I. A template lies over the image with its first row north."""
    layer = LAYERS[name]
    total = np.full(y[name].shape, float(layer["I"]))
    for source, template in {**layer["A"], **layer["B"]}.items():
        mode = {"wrap": "wrap", "copy": "nearest"}.get(BOUNDARY[source], "constant")
        value = BOUNDARY[source] if mode == "constant" else 0
        total += ndimage.correlate(y[source], np.array(template, float), mode=mode, cval=value)
    return total
)py";

constexpr std::string_view numpy_discrete_settle = R"py(

def settle(*names):
    """Iterates y = sgn(drive), with a tie on: STEPS times, or else until nothing changes."""
    seen = set()
    while STEPS is None or len(seen) < STEPS:
        y = {name: output(name) for name in state}
        state.update({name: np.where(drive(name, y) > -1e-9, 1.0, -1.0) for name in names})
        if all(np.array_equal(state[name], y[name]) for name in names):
            return
        step = len(seen) if STEPS else hash(b"".join(state[name].tobytes() for name in names))
        if step in seen:
            sys.exit("the network never settles: set STEPS")
        seen.add(step)
)py";

constexpr std::string_view numpy_integrate = R"py(

def integrate(names):
    """Yields after each step of C dv/dt = -v/R + drive, with y = clamp(v, -1, 1)."""
    y = {name: output(name) for name in state}
    shape = (len(names), *state[names[0]].shape)
    R, C = (np.array([LAYERS[name][key] for name in names])[:, None, None] for key in "RC")

    def slope(_, flat):
        v = flat.reshape(shape)
        y.update(zip(names, np.clip(v, -1, 1)))
        return ((np.array([drive(name, y) for name in names]) - v / R) / C).ravel()

    start = np.array([state[name] for name in names]).ravel()
    solver = RK23(slope, 0, start, np.inf, max_step=(R * C).min() / 2, rtol=TOLERANCE, atol=TOLERANCE)
    while solver.t < (R * C).max() * (1000 + 20 * start.size):
        solver.step()
        state.update(zip(names, solver.y.reshape(shape)))
        yield
    sys.exit("the network never settles")
)py";

constexpr std::string_view numpy_settle = R"py(

def at_rest(name, y):
    """Each cell is saturated and held there, or carries next to no current."""
    v, rest = state[name], drive(name, y) * LAYERS[name]["R"]
    return np.all((abs(v) >= 1) & (rest * y[name] >= 1) | (abs(rest - v) < TOLERANCE / 10))


def moving(names):
    """The layers that are not at rest, and all that they can disturb."""
    y = {name: output(name) for name in state}
    found = [name for name in names if not at_rest(name, y)]
    for source in found:
        found += [name for name in names if source in LAYERS[name]["A"] and name not in found]
    return found


def settle(*names):
    while names := moving(names):
        for _ in integrate(names):
            if len(moving(names)) < len(names):
                break
)py";

constexpr std::string_view numpy_free_run = R"py(

def free_run(names, clock, cycles, compared):
    """Reads each cell as its own clock rises through 0: for the time given, or until nothing changes."""
    was_on = state[clock] > 0
    rises = np.zeros(was_on.shape, int)
    readings, cycle, previous, seen = {}, 1, None, set()
    for _ in integrate(names):
        rising = (state[clock] > 0) & ~was_on
        was_on = state[clock] > 0
        rises += rising
        for n in np.unique(rises[rising]):
            cells = rising & (rises == n)
            for name in names:
                plane = readings.setdefault(n, {}).setdefault(name, np.zeros(cells.shape))
                plane[cells] = np.where(state[name][cells] > 0, 1, -1)
        if rises.min() >= cycle:
            reading = readings.pop(cycle)
            shown = b"".join(reading[name].tobytes() for name in compared)
            if cycle == cycles or (cycles is None and shown == previous):
                return state.update(reading)
            if cycles is None and hash(shown) in seen:
                sys.exit("the free run never becomes stable")
            seen.add(hash(shown))
            cycle, previous = cycle + 1, shown
)py";

std::string numpy_couplings(const std::vector<Coupling>& couplings) {
  constexpr int column = 11;
  return join_each(couplings, ",\n" + std::string(column, ' '), [](const Coupling& coupling) {
    const std::string key = fmt::format("\"{}\": ", coupling.source);
    return key + python_matrix(row_texts(coupling.matrix, coupling.matrix.radius(), ", "),
                               column + static_cast<int>(key.size()));
  });
}

std::string numpy_tables(const Network& network) {
  std::string text = "LAYERS = {\n";
  for (const Layer& layer : network.layers) {
    text +=
        fmt::format("    \"{}\": dict(\n        R={}, C={}, I={},\n        A={{{}}},\n        B={{{}}}),\n",
                    layer.name, layer.resistance, layer.capacitance, number_text(layer.bias),
                    numpy_couplings(layer.feedback), numpy_couplings(layer.control));
  }
  text += "}\n\n# What is read beyond each plane's edge.\nBOUNDARY = {\n";
  for (const std::vector<std::string>& names : {names_of(network.inputs), names_of(network.layers)}) {
    for (const std::string& name : names) {
      text += fmt::format("    \"{}\": {},\n", name, python_boundary(network.boundary_of(name)));
    }
  }
  return text + "}\n";
}

constexpr std::string_view numpy_tnn_main = R"py(

def first_state(path):
    levels, white = read_levels(path)
    shades = np.unique(levels)
    if len(shades) == 2 or np.isin(shades, (0, white)).all():
        levels, white = (levels > (shades[0] if len(shades) == 2 else 0)).astype(int), 1
    return (white - 2 * levels if SIGNED else white - levels).astype(object)


def run(first):
    """Python's integers keep this exact: the state is held multiplied by `scale`."""
    state, scale = first, 1
    for _ in range(STEPS):
        total = BIAS * scale + 0 * state
        for (row, column), weight in np.ndenumerate(np.array(TEMPLATE, object)):
            shift = len(TEMPLATE) // 2 - row, len(TEMPLATE[0]) // 2 - column
            total = total + weight * np.roll(state, shift, (0, 1))
        state, scale = total, scale * DENOMINATOR
    return state >= first * scale


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(f"usage: {sys.argv[0]} input.png output.png")
    write_plane(sys.argv[2], np.where(run(first_state(sys.argv[1])), 1, -1))
)py";

}  // namespace

Exported export_numpy(const Network& given, const ExportOptions& options) {
  const Network network = with_plain_names(given);
  std::string text = fmt::format(R"(#!/usr/bin/env python3
"""A cellular neural network. Its arguments: {}"""
import sys

import numpy as np
from PIL import Image
from scipy import ndimage
)",
                                 picture_arguments(network));
  if (network.discrete_time) {
    text += fmt::format("\nSTEPS = {}\n", options.steps ? std::to_string(*options.steps) : "None");
  } else {
    text += "from scipy.integrate import RK23\n\nTOLERANCE = 1e-3\n";
  }
  text += "\n" + numpy_tables(network);
  text += numpy_drive;
  text += network.discrete_time ? numpy_discrete_settle : numpy_integrate;
  if (!network.discrete_time && has_step<step::Settle>(network)) text += numpy_settle;
  if (has_step<step::FreeRun>(network)) text += numpy_free_run;
  return {{{options.path, text + python_controller(network)}},
          {fmt::format("run it with: python3 {} {}", shell_word(options.path), picture_arguments(network))}};
}

Exported export_numpy(const Tnn& tnn, const ExportOptions& options) {
  mpz_class denominator = tnn.bias.get_den();
  for (const mpq_class& weight : tnn.weights) denominator = lcm(denominator, weight.get_den());
  const auto numerator = [&](const mpq_class& value) { return mpq_class(value * denominator).get_str(); };
  std::vector<std::string> rows(tnn.size.height);
  for (int i = 0; i < std::ssize(tnn.weights); ++i) {
    rows[i / tnn.size.width] += (i % tnn.size.width == 0 ? "" : ", ") + numerator(tnn.weights[i]);
  }
  const std::string text =
      fmt::format(R"(#!/usr/bin/env python3
"""A toroidal neural network. A cell is on where its last state is at least its first."""
import sys

import numpy as np
from PIL import Image

# The template, whose first row is north, and the bias are numerators.
TEMPLATE = {}
BIAS = {}
DENOMINATOR = {}
STEPS = {}
SIGNED = {}
{}{})",
                  python_matrix(rows, 11), numerator(tnn.bias), denominator.get_str(), tnn.steps,
                  tnn.coding == Coding::signed_levels ? "True" : "False", python_pictures(), numpy_tnn_main);
  return {{{options.path, text}},
          {fmt::format("run it with: python3 {} input.png output.png", shell_word(options.path))}};
}

}  // namespace cellc

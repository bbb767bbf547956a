#include "compiler/formats/celnn.hpp"

#include <fmt/core.h>

#include "compiler/formats/python.hpp"
#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/template_sequence.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::string_view celnn_settle = R"py(

def settle(name):
    """Steps one template until each cell is saturated and held there, or carries next to no current."""
    template = TEMPLATES[name]
    about = template.metadata
    network = CellularNetwork.from_template(
        template, output(about["input"] or name), initial_state=state[name],
        boundary=about["boundary"], boundary_value=about["boundary_value"])
    for _ in range(int((1000 + 20 * state[name].size) / about["dt"])):
        v = state[name] = network.step(about["dt"])
        drive = network.drive(v)
        if np.all((abs(v) >= 1) & (drive * np.sign(v) >= 1) | (abs(drive - v) < 1e-4)):
            return
    sys.exit(f"{name} never settles")
)py";

/// celnn's `initial_state` must have the size of the image, and it has no field for a boundary. So both are
/// in `metadata`, the boundary as the arguments that `CellularNetwork` takes.
std::string celnn_template(const SingleTemplate& single) {
  const Boundary boundary = single.boundary;
  const std::string_view mode = boundary.is_fixed()            ? "constant"
                                : boundary == Boundary::wrap() ? "wrap"
                                                               : "nearest";
  return fmt::format(
      R"({{
  "name": "{}",
  "feedback": {},
  "control": {},
  "bias": {},
  "initial_state": null,
  "description": "Black is +1. The metadata give the input, the initial state and the boundary.",
  "tags": ["cellc"],
  "metadata": {{"input": {}, "initial": {}, "boundary": "{}", "boundary_value": {}, "dt": {}}}
}})",
      single.layer, python_matrix(row_texts(single.feedback, single.radius(), ", "), 14),
      python_matrix(row_texts(single.control, single.radius(), ", "), 13), number_text(single.bias),
      single.input ? '"' + *single.input + '"' : "null", source_text(single.start, "\"", "\""), mode,
      number_text(boundary.value), single.euler_step());
}

/// A string literal for any name of a file.
std::string python_file_name(std::string_view name) {
  const auto escaped = [](char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return byte < ' ' || letter == '"' || letter == '\\' ? fmt::format("\\x{:02x}", byte)
                                                         : std::string(1, letter);
  };
  return '"' + join_each(name, "", escaped) + '"';
}

}  // namespace

Exported export_celnn(const Network& network, const ExportOptions& options) {
  const TemplateSequence sequence =
      to_template_sequence(network, {.name = "celnn", .radius = limits::radius});
  std::string json = join_each(sequence.templates, ", ", celnn_template);
  if (sequence.templates.size() != 1) json = "{\"templates\": [" + json + "]}";

  const std::string text =
      fmt::format(R"(#!/usr/bin/env python3
"""Runs the templates beside this script in celnn. Its arguments: {}"""
import json
import sys
from pathlib import Path

import numpy as np
from celnn import CellularNetwork, Template
from PIL import Image

FILE = json.loads(Path(__file__).with_name({}).read_text())
TEMPLATES = {{item["name"]: Template.from_dict(item) for item in FILE.get("templates", [FILE])}}
{}{})",
                  picture_arguments(sequence.network), python_file_name(options.path.filename().string()),
                  celnn_settle, python_controller(sequence.network));
  const std::filesystem::path script = script_beside(options.path, ".py");
  return {
      {{options.path, json + "\n"}, {script, text}},
      {fmt::format("run it with: python3 {} {}", shell_word(script), picture_arguments(sequence.network))}};
}

}  // namespace cellc

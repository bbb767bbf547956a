// PyCNN's ready-made calls take levels from 0 to 255 as cell values, and a multiple of the input as the
// state, so they can neither chain templates nor start one at -1. The script calls the state equation
// `PyCNN.f` that they are built on.

#include "compiler/formats/pycnn.hpp"

#include <fmt/core.h>

#include "compiler/formats/python.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/template_sequence.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

constexpr std::string_view pycnn_settle = R"py(

def convolve(plane, template, boundary):
    mode = {"wrap": dict(mode="wrap"), "copy": dict(mode="edge")}.get(boundary, dict(constant_values=boundary))
    return convolve2d(np.pad(plane, len(template) // 2, **mode), template, "valid")


def settle(name):
    """Steps one template until each cell is saturated and held there, or carries next to no current."""
    template, v = TEMPLATES[name], state[name].ravel()
    cnn = PyCNN()
    cnn.n, cnn.m = state[name].shape
    # PyCNN's boundary is 0. What the cells beyond the edge really give is constant, so it joins the input's term.
    Bu = convolve(output(template["input"] or name), template["tempB"], template["boundary"])
    Bu += convolve(0 * state[name], template["tempA"], template["boundary"])
    for _ in range(int((1000 + 20 * v.size) / template["dt"])):
        slope = cnn.f(t=0, x=v, Ib=template["Ib"], Bu=Bu, tempA=np.array(template["tempA"]))
        if np.all((abs(v) >= 1) & ((slope + v) * np.sign(v) >= 1) | (abs(slope) < 1e-4)):
            state[name] = v.reshape(cnn.n, cnn.m)
            return
        v = v + template["dt"] * slope
    sys.exit(f"{name} never settles")
)py";

std::string convolution_kernel(const Matrix& matrix, int radius) {
  std::vector<Weight> weights = matrix.weights();
  for (Weight& weight : weights) weight.offset = -weight.offset;
  return python_matrix(row_texts(Matrix::of(weights), radius, ", "), 14);
}

std::string pycnn_arguments(const SingleTemplate& single) {
  if (single.feedback.radius() > 0 && !single.boundary.is_fixed()) {
    throw Refusal(fmt::format("PyCNN's boundary is always 0, but '{}' feeds back across a '{}' boundary",
                              single.layer, to_string(single.boundary)));
  }
  return fmt::format(R"(    "{}": dict(
        tempA={},
        tempB={},
        Ib={}, input={}, boundary={}, dt={}),
)",
                     single.layer, convolution_kernel(single.feedback, single.radius()),
                     convolution_kernel(single.control, single.radius()), number_text(single.bias),
                     single.input ? '"' + *single.input + '"' : "None", python_boundary(single.boundary),
                     single.euler_step());
}

}  // namespace

Exported export_pycnn(const Network& network, const ExportOptions& options) {
  const TemplateSequence sequence =
      to_template_sequence(network, {.name = "PyCNN", .radius = limits::radius});
  const std::string arguments = picture_arguments(sequence.network);
  std::string text = fmt::format(R"(#!/usr/bin/env python3
"""Runs a sequence of templates in PyCNN. Its arguments: {}"""
import sys

import numpy as np
from PIL import Image
from pycnn import PyCNN
from scipy.signal import convolve2d

# PyCNN convolves, so the templates are turned by 180 degrees.
TEMPLATES = {{
)",
                                 arguments);
  for (const SingleTemplate& single : sequence.templates) text += pycnn_arguments(single);
  text += fmt::format("}}\n{}{}", pycnn_settle, python_controller(sequence.network));
  return {{{options.path, text}},
          {fmt::format("run it with: python3 {} {}", shell_word(options.path), arguments)}};
}

}  // namespace cellc

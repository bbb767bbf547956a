// The baseline of the ode rows: a network's first stage, stepped on every cell by forward Euler in floats on
// one thread. It is built with -O3 -march=native. It takes 3x3 templates and fixed or `copy` boundaries.
//
// usage: bench_dense_euler NETWORK INPUT OUTPUT STEP [TIME]
// Without TIME it runs until no output changes and every cell is held where it is.

#include <array>
#include <cmath>
#include <map>

#include "runtime/grid/picture_file.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"

namespace cellc {
namespace {

/// A plane inside a frame one cell wide.
struct Framed {
  Framed(const GrayPlane& plane, Boundary boundary)
      : boundary(boundary),
        cells({plane.width() + 2, plane.height() + 2}, static_cast<float>(boundary.value)) {
    for (int y = 0; y < plane.height(); ++y) std::copy_n(plane.row(y), plane.width(), row(y));
    refresh();
  }

  float* row(int y) { return cells.row(y + 1) + 1; }

  void refresh() {
    if (boundary.is_fixed()) return;
    const int width = cells.width() - 2;
    const int height = cells.height() - 2;
    for (int y = 0; y < height; ++y) {
      row(y)[-1] = row(y)[0];
      row(y)[width] = row(y)[width - 1];
    }
    std::copy_n(row(0) - 1, width + 2, row(-1) - 1);
    std::copy_n(row(height - 1) - 1, width + 2, row(height) - 1);
  }

  Boundary boundary;
  GrayPlane cells;
};

void add_template(const Matrix& matrix, Framed& source, int y, int width, float* __restrict sums) {
  std::array<float, 9> w{};
  for (int i = 0; i < 9; ++i) w[i] = static_cast<float>(matrix.at({i % 3 - 1, i / 3 - 1}));
  const float* __restrict above = source.row(y - 1);
  const float* __restrict here = source.row(y);
  const float* __restrict below = source.row(y + 1);
  if (std::count(w.begin(), w.end(), 0.0F) == 8 && w[4] != 0) {
    for (int x = 0; x < width; ++x) sums[x] += w[4] * here[x];
    return;
  }
  for (int x = 0; x < width; ++x) {
    sums[x] += w[0] * above[x - 1] + w[1] * above[x] + w[2] * above[x + 1] + w[3] * here[x - 1] +
               w[4] * here[x] + w[5] * here[x + 1] + w[6] * below[x - 1] + w[7] * below[x] +
               w[8] * below[x + 1];
  }
}

struct DenseLayer {
  const Layer* layer;
  GrayPlane constant;
  GrayPlane states;
  Framed outputs;
  Framed next;
};

DenseLayer prepare(const Layer& layer, const GrayPlane& image, Framed& input) {
  GrayPlane constant(image.size(), static_cast<float>(layer.bias));
  for (const Coupling& coupling : layer.control) {
    for (int y = 0; y < image.height(); ++y)
      add_template(coupling.matrix, input, y, image.width(), constant.row(y));
  }
  const auto* value = std::get_if<double>(&layer.initial);
  const GrayPlane states = value != nullptr ? GrayPlane(image.size(), static_cast<float>(*value)) : image;
  return {&layer, std::move(constant), states, {states, layer.boundary}, {states, layer.boundary}};
}

/// Returns whether any cell is unsaturated or on its way out of saturation.
bool step_layer(DenseLayer& dense, std::map<std::string, DenseLayer>& layers, float step) {
  const int width = dense.states.width();
  std::vector<float> row(width);
  float* __restrict sums = row.data();
  int restless = 0;
  for (int y = 0; y < dense.states.height(); ++y) {
    std::copy_n(dense.constant.row(y), width, sums);
    for (const Coupling& coupling : dense.layer->feedback) {
      add_template(coupling.matrix, layers.at(coupling.source).outputs, y, width, sums);
    }
    float* __restrict states = dense.states.row(y);
    float* __restrict outputs = dense.next.row(y);
    for (int x = 0; x < width; ++x) {
      const float before = states[x];
      restless |= static_cast<int>(std::abs(before) < 1) |
                  static_cast<int>(std::copysign(1.0F, before) * sums[x] < 1);
      states[x] = before + step * (sums[x] - before);
      outputs[x] = std::min(std::max(states[x], -1.0F), 1.0F);
    }
  }
  dense.next.refresh();
  return restless != 0;
}

void run_dense_euler(const std::vector<std::string>& arguments) {
  const Network network = parse_network(read_text_file(arguments.at(1)), arguments[1]);
  const GrayPlane image = to_gray(to_plane(read_picture(arguments.at(2)), network.inputs[0].kind).plane);
  const float step = std::stof(arguments.at(4));
  const std::int64_t steps = arguments.size() > 5 ? std::llround(std::stod(arguments[5]) / step) : -1;

  Framed input(image, network.inputs[0].boundary);
  std::map<std::string, DenseLayer> layers;
  for (const Layer& layer : network.layers) layers.emplace(layer.name, prepare(layer, image, input));
  for (std::int64_t done = 0; done != steps; ++done) {
    bool restless = false;
    for (auto& [name, layer] : layers) restless |= step_layer(layer, layers, step);
    for (auto& [name, layer] : layers) std::swap(layer.outputs, layer.next);
    if (steps < 0 && !restless) break;
  }
  write_file(arguments[3], encode_plane(saturate(layers.at(network.outputs[0].layer).states), arguments[3]));
}

}  // namespace
}  // namespace cellc

int main(int count, char** arguments) {
  cellc::run_dense_euler({arguments, arguments + count});
}

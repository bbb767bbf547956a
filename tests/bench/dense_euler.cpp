// The baseline of the ode rows: every cell stepped by forward Euler, in floats, on one thread, built with
// -O3 -march=native. To spare it work, each layer runs only once the layers before it have settled. It takes
// 3x3 templates and fixed or `copy` boundaries, and writes the last layer.
//
// usage: bench_dense_euler NETWORK INPUT OUTPUT STEP [TIME]
// Without TIME it runs until no output changes and every cell is held where it is.

#include <array>
#include <cmath>
#include <map>

#include "runtime/grid/picture_file.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/allocator.hpp"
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

class Stencil {
 public:
  explicit Stencil(const Matrix& matrix) {
    for (int i = 0; i < 9; ++i) w_[i] = static_cast<float>(matrix.at({i % 3 - 1, i / 3 - 1}));
  }

  float at(const float* cell, std::ptrdiff_t stride) const {
    return w_[0] * cell[-stride - 1] + w_[1] * cell[-stride] + w_[2] * cell[1 - stride] + w_[3] * cell[-1] +
           w_[4] * cell[0] + w_[5] * cell[1] + w_[6] * cell[stride - 1] + w_[7] * cell[stride] +
           w_[8] * cell[stride + 1];
  }

 private:
  std::array<float, 9> w_{};
};

void add_row(Stencil stencil, const float* __restrict source, int width, float* __restrict sums) {
  for (int x = 0; x < width; ++x) sums[x] += stencil.at(source + x, width + 2);
}

/// Returns whether any cell is unsaturated or on its way out of saturation.
[[gnu::noinline]] bool step_row(Stencil stencil, float step, int width, const float* __restrict outputs,
                                const float* __restrict constant, float* __restrict states,
                                float* __restrict next) {
  int restless = 0;
  for (int x = 0; x < width; ++x) {
    const float drive = constant[x] + stencil.at(outputs + x, width + 2);
    restless |= static_cast<int>(std::abs(outputs[x]) < 1) | static_cast<int>(outputs[x] * drive < 1);
    states[x] += step * (drive - states[x]);
    next[x] = std::min(std::max(states[x], -1.0F), 1.0F);
  }
  return restless != 0;
}

GrayPlane run_layer(const Layer& layer, const GrayPlane& image, std::map<std::string, Framed>& earlier,
                    float step, std::int64_t steps) {
  Matrix own;
  GrayPlane constant(image.size(), static_cast<float>(layer.bias));
  for (const auto* couplings : {&layer.feedback, &layer.control}) {
    for (const auto& [source, matrix] : *couplings) {
      if (source == layer.name) own = matrix;
      for (int y = 0; source != layer.name && !matrix.weights().empty() && y < image.height(); ++y) {
        add_row(Stencil(matrix), earlier.at(source).row(y), image.width(), constant.row(y));
      }
    }
  }
  const Stencil stencil(own);
  const auto* value = std::get_if<double>(&layer.initial);
  GrayPlane states = value != nullptr ? GrayPlane(image.size(), static_cast<float>(*value)) : image;
  Framed outputs(states, layer.boundary);
  Framed next = outputs;
  for (std::int64_t done = 0; done != steps; ++done) {
    bool restless = false;
    for (int y = 0; y < image.height(); ++y) {
      restless |=
          step_row(stencil, step, image.width(), outputs.row(y), constant.row(y), states.row(y), next.row(y));
    }
    next.refresh();
    std::swap(outputs, next);
    if (steps < 0 && !restless) break;
  }
  earlier.emplace(layer.name, std::move(outputs));
  return states;
}

void run_dense_euler(const std::vector<std::string>& arguments) {
  const Network network = parse_network(read_text_file(arguments.at(1)), arguments[1]);
  const GrayPlane image = to_gray(to_plane(read_picture(arguments.at(2)), network.inputs[0].kind).plane);
  const float step = std::stof(arguments.at(4));
  const std::int64_t steps = arguments.size() > 5 ? std::llround(std::stod(arguments[5]) / step) : -1;

  std::map<std::string, Framed> planes;
  planes.emplace(network.inputs[0].name, Framed(image, network.inputs[0].boundary));
  GrayPlane states;
  for (const Layer& layer : network.layers) states = run_layer(layer, image, planes, step, steps);
  write_file(arguments[3], encode_plane(saturate(states), arguments[3]));
}

}  // namespace
}  // namespace cellc

int main(int count, char** arguments) {
  cellc::tune_allocator_for_planes();
  cellc::run_dense_euler({arguments, arguments + count});
}

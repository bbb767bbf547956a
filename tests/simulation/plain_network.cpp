#include "tests/simulation/plain_network.hpp"

#include <cmath>
#include <map>

namespace cellc {
namespace {

using Fields = std::map<std::string, std::vector<double>>;

Fields starting_fields(const Network& network, const std::vector<Plane>& inputs) {
  Fields fields;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const GrayPlane gray = to_gray(inputs[i]);
    fields[network.inputs[i].name].assign(gray.values().begin(), gray.values().end());
  }
  for (const Layer& layer : network.layers) {
    const auto* input = std::get_if<std::string>(&layer.initial);
    fields[layer.name] =
        input != nullptr ? fields[*input]
                         : std::vector<double>(size_of(inputs[0]).cells(), std::get<double>(layer.initial));
  }
  return fields;
}

std::vector<double> plain_sums(const Network& network, const Layer& layer, const Fields& fields, Size size) {
  std::vector<double> sums(size.cells(), layer.bias);
  for (const auto* couplings : {&layer.feedback, &layer.control}) {
    for (const Coupling& coupling : *couplings) {
      const Boundary boundary = network.boundary_of(coupling.source);
      const double* source = fields.at(coupling.source).data();
      for (const Weight& weight : coupling.matrix.weights()) {
        for (int cell = 0; cell < size.cells(); ++cell) {
          const int x = boundary.resolve(cell % size.width + weight.offset.dx, size.width);
          const int y = boundary.resolve(cell / size.width + weight.offset.dy, size.height);
          sums[cell] += weight.value *
                        (x < 0 || y < 0 ? boundary.value : std::clamp(source[y * size.width + x], -1.0, 1.0));
        }
      }
    }
  }
  return sums;
}

GrayPlane field_as_plane(const std::vector<double>& field, Size size) {
  GrayPlane plane(size);
  std::ranges::copy(field, plane.values().begin());
  return plane;
}

Boundary random_boundary(Random& random) {
  const std::vector<Boundary> kinds{Boundary::off(), Boundary::on(), Boundary::fixed(0), Boundary::wrap(),
                                    Boundary::copy()};
  return kinds[random.below(5)];
}

Matrix random_matrix(Random& random) {
  const int radius = random.between(0, 3);
  std::vector<Weight> weights(random.between(1, 4));
  for (Weight& weight : weights) {
    weight = {{random.between(-radius, radius), random.between(-radius, radius)},
              random.between(-6, 6) / 4.0};
  }
  return Matrix::of(weights);
}

}  // namespace

std::vector<GrayPlane> integrate_plainly(const Network& network, const std::vector<Plane>& inputs,
                                         double time) {
  const Size size = size_of(inputs[0]);
  const int steps = static_cast<int>(std::ceil(time / 0.02));
  const double h = time / steps;
  Fields now = starting_fields(network, inputs);
  for (int step = 0; step < steps; ++step) {
    Fields next = now;
    Fields probe = now;
    for (const auto& [share, ahead] :
         {std::pair{1 / 6.0, 0.5}, {1 / 3.0, 0.5}, {1 / 3.0, 1.0}, {1 / 6.0, 0.0}}) {
      Fields next_probe = now;
      for (const Layer& layer : network.layers) {
        const std::vector<double> sums = plain_sums(network, layer, probe, size);
        const double* state = probe[layer.name].data();
        double* result = next[layer.name].data();
        double* guess = next_probe[layer.name].data();
        for (int cell = 0; cell < size.cells(); ++cell) {
          const double slope = (sums[cell] - state[cell] / layer.resistance) / layer.capacitance;
          result[cell] += share * h * slope;
          guess[cell] += ahead * h * slope;
        }
      }
      probe = next_probe;
    }
    now = next;
  }
  std::vector<GrayPlane> states;
  states.reserve(network.layers.size());
  for (const Layer& layer : network.layers) states.push_back(field_as_plane(now[layer.name], size));
  return states;
}

std::vector<BitPlane> iterate_plainly(const Network& network, const std::vector<Plane>& inputs, int steps) {
  const Size size = size_of(inputs[0]);
  Fields now = starting_fields(network, inputs);
  for (int step = 0; step < steps; ++step) {
    Fields next = now;
    for (const Layer& layer : network.layers) {
      next[layer.name] = plain_sums(network, layer, now, size);
      for (double& sum : next[layer.name]) sum = sum >= 0 ? 1 : -1;
    }
    now = next;
  }
  std::vector<BitPlane> outputs;
  outputs.reserve(network.layers.size());
  for (const Layer& layer : network.layers) outputs.push_back(to_bits(field_as_plane(now[layer.name], size)));
  return outputs;
}

Network random_network(Random& random) {
  Network network{.inputs = {{"u", PlaneKind::gray, random_boundary(random)}}};
  std::vector<std::string> names{"a", "b", "c"};
  names.resize(random.between(1, 3));
  for (const std::string& name : names) {
    Layer layer{.name = name,
                .resistance = random.between(1, 3) / 2.0,
                .capacitance = random.between(2, 6) / 2.0,
                .bias = random.between(-4, 4) / 4.0,
                .initial = random.chance(0.5) ? StateSource("u") : StateSource(random.between(-3, 3) / 2.0),
                .boundary = random_boundary(random)};
    for (const std::string& source : names) {
      if (random.chance(0.7)) layer.feedback.push_back({source, random_matrix(random)});
    }
    if (random.chance(0.7)) layer.control.push_back({"u", random_matrix(random)});
    network.layers.push_back(layer);
    network.outputs.push_back({name, name});
  }
  network.schedule = {{step::Settle{names}}};
  return network;
}

Network single_layer(const Matrix& feedback, const Matrix& control, double bias, StateSource initial,
                     Boundary boundary) {
  return {.inputs = {{"u", PlaneKind::gray, boundary}},
          .layers = {{.name = "y",
                      .bias = bias,
                      .initial = std::move(initial),
                      .boundary = boundary,
                      .feedback = {{"y", feedback}},
                      .control = {{"u", control}}}},
          .schedule = {{step::Settle{{"y"}}}},
          .outputs = {{"y", "y"}}};
}

}  // namespace cellc

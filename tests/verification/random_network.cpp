#include "tests/verification/random_network.hpp"

#include <string>

namespace cellc {
namespace {

template <typename Value>
Value one_of(std::initializer_list<Value> values, Random& random) {
  return values.begin()[random.below(static_cast<int>(values.size()))];
}

std::vector<Weight> random_weights(int count, int low, int high, Random& random) {
  std::vector<Weight> weights;
  weights.reserve(count);
  for (int i = 0; i < count; ++i) {
    const Offset offset{random.between(-1, 1), random.between(-1, 1)};
    if (offset != Offset{}) weights.push_back({offset, static_cast<double>(random.between(low, high))});
  }
  return weights;
}

Boundary random_boundary(Boundary usual, Random& random) {
  if (!usual.is_fixed() || random.chance(0.5)) return usual;
  return one_of({Boundary::off(), Boundary::on(), Boundary::fixed(0), Boundary::copy()}, random);
}

Layer random_layer(int index, int count, Boundary boundary, Random& random) {
  Layer layer{.name = "layer" + std::to_string(index),
              .resistance = one_of({1.0, 1.0, 1.0, 2.0}, random),
              .capacitance = one_of({1.0, 0.2, 5.0}, random),
              .bias = random.between(-3, 3) + one_of({0.5, 0.5, 0.25, 0.0}, random),
              .initial = one_of<StateSource>({-1.0, -1.0, 1.0, 1.0, 0.0, "image", "image"}, random),
              .boundary = random_boundary(boundary, random)};
  std::vector<Weight> own =
      random_weights(random.chance(0.4) ? 3 : 0, random.chance(0.9) ? 1 : -1, 2, random);
  own.push_back({{}, one_of({1.0, 1.0, 1.0, 2.0, 3.0, 0.75}, random) / layer.resistance});
  layer.feedback.push_back({layer.name, Matrix::of(own)});
  for (int other = 0; other < count; ++other) {
    if (other == index || !random.chance(other < index ? 0.8 : 0.15)) continue;
    std::vector<Weight> weights = random_weights(random.below(3), -2, 2, random);
    weights.push_back({{}, static_cast<double>(random.between(-3, 3))});
    layer.feedback.push_back({"layer" + std::to_string(other), Matrix::of(weights)});
  }
  std::vector<Weight> control = random_weights(random.below(4), -2, 2, random);
  control.push_back({{}, static_cast<double>(random.between(-4, 4))});
  layer.control.push_back({"image", Matrix::of(control)});
  return layer;
}

}  // namespace

Network random_network(Random& random) {
  const Boundary boundary =
      one_of({Boundary::off(), Boundary::on(), Boundary::wrap(), Boundary::copy()}, random);
  Network network{.inputs = {{"image", PlaneKind::binary, random_boundary(boundary, random)}}};
  const int count = random.between(1, 3);
  for (int index = 0; index < count; ++index) {
    const Layer& layer = network.layers.emplace_back(random_layer(index, count, boundary, random));
    if (index > 0 && random.chance(0.15)) network.schedule.push_back({step::Load{{{layer.name, "layer0"}}}});
    auto* stage =
        network.schedule.empty() ? nullptr : std::get_if<step::Settle>(&network.schedule.back().action);
    if (stage != nullptr && random.chance(0.6)) {
      stage->layers.push_back(layer.name);
    } else {
      network.schedule.push_back({step::Settle{{layer.name}}});
    }
  }
  const std::string& last = network.layers.back().name;
  if (random.chance(0.15)) network.schedule = {{step::Repeat{random.between(2, 4), network.schedule}}};
  network.outputs = {{"result", last}};
  return network;
}

}  // namespace cellc

#include "runtime/network/analysis.hpp"

#include "runtime/network/race_freedom.hpp"
#include "runtime/simulation/simulate.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

Matrix own_cell(double weight) {
  return Matrix::of({{{}, weight}});
}

Network hole_finder() {
  const Matrix plus({{0, 1, 0}, {1, 1, 1}, {0, 1, 0}});
  return {.inputs = {{"image"}},
          .layers = {{.name = "reached",
                      .bias = -1,
                      .feedback = {{"reached", plus}},
                      .control = {{"image", own_cell(-4)}}},
                     {.name = "holes",
                      .bias = -1,
                      .feedback = {{"reached", own_cell(-1)}, {"holes", own_cell(1)}},
                      .control = {{"image", own_cell(-1)}}}},
          .schedule = {{step::Settle{{"reached", "holes"}}}},
          .outputs = {{"holes", "holes"}}};
}

}  // namespace

TEST_CASE("layers get the paper's classes, and their robustness") {
  const Network network = hole_finder();
  CHECK(to_string(classify_layers(network)[0]) == "propagation, feedforward, symmetric");
  CHECK(to_string(classify_layers(network)[1]) == "linear threshold, feedforward");
  CHECK(least_margin(network, network.layers[0]) == 1);
  CHECK(robustness(network.layers[0], 1) == doctest::Approx(0.1));
}

TEST_CASE("the settling time is that of the slowest crossing") {
  Network network = hole_finder();
  Layer& gate = network.layers[1];
  gate.capacitance = 3;
  gate.initial = -4.0;
  network.schedule = {{step::Settle{{"holes"}}}};
  CHECK(simulate(network, {BitPlane({1, 1})}, {.tolerance = 1e-6}).time ==
        doctest::Approx(settling_time(gate, 1)).epsilon(0.01));
}

TEST_CASE("a propagation races with what feeds it in both senses") {
  Network network = hole_finder();
  const std::optional<RaceFreeStage> stage = find_race_freedom(Wiring(network), {1, 0});
  REQUIRE(stage);
  CHECK(stage->groups.at(0).layers == std::vector{0});
  CHECK(stage->gates == std::vector{1});

  network.layers[1].feedback = {{"reached", Matrix({{1, -1, 0}})}, {"holes", Matrix({{1, 1, 1}})}};
  CHECK_FALSE(find_race_freedom(Wiring(network), {0, 1}));
  CHECK(find_race_freedom(Wiring(network), {1}));
}

}  // namespace cellc

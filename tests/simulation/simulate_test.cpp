#include "runtime/simulation/simulate.hpp"

#include <tbb/global_control.h>

#include <cmath>

#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"
#include "tests/simulation/plain_network.hpp"

namespace cellc {
namespace {

Matrix centre(double weight) {
  return Matrix::of({{{}, weight}});
}

Matrix cross(double middle, double arm) {
  return Matrix({{0, arm, 0}, {arm, middle, arm}, {0, arm, 0}});
}

/// The classic hole filler.
Network hole_filler() {
  return single_layer(cross(3, 1), centre(4), -1, 1.0, Boundary::off());
}

BitPlane settled(const Network& network, const Plane& input, const SimulationOptions& options = {}) {
  return std::get<BitPlane>(simulate(network, {input}, options).outputs[0]);
}

double greatest_difference(const GrayPlane& a, const GrayPlane& b) {
  double greatest = 0;
  for (std::size_t i = 0; i < a.values().size(); ++i) {
    greatest = std::max<double>(greatest, std::abs(a.values()[i] - b.values()[i]));
  }
  return greatest;
}

Size awkward_size(Random& random) {
  const std::vector<Size> sizes{{1, 1},  {1, 9},  {2, 3},  {33, 9}, {63, 2},
                                {64, 3}, {65, 2}, {7, 17}, {194, 1}};
  return sizes[random.below(static_cast<int>(sizes.size()))];
}

/// A layer whose weights on its neighbours are positive, with any self weight from 1/R up, and ties.
Network random_cooperative_layer(Random& random) {
  std::vector<Weight> feedback{{{}, 1.0 + random.between(0, 2)}};
  for (int i = random.between(1, 4); i > 0; --i)
    feedback.push_back({{random.between(-2, 2), random.between(-2, 2)}, 1});
  const std::vector<StateSource> starts{-1.0, 1.0, "u"};
  const std::vector<Boundary> boundaries{Boundary::off(), Boundary::on(), Boundary::wrap(), Boundary::copy()};
  return single_layer(Matrix::of(feedback), Matrix::of({{{random.between(-1, 1), 0}, 2}, {{0, 1}, -1}}),
                      random.between(-3, 3), starts[random.below(3)], boundaries[random.below(4)]);
}

}  // namespace

TEST_CASE("random coupled layers follow a plain integrator") {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const Network network = random_network(random);
    const std::vector<Plane> inputs{noise_image(awkward_size(random), 0.5, random)};
    const std::vector<GrayPlane> expected = integrate_plainly(network, inputs, 2);
    on_each_vector_target([&] {
      for (const auto& [tolerance, allowed] : {std::pair{1e-3, 0.02}, {1e-5, 0.001}}) {
        const auto states =
            simulate(network, inputs, {.tolerance = tolerance, .until = 2, .keep_states = true}).states;
        for (std::size_t i = 0; i < states.size(); ++i)
          CHECK(greatest_difference(states[i], expected[i]) < allowed);
      }
    });
  }
}

TEST_CASE("random discrete-time networks follow a plain iteration") {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    Network network = random_network(random);
    network.discrete_time = true;
    const std::vector<Plane> inputs{
        noise_image(trial % 10 == 0 ? Size{200, 9} : awkward_size(random), 0.5, random)};
    const int steps = random.between(1, 8);
    const std::vector<BitPlane> expected = iterate_plainly(network, inputs, steps);
    on_each_vector_target([&] {
      const std::vector<Plane> outputs = simulate(network, inputs, {.steps = steps}).outputs;
      for (std::size_t i = 0; i < outputs.size(); ++i) CHECK(std::get<BitPlane>(outputs[i]) == expected[i]);
    });
  }
}

TEST_CASE("going straight to the result gives what integrating gives") {
  Random random(3);
  int went_straight = 0;
  for (int trial = 0; trial < 200; ++trial) {
    CAPTURE(trial);
    const Network network = random_cooperative_layer(random);
    const Plane image =
        noise_image(trial % 20 == 0 ? Size{130, 260} : awkward_size(random), random.uniform(), random);
    const SimulationResult direct = simulate(network, {image});
    if (direct.time > 0) continue;
    ++went_straight;
    CHECK(to_bits(direct.outputs[0]) == settled(network, image, {.tolerance = 1e-3}));
  }
  CHECK(went_straight > 120);
}

TEST_CASE("a race is integrated, and its result follows the capacitances") {
  // "late" latches if "early" stays on for long enough.
  Network network{
      .inputs = {{"u"}},
      .layers = {{.name = "early", .bias = -1, .initial = 1.0, .feedback = {{"early", centre(1)}}},
                 {.name = "late", .bias = 2, .feedback = {{"early", centre(2)}, {"late", centre(2)}}}},
      .schedule = {{step::Settle{{"early", "late"}}}},
      .outputs = {{"late", "late"}}};
  network.layers[0].capacitance = 10;
  CHECK(settled(network, plane_from_text(".")) == plane_from_text("#"));
  network.layers[0].capacitance = 0.01;
  CHECK(settled(network, plane_from_text(".")) == plane_from_text("."));
}

TEST_CASE("a wave runs the whole of a corridor, under every engine and thread count") {
  const BitPlane walls = serpentine_image({150, 141});
  CHECK(settled(hole_filler(), walls) == walls);
  CHECK(settled(hole_filler(), walls, {.sign_equation = true}) == walls);
  CHECK(settled(hole_filler(), walls, {.tolerance = 1e-2}) == walls);

  Random random(4);
  const std::vector<Plane> noise{noise_image({520, 400}, 0.4, random)};
  const SimulationOptions transient{.until = 3, .keep_states = true};
  const SimulationResult shared = simulate(hole_filler(), noise, transient);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(simulate(hole_filler(), noise, transient).states == shared.states);
}

TEST_CASE("a large torus that repeats a small one goes through the same states") {
  Random random(5);
  for (const int radius : {0, 1, 8, 11}) {
    CAPTURE(radius);
    const Matrix lopsided = Matrix::of({{{0, -radius}, 1.5}, {{radius, radius}, -1}, {{-1, 0}, 0.5}});
    Network network = single_layer(lopsided, centre(0.5), 0, "u", Boundary::wrap());
    network.layers.push_back({.name = "z", .boundary = Boundary::wrap(), .feedback = {{"y", lopsided}}});
    network.schedule = {{step::Settle{{"y", "z"}}}};
    const BitPlane motif = noise_image({13, 23}, 0.5, random);
    BitPlane repeated({13 * 9, 23 * 35});
    for (int y = 0; y < repeated.height(); ++y) {
      for (int x = 0; x < repeated.width(); ++x) repeated.set(x, y, motif.at(x % 13, y % 23));
    }
    const SimulationOptions options{.until = 2, .keep_states = true};
    const GrayPlane small = simulate(network, {motif}, options).states[1];
    GrayPlane expected(repeated.size());
    for (int y = 0; y < expected.height(); ++y) {
      for (int x = 0; x < expected.width(); ++x) expected.set(x, y, small.at(x % 13, y % 23));
    }
    CHECK(greatest_difference(simulate(network, {repeated}, options).states[1], expected) < 1e-4);
  }
}

TEST_CASE("an observer of one cell sees what an observer of the grid sees there") {
  Random random(6);
  const std::vector<Plane> noise{noise_image({70, 30}, 0.3, random)};
  const auto trace = [&](std::optional<Offset> cell, Offset place) {
    std::vector<float> seen;
    const auto observer = [&](double, const std::vector<GrayPlane>& states) {
      seen.push_back(states[0].at(place.dx, place.dy));
    };
    simulate(hole_filler(), noise, {.observer = observer, .observed_cell = cell});
    return seen;
  };
  CHECK(trace(Offset{45, 19}, {0, 0}) == trace(std::nullopt, {45, 19}));
  CHECK_CONTAINS(message_of<InputError>([&] { trace(Offset{70, 0}, {}); }), "outside the grid");
}

TEST_CASE("a sleeping tile's states keep relaxing") {
  const Network network = single_layer(centre(1), centre(4), 0, 1.0, Boundary::off());
  const auto states =
      simulate(network, {BitPlane({40, 9}, true)}, {.until = 1.5, .keep_states = true}).states;
  CHECK(states[0].at(39, 8) == doctest::Approx(5 - 4 * std::exp(-1.5)));
}

TEST_CASE("a slow layer leaves saturation on time, after a fast one has long been at rest") {
  Network network = hole_filler();
  network.layers.push_back(
      {.name = "slow", .capacitance = 1e6, .initial = -9.0, .feedback = {{"y", centre(3)}}});
  network.schedule = {{step::Settle{{"y", "slow"}}}};
  const auto states =
      simulate(network, {serpentine_image({40, 21})}, {.until = 2e6, .keep_states = true}).states;
  CHECK(states[1].at(0, 0) == doctest::Approx(3 - 12 * std::exp(-2)).epsilon(1e-3));
}

TEST_CASE("R and C only scale time") {
  Network network = single_layer(cross(3e-3, 1e-3), centre(4e-3), -1e-3, 1.0, Boundary::off());
  network.layers[0].resistance = 1e3;
  network.layers[0].capacitance = 1e-9;
  const std::vector<Plane> image{serpentine_image({9, 9})};
  const SimulationResult scaled = simulate(network, image, {.tolerance = 1e-3});
  const SimulationResult plain = simulate(hole_filler(), image, {.tolerance = 1e-3});
  CHECK(scaled.outputs == plain.outputs);
  CHECK(scaled.time * 1e6 == doctest::Approx(plain.time).epsilon(0.02));
}

TEST_CASE("diffusion settles to gray") {
  const Network network = single_layer(cross(-3, 1), {}, 0, "u", Boundary::copy());
  const auto gray = std::get<GrayPlane>(simulate(network, {plane_from_text("#.../#...")}).outputs[0]);
  CHECK(greatest_difference(gray, GrayPlane({4, 2}, -0.5)) < 0.005);
}

TEST_CASE("mismatch is each cell's own, within its bound, and follows its seed") {
  const Network network = single_layer(centre(0.5), centre(1.5), 1, 1.0, Boundary::off());
  const auto states = [&](std::uint64_t seed) {
    const SimulationOptions options{.until = 30, .mismatch = {0.1, 0.2, seed}, .keep_states = true};
    return simulate(network, {BitPlane({40, 20}, true)}, options).states[0];
  };
  CHECK(greatest_difference(states(1), GrayPlane({40, 20}, 3)) > 0.2);
  CHECK(greatest_difference(states(1), GrayPlane({40, 20}, 3)) <= 0.3);
  CHECK(states(1) == states(1));
  CHECK(states(1) != states(2));
}

TEST_CASE("what never settles is refused, by layer") {
  const Network ring{.inputs = {{"u"}},
                     .layers = {{.name = "p", .feedback = {{"p", centre(2)}, {"q", centre(-2)}}},
                                {.name = "q", .feedback = {{"p", centre(2)}, {"q", centre(2)}}},
                                {.name = "calm", .bias = 1, .feedback = {{"calm", centre(1)}}}},
                     .schedule = {{step::Settle{{"p", "q", "calm"}}}},
                     .outputs = {{"p", "p"}}};
  const BitPlane image({3, 3});
  CHECK_CONTAINS(message_of<Refusal>([&] { settled(ring, image); }), "'p', 'q' never settled");
  CHECK_CONTAINS(message_of<Refusal>([&] { settled(ring, image, {.sign_equation = true}); }), "period 4");
}

TEST_CASE("loops count their passes, or report their period") {
  Network network{
      .inputs = {{"u"}},
      .layers = {{.name = "x", .initial = "u", .boundary = Boundary::wrap()},
                 {.name = "next", .feedback = {{"next", centre(1)}, {"x", Matrix::of({{{-1, 0}, 1}})}}}},
      .outputs = {{"x", "x"}}};
  const std::vector<Step> pass{{step::Settle{{"next"}}}, {step::Load{{{"x", "next"}}}}};
  network.schedule = {{step::Repeat{3, pass}}};
  CHECK(settled(network, plane_from_text("#....")) == plane_from_text("...#."));
  network.schedule = {{step::UntilStable{{"x"}, pass}}};
  CHECK_CONTAINS(message_of<Refusal>([&] { settled(network, plane_from_text("#....")); }), "period 5");
  network.layers[0].boundary = Boundary::on();
  CHECK(settled(network, plane_from_text(".....")) == plane_from_text("#####"));
}

TEST_CASE("what cannot be simulated rightly is refused") {
  Network network = hole_filler();
  network.max_size = {4, 4};
  CHECK_CONTAINS(message_of<InputError>([&] { settled(network, BitPlane({5, 2})); }), "only up to 4x4");
  const Network huge = single_layer(centre(1), centre(1e12), 1, -1.0, Boundary::off());
  CHECK_CONTAINS(message_of<InputError>([&] { settled(huge, BitPlane({1, 1})); }), "limit of 2^28");
}

}  // namespace cellc

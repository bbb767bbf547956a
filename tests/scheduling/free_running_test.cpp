#include <fmt/core.h>

#include <cstdlib>

#include "compiler/api/run.hpp"
#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

Program library_program(const std::string& name, const ProgramOptions& options = {}) {
  return load_program(source_folder() / "rules" / name, options);
}

Network without_controller(const Program& program, std::optional<Size> max_size = {}) {
  return compile(program, {.target = Target::free_running, .max_size = max_size});
}

void check_like_automaton(const Program& program, const Network& network, const std::vector<Plane>& inputs,
                          const SimulationOptions& options = {}) {
  REQUIRE(network.schedule.size() == 1);
  const std::vector<Plane> expected = run(program, inputs, {.engine = Engine::ca});
  const std::vector<Plane> got = simulate(network, inputs, options).outputs;
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(to_bits(got[i]) == to_bits(expected[i]));
}

std::vector<Plane> soup_for(const Program& program, Size size, Random& random) {
  std::vector<Plane> inputs(inputs_of(program).size());
  for (Plane& input : inputs) input = noise_image(size, 0.35, random);
  return inputs;
}

TEST_CASE("iterated rules keep step for 100 generations without a clock") {
  const ProgramOptions torus{.boundary = Boundary::wrap(), .steps = 100};
  Random random(8);
  for (const Program& program :
       {program_from_rule_string("B3/S23", torus), program_from_rule_string("B36/S23", torus),
        program_from_rule_string("W110", torus), library_program("brians_brain.ca"),
        library_program("projection.ca")}) {
    INFO(program.name);
    const Network network = without_controller(program);
    const std::vector<Plane> inputs = soup_for(program, {64, 64}, random);
    check_like_automaton(program, network, inputs);
    // With mismatch some cell is always switching, so the full grid takes minutes.
    const Size size = std::getenv("CELLC_LONG_TESTS") != nullptr ? Size{64, 64} : Size{16, 8};
    check_like_automaton(program, network, soup_for(program, size, random),
                         {.tolerance = 0.05, .mismatch = {.capacitance = 0.2}});
  }
  CHECK(without_controller(library_program("life.ca")).layers.size() == 7);
}

TEST_CASE("the counter waits over the whole radius, under every boundary") {
  Random random(9);
  for (const std::string_view boundary : {"off", "on", "wrap", "copy"}) {
    for (const std::string_view body : {
             "input a\nrepeat 5 { a = a[2, -1] xor a.s }\noutput a",
             "input a, b\nrepeat 4 { a, b = b.e, a xor any(b, hex) }\noutput a\noutput c = a.n and not b",
             "input a, m\nx = a and a.e\nrepeat until stable { x = x or x.w and m }\noutput x",
             "input a\nx = off\nrepeat 3 { x = not x xor a }\noutput x",
             "input a\nrepeat 0 { a = a.e }\noutput a",
         }) {
      const Program program = program_from_text({"loop.ca", fmt::format("boundary {}\n{}", boundary, body)});
      INFO(std::string(boundary), "\n", std::string(body));
      const Network network = without_controller(program);
      for (const Size size : {Size{13, 9}, Size{1, 1}, Size{2, 5}}) {
        check_like_automaton(program, network, soup_for(program, size, random),
                             {.mismatch = {.capacitance = 0.3}});
      }
    }
  }
}

TEST_CASE("the counter needs its larger capacitor") {
  const Program life = library_program("life.ca", {.settings = {{"steps", 10}}});
  Network hurried = without_controller(life);
  for (Layer& layer : hurried.layers) layer.capacitance = layer.capacitance > 1 ? 0.3 : 1;
  Random random(10);
  const std::vector<Plane> soup = soup_for(life, {16, 16}, random);
  CHECK(simulate(hurried, soup).outputs != run(life, soup, {.engine = Engine::ca}));
}

TEST_CASE("cascaded propagation is right in one stage on the deepest corridors") {
  for (const char* name : {"holed_objects.ca", "large_objects.ca"}) {
    INFO(std::string(name));
    const Program program = library_program(name);
    const Network network = without_controller(program, Size{64, 64});
    for (const BitPlane& corridor : {serpentine_image({64, 64}), staircase_image({64, 64})}) {
      check_like_automaton(program, network, {corridor});
      Network hurried = network;
      for (Layer& layer : hurried.layers) layer.capacitance = std::min(layer.capacitance, 100.0);
      CHECK(simulate(hurried, {corridor}).outputs != run(program, {corridor}, {.engine = Engine::ca}));
    }
    Random random(11);
    check_like_automaton(program, network, {noise_image({50, 64}, 0.45, random)});
    CHECK_CONTAINS(message_of<InputError>([&] { simulate(network, {BitPlane(Size{65, 64})}); }),
                   "the image is 65x64, and this network is right only up to 64x64");
  }
}

TEST_CASE("what needs a controller is refused with the reason") {
  const auto refusal = [](const std::string& text) {
    return message_of<Refusal>([&] { without_controller(program_from_text({"r.ca", text}), Size{8, 8}); });
  };
  CHECK_CONTAINS(
      refusal("input a\nrepeat 3 {\n a = propagate(from: a.n, through: not a, along: moore)\n}\noutput a"),
      "r.ca:3: no free-running network: propagation inside a loop");
  CHECK_CONTAINS(refusal("input a\nrepeat 3 { repeat 2 { a = a.e xor a } }\noutput a"),
                 "a loop inside a loop");
  CHECK_CONTAINS(refusal("input a\nrepeat 3 { a = a.e xor a }\nrepeat 2 { a = a.n xor a }\noutput a"),
                 "a loop beside a loop");
  CHECK_CONTAINS(message_of<InputError>([] { without_controller(library_program("holed_objects.ca")); }),
                 "give --max-size WxH");
}

TEST_CASE("a fixed point that becomes a loop runs free only with nothing but gates beside it") {
  const auto beside_loop = [](const std::string& other) {
    return program_from_text(
        {"r.ca", "input a\ngrow p = a or (p.s xor p.e).n or (p.s and p.e).n\n" + other + "\noutput p, q"});
  };
  const auto refusal = [&](const std::string& other) {
    return message_of<Refusal>([&] { without_controller(beside_loop(other), Size{8, 8}); });
  };
  const Program gates = beside_loop("q = p xor a");
  check_like_automaton(gates, without_controller(gates), {plane_from_text("...#/..../....")});
  const std::string cause =
      "no free-running network: a fixed point that fits no propagation layer is a loop, and ";
  CHECK_CONTAINS(refusal("layer q { A = 2; B(a) = 3 }"),
                 "r.ca:3: " + cause + "a hand-written layer beside it");
  CHECK_CONTAINS(refusal("q = propagate(from: a, along: {e})"), cause + "other propagation stands beside it");
}

TEST_CASE("the latches and the counter are held to a chip's limits too") {
  const Program program = program_from_text({"r.ca", "input a\nrepeat 3 { a = a xor a.n }\noutput a"});
  CHECK(message_of<Refusal>([&] { compile(program, {.target = Target::free_running, .max_reads = 2}); }) ==
        "no network was found within the limits: the best for the free-running layer 'a_state' has a layer "
        "that reads 3 planes (--max-reads 2)");
}

}  // namespace
}  // namespace cellc

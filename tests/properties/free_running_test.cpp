#include "compiler/api/run.hpp"
#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/random_program.hpp"

namespace cellc {
namespace {

TEST_CASE("a random program that needs no controller does what its rule does") {
  constexpr Size largest{7, 5};
  int cascades = 0;
  int loops = 0;
  for (int seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const bool with_loops = seed % 2 == 0;
    const std::string text = random_program(random, {.loops = with_loops, .fixed_points = !with_loops});
    INFO("seed ", seed, ":\n", text);
    const Program program = program_from_text({"random.ca", text});
    Network network;
    try {
      network = compile(program, {.target = Target::free_running, .effort = 0, .max_size = largest});
    } catch (const Refusal& refusal) {
      CHECK_CONTAINS(refusal.what(), "no free-running network: ");
      continue;
    }
    REQUIRE(network.schedule.size() == 1);
    loops += std::holds_alternative<step::FreeRun>(network.schedule[0].action) ? 1 : 0;
    cascades += network.max_size ? 1 : 0;

    std::vector<Plane> inputs(network.inputs.size());
    for (Plane& input : inputs) input = noise_image(largest, random.uniform(), random);
    CHECK(simulate(network, inputs, {.tolerance = default_tolerance}).outputs ==
          run(program, inputs, {.engine = Engine::ca}));
  }
  CHECK(loops >= 10);
  CHECK(cascades >= 3);
}

}  // namespace
}  // namespace cellc

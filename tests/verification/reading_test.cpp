// What the prover takes a network to mean is held against the integrator, on networks that no compiler made.
#include "compiler/explanation/reading.hpp"

#include "compiler/explanation/rule_printer.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/verification/proof.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/simulation/simulate.hpp"
#include "tests/harness/harness.hpp"
#include "tests/verification/random_network.hpp"

namespace cellc {

TEST_CASE("a reading with no doubt left is what the network does, and prints as a rule that is proved") {
  int read = 0;
  int waves = 0;

  for (int seed = 1; seed <= 600; ++seed) {
    Random random(seed);
    const Network network = random_network(random);
    const Reading reading = read_and_check(network);
    if (!reading.obstacles.empty() || !reading.obligations.empty()) continue;
    ++read;
    const std::string text = print_rule(reading.graph);
    waves += text.contains("grow") || text.contains("propagate") ? 1 : 0;
    INFO("seed ", seed, "\n", text, format_network(network));
    const Rule rule = lower_rule({"read.ca", text});
    CHECK(prove(rule, network).gaps.empty());
    for (const Size size : {Size{1, 1}, Size{2, 3}, Size{12, 9}, Size{9, 12}}) {
      const std::vector<Plane> image{noise_image(size, 0.1 + 0.8 * random.uniform(), random)};
      const SimulationOptions uneven{.tolerance = default_tolerance,
                                     .mismatch = {.capacitance = 0.8, .seed = random.bits()}};
      REQUIRE(simulate(network, image, uneven).outputs == run_rule(rule, image));
    }
  }
  CHECK(read >= 200);
  CHECK(waves >= 30);
}

}  // namespace cellc

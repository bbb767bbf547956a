// Under any limits that gates of two inputs can meet, a random program compiles, keeps to them and stays
// right.

#include "tests/harness/random_program.hpp"
#include "tests/properties/seeds.hpp"
#include "tests/scheduling/compile_support.hpp"

namespace cellc {
namespace {

CompileOptions random_chip_limits(Random& random) {
  CompileOptions options{.effort = 0};
  if (random.chance(0.4)) options.min_robustness = 0.01 * random.between(1, 12);
  if (random.chance(0.4)) options.max_radius = 1;
  if (random.chance(0.4)) options.max_weight = random.between(1, 7);
  if (random.chance(0.4)) options.max_reads = random.between(2, 4);
  return options;
}

std::string fault_under_limits(const std::string& program, const CompileOptions& options) try {
  const Rule rule = rule_from_text(program);
  const Network network = compile(rule, options);
  if (!keeps_to(network, options)) return "it breaks a limit";
  return runs_like(rule, network, {9, 8}) ? "" : "it is wrong";
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

TEST_CASE("random programs stay right under a chip's limits") {
  const auto seeds = program_seeds(40);
  for (std::int64_t seed = seeds.first; seed <= seeds.second; ++seed) {
    Random random(seed);
    const CompileOptions options = random_chip_limits(random);
    const std::string program = random_program(random);
    const std::string fault = fault_under_limits(program, options);
    CHECK_MESSAGE(fault.empty(), fmt::format("seed {}, robustness {}, radius {}, weight {}, reads {}: {}\n{}",
                                             seed, options.min_robustness, options.max_radius.value_or(-1),
                                             options.max_weight.value_or(-1), options.max_reads.value_or(-1),
                                             fault, program));
  }
}

}  // namespace cellc

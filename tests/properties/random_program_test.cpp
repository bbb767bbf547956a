// Random programs must give the same cells under the plain interpreter and all three engines.
#include "tests/harness/random_program.hpp"

#include <fmt/core.h>

#include "compiler/lowering/lower.hpp"
#include "compiler/scheduling/compile.hpp"
#include "compiler/verification/verify.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/simulation/simulate.hpp"
#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/plain_interpreter.hpp"
#include "tests/harness/shrink_program.hpp"
#include "tests/properties/seeds.hpp"

namespace cellc {
namespace {

/// One grid so small that a read can cross it, one middling, and one whose rows end near the end of a word.
std::vector<std::vector<Plane>> grids_for_program(std::size_t inputs, std::int64_t seed) {
  Random random(seed);
  std::vector<std::vector<Plane>> grids;
  for (const Size size :
       {Size{random.between(1, 3), random.between(1, 3)}, Size{random.between(4, 12), random.between(4, 20)},
        Size{random.between(62, 67), random.between(1, 5)}}) {
    grids.emplace_back();
    for (std::size_t i = 0; i < inputs; ++i) {
      grids.back().emplace_back(noise_image(size, 0.1 + 0.8 * random.uniform(), random));
    }
  }
  return grids;
}

/// The engine that differs from the interpreter, and on what; or nothing.
std::string find_difference(const std::string& program, std::int64_t seed, std::optional<Target> target) {
  std::string difference;
  try {
    const Rule rule = lower_rule({"random.ca", program});
    const Network network =
        target ? compile(rule, {.target = *target, .effort = seed % 8 == 0 ? 1 : 0}) : Network();
    for (const std::vector<Plane>& inputs : grids_for_program(rule.graph.inputs.size(), seed)) {
      std::vector<Plane> expected;
      try {
        expected = interpret(program, inputs);
      } catch (const Refusal&) {
        return "";  // Shrinking has made a loop endless.
      }
      const auto compare = [&](std::string_view engine, const std::vector<Plane>& outputs) {
        if (outputs == expected || !difference.empty()) return;
        difference = fmt::format("{} differs from the interpreter on\n", engine);
        for (const Plane& input : inputs) difference += to_text(to_bits(input)) + "\n";
      };
      on_each_vector_target([&] {
        compare("ca", run_rule(rule, inputs));
        if (!target) return;
        compare("dt", simulate(network, inputs, {.sign_equation = true}).outputs);
        compare("ode", simulate(network, inputs).outputs);
      });
      if (target && size_of(inputs[0]).width < 60) {
        compare("ode, integrating every stage,", simulate(network, inputs, {.tolerance = 1e-2}).outputs);
      }
    }
  } catch (const std::exception& error) {
    return error.what();
  }
  return difference;
}

void check_random_programs(std::int64_t count, const RandomProgramOptions& options,
                           std::optional<Target> target) {
  const auto seeds = program_seeds(count);
  for (std::int64_t seed = seeds.first; seed <= seeds.second; ++seed) {
    Random random(seed);
    const auto fails = [&](const std::string& text) { return !find_difference(text, seed, target).empty(); };
    const std::string program = random_program(random, options);
    const bool agrees = !fails(program);
    const std::string small = agrees ? "" : shrink_program(program, fails);
    REQUIRE_MESSAGE(agrees,
                    fmt::format("seed {}:\n{}\n{}", seed, small, find_difference(small, seed, target)));
  }
}

/// What stands in the way of a proof, or nothing.
std::string find_gaps(const std::string& program, const CompileOptions& options) {
  const Rule rule = lower_rule({"random.ca", program});
  const Verification result = verify(rule, compile(rule, options));
  return result.verdict == Verdict::proved ? ""
                                           : to_string(result.verdict) + ": " + join(result.reasons, "\n");
}

}  // namespace

TEST_CASE("the networks of random programs are proved, staged and one layer at a time") {
  const auto seeds = program_seeds(60);
  for (std::int64_t seed = seeds.first; seed <= seeds.second; ++seed) {
    for (const Target target : {Target::staged, Target::single_layer}) {
      Random random(seed);
      const CompileOptions options{.target = target, .effort = seed % 8 == 0 ? 1 : 0};
      const auto fails = [&](const std::string& text) { return !find_gaps(text, options).empty(); };
      const std::string program = random_program(random);
      const bool is_proved = !fails(program);
      const std::string small = is_proved ? program : shrink_program(program, fails);
      REQUIRE_MESSAGE(is_proved, fmt::format("seed {}:\n{}\n{}", seed, small,
                                             is_proved ? "" : find_gaps(small, options)));
    }
  }
}

TEST_CASE("large random programs mean the same to the interpreter and the ca engine") {
  check_random_programs(300, {.statements = 5, .depth = 3}, std::nullopt);
}

TEST_CASE("random programs mean the same to the interpreter and all three engines") {
  check_random_programs(120, {}, Target::staged);
}

TEST_CASE("random programs mean the same in single-layer form") {
  check_random_programs(60, {}, Target::single_layer);
}

TEST_CASE("random programs use the whole language, and most give a picture that is not blank") {
  std::string all;
  int varied = 0;
  for (int seed = 1; seed <= 120; ++seed) {
    Random random(seed);
    const std::string program = random_program(random);
    all += program;
    const std::vector<Plane> outputs = interpret(program, grids_for_program(2, seed)[1]);
    varied += std::ranges::any_of(
        outputs, [](const Plane& output) { return to_bits(output).count() % size_of(output).cells() != 0; });
  }
  CHECK(varied >= 80);
  for (const char* form :
       {"boundary off",  "boundary on", "boundary wrap", "boundary copy", "repeat 2",  "until stable",
        "  repeat",      "def ",        "return ",       "= f1(",         "grow ",     "shrink ",
        "from: outside", "or outside,", "outside.",      "sum(",          "rotate: 8", "mirror: on",
        "rule(",         "param ",      "output last"}) {
    CHECK_MESSAGE(all.contains(form), std::string(form));
  }
}

TEST_CASE("shrinking keeps only what the failure needs") {
  const std::string program =
      "boundary wrap\ninput a, b\np = any(a, moore) and b\nrepeat 2 {\n  b = b.e\n}\n"
      "output q = (p xor (b or a.n)).w and not p\n";
  const auto reads_north = [](const std::string& text) { return text.contains(".n"); };
  CHECK(shrink_program(program, reads_north) == "input a, b\noutput q = a.n\n");
}

}  // namespace cellc

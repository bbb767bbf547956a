// Bodies that were not written to be monotone: whichever of them `grow` accepts must be so all the same.
#include "compiler/lowering/lower.hpp"
#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/plain_interpreter.hpp"
#include "tests/harness/random_program.hpp"

namespace cellc {
namespace {

/// A random program of two inputs, with its first output as the result of a function `body(a, b)`.
std::string random_body(Random& random) {
  std::string program;
  while (!program.contains("input a, b\n")) {
    program = random_program(random, {.statements = 2, .wide = false, .loops = false, .fixed_points = false});
  }
  program.replace(program.find("input a, b"), 10, "def body(a, b) {");
  const std::size_t output = program.find("output ");
  const std::size_t end = program.find('\n', output);
  return program.substr(0, output) + "return" + program.substr(output + 6, end - output - 6) + "\n}\n";
}

bool loses_a_cell(const BitPlane& before, const BitPlane& after) {
  for (std::size_t i = 0; i < before.words().size(); ++i) {
    if ((before.words()[i] & ~after.words()[i]) != 0) return true;
  }
  return false;
}

/// Whether turning on a cell of b is seen to turn off a cell of the body.
bool seen_to_fall(const std::string& body, Random& random) {
  const Rule rule = lower_rule({"body.ca", body + "input a, b\noutput y = body(a, b)"});
  for (int trial = 0; trial < 100; ++trial) {
    const Size size{random.between(1, 9), random.between(1, 9)};
    const BitPlane a = noise_image(size, random.uniform(), random);
    BitPlane b = noise_image(size, random.uniform(), random);
    const BitPlane before = to_bits(run_rule(rule, {a, b})[0]);
    b.set(random.below(size.width), random.below(size.height), true);
    if (loses_a_cell(before, to_bits(run_rule(rule, {a, b})[0]))) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("a body that grow accepts is monotone, and nearly all that it refuses are seen not to be") {
  int accepted = 0;
  int refused = 0;
  int refused_with_cause = 0;
  for (int seed = 1; seed <= 120; ++seed) {
    Random random(seed);
    const std::string body = random_body(random);
    const std::string program = body + "input a\ngrow p = body(a, p)\noutput p\noutput q = p.n";
    const std::string error = message_of<SourceError>([&] { lower_rule({"grow.ca", program}); });
    CAPTURE(program);
    if (error == "nothing was thrown") {
      ++accepted;
      REQUIRE(!seen_to_fall(body, random));
      const std::vector<Plane> inputs{noise_image({7, 6}, 0.5, random)};
      REQUIRE(run_rule(lower_rule({"grow.ca", program}), inputs) == interpret(program, inputs));
    } else {
      ++refused;
      CHECK_CONTAINS(error, "only gain");
      refused_with_cause += seen_to_fall(body, random) ? 1 : 0;
    }
  }
  CHECK(accepted >= 30);
  CHECK(refused >= 30);
  CHECK(refused_with_cause >= 0.9 * refused);
}

}  // namespace cellc

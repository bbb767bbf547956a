#include "compiler/synthesis/circuit.hpp"

#include "compiler/synthesis/synthesize.hpp"
#include "tests/harness/harness.hpp"
#include "tests/synthesis/rule_families.hpp"

namespace cellc::synthesis {

TEST_CASE("a circuit is printed one action a line") {
  const Rule rule = rule_from_text(
      "input a, b\nwet = propagate(from: a, along: {e})\nrepeat 3 { b = b.n and wet }\noutput y = not b\n");
  CHECK(to_text(synthesize(rule)) ==
        "grow\n"
        "  wet = sgn(1 + a + wet[-1,0])\n"
        "repeat 3, from b#3 <- b#1\n"
        "  b_next = sgn(-1 + wet + b#3[0,-1])\n"
        "  b#3 <- b_next\n"
        "y = sgn(0 - b#3)\n"
        "output y = y\n");
}

}  // namespace cellc::synthesis

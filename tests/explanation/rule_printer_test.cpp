#include "compiler/explanation/rule_printer.hpp"

#include "compiler/explanation/small_weights.hpp"
#include "compiler/lowering/lower.hpp"
#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/random_program.hpp"

namespace cellc {
namespace {

std::string reprinted(const std::string& text) {
  return print_rule(lower_rule({"rule.ca", text}).graph);
}

}  // namespace

TEST_CASE("a rule comes back as a person would write it") {
  for (const std::string text : {
           "input a\noutput b = a and count(a, moore) < 5\n",
           "boundary copy\ninput a\noutput b = a and not all(a, vonneumann)\n",
           "input a\noutput b = match(a, \"0.0/.1./0.0\")\n",
           "input a\noutput b = count(a, disk(3)) in 9..14\n",
           "input a, b\noutput c = a xor b.ne\n",
           "input a, b\ngrow c = a and (b or c.w)\noutput c\n",
           "input a\ngrow b = a or count(b, moore) >= 3\noutput b\n",
           "boundary wrap\ninput a\nrepeat 7 {\n  a = a and count(a, moore) in 2..3\n}\noutput a\n",
       }) {
    CHECK(reprinted(text) == text);
  }
}

TEST_CASE("a roundabout rule comes back short") {
  CHECK(reprinted("input a\noutput b = a.n or a.e or a.s or a.w") ==
        "input a\noutput b = any(a, vonneumann)\n");
  CHECK(reprinted("input a\noutput b = sum(a, [-1 -1 -1; -1 8 -1; -1 -1 -1]) > 0") ==
        "input a\noutput b = a and not all(a, moore)\n");
}

TEST_CASE("names that the language does not take are mended") {
  PlaneGraph graph = lower_rule({"rule.ca", "input a\noutput b = not a"}).graph;
  graph.inputs[0].name = "2 scans\n";
  graph.outputs[0].name = "repeat";
  CHECK(print_rule(graph) == "input plane2_scans_\noutput repeat_ = not plane2_scans_\n");
}

TEST_CASE("smaller weights make the same function") {
  Random random(4);
  int smaller = 0;
  for (int turn = 0; turn < 200; ++turn) {
    SumTest test{.accepted = {{random.between(-500, 1500), 10'000}}};
    for (int i = 0; i < 7; ++i) test.weights.push_back(random.between(-900, 900));
    const SumTest small = printing::with_small_weights(test);
    smaller += small != test ? 1 : 0;
    const auto table = [](const SumTest& sum) {
      return TruthTable::of(7, [&](std::size_t row) {
        std::int64_t total = 0;
        for (std::size_t i = 0; i < 7; ++i) total += (row >> i & 1U) != 0 ? sum.weights[i] : 0;
        return sum.accepts(total);
      });
    };
    CHECK(table(small) == table(test));
  }
  CHECK(smaller > 150);
}

TEST_CASE("a random program, printed and read again, gives the same cells") {
  for (int seed = 1; seed <= 200; ++seed) {
    Random random(seed);
    const std::string program = random_program(random);
    const Rule rule = lower_rule({"random.ca", program});
    const std::string text = print_rule(rule.graph);
    INFO("seed ", seed, "\n", program, "\n", text);
    const Rule again = lower_rule({"printed.ca", text});
    for (const Size size : {Size{1, 2}, Size{3, 3}, Size{17, 13}}) {
      std::vector<Plane> inputs(rule.graph.inputs.size());
      for (Plane& input : inputs) input = noise_image(size, random.uniform(), random);
      REQUIRE(run_rule(again, inputs) == run_rule(rule, inputs));
    }
  }
}

}  // namespace cellc

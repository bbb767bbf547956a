#include <fmt/core.h>

#include <set>

#include "compiler/verification/forgetful_layers.hpp"
#include "compiler/verification/proof.hpp"
#include "compiler/verification/trial_images.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/verification/fixtures.hpp"

namespace cellc {

TEST_CASE("the paper's redesigned corner template is proved, and the original is not") {
  const Rule rule = library_rule("corners.ca");
  CHECK(verify(rule, corner_detector(true)).verdict == Verdict::proved);
  const Verification original = verify(rule, corner_detector(false));
  CHECK(original.verdict == Verdict::tested);
  CHECK(reasons_of(original) == "layer 'result' may have a sum of zero");
}

TEST_CASE("a zero sum that cannot occur does not stand in the way") {
  // The sum is zero only where 'both' is on and the image is not.
  Network network = one_layer({{1}}, {{-1}}, -2);
  network.layers[0].feedback.push_back({"both", own_cell(1)});
  network.layers.push_back({.name = "both",
                            .bias = -1,
                            .feedback = {{"both", own_cell(1)}},
                            .control = {{"image", Matrix::of({{{-1, 0}, 0}, {{0, 0}, 1}, {{1, 0}, 1}})}}});
  network.schedule = {{step::Settle{{"result", "both"}}}};
  const Rule rule = rule_from("input image\noutput result = off");
  CHECK(verify(rule, network).verdict == Verdict::proved);
  network.layers[1].control[0].matrix = Matrix::of({{{-1, 0}, 1}, {{0, 0}, 0}, {{1, 0}, 1}});
  const Verification result = verify(rule, network);
  CHECK(result.verdict == Verdict::tested);
  CHECK_CONTAINS(reasons_of(result), "layer 'result' may have a sum of zero");
  CHECK_CONTAINS(reasons_of(result), "from random initial states, which should not matter");
}

TEST_CASE("a layer that rests between black and white is refuted") {
  const Verification result =
      verify(rule_from("input image\noutput result = image"), one_layer({{0}}, {{0.5}}, 0));
  REQUIRE(result.counterexample);
  CHECK(result.counterexample->fault == "1 cell of 'result' is not saturated");
  CHECK_CONTAINS(reasons_of(result), "layer 'result' may rest unsaturated, as its A(0,0) is below 1/R");
}

TEST_CASE("a network that never settles is refuted") {
  Network network = one_layer({{2}}, {{0}}, 0, 0.1);
  network.layers[0].feedback.push_back({"other", own_cell(-2)});
  network.layers.push_back({.name = "other", .feedback = {{"other", own_cell(2)}, {"result", own_cell(2)}}});
  network.schedule = {{step::Settle{{"result", "other"}}}};
  const Verification result = verify(rule_from("input image\noutput result = image"), network);
  REQUIRE(result.counterexample);
  CHECK_CONTAINS(result.counterexample->fault, "never settled");
  CHECK_FALSE(result.counterexample->got);
}

TEST_CASE("a counterexample from the user's image is shrunk to what matters") {
  Random random(1);
  const TrialImage scan{"'scan.png'", {noise_image({200, 150}, 0.5, random)}};
  const Verification result =
      verify(rule_from("input image\noutput result = image and count(image, moore) < 4"),
             corner_detector(true), {.images = {scan}});
  REQUIRE(result.counterexample);
  CHECK(result.counterexample->origin == "'scan.png'");
  CHECK(size_of(result.counterexample->expected).cells() <= 9);
  CHECK(to_bits(result.counterexample->inputs[0]).count() == 5);
}

TEST_CASE("a wrong example refutes, and says that the rule is at fault too") {
  const Rule rule = rule_from("input a\noutput b = a.e\nexample {\n  a -> b\n  .#.  ..#\n}\n");
  const Verification result = verify(rule, compile(rule));
  REQUIRE(result.counterexample);
  CHECK(result.counterexample->origin == "the example at line 4");
  CHECK(result.counterexample->fault ==
        "2 cells of 'b' are wrong, and the rule itself does not match its example");
}

TEST_CASE("inputs and outputs pair by name, else by position") {
  const Rule rule = rule_from("input a, b\noutput c = a and not b");
  const auto against = [&](const std::string& text) {
    return verify(rule, compile(rule_from(text))).verdict;
  };
  CHECK(against("input b, a\noutput d = a\noutput c = a and not b") == Verdict::proved);
  CHECK(against("input x, y\noutput z = x and not y") == Verdict::proved);
  CHECK(against("input y, x\noutput z = x and not y") == Verdict::refuted);
  CHECK(message_of<InputError>([&] { against("input x\noutput c = x"); }) ==
        "the rule has 2 inputs (a, b), but the network has 1 input (x)");
  CHECK(message_of<InputError>([&] { against("input a, b\noutput p = a\noutput q = b"); }) ==
        "the rule has 1 output (c), but the network has 2 outputs (p, q)");
}

TEST_CASE("a network is proved against another way of saying the same") {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"output b = any(a, square(2))", "output b = any(any(a, square(1)), square(1))"},
      {"output b = propagate(from: a, along: {e})", "b = a\nrepeat until stable { b = b or b.w }\noutput b"},
      {"output b = not propagate(from: not a, along: moore)",
       "shrink b = outside or a and all(b, moore)\noutput b"},
      {"output b = a[3, 0]", "b = a\nrepeat 3 { b = b.e }\noutput b"}};
  for (const auto& pair : pairs) {
    INFO(pair.first);
    const Rule first = rule_from("input a\n" + pair.first);
    const Rule second = rule_from("input a\n" + pair.second);
    CHECK(reasons_of(verify(first, compile(second))) == "");
    CHECK(reasons_of(verify(second, compile(first))) == "");
  }
}

TEST_CASE("a wave that runs one way may be grown or cut out, but not one that can come back") {
  const Network classic_shadow = one_layer({{0, 2, 2}}, {{2}}, 0, 1.0);
  CHECK(reasons_of(verify(rule_from("input a\noutput b = propagate(from: a, along: {w})"), classic_shadow)) ==
        "");

  const auto is_proved = [](const std::string& boundary, const std::string& neighbours) {
    const auto rule = [&](const std::string& way) {
      return rule_from(fmt::format("boundary {}\ninput a, m\n{} b = a or m and count(b, {}) >= 2\noutput b",
                                   boundary, way, neighbours));
    };
    return prove(rule("grow"), compile(rule("shrink"))).gaps.empty();
  };
  CHECK(is_proved("off", "{nw, n, ne, w}"));
  CHECK(is_proved("on", "{ne, e, se}"));
  CHECK_FALSE(is_proved("off", "{n, e, s}"));
  CHECK_FALSE(is_proved("off", "{c, e}"));
  CHECK_FALSE(is_proved("wrap", "{ne, e, se}"));
  CHECK_FALSE(is_proved("copy", "{ne, e, se}"));
}

TEST_CASE("a long loop is proved by induction, and simulated with fewer passes") {
  const Rule rule = rule_from("input a\nrepeat 1000000000 { a = a.e xor a.n }\noutput a");
  const Verification result = verify(rule, compile(rule));
  CHECK(result.verdict == Verdict::proved);
  CHECK(result.passes_simulated == 100);

  const Rule shorter = rule_from("boundary wrap\ninput a\nrepeat 40 { a = a.e }\noutput a");
  CHECK(verify(shorter, compile(rule_from("boundary wrap\ninput a\nrepeat 41 { a = a.e }\noutput a")))
            .verdict == Verdict::refuted);
}

TEST_CASE("images on which the rule does not end are counted, not waited for") {
  const Rule rule =
      rule_from("boundary wrap\ninput a\nrepeat until stable { a = rule(a, \"W30\") }\noutput a");
  const Verification result = verify(rule, compile(rule));
  CHECK(result.verdict == Verdict::proved);
  CHECK(result.unanswered > 0);
  CHECK(result.images > 0);
}

TEST_CASE("a network whose loop goes on after the rule's is never proved") {
  const Rule rule = rule_from("boundary wrap\ninput a\noutput b = a");
  const Verification result = verify(
      rule, compile(rule_from(
                "boundary wrap\ninput a\nb, c = a, a\nrepeat until stable { c = c.e }\noutput b\noutput c")));
  REQUIRE(result.counterexample);
  CHECK_CONTAINS(result.counterexample->fault, "never becomes stable");
  CHECK_CONTAINS(reasons_of(result), "a loop of the network could not be shown to end when the rule's does");
}

TEST_CASE("a discrete-time network is proved for its count of steps") {
  Network network = one_layer({{1, 1, 0}}, {{0}}, 1, "image");
  network.discrete_time = true;
  const Rule rule = rule_from("input a\nrepeat 30 { a = a or a.w }\noutput a");
  CHECK(verify(rule, network, {.steps = 30}).verdict == Verdict::proved);
  CHECK(verify(rule, network, {.steps = 3}).verdict == Verdict::refuted);
}

TEST_CASE("only layers that claim not to care are started at random") {
  CHECK(forgetful_layers(corner_detector(true)) == std::vector<std::string>{"result"});
  CHECK(forgetful_layers(corner_detector(false)).empty());
  CHECK(forgetful_layers(one_layer({{1, 1, 0}}, {{1}}, 1)).empty());
}

TEST_CASE("one trial image holds every 3x3 neighbourhood") {
  const BitPlane image = every_neighbourhood_image();
  std::set<std::string> seen;
  for (int y = 0; y + 3 <= image.height(); ++y) {
    for (int x = 0; x + 3 <= image.width(); ++x)
      seen.insert(to_text(to_bits(cut_out(image, {x, y}, {3, 3}))));
  }
  CHECK(seen.size() == 512);
}

TEST_CASE("the staircase is one corridor, and longer than the serpentine") {
  const auto reached = [](const BitPlane& walls, int steps) {
    const std::string text = "input a\nb = not a and any(outside, vonneumann)\nrepeat " +
                             std::to_string(steps) + " { b = b or not a and any(b, vonneumann) }\noutput b";
    return to_bits(run_rule(rule_from(text), {walls})[0]).count() + walls.count() == walls.size().cells();
  };
  CHECK(reached(staircase_image({32, 29}), 32 * 29));
  CHECK(reached(serpentine_image({32, 29}), 450));
  CHECK_FALSE(reached(staircase_image({32, 29}), 450));
}

}  // namespace cellc

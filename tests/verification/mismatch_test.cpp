#include "compiler/verification/mismatch.hpp"

#include <cmath>

#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/verification/fixtures.hpp"

namespace cellc {

TEST_CASE("each end of Wilson's interval lies 1.96 standard errors from the share that was seen") {
  const ConfidenceInterval interval = wilson_interval(81, 263);
  for (const double end : {interval.low, interval.high}) {
    CHECK(std::abs(81.0 / 263 - end) == doctest::Approx(1.959964 * std::sqrt(end * (1 - end) / 263)));
  }
  CHECK(interval.low < interval.high);
  CHECK(wilson_interval(0, 20).low == 0);
  CHECK(wilson_interval(20, 20).high == 1);
}

TEST_CASE("the yield is whole within the robustness, falls beyond it, and follows the seed") {
  const Rule rule = library_rule("corners.ca");
  const auto passed = [&](double weights, std::uint64_t seed) {
    return measure_yield(rule, corner_detector(true), {.weights = weights, .trials = 60}, {.seed = seed})
        .passed;
  };
  // The robustness is 0.25 / 6.75.
  CHECK(passed(0.036, 0) == 60);
  CHECK(passed(0.3, 0) == 0);
  const int some = passed(0.057, 0);
  CHECK(some > 5);
  CHECK(some < 55);
  CHECK(passed(0.057, 0) == some);
  CHECK((passed(0.057, 1) != some || passed(0.057, 2) != some));
}

TEST_CASE("the weakest layer is the one whose errors alone fail") {
  Network network = corner_detector(true);
  network.layers.insert(network.layers.begin(),
                        {.name = "copy", .feedback = {{"copy", own_cell(1)}, {"result", own_cell(4)}}});
  network.schedule = {{step::Settle{{"copy", "result"}}}};
  network.outputs[0].layer = "copy";
  const Yield yield = measure_yield(library_rule("corners.ca"), network, {.weights = 0.2, .trials = 10});
  CHECK(yield.weakest_layer == "result");
  CHECK(yield.failures_alone == 10);
}

TEST_CASE("capacitances matter to a free run, and not to a proved network") {
  const Rule rule = library_rule("life.ca", {.settings = {{"steps", 3}}});
  const YieldOptions uneven{.capacitance = 0.9, .trials = 2};
  Random random(1);
  const VerifyOptions soup{.images = {{"soup", {noise_image({12, 12}, 0.4, random)}}}};
  CHECK(measure_yield(rule, compile(rule), uneven, soup).passed == 2);
  Network hurried = compile(rule, {.target = Target::free_running});
  for (Layer& layer : hurried.layers) layer.capacitance = std::min(layer.capacitance, 2.0);
  CHECK(measure_yield(rule, hurried, uneven, soup).passed == 0);
}

TEST_CASE("there is no yield where the rule does not end") {
  const Rule rule = rule_from("input a\nrepeat until stable { a = not a }\noutput a");
  CHECK(message_of<Refusal>([&] { measure_yield(rule, compile(rule), {.weights = 0.1}); }) ==
        "no yield: a loop of the rule does not end on the image of every 3x3 neighbourhood; give an image on "
        "which it does");
}

}  // namespace cellc

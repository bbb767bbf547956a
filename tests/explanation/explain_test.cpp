#include "compiler/api/explain.hpp"

#include "tests/verification/fixtures.hpp"

namespace cellc {

TEST_CASE("the paper's template (8) is flagged at four neighbours") {
  const Explanation explanation = explain(corner_detector(false));
  const LayerExplanation& layer = explanation.layers.at(0);
  CHECK(layer.zero_sums == std::vector<std::string>{"image and count(image, moore) == 4"});
  CHECK(layer.initial_state == InitialState::matters);
  CHECK(layer.figures.robustness == 0.0);
  CHECK_FALSE(explanation.is_proved);
  CHECK_CONTAINS(join(explanation.notes, " "), "Where a sum is zero");
}

TEST_CASE("its redesign is the rule of corners.ca") {
  const Explanation explanation = explain(corner_detector(true));
  CHECK(explanation.rule == "input image\noutput result = image and count(image, moore) < 5\n");
  CHECK(explanation.is_proved);
  const LayerExplanation& layer = explanation.layers.at(0);
  CHECK(layer.figures.layer_class == "linear threshold, feedforward");
  CHECK(layer.figures.robustness.value_or(0) == doctest::Approx(0.25 / 6.75));
  CHECK(layer.zero_sums.empty());
  CHECK(layer.initial_state == InitialState::ignored);
}

TEST_CASE("the classic hole filler is a propagation from the outside") {
  Network network = one_layer({{0, 1, 0}, {1, 3, 1}, {0, 1, 0}}, {{4}}, -1, 1.0);
  const std::string rule =
      "input image\noutput result = not propagate(from: outside, through: not image, along: vonneumann)\n";
  CHECK(explain(network).rule == rule);
  CHECK(explain(network).is_proved);

  network.layers[0].boundary = Boundary::fixed(0);
  const Explanation explanation = explain(network);
  CHECK(explanation.rule_with_boundary_off == rule);
  CHECK_FALSE(explanation.is_proved);
  CHECK_CONTAINS(join(explanation.notes, " "), "The boundary is neither off nor on");
}

TEST_CASE("a layer with memory says where it keeps its initial state") {
  const Explanation explanation = explain(one_layer({{2}}, {{1, 0, 1}}, 0, "image"));
  CHECK(explanation.layers.at(0).remembers_where == std::vector<std::string>{"count(image, {w, e}) == 1"});
  CHECK(explanation.rule == "input image\noutput result = count(image, {w, c, e}) >= 2\n");
}

TEST_CASE("what has no rule says why") {
  const Explanation detector = explain(one_layer({{1, 2, -1}}, {{0}}, 0, "image"));
  CHECK_FALSE(detector.rule);
  CHECK_CONTAINS(detector.layers.at(0).warnings.at(0), "has feedback that does not push one way only");

  const Explanation blur = explain(one_layer({{0}}, {{0.25, 0.5, 0.25}}, 0));
  CHECK_FALSE(blur.rule);
  CHECK_CONTAINS(blur.layers.at(0).warnings.at(0), "may rest unsaturated");

  const Explanation smoothing = explain(one_layer({{0, 1, 0}, {1, 2, 1}, {0, 1, 0}}, {{0}}, 0, "image"));
  CHECK_FALSE(smoothing.rule);
  CHECK_CONTAINS(smoothing.layers.at(0).warnings.at(0), "may move both ways from its initial state");
}

TEST_CASE("a margin in the notes counts only if it is true") {
  Network network = corner_detector(true);
  network.layers[0].notes["margin"] = 1.0;
  CHECK(explain(network).layers.at(0).figures.robustness.value_or(0) == doctest::Approx(0.25 / 6.75));

  const Network compiled = compile(library_rule("life.ca"));
  const Explanation explanation = explain(compiled);
  for (std::size_t i = 0; i < compiled.layers.size(); ++i) {
    CHECK(explanation.layers[i].figures.robustness == figures_of(compiled)[i].robustness);
  }
}

TEST_CASE("a compiled network reads back as a rule that is proved") {
  for (const char* name : {"holed_objects.ca", "life.ca", "projection.ca", "brians_brain.ca", "close.ca"}) {
    for (const Target target : {Target::staged, Target::single_layer}) {
      INFO(std::string(name));
      const Rule rule = library_rule(name);
      const Explanation explanation = explain(compile(rule, {.target = target, .effort = 0}));
      CHECK(explanation.is_proved);
      CHECK(verify(rule, compile(rule_from(explanation.rule.value_or("")), {.effort = 0})).verdict !=
            Verdict::refuted);
    }
  }
}

}  // namespace cellc

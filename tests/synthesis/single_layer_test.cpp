#include <map>

#include "compiler/api/program.hpp"
#include "compiler/scheduling/compile.hpp"
#include "compiler/verification/proof.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/simulation/simulate.hpp"
#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/random_program.hpp"
#include "tests/synthesis/rule_families.hpp"

namespace cellc {
namespace {

Network chained(const Rule& rule, CompileOptions options = {}) {
  options.target = Target::single_layer;
  return compile(rule, options);
}

/// The layers that settle, each of which must do so alone, as a 3x3 template on one other plane.
std::vector<Layer> templates_in(const Network& network) {
  std::vector<Layer> templates;
  for (const Step* step : all_steps(network.schedule)) {
    const auto* settle = std::get_if<step::Settle>(&step->action);
    if (settle == nullptr) continue;
    REQUIRE(settle->layers.size() == 1);
    const Layer& layer = templates.emplace_back(network.layer(settle->layers.front()));
    CHECK(layer.radius() <= 1);
    CHECK(layer.self_weight() != 0);
    CHECK(layer.feedback.size() + layer.control.size() <= 2);
  }
  return templates;
}

void check_chain_by_simulation(const Rule& rule, const Network& network) {
  Random random(7);
  for (const Size size : {Size{1, 1}, Size{3, 2}, Size{5, 7}, Size{23, 17}}) {
    for (const double density : {0.04, 0.5, 0.96}) {
      std::vector<Plane> images;
      images.reserve(rule.graph.inputs.size());
      for (std::size_t i = 0; i < rule.graph.inputs.size(); ++i)
        images.emplace_back(noise_image(size, density, random));
      CHECK(simulate(network, images).outputs == run_rule(rule, images));
    }
  }
}

/// How many templates the rule takes, once they are proved and simulated.
std::size_t proved_templates(const Rule& rule, const CompileOptions& options = {}) {
  const Network network = chained(rule, options);
  CHECK(join(prove(rule, network).gaps, "; ") == "");
  check_chain_by_simulation(rule, network);
  return templates_in(network).size();
}

std::size_t templates_for(const std::string& text) {
  INFO(text);
  return proved_templates(rule_from_text(text));
}

template <typename Kind>
bool schedule_has(const Network& network) {
  const std::vector<const Step*> steps = all_steps(network.schedule);
  return std::ranges::any_of(steps,
                             [](const Step* step) { return std::holds_alternative<Kind>(step->action); });
}

}  // namespace

TEST_CASE("Life takes two templates, the second starting from the first") {
  const Rule life = one_step_of("B3/S23");
  CHECK(proved_templates(life) == 2);
  const Network network = chained(life);
  REQUIRE(network.layers.size() == 2);
  REQUIRE(network.schedule.size() == 3);
  CHECK(std::get<step::Load>(network.schedule[1].action).assignments.front().source ==
        StateSource(network.layers[0].name));
  CHECK(network.layers[1].self_weight() > 1);
}

TEST_CASE("a random 3x3 rule takes at most 30 templates") {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Random random(seed);
    CHECK(proved_templates(one_step_of(random_map_string(random))) <= 30);
  }
}

TEST_CASE("the single-layer form of each rule in the library is proved, in this many templates") {
  const std::map<std::string, std::size_t> counts{{"brians_brain", 3},   {"clear_border", 2},
                                                  {"close", 2},          {"corners", 1},
                                                  {"despeckle", 1},      {"dilate", 1},
                                                  {"edges", 1},          {"end_points", 2},
                                                  {"erode", 1},          {"exact_hull", 15},
                                                  {"fill_holes", 1},     {"holed_objects", 5},
                                                  {"holes", 2},          {"isolated_points", 1},
                                                  {"junctions", 10},     {"large_objects", 5},
                                                  {"life", 2},           {"majority", 1},
                                                  {"marked_objects", 4}, {"morphology", 2},
                                                  {"octagonal_hull", 7}, {"open", 2},
                                                  {"projection", 4},     {"prune", 4},
                                                  {"reconstruct", 2},    {"shadow", 1},
                                                  {"thin", 11},          {"wireworld", 7}};
  for (const auto& entry : counts) {
    INFO(entry.first);
    const Program program = load_program(source_folder() / "rules" / (entry.first + ".ca"));
    CHECK(proved_templates(std::get<Rule>(program.content)) == entry.second);
  }
}

TEST_CASE("logic on several planes goes through the initial state") {
  CHECK(templates_for("input a, b\noutput c = a and b") == 1);
  CHECK(templates_for("input a, b\noutput c = a or not b.ne") == 1);
  CHECK(templates_for("input a, b\noutput c = a and b.n and not b.s") == 1);
  CHECK(templates_for("input a, b\noutput c = not a and not b") == 2);
  CHECK(templates_for("input a, b\noutput c = a xor b") == 3);
  CHECK(templates_for("input a, b, c\noutput d = if a then b else c") == 3);
  CHECK(templates_for("input a, b, c\noutput d = a + b + c >= 2") == 4);
  CHECK(templates_for("input a\noutput a\noutput b = on") == 2);
}

TEST_CASE("wide reads are exact at the edge under every boundary") {
  for (const std::string boundary : {"off", "on", "wrap", "copy"}) {
    const std::string start = "boundary " + boundary + "\ninput a\noutput b = ";
    CHECK(templates_for(start + "a[3, -2]") == 3);
    CHECK(templates_for(start + "any(a, square(4))") == 4);
    CHECK(templates_for(start + "all(a, diamond(3))") == 3);
    CHECK(templates_for(start + "any(a, moore(2))") <= 12);
    CHECK(templates_for(start + "match(a, \"1...0/..1../0..1.\")") <= 10);
    for (const std::string sum : {"count(a, square(2)) > 12", "count(a, disk(3)) in 9..14",
                                  "sum(a, [1 0 -3 0 5; 2 70001 1 -4 0; 0 9 0 33 1]) > 20"}) {
      const Rule rule = rule_from_text(start + sum);
      const Network network = chained(rule);
      CHECK(templates_in(network).size() <= 150);
      check_chain_by_simulation(rule, network);
    }
  }
}

TEST_CASE("adders are proved to count, and one wrong carry is not") {
  const Rule vote = rule_from_text("input a\noutput b = count(a, square(2)) > 12");
  Network network = chained(vote);
  CHECK(prove(vote, network).gaps.empty());
  network.layers[network.layers.size() / 2].bias *= -1;
  CHECK(!prove(vote, network).gaps.empty());
}

TEST_CASE("a propagation starts from its seeds within the mask, and holds them by self-feedback") {
  const Rule rule =
      rule_from_text("input seed, mask\noutput p = propagate(from: seed, through: mask, along: {e, s})");
  CHECK(proved_templates(rule) == 2);
  const Network network = chained(rule);
  CHECK(network.layer("p").self_weight() > 1);
  CHECK(!schedule_has<step::UntilStable>(network));
  const std::vector<Plane> leaky{plane_from_text("#../..#"), plane_from_text(".##/###")};
  CHECK(to_bits(simulate(network, leaky, {.tolerance = 1e-3}).outputs[0]) == plane_from_text(".../..#"));
}

TEST_CASE("a fixed point is one template where it can be, and else a loop") {
  const auto loops = [](const std::string& text) {
    templates_for(text);
    return schedule_has<step::UntilStable>(chained(rule_from_text(text)));
  };
  CHECK(!loops("input a\ngrow p = count(p, moore) + count(a, moore) >= 4\noutput p"));
  CHECK(!loops("input a, b\nshrink p = a or b and all(p, {n, e})\noutput p"));
  CHECK(loops("input a\ngrow p = a or p.n and p.w or p.s and p.e\noutput p"));
  CHECK(loops("input a, b, c\ngrow p = a or b and p.n or c and p.e\noutput p"));
  CHECK(loops("input a, b\noutput p = propagate(from: a, through: b, along: {[2, 1]})"));
}

TEST_CASE("what a loop of no passes would have computed is computed again after it") {
  templates_for("input a, b\nc = b\nrepeat 0 { c = c xor a[2, 0] }\noutput d = c and a[3, 0]");
}

TEST_CASE("single-layer templates keep to the limits, or the refusal names the best there is") {
  const Rule life = one_step_of("B3/S23");
  for (const Layer& layer : templates_in(chained(life, {.effort = 0, .min_robustness = 0.1}))) {
    CHECK(robustness(layer, noted_margin(layer).value()) >= 0.1);
  }
  const Rule majority = rule_from_text("input a\noutput b = count(a, diamond(1)) >= 3 and a.ne");
  for (const Layer& layer : templates_in(chained(life, {.effort = 0, .max_weight = 2})))
    CHECK(layer.self_weight() <= 2);
  CHECK(proved_templates(majority, {.effort = 0, .min_robustness = 0.25, .max_weight = 2}) > 2);
  CHECK(message_of<Refusal>(
            [] { chained(rule_from_text("input a, b\noutput c = a and b"), {.min_robustness = 0.34}); }) ==
        "test.ca:2: no single-layer network keeps to these limits: the AND of two planes needs a "
        "self-feedback of 2, "
        "and its robustness stays below 1/3");
  CHECK_CONTAINS(message_of<Refusal>(
                     [] { chained(rule_from_text("input a\noutput c = a.n"), {.min_robustness = 0.6}); }),
                 "the best for 'c' has a robustness of 0.5");
}

TEST_CASE("a hand-written layer runs alone, and is refused if it is coupled, wide or reads two planes") {
  const Rule chain = rule_from_text("input a\nlayer b {\nA = 1\nB(a) = [1 2 0]\n}\noutput c = b xor a");
  CHECK(proved_templates(chain) == 4);
  const auto refusal = [](const std::string& text) {
    return message_of<Refusal>([&] { chained(rule_from_text(text)); });
  };
  CHECK(refusal("input a\nlayer b {\nA = 1\nB(a) = [1 0 0 0 2]\n}\noutput b") ==
        "test.ca:2: the single-layer form runs one 3x3 template at a time, but 'b' is 5x5, wider than 3x3");
  CHECK_CONTAINS(refusal("input a, c\nlayer b {\nA = 1\nB(a) = 1\nB(c) = 2\n}\noutput b"),
                 "but 'b' reads 2 other planes");
  CHECK_CONTAINS(refusal("input a\ncoupled {\nlayer b {\nA = 2\nA(c) = 1\ninitial = a\n}\nlayer c {\nA = "
                         "2\nA(b) = -1\ninitial = a\n}\n}\noutput b"),
                 "are coupled");
}

TEST_CASE("random programs come out in single-layer form, and are proved if their staged form is") {
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    Random random(seed);
    const std::string text = random_program(random, {.wide = false});
    const Rule rule = rule_from_text(text);
    const Network network = chained(rule);
    templates_in(network);
    CHECK_MESSAGE((prove(rule, network).gaps.empty() || !prove(rule, compile(rule)).gaps.empty()), text);
  }
}

}  // namespace cellc

// A mutant that is proved is simulated far harder than `verify` would, with uneven capacitances. That tests
// the proof by itself: `verify`'s own simulation would hide a wrong one.
#include <fmt/core.h>

#include "compiler/verification/proof.hpp"
#include "compiler/verification/trial.hpp"
#include "compiler/verification/trial_images.hpp"
#include "runtime/network/network_file.hpp"
#include "tests/verification/fixtures.hpp"

namespace cellc {
namespace {

enum class Mutation { weight, bias, boundary, initial, step };

template <typename Items>
auto& any_item(Items& items, Random& random) {
  return items[random.below(static_cast<int>(items.size()))];
}

double any_change(Random& random) {
  constexpr std::array<double, 4> sizes{0.25, 1, 2, 3};
  return any_item(sizes, random) * (random.chance(0.5) ? 1 : -1);
}

void mutate_weight(Layer& layer, Random& random) {
  std::vector<Coupling>& couplings =
      layer.control.empty() || random.chance(0.6) ? layer.feedback : layer.control;
  if (couplings.empty()) return;
  Matrix& matrix = any_item(couplings, random).matrix;
  std::vector<Weight> weights = matrix.weights();
  const Offset anywhere{random.between(-1, 1), random.between(-1, 1)};
  weights.push_back({random.chance(0.7) ? any_item(weights, random).offset : anywhere, any_change(random)});
  matrix = Matrix::of(weights);
}

void mutate_schedule(std::vector<Step>& steps, Random& random) {
  const auto at = steps.begin() + random.below(static_cast<int>(steps.size()));
  auto* counted = std::get_if<step::Repeat>(&at->action);
  auto* open = std::get_if<step::UntilStable>(&at->action);
  auto* stage = std::get_if<step::Settle>(&at->action);
  const auto* next = at + 1 == steps.end() ? nullptr : std::get_if<step::Settle>(&(at + 1)->action);
  if ((counted != nullptr || open != nullptr) && random.chance(0.6)) {
    mutate_schedule(counted != nullptr ? counted->steps : open->steps, random);
  } else if (counted != nullptr) {
    counted->passes += random.chance(0.5) ? 1 : -1;
  } else if (open != nullptr) {
    *at = {step::Repeat{random.between(1, 4), open->steps}};
  } else if (stage != nullptr && next != nullptr && stage->layers != next->layers && random.chance(0.5)) {
    stage->layers.append_range(next->layers);
    steps.erase(at + 1);
  } else if (stage != nullptr && stage->layers.size() > 1 && random.chance(0.5)) {
    stage->layers.erase(stage->layers.begin() + random.below(static_cast<int>(stage->layers.size())));
  } else if (at + 1 != steps.end() && random.chance(0.5)) {
    std::iter_swap(at, at + 1);
  } else {
    steps.erase(at);
  }
}

Network mutant_of(Network network, Mutation mutation, Random& random) {
  const std::array<Boundary, 5> boundaries{Boundary::off(), Boundary::on(), Boundary::wrap(),
                                           Boundary::copy(), Boundary::fixed(0)};
  const std::array<StateSource, 4> states{-1.0, 1.0, 0.0, network.inputs[0].name};
  Layer& layer = any_item(network.layers, random);
  if (mutation == Mutation::weight) mutate_weight(layer, random);
  if (mutation == Mutation::bias) layer.bias += any_change(random);
  if (mutation == Mutation::boundary)
    (random.chance(0.3) ? network.inputs[0].boundary : layer.boundary) = any_item(boundaries, random);
  if (mutation == Mutation::initial) layer.initial = any_item(states, random);
  if (mutation == Mutation::step) mutate_schedule(network.schedule, random);
  return network;
}

bool survives_hard_trials(const Rule& rule, const Network& network, Random& random) {
  TrialImageMaker maker(rule, network, random.bits());
  const TrialPair pair{rule, network};
  for (const std::vector<TrialImage>& images : {maker.basic_set(), maker.further_set()}) {
    for (const TrialImage& image : images) {
      SimulationOptions options = pair.accurate();
      options.mismatch = {.capacitance = 0.6, .seed = random.bits()};
      if (!std::holds_alternative<Agrees>(pair.run(image, run_rule(rule, image.inputs), options)))
        return false;
    }
  }
  return true;
}

/// Simulation must show the fault again, on just the inputs that were handed over.
Counterexample confirmed_refutation(const Rule& rule, const Network& network) {
  const Verification result = verify(rule, network);
  REQUIRE(result.verdict == Verdict::refuted);
  CHECK_FALSE(result.reasons.empty());
  const Counterexample& found = result.counterexample.value();
  CHECK(run_rule(rule, found.inputs)[0] == found.expected);
  CHECK(simulate(network, found.inputs, {.tolerance = 1e-4}).outputs[0] != found.expected);
  return found;
}

}  // namespace

TEST_CASE("no mutant that computes something else is proved") {
  std::map<Mutation, int> refuted;
  std::map<Verdict, int> verdicts;
  Random random(5);
  const std::vector<Rule> rules{library_rule("corners.ca"),
                                library_rule("holes.ca"),
                                library_rule("holed_objects.ca"),
                                library_rule("marked_objects.ca"),
                                library_rule("open.ca", {.boundary = Boundary::copy()}),
                                library_rule("projection.ca"),
                                library_rule("life.ca", {.settings = {{"steps", 3}}})};
  for (const Rule& rule : rules) {
    for (const Target target : {Target::staged, Target::single_layer}) {
      const Network original = compile(rule, {.target = target, .effort = 0});
      for (int turn = 0; turn < 20; ++turn) {
        const auto mutation = static_cast<Mutation>(turn % 5);
        const Network mutant = mutant_of(original, mutation, random);
        const std::string text = format_network(mutant);
        if (text == format_network(original)) continue;
        INFO(rule.source->name, "\n", text);
        const Verdict verdict =
            prove(rule, mutant).gaps.empty() ? Verdict::proved : verify(rule, mutant).verdict;
        if (verdict == Verdict::proved) CHECK(survives_hard_trials(rule, mutant, random));
        ++verdicts[verdict];
        refuted[mutation] += verdict == Verdict::refuted ? 1 : 0;
      }
    }
  }
  for (const auto& kind : refuted) CHECK(kind.second >= 3);
  CHECK(verdicts[Verdict::proved] >= 20);
  CHECK(verdicts[Verdict::refuted] >= 4 * verdicts[Verdict::tested]);
}

TEST_CASE("a 5x5 match that is wrong on one neighbourhood in 2^25 is refuted") {
  const std::string mask = "10110/01101/11000/00111/10101";
  const Rule rule = rule_from(fmt::format("boundary wrap\ninput a\noutput b = match(a, \"{}\")", mask));
  Network network = compile(rule);
  REQUIRE(network.layers.size() == 1);
  // With no weight on one cell, and the bias to make up for it, the mask with that cell turned round matches
  // too.
  Layer& layer = network.layers[0];
  std::vector<Weight> weights = layer.control[0].matrix.weights();
  layer.bias += std::abs(weights[8].value);
  weights[8].value = 0;
  layer.control[0].matrix = Matrix::of(weights);
  const Counterexample found = confirmed_refutation(rule, network);
  CHECK(to_bits(found.inputs[0]) == plane_from_text("#.##./.####/##.../..###/#.#.#"));
  CHECK(found.origin == "the search for a proof");
}

TEST_CASE("a network that is wrong only along the edge is refuted") {
  const Rule rule = rule_from("input a\noutput b = match(a, \"10110/01101/11000/00111/00000\")");
  Network network = compile(rule);
  network.inputs[0].boundary = Boundary::on();
  CHECK(confirmed_refutation(rule, network).origin == "the search for a proof");

  Network corners = corner_detector(true);
  corners.inputs[0].boundary = Boundary::copy();
  CHECK(size_of(confirmed_refutation(rule_from("input a\noutput b = a and count(a, moore) < 5"), corners)
                    .expected) == Size{1, 1});
}

TEST_CASE("holed objects with its stages merged is refuted, even with the first a hundred times quicker") {
  const Rule rule = library_rule("holed_objects.ca");
  Network network = compile(rule);
  REQUIRE(network.schedule.size() == 2);
  std::vector<std::string>& first = std::get<step::Settle>(network.schedule[0].action).layers;
  const std::vector<std::string> second = std::get<step::Settle>(network.schedule[1].action).layers;
  first.append_range(second);
  network.schedule.pop_back();
  CHECK_CONTAINS(reasons_of(verify(rule, network)), "may race with a layer that it reads in the same stage");
  CHECK(size_of(confirmed_refutation(rule, network).expected).cells() <= 100);

  network.layers[network.find_layer(second.back()).value()].capacitance = 100;
  confirmed_refutation(rule, network);
}

}  // namespace cellc

#include "compiler/verification/verify.hpp"

#include <fmt/core.h>

#include <atomic>

#include "compiler/verification/forgetful_layers.hpp"
#include "compiler/verification/pairing.hpp"
#include "compiler/verification/proof.hpp"
#include "compiler/verification/trial.hpp"
#include "compiler/verification/trial_images.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::optional<Counterexample> check_example(const TrialPair& pair, const Example& example) {
  const TrialImage image{fmt::format("the example at line {}", example.span.line()), example.inputs};
  const std::optional<std::vector<Plane>> by_rule = pair.expected(example.inputs);
  std::vector<Plane> drawn;
  for (std::size_t i = 0; i < example.outputs.size(); ++i) {
    const BitPlane blank(example.inputs.empty() ? Size{1, 1} : size_of(example.inputs[0]));
    drawn.push_back(example.outputs[i] ? Plane(*example.outputs[i]) : by_rule ? (*by_rule)[i] : Plane(blank));
  }
  std::optional<Counterexample> fault = pair.find_fault(image, drawn, pair.accurate());
  if (fault && by_rule != drawn) fault->fault += ", and the rule itself does not match its example";
  return fault;
}

/// The fault on the earliest image that has one. Adds to the count of images that were simulated.
std::optional<Counterexample> first_fault(const TrialPair& pair, const std::vector<TrialImage>& images,
                                          int& simulated) {
  const Progress progress("simulating test images");
  std::vector<std::optional<Counterexample>> faults(images.size());
  std::vector<int> has_answer(images.size());
  std::atomic<std::size_t> earliest = images.size();
  std::atomic<int> done = 0;
  share_among_threads(
      static_cast<int>(images.size()), trial_nanoseconds, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end && i < earliest; ++i) {
          if (const std::optional<std::vector<Plane>> expected = pair.expected(images[i].inputs)) {
            has_answer[i] = 1;
            faults[i] = pair.find_fault(images[i], *expected, pair.accurate());
          }
          if (faults[i] && i < earliest) earliest = i;
          progress.update(static_cast<double>(++done) / static_cast<double>(images.size()));
        }
      });
  for (std::size_t i = 0; i < images.size(); ++i) {
    simulated += has_answer[i];
    if (faults[i]) return shrink(pair, std::move(*faults[i]));
  }
  return std::nullopt;
}

/// What shows that a layer cares how it starts, though it claims not to.
std::optional<std::string> doubt_from_random_start(const TrialPair& pair, const TrialImage& image,
                                                   Random& random) {
  const std::vector<std::string> layers = forgetful_layers(pair.network);
  if (layers.empty() || image.inputs.empty()) return std::nullopt;
  SimulationOptions options = pair.accurate();
  for (const std::string& layer : layers) {
    GrayPlane states(size_of(image.inputs[0]));
    for (float& state : states.values()) state = static_cast<float>(4 * random.uniform() - 2);
    options.initial_states.emplace(layer, std::move(states));
  }
  const std::optional<std::vector<Plane>> expected = pair.expected(image.inputs);
  const std::optional<Counterexample> fault =
      expected ? pair.find_fault(image, *expected, options) : std::nullopt;
  if (!fault) return std::nullopt;
  return fmt::format("from random initial states, which should not matter, {}", fault->fault);
}

bool is_slow_to_simulate(const Network& network) {
  const std::vector<const Step*> steps = all_steps(network.schedule);
  return network.max_size || std::any_of(steps.begin(), steps.end(), [](const Step* step) {
           return std::holds_alternative<step::FreeRun>(step->action);
         });
}

bool fits_network(const Network& network, const std::vector<Plane>& inputs) {
  if (!network.max_size || inputs.empty()) return true;
  const Size size = size_of(inputs[0]);
  return size.width <= network.max_size->width && size.height <= network.max_size->height;
}

}  // namespace

std::string to_string(Verdict verdict) {
  return verdict == Verdict::proved ? "proved" : verdict == Verdict::tested ? "tested" : "refuted";
}

Verification verify(const Rule& rule, const Network& network, const VerifyOptions& options) {
  const Network paired = paired_with(rule.graph, network);
  const TrialPair pair{rule, paired, options.steps};
  const Proof proof = prove(rule, paired, options.steps);
  Verification result{.reasons = proof.gaps};

  for (const Example& example : rule.examples) {
    if (result.counterexample || !fits_network(paired, example.inputs)) continue;
    result.counterexample = check_example(pair, example);
    result.images = ++result.examples;
  }

  TrialImageMaker maker(rule, paired, options.seed);
  std::vector<TrialImage> images = options.images;
  const auto append = [&](const std::vector<TrialImage>& more) {
    images.insert(images.end(), more.begin(), more.end());
  };
  append(maker.basic_set());
  if (!is_slow_to_simulate(paired)) {
    for (const std::vector<BitPlane>& suspect : proof.suspects) append(maker.round_suspect(suspect));
    if (!proof.gaps.empty()) append(maker.further_set());
  }
  if (!result.counterexample) result.counterexample = first_fault(pair, images, result.images);

  if (!result.counterexample) {
    Random random(options.seed);
    if (auto doubt = doubt_from_random_start(pair, maker.every_neighbourhood(), random))
      result.reasons.push_back(*doubt);
  }
  result.verdict = result.counterexample    ? Verdict::refuted
                   : result.reasons.empty() ? Verdict::proved
                                            : Verdict::tested;
  return result;
}

}  // namespace cellc

#include "compiler/verification/mismatch.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cmath>

#include "compiler/verification/pairing.hpp"
#include "compiler/verification/trial.hpp"
#include "compiler/verification/trial_images.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

constexpr std::size_t most_failures_replayed = 20;

/// A compiler's own figure knows which neighbourhoods cannot occur.
double stated_robustness(const Network& network, const Layer& layer) {
  const std::optional<double> noted = noted_margin(layer);
  return robustness(layer, noted ? *noted : least_margin(network, layer).value_or(0));
}

/// Those of `copies` that fail.
std::vector<Mismatch> failing_copies(const TrialPair& pair, const TrialImage& image,
                                     const std::vector<Plane>& expected,
                                     const std::vector<Mismatch>& copies) {
  const Progress progress("simulating mismatch");
  std::vector<int> fails(copies.size());
  std::atomic<int> done = 0;
  share_among_threads(static_cast<int>(copies.size()), trial_nanoseconds, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      SimulationOptions options = pair.accurate();
      options.mismatch = copies[i];
      fails[i] = std::holds_alternative<Agrees>(pair.run(image, expected, options)) ? 0 : 1;
      progress.update(static_cast<double>(++done) / static_cast<double>(copies.size()));
    }
  });
  std::vector<Mismatch> failing;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    if (fails[i] != 0) failing.push_back(copies[i]);
  }
  return failing;
}

}  // namespace

ConfidenceInterval wilson_interval(int successes, int trials) {
  constexpr double z = 1.959963984540054;
  const double n = trials;
  const double centre = (successes + z * z / 2) / (n + z * z);
  const double half = z * std::sqrt(successes * (n - successes) / n + z * z / 4) / (n + z * z);
  return {successes == 0 ? 0 : centre - half, successes == trials ? 1 : centre + half};
}

Yield measure_yield(const Rule& rule, const Network& network, const YieldOptions& yield,
                    const VerifyOptions& options) {
  const Network paired = paired_with(rule.graph, network);
  const TrialPair pair{rule, paired, options.steps};
  const TrialImage image = options.images.empty()
                               ? TrialImageMaker(rule, paired, options.seed).every_neighbourhood()
                               : options.images[0];
  const std::optional<std::vector<Plane>> answer = pair.expected(image.inputs);
  if (!answer)
    throw Refusal(fmt::format(
        "no yield: a loop of the rule does not end on {}; give an image on which it does", image.origin));
  const std::vector<Plane>& expected = *answer;

  Random random(options.seed);
  std::vector<Mismatch> copies(yield.trials);
  for (Mismatch& copy : copies) copy = {yield.weights, yield.capacitance, random.bits()};
  std::vector<Mismatch> failures = failing_copies(pair, image, expected, copies);

  const int passed = yield.trials - static_cast<int>(failures.size());
  failures.resize(std::min(failures.size(), most_failures_replayed));
  Yield result{.trials = yield.trials,
               .passed = passed,
               .interval = wilson_interval(passed, yield.trials),
               .image = image.origin,
               .size = size_of(expected[0]),
               .failures_replayed = static_cast<int>(failures.size())};

  std::pair<int, double> weakest{-1, 0};
  for (const Layer& layer : paired.layers) {
    for (Mismatch& copy : failures) copy.only_layer = layer.name;
    const auto alone = static_cast<int>(failing_copies(pair, image, expected, failures).size());
    // A layer with no weights only holds what is loaded into it.
    const bool has_weights = !layer.control.empty() || !layer.feedback.empty();
    const std::pair weakness{alone, has_weights ? -stated_robustness(paired, layer) : -1.0};
    if (weakness <= weakest) continue;
    weakest = weakness;
    result.weakest_layer = layer.name;
    result.failures_alone = alone;
  }
  return result;
}

}  // namespace cellc

#include "compiler/verification/verify.hpp"

#include <fmt/core.h>

#include <atomic>

#include "compiler/verification/budget.hpp"
#include "compiler/verification/forgetful_layers.hpp"
#include "compiler/verification/pairing.hpp"
#include "compiler/verification/proof.hpp"
#include "compiler/verification/shrink.hpp"
#include "compiler/verification/trial_images.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Adds up the outcomes of simulations, until the first fault.
class Tally {
 public:
  explicit Tally(Verification& result) : result_(result) {}

  void add(Outcome outcome, Size size) {
    if (std::holds_alternative<NoAnswer>(outcome)) {
      ++result_.unanswered;
    } else if (std::holds_alternative<StillRunning>(outcome)) {
      ++still_running_;
    } else {
      ++result_.images;
      if (size.cells() > result_.largest.cells()) result_.largest = size;
    }
    if (auto* fault = std::get_if<Counterexample>(&outcome)) result_.counterexample = std::move(*fault);
  }

  void simulate(const TrialPair& pair, const std::vector<TrialImage>& images) {
    if (result_.counterexample) return;
    const Progress progress("simulating test images");
    std::vector<Outcome> outcomes(images.size());
    // Images are taken in order, so none that comes after a fault need be begun.
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> has_fault = false;
    share_among_threads(static_cast<int>(images.size()), trial_nanoseconds, [&](int begin, int end) {
      for (int turn = begin; turn < end && !has_fault; ++turn) {
        const std::size_t i = next++;
        progress.update(static_cast<double>(i) / static_cast<double>(images.size()));
        outcomes[i] = pair.run(images[i]);
        if (std::holds_alternative<Counterexample>(outcomes[i])) has_fault = true;
      }
    });
    for (std::size_t i = 0; i < images.size() && !result_.counterexample; ++i)
      add(std::move(outcomes[i]), size_of(images[i].inputs[0]));
    if (result_.counterexample) result_.counterexample = shrink(pair, std::move(*result_.counterexample));
  }

  int still_running() const { return still_running_; }

 private:
  Verification& result_;
  int still_running_ = 0;
};

/// The network must give what is drawn, and the rule must too.
Outcome run_example(const TrialPair& pair, const Example& example) {
  const TrialImage image{fmt::format("the example at line {}", example.span.line()), example.inputs};
  const std::optional<std::vector<Plane>> by_rule = pair.expected(example.inputs);
  std::vector<Plane> drawn =
      by_rule.value_or(std::vector<Plane>(example.outputs.size(), BitPlane(size_of(example.inputs[0]))));
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    if (example.outputs[i]) drawn[i] = *example.outputs[i];
  }
  Outcome outcome = pair.run(image, drawn, pair.accurate());
  if (by_rule == drawn) {
    auto* found = std::get_if<Counterexample>(&outcome);
    return found != nullptr ? shrink(pair, std::move(*found)) : outcome;
  }
  if (by_rule && std::holds_alternative<Agrees>(outcome))
    outcome = pair.run(image, *by_rule, pair.accurate());
  if (auto* found = std::get_if<Counterexample>(&outcome))
    found->fault += ", and the rule itself does not match its example";
  return outcome;
}

/// What shows that a layer cares how it starts, though it claims not to.
std::optional<std::string> doubt_from_random_start(const TrialPair& pair, const TrialImage& image,
                                                   Random random) {
  const std::vector<std::string> layers = forgetful_layers(pair.network);
  if (layers.empty() || !SimulationBudget(pair.network, pair.steps).allows(size_of(image.inputs[0])))
    return std::nullopt;
  const std::optional<std::vector<Plane>> expected = pair.expected(image.inputs);
  if (!expected) return std::nullopt;
  SimulationOptions options = pair.accurate();
  for (const std::string& layer : layers) {
    GrayPlane states(size_of(image.inputs[0]));
    for (float& state : states.values()) state = static_cast<float>(4 * random.uniform() - 2);
    options.initial_states.emplace(layer, std::move(states));
  }
  const Outcome outcome = pair.run(image, *expected, options);
  const auto* found = std::get_if<Counterexample>(&outcome);
  if (found == nullptr) return std::nullopt;
  return fmt::format("from random initial states, which should not matter, {}", found->fault);
}

bool fits_network(const Network& network, Size size) {
  const Size most = network.max_size.value_or(size);
  return size.width <= most.width && size.height <= most.height;
}

/// Where the budget is short, noise is the first to be paid for, and is simulated at any price.
std::vector<TrialImage> affordable_images(const TrialPair& pair, std::vector<TrialImage> images) {
  SimulationBudget budget(pair.network, pair.steps);
  const auto first_noise =
      std::ranges::find_if(images, [](const TrialImage& image) { return image.origin == "noise"; });
  budget.take(size_of(first_noise->inputs[0]));
  std::vector<TrialImage> taken;
  for (auto image = images.begin(); image != images.end(); ++image) {
    if (image == first_noise || budget.take(size_of(image->inputs[0]))) taken.push_back(std::move(*image));
  }
  return taken;
}

void simulate_own_images(const TrialPair& pair, const Proof& proof, std::uint64_t seed, Tally& tally,
                         Verification& result) {
  TrialImageMaker maker(pair.rule, pair.network, seed);
  std::vector<TrialImage> images = maker.basic_set();
  const auto append = [&](const std::vector<TrialImage>& more) { images.append_range(more); };
  for (const std::vector<BitPlane>& suspect : proof.suspects) append(maker.round_suspect(suspect));
  if (!proof.gaps.empty()) append(maker.further_set());
  if (proof.has_race) append(maker.long_corridors());
  const TrialImage varied = maker.every_neighbourhood();
  std::optional<std::string> doubt;
  run_side_by_side([&] { tally.simulate(pair, affordable_images(pair, std::move(images))); },
                   [&] { doubt = doubt_from_random_start(pair, varied, Random(seed)); });
  if (doubt && !result.counterexample) result.reasons.push_back(*doubt);
}

/// A proof holds for any count of passes and any timing, so short loops and layers that settle in turn check
/// it as well. Returns false if there are none to be had, or if anything goes wrong that way.
bool agrees_in_cheaper_runs(const TrialPair& pair, const Proof& proof, std::uint64_t seed,
                            Verification& result) {
  if (!proof.gaps.empty()) return false;
  const std::optional<ShortLoops> cut = with_short_loops(pair.rule, pair.network, pair.steps);
  const TrialPair shorter = cut ? TrialPair{cut->rule, cut->network, cut->steps} : pair;
  const std::optional<Network> parted = with_shallow_stages(shorter.network);
  if (!cut && !parted) return false;

  Verification cheaper = result;
  Tally tally(cheaper);
  simulate_own_images({shorter.rule, parted ? *parted : shorter.network, shorter.steps}, proof, seed, tally,
                      cheaper);
  const TrialImage noise = TrialImageMaker(pair.rule, pair.network, seed + 1).even_noise();
  if (parted && SimulationBudget(shorter.network, shorter.steps).allows(size_of(noise.inputs[0])))
    tally.simulate(shorter, {noise});
  if (cheaper.counterexample || !cheaper.reasons.empty() || tally.still_running() > 0) return false;
  result = std::move(cheaper);
  if (cut) result.passes_simulated = cut->passes;
  result.settled_in_turn = parted.has_value();
  return true;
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
  Tally tally(result);

  for (const Example& example : rule.examples) {
    const Size size = size_of(example.inputs[0]);
    if (result.counterexample || !fits_network(paired, size)) continue;
    tally.add(run_example(pair, example), size);
    ++result.examples;
  }
  tally.simulate(pair, options.images);
  if (!result.counterexample && !agrees_in_cheaper_runs(pair, proof, options.seed, result)) {
    simulate_own_images(pair, proof, options.seed, tally, result);
  }

  if (tally.still_running() > 0) {
    result.reasons.push_back(
        fmt::format("on {}, a loop of the network was still running long after the rule had ended",
                    counted(tally.still_running(), "more image")));
  }
  result.lacks_only_timing = proof.lacks_only_timing && !result.counterexample;
  if (result.counterexample) result.verdict = Verdict::refuted;
  if (!result.counterexample && result.reasons.empty()) result.verdict = Verdict::proved;
  return result;
}

}  // namespace cellc

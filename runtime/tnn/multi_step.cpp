#include "runtime/tnn/multi_step.hpp"

#include <algorithm>

#include "runtime/tnn/annealing.hpp"
#include "runtime/tnn/smooth_search.hpp"

namespace cellc {
namespace {

/// Searches work on the pixels in hand. What is right on those is run on all, and its mistakes join them.
class MultiStepSearch {
 public:
  MultiStepSearch(OneStepFit& fit, int steps, const MultiStepOptions& options)
      : half_spaces_(fit.half_spaces),
        model_(half_spaces_.space(), half_spaces_.space().radius() / steps, steps),
        scale_(std::max(4 * options.effort, 1)),
        random_(options.seed) {
    for (const mpz_class& coordinate : fit.point) target_.push_back(coordinate.get_d());
  }

  std::optional<Tnn> from_smooth_roots() {
    RealRows roots = approximate_roots(model_, half_spaces_, target_, 8 * model_.steps() * scale_, random_);
    roots.resize(std::min<std::size_t>(roots.size(), scale_));
    for (Reals& z : roots) {
      const auto propose = [&] {
        z = widen_margins(model_, half_spaces_, target_, std::move(z));
        return made_whole(z);
      };
      if (auto tnn = in_rounds(propose)) return tnn;
    }
    return std::nullopt;
  }

  std::optional<Tnn> from_random_templates() {
    for (int restart = 0; restart < 6 * scale_; ++restart) {
      const int largest = 2 << (restart % 3);
      WholeCandidate candidate{Reals(model_.parameters())};
      for (int k = 0; k < model_.taps(); ++k) candidate.whole[k] = random_.between(-largest, largest);
      candidate.whole[model_.taps()] = 1;
      const auto propose = [&] {
        candidate = anneal(model_, half_spaces_, candidate.whole, 2000 * model_.parameters(), random_);
        return candidate.violations == 0 ? std::optional(candidate.whole) : std::nullopt;
      };
      if (auto tnn = in_rounds(propose)) return tnn;
    }
    return std::nullopt;
  }

 private:
  /// `propose` gives whole parameters that are right on the pixels in hand, or gives up.
  template <typename Propose>
  std::optional<Tnn> in_rounds(Propose propose) {
    const WeightSpace& space = half_spaces_.space();
    while (const std::optional<Reals> whole = propose()) {
      const auto wrong =
          space.some_wrong_pixels(model_.exact_point(*whole), 100 + 6 * model_.parameters(), random_);
      if (wrong.empty()) return model_.tnn(*whole);
      if (half_spaces_.add(wrong) == 0) break;
    }
    return std::nullopt;
  }

  std::optional<Reals> made_whole(const Reals& z) {
    const std::vector<WholeCandidate> roundings = round_multiples(model_, half_spaces_, z);
    if (roundings.empty()) return std::nullopt;
    if (roundings.back().violations == 0) return roundings.back().whole;
    // Annealing mends a near miss. It is no use on a root that is simply wrong.
    for (const WholeCandidate& rounding : roundings) {
      if (rounding.violations > half_spaces_.count() / 8) continue;
      const WholeCandidate best =
          anneal(model_, half_spaces_, rounding.whole, 100 * model_.parameters(), random_);
      if (best.violations == 0) return best.whole;
    }
    return std::nullopt;
  }

  HalfSpaces& half_spaces_;
  PowerModel model_;
  Reals target_;
  int scale_;
  Random random_;
};

}  // namespace

std::optional<Tnn> find_multi_step(OneStepFit& fit, int steps, const MultiStepOptions& options) {
  if (options.search == StepSearch::none) return std::nullopt;
  MultiStepSearch search(fit, steps, options);
  return options.search == StepSearch::smooth ? search.from_smooth_roots() : search.from_random_templates();
}

}  // namespace cellc

#include "runtime/tnn/learning.hpp"

#include <stdexcept>

#include "runtime/support/progress.hpp"
#include "runtime/tnn/run_tnn.hpp"

namespace cellc {
namespace {

/// One for each radius, until the limit or until a wider window reaches no new cell of any torus.
std::vector<WeightSpace> growing_spaces(std::span<const TrainingPair> pairs, const TnnOptions& options) {
  std::vector<WeightSpace> spaces;
  for (int radius = 1; radius <= options.max_radius; ++radius) {
    WeightSpace space(pairs, radius, options.coding, options.bias, options.margin);
    if (!spaces.empty() && space.dimensions() == spaces.back().dimensions()) break;
    spaces.push_back(std::move(space));
  }
  return spaces;
}

/// The second phase: trades radius for steps, smallest radius first.
Tnn narrowest_tnn(OneStepFit& fit, const MultiStepOptions& options, std::vector<Factorisation>& not_found) {
  const int locality = fit.half_spaces.space().radius();
  for (int radius = 1; radius < locality && options.search != StepSearch::none; ++radius) {
    if (locality % radius != 0) continue;
    if (auto tnn = find_multi_step(fit, locality / radius, options)) return std::move(*tnn);
    not_found.push_back({radius, locality / radius});
  }
  return fit.half_spaces.space().one_step_tnn(fit.point);
}

void require_exact(const Tnn& tnn, std::span<const TrainingPair> pairs, int margin) {
  for (const TrainingPair& pair : pairs) {
    if (wrong_pixels(run_tnn(tnn, pair.input), pair, margin).count() != 0)
      throw std::logic_error("a learned TNN fails on its examples");
  }
}

/// The last conflict is the one that a user must act on, so it is worth a wider search for a plain one.
void simplify_last(Conflict& conflict, const WeightSpace& space) {
  constexpr std::int64_t max_pixels = 1 << 22;
  if (conflict.kind == Conflict::Kind::equal_windows) return;
  if (auto shorter = find_short_conflict(space, max_pixels)) conflict = std::move(*shorter);
}

}  // namespace

TnnLearning learn_tnn(std::span<const TrainingPair> pairs, const TnnOptions& options) {
  const Progress progress("training");
  const std::vector<WeightSpace> spaces = growing_spaces(pairs, options);
  TnnLearning learning;
  for (const WeightSpace& space : spaces) {
    progress.update((space.radius() - 1.0) / options.max_radius);
    auto outcome = fit_one_step(space);
    if (auto* fit = std::get_if<OneStepFit>(&outcome)) {
      learning.tnn = narrowest_tnn(*fit, options.multi_step, learning.not_found);
      require_exact(*learning.tnn, pairs, options.margin);
      return learning;
    }
    learning.conflicts.push_back(std::get<Conflict>(std::move(outcome)));
  }
  simplify_last(learning.conflicts.back(), spaces.back());
  return learning;
}

std::optional<int> working_radius(std::span<const TrainingPair> pairs, const TnnOptions& options) {
  for (const WeightSpace& space : growing_spaces(pairs, options)) {
    if (finds_one_step_fit(space)) return space.radius();
  }
  return std::nullopt;
}

}  // namespace cellc

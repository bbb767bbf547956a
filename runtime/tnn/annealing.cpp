// Ties are decided by exact equalities, which no search among real numbers can meet. So the last stage of the
// second phase moves among whole numbers, and its energy is the paper's: the count of wrong pixels.

#include "runtime/tnn/annealing.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

WholeCandidate judged(const PowerModel& model, const HalfSpaces& half_spaces, Reals whole) {
  const int violations = half_spaces.violations(model.whole_point(whole));
  return {std::move(whole), violations};
}

/// One parameter moves, or weight passes between two. The second kind keeps the sum of the template, to which
/// a photograph is far more sensitive than to anything else.
Reals neighbour_of(const PowerModel& model, Reals whole, Random& random) {
  const int moved = random.below(model.parameters());
  const double change = random.chance(0.5) ? 1 : -1;
  whole[moved] += moved > model.taps() ? change * (1 << random.below(8)) : change;
  if (moved < model.taps() && random.chance(0.5)) whole[random.below(model.taps())] -= change;
  whole[model.taps()] = std::max(whole[model.taps()], 1.0);
  return whole;
}

/// The bias midway between the least that the on pixels need and the most that the off pixels bear.
double middle_bias(const PowerModel& model, const HalfSpaces& half_spaces, Reals whole) {
  whole[model.parameters() - 1] = 0;
  const Reals products = half_spaces.products(model.whole_point(whole));
  double least = -0x1p60;
  double most = 0x1p60;
  for (int i = 0; i < half_spaces.count(); ++i) {
    const double bound = (half_spaces.floor(i) - products[i]) / half_spaces.row(i).back();
    if (half_spaces.floor(i) == 0) least = std::max(least, bound);
    if (half_spaces.floor(i) == 1) most = std::min(most, bound);
  }
  return std::round((least + most) / 2);
}

/// Beside large weights the denominator changes little, so the fit is least sure of it. And flat regions tie
/// only if it is exactly the sum of the weights, as in any smoothing template.
std::vector<double> likely_denominators(double estimate, double sum_of_weights) {
  const double nearest = std::round(estimate);
  std::vector<double> denominators{nearest, nearest - 1, nearest + 1, nearest - 2};
  if (std::abs(std::abs(sum_of_weights) - estimate) < 6) denominators.push_back(std::abs(sum_of_weights));
  std::erase_if(denominators, [](double denominator) { return denominator < 1; });
  return denominators;
}

}  // namespace

std::vector<WholeCandidate> round_multiples(const PowerModel& model, const HalfSpaces& half_spaces,
                                            const Reals& z) {
  const int taps = model.taps();
  const double denominator = std::pow(z[taps], 1.0 / model.steps());
  double largest = 0;
  for (int k = 0; k < taps; ++k) largest = std::max(largest, std::abs(z[k]));
  std::vector<WholeCandidate> records;
  if (!(largest > 0)) return records;
  for (int size = 1; size < 1 << 24; size += size < 300 ? 1 : size / 10) {
    const double multiple = size / largest;
    Reals whole(z.size());
    double sum = 0;
    for (int k = 0; k < taps; ++k) sum += whole[k] = std::round(z[k] * multiple);
    for (const double whole_denominator : likely_denominators(denominator * multiple, sum)) {
      whole[taps] = whole_denominator;
      if (model.space().has_bias()) whole.back() = middle_bias(model, half_spaces, whole);
      WholeCandidate candidate = judged(model, half_spaces, whole);
      if (!records.empty() && candidate.violations >= records.back().violations) continue;
      records.push_back(std::move(candidate));
      if (records.back().violations == 0) return records;
    }
  }
  return records;
}

WholeCandidate anneal(const PowerModel& model, const HalfSpaces& half_spaces, Reals start, int moves,
                      Random& random) {
  WholeCandidate present = judged(model, half_spaces, std::move(start));
  WholeCandidate best = present;
  const double first_temperature = 1 + 0.1 * present.violations;
  for (int move = 0; move < moves && best.violations > 0; ++move) {
    check_interrupt();
    const double left = 1 - static_cast<double>(move) / moves;
    const double temperature = 0.2 + first_temperature * left * left;
    WholeCandidate next = judged(model, half_spaces, neighbour_of(model, present.whole, random));
    if (!random.chance(std::exp((present.violations - next.violations) / temperature))) continue;
    present = std::move(next);
    if (present.violations < best.violations) best = present;
  }
  return best;
}

}  // namespace cellc

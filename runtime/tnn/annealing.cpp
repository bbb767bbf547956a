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

}  // namespace

std::vector<WholeCandidate> round_multiples(const PowerModel& model, const HalfSpaces& half_spaces,
                                            const Reals& z) {
  const int taps = model.taps();
  const double denominator = std::pow(z[taps], 1.0 / model.steps());
  double largest = 0;
  for (int k = 0; k < taps; ++k) largest = std::max(largest, std::abs(z[k]));
  std::vector<WholeCandidate> records;
  if (!(largest > 0)) return records;
  for (double size = 1; size < 0x1p24; size = std::max(size + 1, std::floor(size * (size < 300 ? 1 : 1.1)))) {
    const double multiple = size / largest;
    Reals whole(z.size());
    for (int k = 0; k < taps; ++k) whole[k] = std::round(z[k] * multiple);
    if (model.space().has_bias()) whole.back() = std::round(z.back() * std::pow(multiple, model.steps()));
    // Beside large weights the denominator changes little, so the fit is least sure of it.
    for (const int change : {0, -1, 1, -2}) {
      whole[taps] = std::round(denominator * multiple) + change;
      if (whole[taps] < 1) continue;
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

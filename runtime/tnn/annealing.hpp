#pragma once

#include "runtime/tnn/half_spaces.hpp"
#include "runtime/tnn/power_model.hpp"

namespace cellc {

/// Whole parameters of a `PowerModel`, and how many of the pixels in hand they get wrong.
struct WholeCandidate {
  Reals whole;
  int violations = 0;
};

/// The roundings of ever larger multiples of `z`, up to the first that violates nothing. Only those that do
/// better than all smaller ones are listed.
std::vector<WholeCandidate> round_multiples(const PowerModel& model, const HalfSpaces& half_spaces,
                                            const Reals& z);

/// Simulated annealing over whole parameters. It gives the best that it met, and stops at no violation.
WholeCandidate anneal(const PowerModel& model, const HalfSpaces& half_spaces, Reals start, int moves,
                      Random& random);

}  // namespace cellc

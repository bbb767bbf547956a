#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/tnn/conflict.hpp"
#include "runtime/tnn/multi_step.hpp"

namespace cellc {

/// The largest radius that training may be asked to try. The exact arithmetic grows steeply with it.
constexpr int max_training_radius = 10;

struct TnnOptions {
  int max_radius = 5;
  Coding coding = Coding::signed_levels;
  bool bias = false;
  MultiStepOptions multi_step;
  int margin = 0;  ///< Pixels this near an edge are left out.
};

struct Factorisation {
  int radius = 1;
  int steps = 1;
};

struct TnnLearning {
  /// It gets every pixel right. Nothing if every radius up to the limit has a conflict.
  std::optional<Tnn> tnn;
  /// One for each radius from 1 that is ruled out.
  std::vector<Conflict> conflicts;
  /// Searched without success, which proves nothing.
  std::vector<Factorisation> not_found;

  /// The smallest radius of a one-step TNN, if there is a TNN.
  int locality() const { return static_cast<int>(conflicts.size()) + 1; }
};

/// The Polyhedral Intersection Learning Algorithm. There is at least one pair. The same pairs and options
/// give the same result.
TnnLearning learn_tnn(std::span<const TrainingPair> pairs, const TnnOptions& options);

/// A radius at which some one-step TNN is exact: the least, unless rounding hides one.
std::optional<int> working_radius(std::span<const TrainingPair> pairs, const TnnOptions& options);

}  // namespace cellc

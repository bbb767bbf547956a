#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/synthesis/options.hpp"
#include "runtime/network/network.hpp"
#include "runtime/tnn/learning.hpp"

namespace cellc {

/// Other options under which the same pairs can be learned.
struct Remedy {
  std::string options;  ///< As on the command line, such as "--coding unsigned".
  int radius = 0;
  bool is_sure = true;  ///< If not, the pairs are only known not to contradict each other.
};

struct TnnTraining : TnnLearning {
  std::vector<Remedy> remedies;  ///< Only if there is no TNN.
};

/// Learns a TNN that gets every pixel right, or proves that there is none within the radius limit. An
/// `InputError` if there is no pair, or if an input and its output differ in size.
TnnTraining train_tnn(std::span<const TrainingPair> pairs, const TnnOptions& options = {});

/// The exact one-step templates at the locality that `training` found, as the text of a cdd `.ine` file.
std::string polyhedron_file(std::span<const TrainingPair> pairs, const TnnOptions& options,
                            const TnnTraining& training);

struct CnnOptions {
  int max_radius = 5;
  std::optional<Boundary> boundary;  ///< By default, the one that the pairs' edges suggest.
  CompileOptions compile;
  int margin = 0;  ///< Pixels this near an edge are left out.
};

struct CnnTraining {
  Network network;   ///< It has been run on all pairs, and gets every pixel right.
  std::string rule;  ///< What the network does on any image, as a rule file.
  int radius = 0;    ///< The smallest at which no two equal windows have different answers.
  Boundary boundary;
  int cells = 0;               ///< Of the window, those that the answers depend on.
  std::int64_t rows_seen = 0;  ///< Of the 2^cells rows of their truth table.
};

/// Takes binary pairs as a partial truth table, and compiles it. A `Refusal` if they contradict each other at
/// every radius, or if no network is found.
CnnTraining train_cnn(std::span<const TrainingPair> pairs, const CnnOptions& options = {});

}  // namespace cellc

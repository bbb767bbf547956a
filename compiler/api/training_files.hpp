#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/api/input_files.hpp"
#include "runtime/tnn/training_pair.hpp"

namespace cellc {

struct LoadedPairs {
  std::vector<TrainingPair> pairs;
  std::vector<std::string> notes;  ///< Choices that the user should hear of.
};

/// Reads an input, its output, the next input and so on. With `PlaneKind::gray`, inputs keep their gray
/// levels unless `options` has a threshold, which is for inputs alone. Two patterns of a pair share one
/// origin.
LoadedPairs load_pairs(const std::vector<std::filesystem::path>& files, PlaneKind input_kind,
                       const InputOptions& options = {});

}  // namespace cellc

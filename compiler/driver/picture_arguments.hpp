#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/api/run.hpp"
#include "compiler/driver/command.hpp"
#include "compiler/driver/console.hpp"
#include "runtime/support/files.hpp"

namespace cellc {

/// Which part of a transient to look at.
struct ViewArguments {
  std::vector<std::string> layers;
  std::optional<Offset> cell;

  void declare(Options& group);
};

/// The options of `run` that picture how the result comes about.
struct PictureArguments {
  std::optional<std::string> gif;
  std::optional<std::string> plot;
  bool spacetime = false;
  std::optional<int> frames;
  ViewArguments view;

  void declare(Options& options);
  /// Refuses, before any long run, an option that the others leave without a meaning.
  void check() const;
};

/// A run that is over.
struct FinishedRun {
  const Program& program;
  const Runner& runner;
  RunOptions options;
  const std::vector<Plane>& inputs;
  const std::vector<Plane>& outputs;
};

/// The files of `--gif` and `--plot`.
std::vector<OutputFile> picture_files(const PictureArguments& arguments, const FinishedRun& run, bool invert);

/// One space-time diagram for each output.
std::vector<Plane> spacetime_diagrams(const FinishedRun& run);

/// As pixels on a terminal, and otherwise as text. Several planes stand under their names.
void draw_planes(const Console& console, const std::vector<std::string>& names,
                 const std::vector<Plane>& planes, bool invert);

}  // namespace cellc

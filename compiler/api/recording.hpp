#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/api/history.hpp"
#include "compiler/presentation/cell_plot.hpp"
#include "compiler/presentation/film.hpp"

namespace cellc {

struct FilmOptions {
  std::vector<std::string> shown;  ///< Inputs and planes of the history, in order. If empty, all of them.
  int frames = 101;                ///< At most.
  bool invert = false;
  /// The cells along a pixel's side, for a grid and a number of tracks.
  std::function<int(Size, int)> shrinking;
};

/// `inputs` are still, and stand first. A name that is not known is an `InputError`.
Film record_film(const History& history, const std::vector<std::string>& input_names,
                 const std::vector<Plane>& inputs, const FilmOptions& options);

/// The planes named in `shown`, or else all.
CellTrace record_cell(const History& history, Offset cell, const std::vector<std::string>& shown);

/// For a grid of one row: a plane for each of `shown`, with a row for each moment, from the top down.
std::vector<Plane> record_spacetime(const History& history, const std::vector<std::string>& shown);

/// `shown` without the names that only inputs have.
std::vector<std::string> without_inputs(std::vector<std::string> shown, const History& history,
                                        const std::vector<std::string>& input_names);

/// The `wanted` cell, which must lie on the grid. By default, one that is worth a plot: of those whose
/// `result` differs from the top left corner's, the nearest to the centre.
Offset choose_cell(std::optional<Offset> wanted, const Plane& result);

}  // namespace cellc

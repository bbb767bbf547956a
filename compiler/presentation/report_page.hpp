#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/presentation/cell_plot.hpp"
#include "compiler/presentation/film.hpp"
#include "compiler/verification/verify.hpp"
#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// A report's pictures fit in this, so that all frames of a track fit in one image that browsers take.
constexpr Size report_picture_room{512, 320};
constexpr int report_frames = 101;

/// What the page shows. All text is plain, whatever it holds.
struct Report {
  std::string title;
  std::variant<Network, Tnn> machine;
  std::string rule;       ///< Empty if there is none.
  std::string rule_note;  ///< Where the rule comes from, or why there is none.
  std::optional<Verification> verification;
  std::vector<std::string> input_names;  ///< Of the rule, for a counterexample.
  std::string inputs_note;               ///< Where the film's inputs come from.
  std::string refusal;                   ///< Why the run did not end, if it did not.
  std::optional<Film> film;
  std::optional<CellTrace> trace;
  bool invert = false;
};

/// One HTML page that needs no other file and no network.
std::string report_as_html(const Report& report);

}  // namespace cellc

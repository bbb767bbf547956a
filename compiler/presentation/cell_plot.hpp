#pragma once

#include <string>
#include <vector>

#include "runtime/grid/geometry.hpp"

namespace cellc {

struct LayerTrace {
  std::string name;
  std::vector<float> states;  ///< One for each time.
};

/// The states of one cell, in several layers.
struct CellTrace {
  Offset cell;        ///< From the top left.
  std::string clock;  ///< As in a `Film`. Unless it is "time", a state holds until the next.
  std::vector<double> times;
  std::vector<LayerTrace> layers;
};

/// An SVG timing diagram: a lane for each layer, over one axis of time.
std::string plot_as_svg(const CellTrace& trace);

/// A row of headings, then a row for each time.
std::string plot_as_csv(const CellTrace& trace);

}  // namespace cellc

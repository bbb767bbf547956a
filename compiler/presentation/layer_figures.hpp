#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// What a designer wants to know of a layer. The compiler's notes, which know what cannot occur, come first.
struct LayerFigures {
  std::string layer_class;
  bool propagates = false;
  std::optional<double> robustness;
  std::optional<double> settling_time;  ///< For a propagation layer, that of each cell on the path.
};

/// One for each layer.
std::vector<LayerFigures> figures_of(const Network& network);

/// As in "settling time 4.3 a cell". The figures must have one.
std::string settling_text(const LayerFigures& figures);

}  // namespace cellc

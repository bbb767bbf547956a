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

/// As in "settling time 1.1, initial -1, boundary off".
std::string layer_settings(const Layer& layer, const LayerFigures& figures);

/// A layer's templates side by side, with its bias.
std::string template_table(const Layer& layer);

/// One step a line, loops indented.
std::string schedule_listing(const Network& network);

/// The schedule, the outputs, and what else holds for the whole network.
std::string describe_schedule(const Network& network);

/// Every layer with its figures and templates, then the schedule and the outputs.
std::string describe_network(const Network& network);

}  // namespace cellc

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compiler/presentation/layer_figures.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// As in "settling time 1.1, initial -1, boundary off".
std::string layer_settings(const Layer& layer, const LayerFigures& figures);

/// A layer's templates under headings such as "A[wet]", then its bias under "I". A register has none.
std::vector<std::pair<std::string, Matrix>> headed_templates(const Layer& layer);

/// Those side by side.
std::string template_table(const Layer& layer);

/// One step a line, loops indented.
std::string schedule_listing(const Network& network);

/// The schedule, the outputs, and what else holds for the whole network.
std::string describe_schedule(const Network& network);

/// Every layer with its figures and templates, then the schedule and the outputs.
std::string describe_network(const Network& network);

}  // namespace cellc

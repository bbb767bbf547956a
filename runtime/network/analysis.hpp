#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// The classes of Chua and Shi's paper. A layer may be in several.
struct LayerClass {
  bool linear_threshold = false;  ///< Of its own layer it reads only its own cell.
  bool feedforward = false;       ///< It reads no later layer.
  bool propagation = false;       ///< It lies on a loop of positive gains through other cells or layers.
  bool symmetric = false;         ///< Its own A template is the same when turned by 180 degrees.
};

/// One for each layer.
std::vector<LayerClass> classify_layers(const Network& network);

/// As in "linear threshold, feedforward".
std::string to_string(const LayerClass& layer_class);

/// It has no weight and no bias, and only holds what is loaded into it.
bool is_register(const Layer& layer);

/// The least |(A(0,0) - 1/R) y + w.x + b| over all inputs of +-1, whether they can occur or not. Nothing if
/// the layer reads a gray input, or has too many different sums to list.
std::optional<double> least_margin(const Network& network, const Layer& layer);

/// The same over the inputs that can occur, as the compiler noted it. A hand-written layer has none.
std::optional<double> noted_margin(const Layer& layer);

/// The relative error that every weight may have at once: `margin / (sum |w| + |b|)`, with A(0,0) among the
/// w.
double robustness(const Layer& layer, double margin);

/// The longest that a cell takes to cross from rest at one output to the other, once its inputs are still and
/// their sum is at least `margin` from zero. For a propagation layer it is the time for each cell of the
/// path.
double settling_time(const Layer& layer, double margin);

}  // namespace cellc

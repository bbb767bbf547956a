#pragma once

#include <string>

#include "runtime/network/network.hpp"

namespace cellc {

/// An SVG drawing of which planes each layer reads or is loaded from. Layer i links to the anchor "layer-i".
std::string layer_graph_as_svg(const Network& network);

}  // namespace cellc

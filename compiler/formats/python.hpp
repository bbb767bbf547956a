#pragma once

#include <string>
#include <string_view>

#include "runtime/network/network.hpp"

namespace cellc {

// What the exported Python scripts share. They import sys, numpy as np, and Image from PIL.

/// Defines `read_levels(path)`, which gives a picture's gray levels and the level of white, and
/// `write_plane(path, values)`.
std::string_view python_pictures();

/// `matrix` as nested lists, a row a line. `column` is where its first bracket stands.
std::string python_matrix(const std::vector<std::string>& rows, int column);

/// "wrap" or "copy" in quotes, or a number.
std::string python_boundary(Boundary boundary);

/// The controller, the schedule and `main`, for a network with plain names. They keep each plane's states in
/// the dictionary `state`, and call `settle(*layers)` and `free_run(layers, clock, cycles, compared)`, which
/// the script must define.
std::string python_controller(const Network& network);

}  // namespace cellc

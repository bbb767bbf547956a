#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/grid/plane.hpp"

namespace cellc {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// A NumPy array of rows, or of one row. Booleans and the integers 1, 0 and -1 give bits; floats give values.
Plane parse_npy(std::string_view bytes, std::string_view file_name);

/// Booleans for bits, and 32-bit floats for values.
std::string encode_npy(const Plane& plane);

/// Planes of one size as 32-bit floats, with the axes layer, row, column.
std::string encode_npy_stack(const std::vector<GrayPlane>& planes);

}  // namespace cellc

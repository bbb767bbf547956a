#pragma once

#include <string>
#include <string_view>

#include "runtime/grid/picture.hpp"

namespace cellc {

bool is_netpbm(std::string_view bytes);

/// PBM, PGM or PPM, plain or raw.
Picture parse_netpbm(std::string_view bytes, std::string_view file_name);

std::string encode_pbm(const BitPlane& plane);
std::string encode_pgm(const Plane& plane, bool invert);

}  // namespace cellc

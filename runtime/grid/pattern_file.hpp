#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/grid/pattern.hpp"

namespace cellc {

/// RLE, plain text (`.cells`), Life 1.05 or Life 1.06, gzipped or not, told apart by content.
/// An `InputError` names `file_name` and the line.
Pattern parse_pattern(std::string_view bytes, std::string_view file_name);
Pattern read_pattern(const std::filesystem::path& path);

/// Every row in full, so that the size is kept.
std::string encode_cells(const BitPlane& plane);

}  // namespace cellc

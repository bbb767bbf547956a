#pragma once

#include <string>
#include <string_view>

#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// The value of the key "format" in a TNN file.
constexpr std::string_view tnn_format_name = "cellc-tnn";

/// Reads a TNN file's text. An `InputError` names `file_name` and the key at fault.
Tnn parse_tnn(std::string_view text, std::string_view file_name);

std::string format_tnn(const Tnn& tnn);

}  // namespace cellc

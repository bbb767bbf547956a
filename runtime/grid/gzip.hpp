#pragma once

#include <string>
#include <string_view>

namespace cellc {

bool is_gzip(std::string_view bytes);

/// An `InputError` names `file_name` if the data is damaged.
std::string gunzip(std::string_view bytes, std::string_view file_name);
std::string gzip(std::string_view bytes);

}  // namespace cellc

#pragma once

#include <string>
#include <string_view>

namespace cellc {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// As in RFC 4648, padded with '='.
std::string base64_of(std::string_view bytes);

}  // namespace cellc

#pragma once

#include <string_view>

#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// Whether lower-case `text` looks like Golly's "r5,c0,m1,s34..58,b34..45,nm", HROT's "r1,c0,s2-3,b3",
/// Evans's "5,34,45,34,58" or lifelib's "r5b34t45s34t58".
bool is_larger_than_life(std::string_view text);

/// An `InputError` gives just the cause.
NotatedRule parse_larger_than_life(std::string_view text);

}  // namespace cellc

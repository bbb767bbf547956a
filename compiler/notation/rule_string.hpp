#pragma once

#include <string_view>

#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// Reads B/S, Hensel, MAP, Wolfram and Larger than Life strings, each with an optional bounded grid, and a
/// few well-known names such as "Life". An `InputError` quotes the string and names the cause, be it a
/// mistake, more than two states or another topology.
NotatedRule parse_rule_string(std::string_view text);

/// Just the bounded grid, whatever stands before its ':'.
std::optional<BoundedGrid> grid_of_rule_string(std::string_view text);

}  // namespace cellc

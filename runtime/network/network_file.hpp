#pragma once

#include <string>
#include <string_view>

#include "runtime/network/network.hpp"

namespace cellc {

constexpr std::string_view network_format = "cellc-network";
constexpr int network_version = 1;

/// Reads and validates a network file. An `InputError` names `file_name` and the key at fault.
Network parse_network(std::string_view json, std::string_view file_name);

std::string format_network(const Network& network);

}  // namespace cellc

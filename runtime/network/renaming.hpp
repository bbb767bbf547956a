#pragma once

#include <functional>
#include <string>

#include "runtime/network/network.hpp"

namespace cellc {

/// Gives each input and layer the name `new_name(old)`, wherever it stands. Outputs keep their own names.
void rename_planes(Network& network, const std::function<std::string(const std::string&)>& new_name);

}  // namespace cellc

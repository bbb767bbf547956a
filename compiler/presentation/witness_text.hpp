#pragma once

#include <string>
#include <vector>

#include "compiler/synthesis/inseparability.hpp"

namespace cellc {

/// Why each function needs more than one layer, with its witness drawn as neighbourhoods.
std::string describe_witnesses(const std::vector<synthesis::Inseparability>& witnesses);

}  // namespace cellc

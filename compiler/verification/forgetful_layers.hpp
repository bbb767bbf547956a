#pragma once

#include <string>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// The layers that claim not to care how they start: each has A(0,0) = 1/R, is on no loop, is first used by a
/// stage that settles it, and feeds nothing in that stage that could remember its transient.
std::vector<std::string> forgetful_layers(const Network& network);

}  // namespace cellc

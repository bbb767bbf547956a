#pragma once

#include <string>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// The test bench of the module `cnn`. With no `images`, it reads them from files when it runs.
std::string verilog_bench(const Network& network, Size size, const std::vector<Plane>& images);

}  // namespace cellc

#pragma once

#include <functional>
#include <string>

namespace cellc {

/// A shorter valid rule file, with the same inputs, for which `fails` still holds: lines are dropped, and
/// expressions give way to their parts, until neither helps.
std::string shrink_program(std::string program, const std::function<bool(const std::string&)>& fails);

}  // namespace cellc

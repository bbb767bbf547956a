#pragma once

#include <string_view>

#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// Reads "b3/s23", "23/3", "b2-a/s12", "b2/s34h" and the like, in lower case. An `InputError` gives just the
/// cause.
NotatedRule parse_birth_survival(std::string_view text);

/// An `InputError` unless a rule of the named family with this many states has two.
void require_two_states(std::int64_t states, std::string_view family);

}  // namespace cellc

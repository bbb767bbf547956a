#pragma once

#include "runtime/network/network.hpp"

namespace cellc {

/// Throws an `InputError` with the key at fault unless every name is unique and known, every number is
/// finite, each R and C is positive, and no template is past the limit on the radius.
void validate(const Network& network);

}  // namespace cellc

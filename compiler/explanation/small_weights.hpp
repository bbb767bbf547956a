#pragma once

#include "runtime/logic/sum_test.hpp"

namespace cellc::printing {

/// The same function, with smaller weights if it is a threshold and rounding finds any.
SumTest with_small_weights(const SumTest& test);

}  // namespace cellc::printing

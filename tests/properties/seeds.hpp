#pragma once

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "runtime/support/text.hpp"

namespace cellc {

/// The first and the last. CELLC_SEEDS=FIRST..LAST replays a failure, or searches further.
inline std::pair<std::int64_t, std::int64_t> program_seeds(std::int64_t usual_count) {
  const char* chosen = std::getenv("CELLC_SEEDS");
  if (chosen == nullptr) return {1, usual_count};
  const std::vector<std::string_view> ends = split(chosen, '.');
  return {parse_integer(ends.front()).value(), parse_integer(ends.back()).value()};
}

}  // namespace cellc

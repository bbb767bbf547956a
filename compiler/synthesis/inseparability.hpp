#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/lowering/rule.hpp"
#include "compiler/synthesis/options.hpp"

namespace cellc::synthesis {

struct WitnessCell {
  std::string plane;
  Offset offset;
};

/// One neighbourhood, taken `times` times.
struct WitnessCase {
  std::vector<bool> cells;  ///< One for each of `Inseparability::cells`.
  std::int64_t times = 1;
};

/// Why one layer cannot compute a plane. There are as many on-cases as off-cases, and each cell is on equally
/// often among both. So any template gives both groups the same total, and cannot be positive on all of the
/// first and negative on all of the second.
struct Inseparability {
  std::string name;
  SourceSpan span;
  std::vector<WitnessCell> cells;
  std::vector<WitnessCase> on;
  std::vector<WitnessCase> off;
};

/// A witness for each function of the rule, as synthesis fuses them, that is not linearly separable.
std::vector<Inseparability> find_inseparable(const Rule& rule, const CompileOptions& options = {});

}  // namespace cellc::synthesis

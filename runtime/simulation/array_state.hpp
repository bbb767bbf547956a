#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "runtime/network/wiring.hpp"

namespace cellc {

/// Every cell between two steps of the schedule. Saturated layers cost one bit a cell.
struct ArrayState {
  Size size;
  std::vector<Plane> planes;  ///< The wiring's planes: the layers' outputs, then the inputs.
  /// A layer's states, where they differ from its outputs.
  std::vector<std::optional<GrayPlane>> deep_states;

  GrayPlane states(int layer) const;
  float state(int layer, Offset cell) const;
  void set_states(int layer, Plane states);
  Plane uniform(double value) const;
};

/// A factor for one term's weight, which may differ from cell to cell.
using TermFactor = std::function<float(std::size_t term, int x, int y)>;

/// `bias` plus the weighted sum of `terms` at each cell.
GrayPlane sum_terms(const Wiring& wiring, const ArrayState& array, const std::vector<WiredTerm>& terms,
                    double bias, const TermFactor& factor = {});

/// Whole weights mean an exact sum. This throws an `InputError` if `bits` bits cannot hold the layer's.
void require_exact_sums(const Wiring& wiring, int layer, int bits);

}  // namespace cellc

#pragma once

#include <cstdint>
#include <vector>

#include "runtime/grid/recurrence.hpp"
#include "runtime/simulation/integrator.hpp"

namespace cellc {

/// Decides when a stage will never settle. That cannot be known for sure, so each of its three signs is set
/// far beyond what a settling network shows:
/// - the signs of all the cells keep coming back to one pattern;
/// - a cell has changed its sign far more often than waves that cross the grid could explain;
/// - no sign has changed, and the greatest current has not fallen, for longer than the least current that
///   counts would need to carry a cell across.
class OscillationWatch {
 public:
  OscillationWatch(const Wiring& wiring, const std::vector<int>& layers, Size size, double tolerance);

  /// Call it after each step. It throws a `Refusal` that names the layers that never settled.
  void check(const Integrator& integrator);

  /// Forgets the changes so far, which were wanted.
  void restart();

 private:
  [[noreturn]] void give_up(const Integrator& integrator) const;

  const Wiring& wiring_;
  const std::vector<int>& layers_;
  Size size_;
  int most_flips_;
  double longest_lull_ = 0;

  std::vector<std::uint16_t> flips_;
  std::vector<double> last_flip_;  ///< For each layer.
  std::uint64_t fingerprint_ = 0;
  Recurrence<std::uint64_t> recurrence_;
  int returns_ = 0;
  double least_unrest_ = 0;
  double last_progress_ = 0;
};

}  // namespace cellc

#pragma once

#include <cstdint>
#include <optional>

namespace cellc {

/// Finds the period of a deterministic iteration by Brent's method: it keeps one old state, and renews it
/// after 1, 2, 4, ... passes.
template <typename State>
class Recurrence {
 public:
  /// Call it with the state after each pass. It gives the period once a state has come back.
  std::optional<std::int64_t> period(const State& state) {
    ++age_;
    if (kept_ && *kept_ == state) return age_;
    if (!kept_ || age_ == lifetime_) {
      kept_ = state;
      lifetime_ *= 2;
      age_ = 0;
    }
    return std::nullopt;
  }

 private:
  std::optional<State> kept_;
  std::int64_t age_ = 0;
  std::int64_t lifetime_ = 1;
};

}  // namespace cellc

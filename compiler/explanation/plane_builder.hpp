#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <variant>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// A cell's current times R, in billionths of a volt: `base`, plus the weights of the taps that are on.
/// Rounding costs each weight one unit at most, so sums that stay `dead_band` away from zero have the sign of
/// the true ones.
struct Current {
  static constexpr double units_per_volt = 1e9;
  static constexpr double most_volts = 1e8;
  /// A cell this close to balance counts as balanced: the controller's tolerance would not wait for it.
  static constexpr std::int64_t dead_band = 1'000'000;

  std::map<Tap, std::int64_t> weights;
  std::int64_t base = 0;

  static std::int64_t units(double volts);
};

struct UnknownOutput {};

/// A layer's output: a plane, one number strictly between -1 and 1, or anything from -1 to 1.
using LayerOutput = std::variant<PlaneId, double, UnknownOutput>;

/// Adds nodes to a graph, and folds constants as it goes.
class PlaneBuilder {
 public:
  explicit PlaneBuilder(PlaneGraph& graph);

  PlaneGraph& graph() { return graph_; }

  PlaneId constant(bool on) const { return constants_[on ? 1 : 0]; }
  std::optional<bool> constant_value(PlaneId plane) const;
  LayerOutput level(double state) const;
  /// A node that others read as they read a plane with this boundary.
  PlaneId add(Operation operation, const std::string& name, Boundary boundary);

  PlaneId negation(PlaneId plane);
  PlaneId both(PlaneId first, PlaneId second);
  PlaneId either(PlaneId first, PlaneId second);

  /// Whether the graph's boundary can express reads beyond an edge of this kind.
  bool can_read(Boundary boundary) const;
  /// `source` must not be unknown.
  void add_read(Current& current, const LayerOutput& source, Boundary boundary, Offset offset, double volts);

  /// On where the current lies in the range, above the bound, or below it.
  PlaneId within(const Current& current, Range range);
  PlaneId above(const Current& current, std::int64_t bound);
  PlaneId below(const Current& current, std::int64_t bound);

 private:
  PlaneId with_edge(PlaneId plane, bool edge);
  PlaneId clamped_shift(PlaneId plane, Offset offset);

  PlaneGraph& graph_;
  std::array<PlaneId, 2> constants_{};
  PlaneId outside_ = 0;
  std::map<PlaneId, PlaneId> with_other_edge_;
};

}  // namespace cellc

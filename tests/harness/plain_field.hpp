#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/grid/geometry.hpp"

/// The plain interpreter's planes and integers, and what the language can do with them.
namespace cellc::plain {

/// An integer for each cell, and one for all that lies beyond the edge. A plane holds 0 and 1.
struct Field {
  std::vector<std::int64_t> cells;
  std::int64_t edge = 0;
  bool has_outside = false;  ///< It is `outside`, or an `or` of it.

  bool operator==(const Field&) const = default;
};

using Offsets = std::vector<Offset>;
using Combination = std::function<std::int64_t(std::int64_t, std::int64_t)>;

/// Cell by cell, and on the edge values.
Field combine(const Field& a, const Field& b, const Combination& combination);

/// The neighbourhood that the language calls `name`; empty if there is none.
Offsets named_neighbourhood(const std::string& name, int radius);

struct Grid {
  Size size;
  Boundary boundary;

  Field constant(std::int64_t value) const;
  std::int64_t read(const Field& field, int x, int y) const;
  Field shifted(const Field& field, Offset offset) const;
  Field count(const Field& field, const Offsets& offsets) const;
  Field sum(const Field& field, const std::vector<std::vector<double>>& weights) const;
  /// Eight turns only for a 3x3 mask.
  Field match(const Field& field, const std::string& mask, int turns, bool mirror) const;
  Field life_step(const Field& field, const std::string& birth_survival) const;
  Field propagate(const Field& from, const Field& through, const Offsets& along) const;
};

}  // namespace cellc::plain

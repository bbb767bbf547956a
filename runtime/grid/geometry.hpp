#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace cellc {

/// `dx` counts east and `dy` south.
struct Offset {
  int dx = 0;
  int dy = 0;

  int radius() const { return std::max(std::abs(dx), std::abs(dy)); }
  Offset operator+(Offset other) const { return {dx + other.dx, dy + other.dy}; }
  Offset operator-() const { return {-dx, -dy}; }
  auto operator<=>(const Offset&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;

  std::int64_t cells() const { return std::int64_t{width} * height; }
  bool contains(Offset cell) const {
    return cell.dx >= 0 && cell.dx < width && cell.dy >= 0 && cell.dy < height;
  }
  bool operator==(const Size&) const = default;
};

/// "640x480", in both directions. Parsing throws an `InputError`, also past the limit on cells.
std::string to_string(Size size);
Size parse_size(std::string_view text);

/// What a read beyond a plane's edge gives.
struct Boundary {
  enum class Kind { fixed, wrap, copy };

  Kind kind = Kind::fixed;
  double value = -1;  ///< Of a fixed boundary: -1 is off and +1 on.

  static Boundary fixed(double value) { return {Kind::fixed, value}; }
  static Boundary off() { return fixed(-1); }
  static Boundary on() { return fixed(1); }
  static Boundary wrap() { return {Kind::wrap, 0}; }
  static Boundary copy() { return {Kind::copy, 0}; }

  bool is_fixed() const { return kind == Kind::fixed; }

  /// Where a read at `position` lands on an axis of `length` cells; -1 if it gives the fixed value.
  int resolve(int position, int length) const {
    if (position >= 0 && position < length) return position;
    if (kind == Kind::wrap) return (position % length + length) % length;
    return kind == Kind::copy ? std::clamp(position, 0, length - 1) : -1;
  }

  bool operator==(const Boundary&) const = default;
};

/// "off", "on", "wrap", "copy" or a number, in both directions.
std::string to_string(Boundary boundary);
std::optional<Boundary> parse_boundary(std::string_view text);

}  // namespace cellc

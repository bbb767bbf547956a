#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "runtime/grid/plane.hpp"

/// The inside of the `ca` engine.
namespace cellc::bitwise {

/// The value of operation `op`, `dy` rows to the south, perhaps inverted. The default is the constant off.
struct Signal {
  int op = 0;
  int dy = 0;
  bool inverted = false;

  static Signal constant(bool value) { return {0, 0, value}; }
  bool is_constant() const { return op == 0; }
  Signal below(int rows) const { return {op, is_constant() ? 0 : dy + rows, inverted}; }
  Signal operator^(bool invert) const { return {op, dy, inverted != invert}; }
  auto operator<=>(const Signal&) const = default;
};

/// Gates' truth tables. Operand i is bit i of the row number.
namespace tables {
constexpr std::uint8_t first = 0xAA;
constexpr std::uint8_t any = 0xFE;
constexpr std::uint8_t parity = 0x96;
constexpr std::uint8_t majority = 0xE8;
constexpr std::uint8_t choice = 0xCA;   ///< The second operand where the third is on, else the first.
constexpr std::uint8_t xor_and = 0x6A;  ///< The first operand, flipped where both others are on.
}  // namespace tables

/// A gate on each bit of its operands.
template <typename Bits>
Bits apply_gate(unsigned table, const std::array<Bits, 3>& operands) {
  Bits value{};
  for (unsigned row = 0; row < 8; ++row) {
    const auto literal = [&](unsigned i) { return (row >> i & 1U) != 0 ? operands[i] : ~operands[i]; };
    if ((table >> row & 1U) != 0) value |= literal(0) & literal(1) & literal(2);
  }
  return value;
}

/// The source of a load that is off in every cell.
constexpr int blank_source = -1;

/// The planes that loads read, by source number.
using PlaneTable = std::vector<const BitPlane*>;

struct Op {
  enum class Kind : std::uint8_t { constant, load, shift, gate };

  Kind kind = Kind::constant;
  std::uint8_t table = 0;  ///< Of a gate. It is off when all operands are.
  /// In rows beyond the grid the value follows the boundary. Otherwise it is worked out there like anywhere.
  bool bounded = false;
  bool edge = false;  ///< What a fixed boundary gives a bounded value, or shifts in from the side.
  int source = 0;     ///< Of a load.
  int dx = 0;         ///< A shift reads this far to the east: less than a word.
  std::array<Signal, 3> operands;  ///< None is inverted, and the unused ones come last and are constant.

  std::span<const Signal> inputs() const;
  auto operator<=>(const Op&) const = default;
};

/// A program of loads, sideways shifts and three-input gates, each over a whole plane.
///
/// No operation stands twice, even for different rows: a gate on the row above is the same gate, read one row
/// up. That is how a sum over a box comes to add each row only once.
class Circuit {
 public:
  explicit Circuit(Boundary::Kind boundary) : boundary_(boundary), ops_(1) {}

  Boundary::Kind boundary() const { return boundary_; }
  /// Each reads only earlier ones.
  const std::vector<Op>& ops() const { return ops_; }

  Signal load(int source, bool edge);
  Signal gate(std::uint8_t table, Signal first, Signal second = {}, Signal third = {});
  /// `value` as a plane: the same on the grid, and as the boundary says beyond it.
  Signal bounded(Signal value, bool edge);
  /// `value`, `dx` cells to the east. Rows beyond the grid must hold what the boundary says already.
  Signal shift(Signal value, bool edge, int dx);
  /// The plane `value` at an offset.
  Signal read(Signal value, bool edge, Offset offset);

  /// For each operation, how many times `outputs` and the operations that they need read it.
  std::vector<int> count_uses(std::span<const Signal> outputs) const;

 private:
  int intern(const Op& op);

  Boundary::Kind boundary_;
  std::vector<Op> ops_;
  std::map<Op, int> numbers_;
};

}  // namespace cellc::bitwise

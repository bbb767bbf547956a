#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/grid/geometry.hpp"
#include "runtime/grid/zeroed_allocator.hpp"

namespace cellc {

/// One bit for each cell. Cell x of a row is bit x % 64 of word x / 64; bits past the width are always zero.
class BitPlane {
 public:
  using Word = std::uint64_t;
  static constexpr int word_bits = 64;

  static int words_for(int width) { return (width + word_bits - 1) / word_bits; }

  BitPlane() = default;
  explicit BitPlane(Size size, bool value = false);

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  int words_per_row() const { return words_per_row_; }
  /// The bits of a row's last word that are cells.
  Word last_word_mask() const { return ~Word{0} >> (words_per_row_ * word_bits - size_.width); }

  Word* row(int y) { return words_.data() + static_cast<std::ptrdiff_t>(y) * words_per_row_; }
  const Word* row(int y) const { return words_.data() + static_cast<std::ptrdiff_t>(y) * words_per_row_; }
  std::span<Word> words() { return words_; }
  std::span<const Word> words() const { return words_; }

  bool at(int x, int y) const { return (row(y)[x / word_bits] >> (x % word_bits) & 1U) != 0; }
  void set(int x, int y, bool value) {
    Word& word = row(y)[x / word_bits];
    word = (word & ~(Word{1} << (x % word_bits))) | (Word{value} << (x % word_bits));
  }

  std::int64_t count() const;
  void invert();

  bool operator==(const BitPlane&) const = default;

 private:
  Size size_;
  int words_per_row_ = 0;
  std::vector<Word, ZeroedAllocator<Word>> words_;
};

/// One analog value for each cell, row after row: +1 is on (dark) and -1 is off.
class GrayPlane {
 public:
  GrayPlane() = default;
  explicit GrayPlane(Size size, float value = 0)
      : size_(size), values_(static_cast<std::size_t>(size.cells()), value) {}

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }

  float* row(int y) { return values_.data() + static_cast<std::ptrdiff_t>(y) * size_.width; }
  const float* row(int y) const { return values_.data() + static_cast<std::ptrdiff_t>(y) * size_.width; }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }

  float at(int x, int y) const { return row(y)[x]; }
  void set(int x, int y, float value) { row(y)[x] = value; }

  bool operator==(const GrayPlane&) const = default;

 private:
  Size size_;
  std::vector<float> values_;
};

using Plane = std::variant<BitPlane, GrayPlane>;

enum class PlaneKind { binary, gray };

Size size_of(const Plane& plane);
/// A bit is +1 or -1.
float value_at(const Plane& plane, Offset cell);

/// On where the value is above zero.
BitPlane to_bits(const GrayPlane& plane);
BitPlane to_bits(const Plane& plane);
GrayPlane to_gray(const BitPlane& plane);
GrayPlane to_gray(const Plane& plane);

/// Bits if every value is at or beyond +-1; otherwise the values, clamped.
Plane saturate(const GrayPlane& states);

/// The part of `plane` from `corner` on. Cells beyond the plane are `fill`.
Plane cut_out(const Plane& plane, Offset corner, Size size, bool fill = false);

/// A plane from rows of '#' (on) and '.' (off), parted by '/' or line ends, and back with '\n' after each
/// row.
BitPlane plane_from_text(std::string_view rows);
std::string to_text(const BitPlane& plane);

}  // namespace cellc

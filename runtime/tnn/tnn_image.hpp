#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "runtime/grid/picture.hpp"
#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// A picture as the whole numbers that a TNN starts from.
class TnnImage {
 public:
  explicit TnnImage(BitPlane bits) : cells_(std::move(bits)) {}
  /// A picture of exactly two levels is binary, as is any with a threshold in `options`; others stay gray. An
  /// array's values must lie in [-1, 1], and become 16-bit levels; an `InputError` names `file_name`.
  explicit TnnImage(Picture picture, const PictureOptions& options = {},
                    std::string_view file_name = "the input");

  Size size() const;
  /// The state of a black cell.
  int maximum() const;
  /// The cells of a binary image, else null.
  const BitPlane* bits() const { return std::get_if<BitPlane>(&cells_); }
  /// How the picture was split or rounded, if that was a choice; else empty.
  const std::string& note() const { return note_; }

  int state(int x, int y, Coding coding) const;
  /// Writes the states of row `y`, which floats hold exactly.
  void read_row(int y, Coding coding, float* states) const;

 private:
  std::variant<BitPlane, Levels> cells_;
  std::string note_;
};

}  // namespace cellc

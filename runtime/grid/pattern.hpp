#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/grid/plane.hpp"
#include "runtime/support/error.hpp"

namespace cellc {

/// A place in Golly's endless universe: `x` counts east and `y` south.
struct Position {
  std::int64_t x = 0;
  std::int64_t y = 0;

  bool operator==(const Position&) const = default;
};

/// An integer small enough that sums of positions cannot overflow, or nothing.
std::optional<std::int64_t> parse_coordinate(std::string_view text);

/// "file:line: cause", for the part `where` of a file's `text`.
InputError mistake_at(std::string_view file_name, std::string_view text, std::string_view where,
                      std::string_view cause);

/// The cells of a Life pattern file.
struct Pattern {
  std::string name;                ///< Of its file, for messages.
  std::string rule;                ///< As written, with any `:T` suffix; empty if the file names none.
  std::optional<Position> corner;  ///< Of its top left cell, if the file says. Otherwise the origin.
  std::vector<BitPlane> states;    ///< State k is `states[k - 1]`. At least one, and all of one size.

  Size size() const { return states.front().size(); }
};

/// The part of the universe that a grid shows.
struct Window {
  Position corner;
  Size size;
};

/// The first of these that is set decides.
struct PatternRoom {
  std::optional<Size> size;          ///< Centre the patterns on a grid of this size.
  std::optional<Size> bounded_grid;  ///< Place them as Golly does on `:Tw,h`. A side of 0 gets the margin.
  std::int64_t margin_x = 0;  ///< Their own size, with this many more cells to the left and to the right,
  std::int64_t margin_y = 0;  ///< and this many above and below.
};

/// One grid for patterns that share an origin. Past the limit on cells it is an `InputError`.
Window window_for(const std::vector<Pattern>& patterns, const PatternRoom& room);

/// The pattern's states 1 to `planes` on the window's grid. A live cell that lies outside the window, or has
/// a higher state, is an `InputError`.
std::vector<BitPlane> place(const Pattern& pattern, const Window& window, int planes = 1);

}  // namespace cellc

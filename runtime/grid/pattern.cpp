#include "runtime/grid/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// A stretch of one axis.
struct Extent {
  std::int64_t start = 0;
  std::int64_t length = 0;
};

Extent extent_of(const std::vector<Pattern>& patterns, std::int64_t Position::* axis, int Size::* side) {
  std::int64_t low = std::numeric_limits<std::int64_t>::max();
  std::int64_t high = std::numeric_limits<std::int64_t>::min();
  for (const Pattern& pattern : patterns) {
    const std::int64_t start = pattern.corner.value_or(Position{}).*axis;
    low = std::min(low, start);
    high = std::max(high, start + pattern.size().*side);
  }
  return {low, high - low};
}

Extent room_along(const std::vector<Pattern>& patterns, const PatternRoom& room,
                  std::int64_t Position::* axis, int Size::* side, std::int64_t margin) {
  const Extent cells = extent_of(patterns, axis, side);
  if (room.size) return {cells.start - (*room.size.*side - cells.length) / 2, *room.size.*side};
  const int bound = room.bounded_grid.value_or(Size{}).*side;
  margin = std::min(margin, limits::cells << 20);
  if (bound == 0) return {cells.start - margin, cells.length + 2 * margin};
  // Golly's grid lies round the origin, and a pattern that gives no position lies round it too.
  const bool placed = std::ranges::any_of(patterns, [](const Pattern& p) { return p.corner.has_value(); });
  return {(placed ? 0 : std::min<std::int64_t>(cells.length, bound) / 2) - bound / 2, bound};
}

/// Copies the live cells, moved by `shift`. It gives false if one of them falls outside `to`.
bool copy_shifted(const BitPlane& from, Position shift, BitPlane& to) {
  for (int y = 0; y < from.height(); ++y) {
    for (int index = 0; index < from.words_per_row(); ++index) {
      BitPlane::Word word = from.row(y)[index];
      if (word == 0) continue;
      const std::int64_t x = shift.x + std::int64_t{64} * index + std::countr_zero(word);
      word >>= std::countr_zero(word);
      const std::int64_t end = x + static_cast<int>(std::bit_width(word));
      if (x < 0 || end > to.width() || y + shift.y < 0 || y + shift.y >= to.height()) return false;
      BitPlane::Word* row = to.row(static_cast<int>(y + shift.y));
      row[x / 64] |= word << (x % 64);
      if ((end - 1) / 64 != x / 64) row[x / 64 + 1] |= word >> (64 - x % 64);
    }
  }
  return true;
}

}  // namespace

std::optional<std::int64_t> parse_coordinate(std::string_view text) {
  constexpr std::int64_t farthest = std::int64_t{1} << 60;
  const std::optional<std::int64_t> value = parse_integer(text);
  return value && *value > -farthest && *value < farthest ? value : std::nullopt;
}

InputError mistake_at(std::string_view file_name, std::string_view text, std::string_view where,
                      std::string_view cause) {
  const std::string_view before = text.substr(0, where.data() - text.data());
  return InputError(fmt::format("{}:{}: {}", file_name, 1 + std::ranges::count(before, '\n'), cause));
}

Window window_for(const std::vector<Pattern>& patterns, const PatternRoom& room) {
  const Extent across = room_along(patterns, room, &Position::x, &Size::width, room.margin_x);
  const Extent down = room_along(patterns, room, &Position::y, &Size::height, room.margin_y);
  const bool has_margin = room.margin_x > 0 || room.margin_y > 0;
  require_cells(
      across.length, down.length,
      fmt::format("'{}'{}", patterns.front().name,
                  has_margin ? " with room to grow (--size or --boundary sets a smaller grid)" : ""));
  return {{across.start, down.start}, {static_cast<int>(across.length), static_cast<int>(down.length)}};
}

std::vector<BitPlane> place(const Pattern& pattern, const Window& window, int planes) {
  if (std::ssize(pattern.states) > planes) {
    throw InputError(
        fmt::format("'{}' has cells in state {}, and the rule has only {} for them: state k is plane k",
                    pattern.name, pattern.states.size(), counted(planes, "plane")));
  }
  const Position corner = pattern.corner.value_or(Position{});
  const Position shift{corner.x - window.corner.x, corner.y - window.corner.y};
  require_memory(static_cast<double>(window.size.cells()) / 8 * planes, fmt::format("'{}'", pattern.name));
  std::vector<BitPlane> placed;
  for (int i = 0; i < planes; ++i) {
    placed.emplace_back(window.size);
    if (i < std::ssize(pattern.states) && !copy_shifted(pattern.states[i], shift, placed.back())) {
      throw InputError(fmt::format("'{}' is {}, and has live cells outside the grid of {}", pattern.name,
                                   to_string(pattern.size()), to_string(window.size)));
    }
  }
  return placed;
}

}  // namespace cellc

#include "runtime/grid/pattern_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/grid/conversion.hpp"
#include "runtime/grid/gzip.hpp"
#include "runtime/grid/rle.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Takes the first line off `text`.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Reads the formats that list cells line by line: as drawn rows (`.cells`, Life 1.05) or as pairs
/// (Life 1.06).
class CellListReader {
 public:
  CellListReader(std::string_view text, std::string_view file_name) : text_(text) {
    pattern_.name = file_name;
  }

  Pattern read(bool as_pairs) && {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (trim(line).starts_with('#')) {
        read_directive(trim(line));
      } else if (as_pairs) {
        if (!trim(line).empty()) add_row(position_in(line), "*");
      } else if (!trim(line).starts_with('!')) {
        add_row(cursor_, line.substr(0, line.find_last_not_of(" \t") + 1));
        ++cursor_.y;
      }
    }
    draw_rows();
    if (as_pairs || has_blocks_) pattern_.corner = low_;
    return std::move(pattern_);
  }

 private:
  struct Row {
    Position start;
    std::string_view cells;
  };

  [[noreturn]] void fail(std::string_view where, std::string_view cause) const {
    throw mistake_at(pattern_.name, text_, where, cause);
  }

  Position position_in(std::string_view text) const {
    const std::string_view pair = trim(text);
    const std::size_t gap = std::min(pair.find_first_of(" \t"), pair.size());
    const std::optional<std::int64_t> x = parse_coordinate(pair.substr(0, gap));
    const std::optional<std::int64_t> y = parse_coordinate(trim(pair.substr(gap)));
    if (!x || !y) fail(text, "a position is two integers, as in: -3 12");
    return {*x, *y};
  }

  void read_directive(std::string_view line) {
    if (line == "#N") pattern_.rule = "B3/S23";
    if (line.starts_with("#R ")) pattern_.rule = trim(line.substr(3));
    if (!line.starts_with("#P ") && line != "#P") return;
    cursor_ = line == "#P" ? Position{} : position_in(line.substr(2));
    has_blocks_ = true;
  }

  void add_row(Position start, std::string_view cells) {
    if (cells.empty()) return;
    const Position end{start.x + std::ssize(cells), start.y + 1};
    low_ = rows_.empty() ? start : Position{std::min(low_.x, start.x), std::min(low_.y, start.y)};
    high_ = rows_.empty() ? end : Position{std::max(high_.x, end.x), std::max(high_.y, end.y)};
    rows_.push_back({start, cells});
  }

  void draw_rows() {
    if (!has_blocks_ && cursor_.y > 0) low_ = {};  // Empty lines above the first cells are rows too.
    const std::int64_t width = std::max<std::int64_t>(high_.x - low_.x, 1);
    const std::int64_t height = std::max<std::int64_t>(high_.y - low_.y, 1);
    require_cells(width, height, fmt::format("'{}'", pattern_.name));
    BitPlane& plane = pattern_.states.emplace_back(Size{static_cast<int>(width), static_cast<int>(height)});
    for (const Row& row : rows_) {
      int x = static_cast<int>(row.start.x - low_.x);
      for (const char& cell : row.cells) {
        if (cell == 'O' || cell == '*' || cell == 'o') {
          plane.set(x, static_cast<int>(row.start.y - low_.y), true);
        } else if (cell != '.') {
          fail({&cell, 1},
               fmt::format("'{}' is not a cell: write . for off, and O or * for on", printable({&cell, 1})));
        }
        ++x;
      }
    }
  }

  std::string_view text_;
  Pattern pattern_;
  std::vector<Row> rows_;
  Position cursor_;
  Position low_;
  Position high_;
  bool has_blocks_ = false;
};

/// An RLE never opens with '!', and never is only dots, O and stars.
bool is_drawn_in_rows(std::string_view text) {
  bool has_rows = false;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with('!')) return true;
    if (line.empty() || line[0] == '#') continue;
    if (line.find_first_not_of(".O*") != std::string_view::npos) return false;
    has_rows = true;
  }
  return has_rows;
}

}  // namespace

Pattern parse_pattern(std::string_view bytes, std::string_view file_name) {
  const std::string text =
      is_gzip(bytes) ? clean_text(gunzip(bytes, file_name), file_name) : clean_text(bytes, file_name);
  const std::string opening = lower_case(trim(text).substr(0, 10));
  if (opening.empty()) throw InputError(fmt::format("cannot read '{}': it is empty", file_name));
  if (opening.starts_with("[m2]")) {
    throw InputError(
        fmt::format("cannot read '{}': it is a macrocell file; save it from Golly as RLE", file_name));
  }
  if (opening == "#life 1.06") return CellListReader(text, file_name).read(true);
  const bool named_cells = lower_case(file_name).ends_with(".cells") && !text.contains('=');
  if (opening == "#life 1.05" || named_cells || is_drawn_in_rows(text)) {
    return CellListReader(text, file_name).read(false);
  }
  return parse_rle(text, file_name);
}

Pattern read_pattern(const std::filesystem::path& path) {
  return parse_pattern(read_file(path), path.string());
}

std::string encode_cells(const BitPlane& plane) {
  std::vector<std::uint8_t> cells(plane.size().cells());
  expand_bits(plane, '.', 'O', cells.data());
  std::string text;
  text.reserve(cells.size() + plane.height());
  for (std::size_t start = 0; start < cells.size(); start += plane.width()) {
    text.append(reinterpret_cast<const char*>(&cells[start]), plane.width()).push_back('\n');
  }
  return text;
}

}  // namespace cellc

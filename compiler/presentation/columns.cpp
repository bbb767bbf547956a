#include "compiler/presentation/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::size_t band_width = 100;

std::size_t width_of(const TextColumn& column) {
  return std::max(column.heading.size(), column.lines.front().size());
}

std::string band_of(std::span<const TextColumn> columns) {
  std::size_t height = 0;
  for (const TextColumn& column : columns) height = std::max(height, column.lines.size());
  std::vector<std::string> lines(height + 1, " ");
  for (const TextColumn& column : columns) {
    std::vector<std::string> cells(height + 1);
    cells[0] = column.heading;
    std::ranges::copy(column.lines, &cells[1 + (height - column.lines.size()) / 2]);
    for (std::size_t y = 0; y <= height; ++y)
      lines[y] += fmt::format("   {:^{}}", cells[y], width_of(column));
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

}  // namespace

std::string side_by_side(const std::vector<TextColumn>& columns) {
  std::string text;
  for (auto first = columns.begin(); first != columns.end();) {
    auto last = first + 1;
    std::size_t width = width_of(*first);
    while (last != columns.end() && (width += 3 + width_of(*last)) <= band_width) ++last;
    text += band_of({&*first, static_cast<std::size_t>(last - first)});
    first = last;
  }
  return text;
}

}  // namespace cellc

#include "runtime/grid/plane.hpp"

#include <algorithm>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

template <typename Cells, typename Value>
Cells cut_cells(const Cells& cells, Offset corner, Size size, Value fill) {
  Cells part(size, fill);
  for (int y = std::max(0, -corner.dy); y < std::min(size.height, cells.height() - corner.dy); ++y) {
    for (int x = std::max(0, -corner.dx); x < std::min(size.width, cells.width() - corner.dx); ++x) {
      part.set(x, y, cells.at(x + corner.dx, y + corner.dy));
    }
  }
  return part;
}

}  // namespace

BitPlane::BitPlane(Size size, bool value)
    : size_(size),
      words_per_row_(words_for(size.width)),
      words_(static_cast<std::size_t>(words_per_row_) * static_cast<std::size_t>(size.height)) {
  if (value) invert();
}

std::int64_t BitPlane::count() const {
  return count_bits(words_);
}

void BitPlane::invert() {
  if (words_.empty()) return;
  for (Word& word : words_) word = ~word;
  for (int y = 0; y < size_.height; ++y) row(y)[words_per_row_ - 1] &= last_word_mask();
}

Size size_of(const Plane& plane) {
  return std::visit([](const auto& cells) { return cells.size(); }, plane);
}

float value_at(const Plane& plane, Offset cell) {
  if (const auto* gray = std::get_if<GrayPlane>(&plane)) return gray->at(cell.dx, cell.dy);
  return std::get<BitPlane>(plane).at(cell.dx, cell.dy) ? 1 : -1;
}

BitPlane to_bits(const GrayPlane& plane) {
  return bits_above(plane, 0);
}

BitPlane to_bits(const Plane& plane) {
  const auto* bits = std::get_if<BitPlane>(&plane);
  return bits != nullptr ? *bits : to_bits(std::get<GrayPlane>(plane));
}

GrayPlane to_gray(const BitPlane& plane) {
  GrayPlane gray(plane.size());
  expand_bits(plane, -1.0F, 1.0F, gray.values().data());
  return gray;
}

GrayPlane to_gray(const Plane& plane) {
  const auto* gray = std::get_if<GrayPlane>(&plane);
  return gray != nullptr ? *gray : to_gray(std::get<BitPlane>(plane));
}

Plane saturate(const GrayPlane& states) {
  if (all_saturated(states.values())) return to_bits(states);
  GrayPlane outputs = states;
  clamp_values(outputs.values());
  return outputs;
}

Plane cut_out(const Plane& plane, Offset corner, Size size, bool fill) {
  if (const auto* bits = std::get_if<BitPlane>(&plane)) return cut_cells(*bits, corner, size, fill);
  return cut_cells(std::get<GrayPlane>(plane), corner, size, fill ? 1.0F : -1.0F);
}

BitPlane plane_from_text(std::string_view rows) {
  std::string text(trim(rows));
  std::ranges::replace(text, '/', '\n');
  std::vector<std::string_view> lines = split(text, '\n');
  std::size_t width = 0;
  for (std::string_view& line : lines) {
    line = trim(line);
    width = std::max(width, line.size());
  }
  BitPlane plane({static_cast<int>(width), static_cast<int>(lines.size())});
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < std::ssize(lines[y]); ++x) plane.set(x, y, lines[y][x] == '#');
  }
  return plane;
}

std::string to_text(const BitPlane& plane) {
  std::string text;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) text += plane.at(x, y) ? '#' : '.';
    text += '\n';
  }
  return text;
}

}  // namespace cellc

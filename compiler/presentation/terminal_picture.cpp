#include "compiler/presentation/terminal_picture.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "compiler/presentation/film.hpp"

namespace cellc {
namespace {

constexpr int most_terminal_rows = 400;

/// Of the 256 colours, 16 is black, 231 is white, and 232 to 255 lie between. So a lone cell stays in sight.
int terminal_gray(int level) {
  return level == 0 ? 16 : level == 255 ? 231 : 232 + level * 22 / 255;
}

/// The upper half block takes the letter's colour, and the rest of its place the background's.
std::string coloured_line(const Shades& shades, int y) {
  std::string line;
  std::string colours;
  for (int x = 0; x < shades.size.width; ++x) {
    const std::string lower =
        y + 1 < shades.size.height ? fmt::format("48;5;{}", terminal_gray(shades.at(x, y + 1))) : "49";
    const std::string wanted = fmt::format("\x1b[38;5;{};{}m", terminal_gray(shades.at(x, y)), lower);
    if (wanted != colours) line += colours = wanted;
    line += "▀";
  }
  return line + "\x1b[0m\n";
}

std::string plain_line(const Shades& shades, int y) {
  constexpr std::array blocks = {" ", "▀", "▄", "█"};
  const auto is_on = [&](int x, int row) { return row < shades.size.height && shades.at(x, row) <= 128; };
  std::string line;
  for (int x = 0; x < shades.size.width; ++x) line += blocks[int{is_on(x, y)} + 2 * int{is_on(x, y + 1)}];
  return line + "\n";
}

}  // namespace

std::string draw_as_text(const Plane& plane) {
  const auto* gray = std::get_if<GrayPlane>(&plane);
  if (gray == nullptr) return to_text(std::get<BitPlane>(plane));
  std::string text;
  for (int y = 0; y < gray->height(); ++y) {
    for (const float value : std::span(gray->row(y), gray->width())) {
      text += value >= 1 ? '#' : value <= -1 ? '.' : static_cast<char>('0' + std::min(9.0F, 5 * (value + 1)));
    }
    text += '\n';
  }
  return text;
}

std::string draw_for_terminal(const Plane& plane, const TerminalStyle& style) {
  const int shrinking = shrinking_to_fit(size_of(plane), {style.columns, most_terminal_rows});
  const Shades shades = shade(plane, shrinking, style.colour && style.invert);
  std::string text;
  for (int y = 0; y < shades.size.height; y += 2)
    text += style.colour ? coloured_line(shades, y) : plain_line(shades, y);
  if (shrinking > 1)
    text +=
        fmt::format("{}, drawn at 1/{} size; -o writes every cell\n", to_string(size_of(plane)), shrinking);
  return text;
}

}  // namespace cellc

#include "compiler/presentation/tnn_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// The on or the off pixels of a conflict, on one line.
std::string conflict_side(const Conflict& conflict, bool on, std::size_t pair_count) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> names;
  for (const WeightedPixel& term : conflict.pixels) {
    if (term.on == on) names.push_back(pixel_name(term.pixel, pair_count));
  }
  if (names.empty()) return "";
  const std::size_t hidden = names.size() - std::min(names.size(), most_shown);
  names.resize(names.size() - hidden);
  return fmt::format("\n  {:4} {}{}", on ? "on:" : "off:", join(names, ", "),
                     hidden > 0 ? fmt::format(" and {} more", hidden) : "");
}

}  // namespace

std::string tnn_summary(const Tnn& tnn) {
  return fmt::format("radius {}, {}, {} coding", tnn.radius(), counted(tnn.steps, "step"),
                     to_string(tnn.coding));
}

std::string tnn_table(const Tnn& tnn) {
  std::size_t width = 0;
  for (const mpq_class& weight : tnn.weights) width = std::max(width, weight.get_str().size());
  std::string text;
  for (int i = 0; i < std::ssize(tnn.weights); ++i) {
    text +=
        fmt::format("  {:>{}}{}", tnn.weights[i].get_str(), width, (i + 1) % tnn.size.width == 0 ? "\n" : "");
  }
  return tnn.bias == 0 ? text : text + fmt::format("  bias {}\n", tnn.bias.get_str());
}

std::string pixel_name(PairPixel pixel, std::size_t pair_count) {
  return fmt::format("({}, {}){}", pixel.x, pixel.y,
                     pair_count > 1 ? fmt::format(" of pair {}", pixel.pair + 1) : "");
}

std::string describe(const Conflict& conflict, std::size_t pair_count) {
  const std::string first = pixel_name(conflict.pixels.front().pixel, pair_count);
  const std::string last = pixel_name(conflict.pixels.back().pixel, pair_count);
  switch (conflict.kind) {
    case Conflict::Kind::equal_windows:
      return fmt::format("two equal windows have different answers: {} is on and {} is off", first, last);
    case Conflict::Kind::opposite_windows:
      return fmt::format("a window and its negative are both off, at {} and {}", first, last);
    case Conflict::Kind::zero_window:
      return fmt::format("{} is off, but its window is all zero, so it ties, and a tie is on", first);
    case Conflict::Kind::weighted_sum:
      break;
  }
  const std::string on = conflict_side(conflict, true, pair_count);
  return fmt::format("{} conflict: {}{}{}", counted(std::ssize(conflict.pixels), "pixel"),
                     on.empty() ? "all are off, yet a weighted sum of their windows is zero"
                                : "a weighted sum of the on windows equals one of the off windows",
                     on, conflict_side(conflict, false, pair_count));
}

}  // namespace cellc

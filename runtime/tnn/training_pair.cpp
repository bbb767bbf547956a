#include "runtime/tnn/training_pair.hpp"

#include <algorithm>

namespace cellc {
namespace {

int margin_of_side(int side, int margin) {
  return side == 1 ? 0 : margin;
}

}  // namespace

bool is_inside_margin(Size size, int margin, int x, int y) {
  return std::min(x, size.width - 1 - x) >= margin_of_side(size.width, margin) &&
         std::min(y, size.height - 1 - y) >= margin_of_side(size.height, margin);
}

std::int64_t pixels_inside_margin(std::span<const TrainingPair> pairs, int margin) {
  const auto inner = [&](int side) {
    return std::max(side - 2 * std::int64_t{margin_of_side(side, margin)}, std::int64_t{0});
  };
  std::int64_t count = 0;
  for (const TrainingPair& pair : pairs) count += inner(pair.output.width()) * inner(pair.output.height());
  return count;
}

BitPlane without_margin(BitPlane plane, int margin) {
  const int across = std::min(margin_of_side(plane.width(), margin), plane.width());
  const int down = margin_of_side(plane.height(), margin);
  for (int y = 0; y < plane.height() && margin > 0; ++y) {
    if (std::min(y, plane.height() - 1 - y) < down) std::fill_n(plane.row(y), plane.words_per_row(), 0);
    for (int x = 0; x < across; ++x) {
      plane.set(x, y, false);
      plane.set(plane.width() - 1 - x, y, false);
    }
  }
  return plane;
}

BitPlane wrong_pixels(BitPlane result, const TrainingPair& pair, int margin) {
  const auto words = result.words();
  std::ranges::transform(words, pair.output.words(), words.begin(), std::bit_xor());
  return without_margin(std::move(result), margin);
}

}  // namespace cellc

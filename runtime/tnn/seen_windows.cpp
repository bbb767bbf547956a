#include "runtime/tnn/seen_windows.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "runtime/support/progress.hpp"
#include "runtime/support/random.hpp"

namespace cellc {
namespace {

struct WindowBitsHash {
  std::size_t operator()(WindowBits cells) const noexcept {
    return mix_bits(static_cast<std::uint64_t>(cells) + mix_bits(static_cast<std::uint64_t>(cells >> 64U)));
  }
};

/// Moves each cell's window one row south: the top row drops out, and row `y` of the plane comes in below.
void shift_in_row(const BitPlane& plane, int y, int radius, Boundary boundary,
                  std::vector<WindowBits>& windows) {
  const int side = 2 * radius + 1;
  const int row = boundary.resolve(y, plane.height());
  unsigned run = 0;
  for (int x = -radius; x < plane.width() + radius; ++x) {
    const int column = boundary.resolve(x, plane.width());
    const bool on = row < 0 || column < 0 ? boundary.value > 0 : plane.at(column, row);
    run = run >> 1U | unsigned{on} << (side - 1);
    if (x >= radius)
      windows[x - radius] = windows[x - radius] >> side | WindowBits{run} << (side * (side - 1));
  }
}

void sort_windows(std::vector<SeenWindow>& windows) {
  std::ranges::sort(windows, [](const SeenWindow& a, const SeenWindow& b) { return a.cells < b.cells; });
}

WindowBits mask_of(const std::vector<int>& cells) {
  WindowBits mask = 0;
  for (const int cell : cells) mask |= WindowBits{1} << cell;
  return mask;
}

/// Drops cells in the given order, each unless the answers then disagree.
std::pair<WindowBits, std::size_t> drop_cells(std::vector<SeenWindow> windows,
                                              const std::vector<int>& order) {
  WindowBits mask = mask_of(order);
  for (const int cell : order) {
    check_interrupt();
    const WindowBits smaller = mask & ~(WindowBits{1} << cell);
    if (auto merged = masked_windows(windows, smaller)) {
      windows = std::move(*merged);
      mask = smaller;
    }
  }
  return {mask, windows.size()};
}

/// The cells that agree least with the answer, or with its opposite, come first.
void sort_by_correlation(std::vector<int>& cells, const std::vector<SeenWindow>& windows) {
  const auto is_on = [](const SeenWindow& window) { return window.on; };
  const std::int64_t on = std::ranges::count_if(windows, is_on);
  std::map<int, std::int64_t> covariance;
  for (const int cell : cells) {
    std::int64_t sum = 0;
    for (const SeenWindow& window : windows) {
      if ((window.cells >> cell & 1U) != 0) sum += window.on ? std::ssize(windows) - on : -on;
    }
    covariance[cell] = std::abs(sum);
  }
  std::ranges::stable_sort(cells, [&](int a, int b) { return covariance[a] < covariance[b]; });
}

}  // namespace

std::variant<std::vector<SeenWindow>, Contradiction> seen_windows(std::span<const TrainingPair> pairs,
                                                                  int radius, Boundary boundary, int margin) {
  std::unordered_map<WindowBits, std::pair<bool, PairPixel>, WindowBitsHash> first_seen;

  for (int pair = 0; pair < std::ssize(pairs); ++pair) {
    const BitPlane& input = *pairs[pair].input.bits();
    std::vector<WindowBits> windows(input.width());
    for (int y = -2 * radius; y < input.height(); ++y) {
      check_interrupt();
      shift_in_row(input, y + radius, radius, boundary, windows);
      for (int x = 0; x < input.width() && y >= 0; ++x) {
        if (!is_inside_margin(input.size(), margin, x, y)) continue;
        const PairPixel pixel{pair, x, y};
        const bool on = pairs[pair].output.at(x, y);
        const auto& [was_on, first] = first_seen.try_emplace(windows[x], on, pixel).first->second;
        if (was_on != on) return on ? Contradiction{pixel, first} : Contradiction{first, pixel};
      }
    }
  }
  std::vector<SeenWindow> windows;
  windows.reserve(first_seen.size());
  for (const auto& [cells, seen] : first_seen) windows.push_back({cells, seen.first});
  sort_windows(windows);
  return windows;
}

std::optional<std::vector<SeenWindow>> masked_windows(std::vector<SeenWindow> windows, WindowBits mask) {
  for (SeenWindow& window : windows) window.cells &= mask;
  sort_windows(windows);
  windows.erase(std::ranges::unique(windows).begin(), windows.end());
  const auto same_cells = [](const SeenWindow& a, const SeenWindow& b) { return a.cells == b.cells; };
  if (std::ranges::adjacent_find(windows, same_cells) != windows.end()) return std::nullopt;
  return windows;
}

WindowBits deciding_cells(const std::vector<SeenWindow>& windows, std::vector<int> cells) {
  // In a sparse table a cell that matters can be dropped unnoticed, and the rest then only memorise. Another
  // order may have more luck, and the table that it leaves is far smaller.
  constexpr std::size_t most_windows_sorted = 4'000'000;
  const std::size_t attempts =
      std::clamp<std::size_t>(most_windows_sorted / (windows.size() * cells.size() + 1), 2, 16);
  Random random(1);
  WindowBits best = mask_of(cells);
  // Windows that merge must agree by no accident: most of a small table, or a good share of a large one.
  const std::size_t telling_merges =
      std::min(windows.size() * 2 / 3, std::max<std::size_t>(100, windows.size() / 8));
  std::size_t fewest = windows.size() - telling_merges + 1;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    if (attempt == 1) sort_by_correlation(cells, windows);
    for (int i = 1; attempt > 1 && i < std::ssize(cells); ++i)
      std::swap(cells[i], cells[random.below(i + 1)]);
    const auto [mask, count] = drop_cells(windows, cells);
    if (count < fewest) {
      best = mask;
      fewest = count;
    }
  }
  return best;
}

}  // namespace cellc

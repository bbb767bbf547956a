#pragma once

#include <array>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "runtime/tnn/training_pair.hpp"

namespace cellc {

/// Bit k is the cell at the k-th offset of a square window, in reading order.
using WindowBits = __uint128_t;
constexpr int max_window_radius = 5;

struct SeenWindow {
  WindowBits cells = 0;
  bool on = false;

  bool operator==(const SeenWindow&) const = default;
};

/// Two pixels with equal windows: the first is on, and the second off.
using Contradiction = std::array<PairPixel, 2>;

/// The distinct windows of binary pairs inside the margin, in rising order, if the output is a function of
/// them.
std::variant<std::vector<SeenWindow>, Contradiction> seen_windows(std::span<const TrainingPair> pairs,
                                                                  int radius, Boundary boundary, int margin);

/// Those of `cells` that the answers depend on, as a mask. Cells are left out only if the windows that this
/// makes equal are so many that their agreement is no accident. Together `cells` must decide the answers; the
/// likeliest to matter come last.
WindowBits deciding_cells(const std::vector<SeenWindow>& windows, std::vector<int> cells);

/// The distinct windows that are left when all cells outside `mask` are cleared; nothing if two then
/// disagree.
std::optional<std::vector<SeenWindow>> masked_windows(std::vector<SeenWindow> windows, WindowBits mask);

}  // namespace cellc

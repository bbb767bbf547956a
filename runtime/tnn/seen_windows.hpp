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

/// The distinct windows of binary pairs, in rising order, if the output is a function of them. With no
/// boundary, windows that cross an edge are left out.
std::variant<std::vector<SeenWindow>, Contradiction> seen_windows(std::span<const TrainingPair> pairs,
                                                                  int radius,
                                                                  std::optional<Boundary> boundary);

/// The cells, as a mask, that the answers depend on. Cells are left out only if the windows that this makes
/// equal are so many that their agreement is no accident.
WindowBits deciding_cells(const std::vector<SeenWindow>& windows, int cell_count);

/// The distinct windows that are left when all cells outside `mask` are cleared; nothing if two then
/// disagree.
std::optional<std::vector<SeenWindow>> masked_windows(std::vector<SeenWindow> windows, WindowBits mask);

}  // namespace cellc

// One pass over a large grid costs what its trip to memory costs, and is too short for threads to gain much.
// So a window of rows is copied out, with a margin that each pass spoils by one row, and goes through many
// passes while it is in the cache.
#include <algorithm>

#include "runtime/automaton/box_kernels.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::bitwise {
namespace {

constexpr int window_words = 32'768;
constexpr int most_passes_in_a_window = 16;
/// Of a window, so that little of the work is on its margins.
constexpr int least_rows_for_a_pass = 16;

double row_nanoseconds(const BitPlane& plane) {
  return 0.3 * plane.words_per_row();
}

void sweep_by_rule(const BoxRule& rule, const BitPlane& from, int top, int bottom, BitPlane& to) {
  std::visit([&](const auto& table) { sweep_boxes(table, {from, rule.boundary, top, bottom, to}); },
             rule.turns_on);
}

void run_passes_in_band(const BoxRule& rule, int passes, const BitPlane& from, int top, int bottom,
                        BitPlane& to) {
  const bool wraps = rule.boundary.kind == Boundary::Kind::wrap;
  const int most_rows = std::max(window_words / from.words_per_row(), least_rows_for_a_pass * passes);
  const int windows = (bottom - top + most_rows - 1) / most_rows;
  const int rows = (bottom - top + windows - 1) / windows;
  const int height = wraps ? rows + 2 * passes : std::min(rows + 2 * passes, from.height());
  BitPlane window({from.width(), height});
  BitPlane next(window.size());
  for (int begin = top; begin < bottom; begin += rows) {
    const int end = std::min(begin + rows, bottom);
    // Where the grid has an edge, it must be the window's too.
    const int origin = wraps ? begin - passes : std::clamp(begin - passes, 0, from.height() - height);
    for (int y = 0; y < height; ++y) copy_row_within_boundary(from, rule.boundary, origin + y, window.row(y));
    for (int margin = passes - 1; margin >= 0; --margin) {
      sweep_by_rule(rule, window, std::max(begin - origin - margin, 0),
                    std::min(end - origin + margin, height), next);
      std::swap(window, next);
    }
    std::copy(window.row(begin - origin), window.row(end - origin), to.row(begin));
    check_interrupt();
  }
}

}  // namespace

void copy_row_within_boundary(const BitPlane& plane, Boundary boundary, int y, Word* row) {
  const int source = boundary.resolve(y, plane.height());
  if (source < 0) std::fill_n(row, plane.words_per_row(), -Word{boundary.value > 0});
  if (source >= 0) std::copy_n(plane.row(source), plane.words_per_row(), row);
}

void run_box_rule(const BoxRule& rule, const BitPlane& from, BitPlane& to) {
  share_in_bands(from.height(), row_nanoseconds(from), [&](int top, int bottom) {
    sweep_by_rule(rule, from, top, bottom, to);
    check_interrupt();
  });
}

void repeat_box_rule(const BoxRule& rule, int passes, BitPlane& cells, BitPlane& spare) {
  const int most = std::clamp(cells.height() / least_rows_for_a_pass, 1, most_passes_in_a_window);
  while (passes > 0) {
    const int together = std::min(passes, most);
    if (together == 1) {
      run_box_rule(rule, cells, spare);
    } else {
      share_in_bands(cells.height(), together * row_nanoseconds(cells), [&](int top, int bottom) {
        run_passes_in_band(rule, together, cells, top, bottom, spare);
      });
    }
    std::swap(cells, spare);
    passes -= together;
  }
}

}  // namespace cellc::bitwise

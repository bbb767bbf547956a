#include "runtime/tnn/seen_windows.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

WindowBits window_at(const BitPlane& plane, int x, int y, int radius, Boundary boundary) {
  const int side = 2 * radius + 1;
  WindowBits cells = 0;
  for (int k = 0; k < side * side; ++k) {
    const int column = boundary.resolve(x + k % side - radius, plane.width());
    const int row = boundary.resolve(y + k / side - radius, plane.height());
    if (column < 0 || row < 0 ? boundary.value > 0 : plane.at(column, row)) cells |= WindowBits{1} << k;
  }
  return cells;
}

}  // namespace

TEST_CASE("the seen windows are those of the picture, under every boundary and radius") {
  Random random(1);
  for (const Boundary boundary : {Boundary::off(), Boundary::on(), Boundary::wrap(), Boundary::copy()}) {
    for (int radius = 0; radius <= max_window_radius; ++radius) {
      const BitPlane image = noise_image({random.between(1, 70), random.between(1, 9)}, 0.5, random);
      std::map<WindowBits, bool> expected;
      for (int i = 0; i < image.size().cells(); ++i) {
        const int x = i % image.width();
        const int y = i / image.width();
        expected[window_at(image, x, y, radius, boundary)] = image.at(x, y);
      }
      const std::vector<TrainingPair> pairs{{TnnImage(image), image}};
      const auto seen = std::get<std::vector<SeenWindow>>(seen_windows(pairs, radius, boundary, 0));
      CHECK(std::ranges::equal(seen, expected, [](auto got, auto wanted) {
        return got == SeenWindow{wanted.first, wanted.second};
      }));
    }
  }
}

TEST_CASE("a contradiction names the on pixel first, and the edge can be left out") {
  const std::vector<TrainingPair> pairs{
      {TnnImage(plane_from_text(".../.../...")), plane_from_text(".../.../..#")}};
  CHECK(std::get<Contradiction>(seen_windows(pairs, 1, Boundary::off(), 0)) ==
        Contradiction{PairPixel{0, 2, 2}, PairPixel{0, 0, 0}});
  CHECK(std::get<std::vector<SeenWindow>>(seen_windows(pairs, 1, Boundary::off(), 1)) ==
        std::vector{SeenWindow{}});
}

TEST_CASE("cells that do not matter are left out, but not by accident") {
  Random random(2);
  std::vector<SeenWindow> parity;
  std::vector<SeenWindow> chance;
  for (int i = 0; i < 2000; ++i) {
    const WindowBits cells = random.bits() % (1U << 25U);
    parity.push_back({cells, ((cells >> 2U ^ cells >> 10U ^ cells >> 24U) & 1U) != 0});
    if (i < 200) chance.push_back({cells, random.chance(0.5)});
  }
  std::vector<int> cells(25);
  std::ranges::iota(cells, 0);
  CHECK(static_cast<unsigned>(deciding_cells(parity, cells)) == (1U << 2U | 1U << 10U | 1U << 24U));
  CHECK(static_cast<unsigned>(deciding_cells(chance, cells)) == (1U << 25U) - 1);
}

}  // namespace cellc

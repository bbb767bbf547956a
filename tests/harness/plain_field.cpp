#include "tests/harness/plain_field.hpp"

#include <algorithm>

#include "runtime/support/text.hpp"

namespace cellc::plain {
namespace {

/// Clockwise; or, for a quarter turn, by plain geometry.
Offset turned(Offset offset, int turns) {
  if (turns == 4) return {-offset.dy, offset.dx};
  const Offsets ring{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}};
  return offset == Offset{} || turns == 1 ? offset : *(std::ranges::find(ring, offset) + 1);
}

}  // namespace

Field combine(const Field& a, const Field& b, const Combination& combination) {
  Field result{a.cells, combination(a.edge, b.edge)};
  for (std::size_t i = 0; i < a.cells.size(); ++i) result.cells[i] = combination(a.cells[i], b.cells[i]);
  return result;
}

Offsets named_neighbourhood(const std::string& name, int radius) {
  Offsets offsets;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const bool is_centre = dx == 0 && dy == 0;
      const bool in_diamond = std::abs(dx) + std::abs(dy) <= radius;
      if (name == "square" || (name == "moore" && !is_centre) || (name == "diamond" && in_diamond) ||
          (name == "vonneumann" && in_diamond && !is_centre) || (name == "hex" && dx != -dy) ||
          (name == "disk" && dx * dx + dy * dy <= radius * radius)) {
        offsets.push_back({dx, dy});
      }
    }
  }
  return offsets;
}

Field Grid::constant(std::int64_t value) const {
  return {std::vector<std::int64_t>(size.cells(), value), value};
}

std::int64_t Grid::read(const Field& field, int x, int y) const {
  if (boundary == Boundary::wrap()) {
    x = (x + 64 * size.width) % size.width;
    y = (y + 64 * size.height) % size.height;
  } else if (boundary == Boundary::copy()) {
    x = std::clamp(x, 0, size.width - 1);
    y = std::clamp(y, 0, size.height - 1);
  }
  return x < 0 || y < 0 || x >= size.width || y >= size.height ? field.edge : field.cells[y * size.width + x];
}

Field Grid::shifted(const Field& field, Offset offset) const {
  Field result = constant(field.edge);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      result.cells[y * size.width + x] = read(field, x + offset.dx, y + offset.dy);
  }
  return result;
}

Field Grid::count(const Field& field, const Offsets& offsets) const {
  Field total = constant(0);
  for (const Offset& offset : offsets) total = combine(total, shifted(field, offset), std::plus());
  return total;
}

Field Grid::sum(const Field& field, const std::vector<std::vector<double>>& weights) const {
  Field total = constant(0);
  const int height = static_cast<int>(weights.size());
  const int width = static_cast<int>(weights[0].size());
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto weight = static_cast<std::int64_t>(weights[y][x]);
      total = combine(total, shifted(field, {x - width / 2, y - height / 2}),
                      [&](auto so_far, auto cell) { return so_far + weight * cell; });
    }
  }
  return total;
}

Field Grid::match(const Field& field, const std::string& mask, int turns, bool mirror) const {
  const std::vector<std::string_view> rows = split(mask, '/');
  const int height = static_cast<int>(rows.size());
  const int width = static_cast<int>(rows[0].size());
  Field found = constant(0);
  for (int copy = 0; copy < (mirror ? 2 * turns : turns); ++copy) {
    Field fits = constant(1);
    for (int i = 0; i < width * height; ++i) {
      const char wanted = rows[i / width][i % width];
      if (wanted == '.') continue;
      Offset offset{(i % width - width / 2) * (copy < turns ? 1 : -1), i / width - height / 2};
      for (int turn = 0; turn < copy % turns; ++turn) offset = turned(offset, turns);
      fits = combine(fits, shifted(field, offset),
                     [&](auto so_far, auto cell) { return so_far && cell == wanted - '0'; });
    }
    found = combine(found, fits, std::logical_or());
  }
  return found;
}

Field Grid::life_step(const Field& field, const std::string& birth_survival) const {
  const std::vector<std::string_view> halves = split(birth_survival, '/');
  return combine(field, count(field, named_neighbourhood("moore", 1)), [&](auto cell, auto neighbours) {
    return halves[cell].contains(static_cast<char>('0' + neighbours));
  });
}

Field Grid::propagate(const Field& from, const Field& through, const Offsets& along) const {
  Field reached = combine(from, through, std::logical_and());
  reached.edge = from.has_outside ? 1 : 0;
  for (bool grew = true; grew;) {
    grew = false;
    for (int i = 0; i < size.cells(); ++i) {
      const auto feeds = [&](Offset step) {
        return read(reached, i % size.width - step.dx, i / size.width - step.dy) == 1;
      };
      if (reached.cells[i] == 1 || through.cells[i] == 0 || std::ranges::none_of(along, feeds)) continue;
      reached.cells[i] = 1;
      grew = true;
    }
  }
  return reached;
}

}  // namespace cellc::plain

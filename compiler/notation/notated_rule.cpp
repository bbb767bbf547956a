#include "compiler/notation/notated_rule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {

Offset NotatedRule::reach() const {
  const auto* table = std::get_if<TableStep>(&step);
  Offset farthest;
  for (const Offset& cell : table != nullptr ? table->cells : std::get<CountingStep>(step).neighbours) {
    farthest = {std::max(farthest.dx, std::abs(cell.dx)), std::max(farthest.dy, std::abs(cell.dy))};
  }
  return farthest;
}

bool NotatedRule::births_from_nothing() const {
  if (const auto* table = std::get_if<TableStep>(&step)) return table->table.at(0);
  return SumTest{{}, std::get<CountingStep>(step).birth}.accepts(0);
}

BoundedGrid grid_for_pattern(const NotatedRule& rule, Size pattern, std::int64_t steps) {
  // On a torus that the pattern cannot get round, the background is as uniform as on the endless plane.
  const bool background_changes = rule.births_from_nothing();
  const BoundedGrid named =
      rule.grid.value_or(BoundedGrid{{}, background_changes ? Boundary::wrap() : Boundary::off()});
  if (background_changes && named.boundary.is_fixed() && named.size.cells() == 0) {
    throw InputError(
        fmt::format("'{}' is a B0 rule, so its :P grid needs both a width and a height", rule.name));
  }
  const auto side = [&](int bounded, std::int64_t occupied, int reach) {
    return bounded > 0 ? bounded
                       : std::max<std::int64_t>(occupied, 1) + 2 * reach * std::min(steps, limits::cells);
  };
  const std::int64_t width = side(named.size.width, pattern.width, rule.reach().dx);
  const std::int64_t height = side(named.size.height, pattern.height, rule.reach().dy);
  require_cells(width, height, fmt::format("room for {} steps of the pattern", steps));
  return {{static_cast<int>(width), static_cast<int>(height)}, named.boundary};
}

}  // namespace cellc

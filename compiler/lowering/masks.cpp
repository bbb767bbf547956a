#include "compiler/lowering/masks.hpp"

#include <fmt/core.h>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct MaskCell {
  Offset offset;
  bool on = false;
};

std::vector<MaskCell> read_mask(const Operand& mask) {
  std::string text = mask.as_text();
  std::erase(text, ' ');
  if (const std::size_t bad = text.find_first_not_of("01./"); bad != std::string::npos) {
    throw Mistake(mask.span, fmt::format("a mask cannot hold '{}'", text[bad]),
                  "write 1 for on, 0 for off, '.' for either, and '/' between rows");
  }
  const std::vector<std::string_view> rows = split(text, '/');
  std::vector<std::size_t> lengths;
  lengths.reserve(rows.size());
  for (const std::string_view row : rows) lengths.push_back(row.size());
  require_window(lengths, "mask", mask.span);

  const int width = static_cast<int>(lengths[0]);
  const int height = static_cast<int>(lengths.size());
  std::vector<MaskCell> cells;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (rows[y][x] != '.') cells.push_back({{x - width / 2, y - height / 2}, rows[y][x] == '1'});
    }
  }
  return cells;
}

/// Each square ring moves an eighth of the way round, clockwise. Twice makes a true quarter turn.
Offset turn_an_eighth(Offset offset) {
  const int ring = offset.radius();
  for (int step = 0; step < ring; ++step) {
    if (offset.dy == -ring && offset.dx < ring) {
      ++offset.dx;
    } else if (offset.dx == ring && offset.dy < ring) {
      ++offset.dy;
    } else if (offset.dy == ring && offset.dx > -ring) {
      --offset.dx;
    } else {
      --offset.dy;
    }
  }
  return offset;
}

Tap match_once(PlaneId plane, const std::vector<MaskCell>& cells, bool mirrored, GraphBuilder& builder) {
  builder.charge(cells.size() / 4);
  TapSum agreement;
  std::int64_t wanted = 0;
  for (const auto& [offset, on] : cells) {
    agreement.terms.push_back({{plane, {mirrored ? -offset.dx : offset.dx, offset.dy}}, on ? 1 : -1});
    wanted += on ? 1 : 0;
  }
  return builder.test(std::move(agreement), {{wanted, wanted}});
}

}  // namespace

Tap match_mask(Tap plane, const Operand& mask, int turns, bool mirror, GraphBuilder& builder) {
  std::vector<MaskCell> cells = read_mask(mask);
  const PlaneId read = builder.node_of(plane);
  std::vector<Tap> matches;
  for (int eighths = 0; eighths < 8; ++eighths) {
    if (eighths % (8 / turns) == 0) {
      matches.push_back(match_once(read, cells, false, builder));
      if (mirror) matches.push_back(match_once(read, cells, true, builder));
    }
    if (turns == 1) break;
    for (MaskCell& cell : cells) cell.offset = turn_an_eighth(cell.offset);
  }
  return builder.any_of(matches);
}

}  // namespace cellc

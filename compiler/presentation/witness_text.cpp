#include "compiler/presentation/witness_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/presentation/columns.hpp"
#include "runtime/support/ranges.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Each plane that a witness reads gets a box of the same size, centred on the cell.
class WitnessDrawing {
 public:
  explicit WitnessDrawing(const synthesis::Inseparability& witness) : witness_(witness) {
    for (const auto& [plane, offset] : witness.cells) {
      if (box_of(plane) == planes_.size()) planes_.push_back(plane);
      reach_ = {std::max(reach_.dx, std::abs(offset.dx)), std::max(reach_.dy, std::abs(offset.dy))};
    }
  }

  std::string text() const {
    const SourceSpan& span = witness_.span;
    return fmt::format(
        "{}{} is not linearly separable.\n"
        "  Each cell of {} is on (#) equally often in both groups, so no weighted sum can part them.\n"
        "  The result is on for\n{}  and off for\n{}",
        witness_.name, span.file ? fmt::format(" ({}:{})", span.file->name, span.line()) : "",
        join(planes_, " | "), draw(witness_.on), draw(witness_.off));
  }

 private:
  std::size_t box_of(const std::string& plane) const { return position_of(planes_, plane); }

  std::string draw(const std::vector<synthesis::WitnessCase>& cases) const {
    const std::string unread(2 * reach_.dx + 1, '-');
    const std::vector<std::string> empty(2 * reach_.dy + 1, join(std::vector(planes_.size(), unread), "|"));
    std::vector<TextColumn> columns;
    for (const auto& [cells, times] : cases) {
      TextColumn& column = columns.emplace_back(TextColumn{fmt::format("{}x", times), empty});
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const Offset place = witness_.cells[i].offset + reach_;
        column.lines[place.dy][box_of(witness_.cells[i].plane) * (unread.size() + 1) + place.dx] =
            cells[i] ? '#' : '.';
      }
    }
    return side_by_side(columns);
  }

  const synthesis::Inseparability& witness_;
  std::vector<std::string> planes_;
  Offset reach_;
};

}  // namespace

std::string describe_witnesses(const std::vector<synthesis::Inseparability>& witnesses) {
  if (witnesses.empty()) return "No function of this rule was found to be inseparable.\n";
  std::vector<std::string> drawings;
  drawings.reserve(witnesses.size());
  for (const synthesis::Inseparability& witness : witnesses)
    drawings.push_back(WitnessDrawing(witness).text());
  return join(drawings, "\n");
}

}  // namespace cellc

#include "compiler/explanation/phrase.hpp"

#include <fmt/core.h>

#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/text.hpp"

namespace cellc::printing {
namespace {

Phrase joined_phrases(std::vector<Phrase> phrases, Binding binding) {
  const bool is_conjunction = binding == Binding::conjunction;
  Phrase decisive = constant_phrase(!is_conjunction);
  if (std::ranges::contains(phrases, decisive)) return decisive;
  std::erase(phrases, constant_phrase(is_conjunction));
  if (phrases.empty()) return constant_phrase(is_conjunction);
  if (phrases.size() == 1) return phrases[0];
  std::vector<std::string> parts;
  parts.reserve(phrases.size());
  for (const Phrase& phrase : phrases) parts.push_back(phrase.as(binding));
  return {join(parts, is_conjunction ? " and " : " or "), binding};
}

std::string place_text(Offset offset) {
  for (const CompassPoint& point : compass_points) {
    if (point.offset == offset) return std::string(point.name);
  }
  return fmt::format("[{}, {}]", offset.dx, offset.dy);
}

}  // namespace

Phrase constant_phrase(bool on) {
  return {on ? "on" : "off"};
}

Phrase negated(const Phrase& phrase) {
  if (phrase.text == "on" || phrase.text == "off") return constant_phrase(phrase.text == "off");
  return {"not " + phrase.as(Binding::atom), Binding::negation};
}

Phrase all_of_phrases(const std::vector<Phrase>& phrases) {
  return joined_phrases(phrases, Binding::conjunction);
}

Phrase any_of_phrases(const std::vector<Phrase>& phrases) {
  return joined_phrases(phrases, Binding::disjunction);
}

Phrase shorter(Phrase first, Phrase second) {
  return second.text.size() < first.text.size() ? std::move(second) : std::move(first);
}

Phrase shifted(const Phrase& plane, Offset offset) {
  if (offset == Offset{}) return plane;
  return {plane.as(Binding::atom) + (offset.radius() == 1 ? "." : "") + place_text(offset)};
}

std::string neighbourhood_text(std::vector<Offset> offsets) {
  std::ranges::sort(offsets);
  int radius = 0;
  for (const Offset offset : offsets) radius = std::max(radius, offset.radius());
  const auto is = [&](NeighbourhoodShape shape, bool with_centre) {
    return radius > 0 && offsets == neighbourhood_offsets(shape, radius, with_centre);
  };
  const std::string argument = fmt::format("({})", radius);
  if (is(NeighbourhoodShape::square, false)) return radius == 1 ? "moore" : "moore" + argument;
  if (is(NeighbourhoodShape::diamond, false)) return radius == 1 ? "vonneumann" : "vonneumann" + argument;
  if (is(NeighbourhoodShape::square, true)) return "square" + argument;
  if (is(NeighbourhoodShape::diamond, true)) return "diamond" + argument;
  if (is(NeighbourhoodShape::disk, true)) return "disk" + argument;
  if (radius == 1 && is(NeighbourhoodShape::hexagon, false)) return "hex";

  std::ranges::sort(offsets,
                    [](Offset a, Offset b) { return std::pair(a.dy, a.dx) < std::pair(b.dy, b.dx); });
  std::vector<std::string> places;
  places.reserve(offsets.size());
  for (const Offset offset : offsets) places.push_back(place_text(offset));
  return "{" + join(places, ", ") + "}";
}

Phrase membership(const std::string& number, const std::vector<Range>& accepted, Range possible) {
  std::vector<Range> ranges;
  for (const Range range : accepted) {
    const Range part{std::max(range.low, possible.low), std::min(range.high, possible.high)};
    if (part.low <= part.high) ranges.push_back(part);
  }
  if (ranges.empty() || ranges[0] == possible) return constant_phrase(!ranges.empty());

  const auto comparison = [&](const std::string& test) {
    return Phrase{number + " " + test, Binding::comparison};
  };
  const auto [low, high] = ranges[0];
  if (ranges.size() == 1) {
    if (low == high) return comparison(fmt::format("== {}", low));
    if (low == possible.low) return comparison(fmt::format("< {}", high + 1));
    return comparison(high == possible.high ? fmt::format(">= {}", low)
                                            : fmt::format("in {}..{}", low, high));
  }
  if (low == possible.low && ranges[1] == Range{high + 2, possible.high})
    return comparison(fmt::format("!= {}", high + 1));
  std::vector<std::string> members;
  members.reserve(ranges.size());
  for (const Range range : ranges) {
    const char* between = range.high == range.low + 1 ? ", " : "..";
    members.push_back(range.low == range.high ? std::to_string(range.low)
                                              : fmt::format("{}{}{}", range.low, between, range.high));
  }
  return comparison("in {" + join(members, ", ") + "}");
}

}  // namespace cellc::printing

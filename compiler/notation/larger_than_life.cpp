#include "compiler/notation/larger_than_life.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/notation/birth_survival.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct RangeRule {
  std::int64_t radius = 0;
  bool counts_centre = false;
  NeighbourhoodShape shape = NeighbourhoodShape::square;
  std::vector<Range> birth;
  std::vector<Range> survival;
};

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
}

std::int64_t read_count(std::string_view text) {
  const std::optional<std::int64_t> count = parse_integer(text);
  if (!count || *count < 0) throw InputError(fmt::format("expected a number, but found '{}'", text));
  return *count;
}

/// "3", "2-3" or "34..58".
Range read_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::size_t gap = std::min(dots, text.find('-'));
  if (gap == std::string_view::npos) return {read_count(text), read_count(text)};
  return {read_count(text.substr(0, gap)), read_count(text.substr(gap + (gap == dots ? 2 : 1)))};
}

NeighbourhoodShape read_shape(std::string_view text) {
  if (text == "m") return NeighbourhoodShape::square;
  if (text == "n") return NeighbourhoodShape::diamond;
  if (text == "c") return NeighbourhoodShape::circle;
  throw InputError(fmt::format("the neighbourhood 'N{}' is not supported; NM, NN and NC are", text));
}

RangeRule read_lettered_fields(std::string_view text) {
  RangeRule rule;
  std::string seen;
  for (std::string_view field : split(text, ',')) {
    // In HROT, a field of digits goes on with the list before it.
    const bool goes_on = starts_with_digit(field) && (seen.back() == 's' || seen.back() == 'b');
    if (!goes_on) {
      if (field.empty() || !std::string_view("rcmsbn").contains(field[0])) {
        throw InputError(fmt::format("expected one of R, C, M, S, B and N, but found '{}'", field));
      }
      if (seen.contains(field[0])) throw InputError(fmt::format("it gives '{}' twice", field[0]));
      seen += field[0];
      field.remove_prefix(1);
    }
    const char key = seen.back();
    if (key == 'r') rule.radius = read_count(field);
    if (key == 'c') require_two_states(std::max<std::int64_t>(read_count(field), 2), "Larger than Life");
    if (key == 'm' && read_count(field) > 1) throw InputError("M is 0 or 1");
    if (key == 'm') rule.counts_centre = read_count(field) == 1;
    if (key == 'n') rule.shape = read_shape(field);
    if ((key == 's' || key == 'b') && !field.empty())
      (key == 's' ? rule.survival : rule.birth).push_back(read_range(field));
  }
  if (!seen.contains('s') || !seen.contains('b')) throw InputError("it needs both S and B");
  return rule;
}

RangeRule read_evans(const std::vector<std::string_view>& fields) {
  if (fields.size() != 5)
    throw InputError("it needs five numbers: the range, then both ends of birth and of survival");
  return {.radius = read_count(fields[0]),
          .counts_centre = true,
          .birth = {{read_count(fields[1]), read_count(fields[2])}},
          .survival = {{read_count(fields[3]), read_count(fields[4])}}};
}

RangeRule read_lifelib(std::string_view text) {
  std::vector<std::string_view> fields;
  for (const char letter : std::string_view("rbtst")) {
    if (!text.starts_with(letter)) throw InputError("write it as in r5b34t45s34t58, or with commas");
    const std::size_t end =
        letter == 't' && fields.size() == 4 ? text.size() : text.find_first_not_of("0123456789", 1);
    fields.push_back(text.substr(1, end - 1));
    text.remove_prefix(std::min(end, text.size()));
  }
  return read_evans(fields);
}

}  // namespace

bool is_larger_than_life(std::string_view text) {
  if (text.starts_with('r')) return starts_with_digit(text.substr(1));
  return starts_with_digit(text) && text.contains(',');
}

NotatedRule parse_larger_than_life(std::string_view text) {
  const bool has_commas = text.contains(',');
  RangeRule rule = !has_commas      ? read_lifelib(text)
                   : text[0] == 'r' ? read_lettered_fields(text)
                                    : read_evans(split(text, ','));
  if (rule.radius < 1) throw InputError("the range must be at least 1");
  if (rule.radius > limits::radius) {
    throw InputError(fmt::format("a radius of {} is over the limit of {}", rule.radius, limits::radius));
  }
  const std::vector<Offset> neighbours =
      neighbourhood_offsets(rule.shape, static_cast<int>(rule.radius), false);
  const std::int64_t centre = rule.counts_centre ? 1 : 0;
  for (const std::vector<Range>& ranges : {rule.birth, rule.survival}) {
    for (const Range& range : ranges) {
      const std::int64_t largest = std::max(range.low, range.high);
      if (largest <= std::ssize(neighbours) + centre) continue;
      throw InputError(
          fmt::format("the neighbourhood has {} cells, not {}", std::ssize(neighbours) + centre, largest));
    }
  }
  for (Range& range : rule.survival) range = {range.low - centre, range.high - centre};
  return {.step = CountingStep{neighbours, rule.birth, rule.survival}};
}

}  // namespace cellc

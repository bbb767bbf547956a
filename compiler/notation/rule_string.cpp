#include "compiler/notation/rule_string.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/notation/birth_survival.hpp"
#include "compiler/notation/larger_than_life.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/base64.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> named_rules{{
    {"life", "b3/s23"},
    {"highlife", "b36/s23"},
    {"drylife", "b37/s23"},
    {"pedestrianlife", "b38/s23"},
    {"seeds", "b2/s"},
    {"day&night", "b3678/s34678"},
}};

/// `names` go from the most significant bit of an entry's number to the least.
template <typename Entry>
NotatedRule table_over(std::string_view names, Entry entry) {
  std::vector<Offset> cells = compass_offsets(names);
  std::ranges::reverse(cells);
  return {.step = TableStep{cells, TruthTable::of(static_cast<int>(cells.size()), entry)}};
}

NotatedRule parse_map(std::string_view digits) {
  if (digits.ends_with("==")) digits.remove_suffix(2);
  if (const std::size_t bad = digits.find_first_not_of(base64_digits); bad != std::string_view::npos) {
    throw InputError(fmt::format("'{}' is not a base64 digit", digits[bad]));
  }
  const auto entry = [&](std::size_t row) {
    return (base64_digits.find(digits[row / 6]) >> (5 - row % 6) & 1U) != 0;
  };
  if (digits.size() == 86) return table_over("nw n ne w c e sw s se", entry);
  if (digits.size() == 22) return table_over("s se w c e nw n", entry);
  if (digits.size() == 6) return table_over("n w c e s", entry);
  const std::size_t slash = digits.rfind('/');
  if (slash == 86 || slash == 22 || slash == 6) {
    require_two_states(parse_integer(digits.substr(slash + 1)).value_or(2), "Generations");
  }
  throw InputError(fmt::format("MAP takes 86, 22 or 6 digits, not {}", digits.size()));
}

NotatedRule parse_wolfram(std::int64_t code) {
  if (code < 0 || code > 255) throw InputError("Wolfram codes go from 0 to 255");
  return table_over("w c e", [&](std::size_t row) { return (code >> row & 1) != 0; });
}

NotatedRule parse_step(std::string_view text) {
  const std::string lowered = lower_case(text);
  if (lowered.empty()) throw InputError("it is empty");
  if (lowered.starts_with("map")) return parse_map(text.substr(3));
  for (const auto& [name, meaning] : named_rules) {
    if (lowered == name) return parse_birth_survival(meaning);
  }
  if (is_larger_than_life(lowered)) return parse_larger_than_life(lowered);
  const std::size_t after_number = std::min(lowered.find_first_not_of("0123456789", 1), lowered.size());
  const std::optional<std::int64_t> number = parse_integer(lowered.substr(1, after_number - 1));
  if (lowered[0] == 'w' && number && after_number == lowered.size()) return parse_wolfram(*number);
  if (lowered[0] == 'g' && number) {
    require_two_states(*number, "Generations");
    return parse_birth_survival(lowered.substr(after_number));
  }
  const std::size_t first_count = lowered.find_first_not_of("bs");
  const std::string rest = lowered.substr(std::min(first_count, lowered.size()));
  if (!rest.empty() && rest != "v" && rest != "h" && rest.find_first_of("0123456789/") != 0) {
    throw InputError("no notation has this form, and a rule that has only a name needs its .rule file");
  }
  return parse_birth_survival(lowered);
}

std::optional<BoundedGrid> parse_grid(std::string_view text) {
  const std::string lowered = lower_case(text);
  for (const auto& [letter, topology] :
       {std::pair{'k', "Klein bottle"}, {'c', "cross-surface"}, {'s', "sphere"}}) {
    if (!lowered.starts_with(letter)) continue;
    throw InputError(
        fmt::format("its topology is a {}, and cellc has only the torus (:T) and the plane (:P)", topology));
  }
  if (lowered.find_first_of("tp") != 0) throw InputError("a grid is written as in :T30,20 or :P30,20");
  if (lowered.size() == 1) return std::nullopt;
  if (lowered[0] == 't' && lowered.find_first_of("+-", 2) != std::string::npos) {
    throw InputError(
        "its topology is a shifted torus, and cellc has only the plain torus (:T) and the plane (:P)");
  }
  const std::vector<std::string_view> sides = split(std::string_view(lowered).substr(1), ',');
  const std::int64_t width = parse_integer(sides.front()).value_or(-1);
  const std::int64_t height = parse_integer(sides.back()).value_or(-1);
  if (sides.size() > 2 || width < 0 || height < 0)
    throw InputError("a grid is written as in :T30,20 or :P30,20");
  if (width == 0 && height == 0) return std::nullopt;
  require_cells(std::max<std::int64_t>(width, 1), std::max<std::int64_t>(height, 1), "its grid");
  return BoundedGrid{{static_cast<int>(width), static_cast<int>(height)},
                     lowered[0] == 't' ? Boundary::wrap() : Boundary::off()};
}

std::string without_spaces(std::string_view text) {
  std::string packed(trim(text));
  std::erase(packed, ' ');
  return packed;
}

template <typename Parse>
auto quoting_rule(std::string_view text, Parse parse) {
  constexpr std::size_t longest_quote = 120;
  try {
    return parse();
  } catch (const InputError& error) {
    throw InputError(
        printable(fmt::format("the rule '{}': {}", text.substr(0, longest_quote), error.what())));
  }
}

}  // namespace

NotatedRule parse_rule_string(std::string_view text) {
  const std::string name = without_spaces(text.substr(0, text.find(':')));
  NotatedRule rule = quoting_rule(text, [&] { return parse_step(name); });
  rule.name = name;
  rule.grid = grid_of_rule_string(text);
  return rule;
}

std::optional<BoundedGrid> grid_of_rule_string(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  return quoting_rule(text, [&] { return parse_grid(without_spaces(text.substr(colon + 1))); });
}

}  // namespace cellc

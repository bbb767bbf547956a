#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cellc {

/// `text` as valid UTF-8 that cannot command a terminal: stray bytes and control characters, other than line
/// ends and tabs, become `\xNN`.
std::string printable(std::string_view text);

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Each of `items` as `format` writes it, parted by `separator`.
template <typename Items, typename Format>
std::string join_each(const Items& items, std::string_view separator, Format format) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    if (!first) text += separator;
    text += format(item);
    first = false;
  }
  return text;
}

/// The names of `items`, in order.
template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.emplace_back(item.name);
  return names;
}

/// "1 layer", "2 layers".
std::string counted(std::int64_t count, std::string_view noun);

/// The whole of `text` as a number, or nothing. A leading '+' is allowed; infinities and NaN are not.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

/// The candidate that `name` is a likely misspelling of.
std::optional<std::string> closest_name(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace cellc

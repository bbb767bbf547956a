#include "compiler/notation/pattern_rule.hpp"

#include "compiler/notation/golly_rule.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

std::optional<std::filesystem::path> find_golly_rule(std::string_view name,
                                                     const std::filesystem::path& pattern) {
  if (name.contains('/')) return std::nullopt;
  const std::string file = std::string(name) + ".rule";
  std::vector<std::filesystem::path> places{pattern.parent_path() / file};
  for (std::filesystem::path above = std::filesystem::absolute(pattern).lexically_normal();
       above.has_relative_path();) {
    above = above.parent_path();
    places.push_back(above / "Rules" / file);
  }
  std::error_code ignored;
  for (const std::filesystem::path& place : places) {
    if (std::filesystem::is_regular_file(place, ignored)) return place;
  }
  return std::nullopt;
}

}  // namespace

NotatedRule read_rule_of_pattern(std::string_view header_rule, const std::filesystem::path& pattern) {
  // Older patterns write "B3_S23-a", from the days when such a rule was a file, whose name could hold no '/'.
  std::string text(header_rule.empty() ? "B3/S23" : header_rule);
  if (text.starts_with('B') && text.contains("_S")) text[text.find("_S")] = '/';
  try {
    return parse_rule_string(text);
  } catch (const InputError&) {
    const std::optional<std::filesystem::path> path =
        find_golly_rule(header_rule.substr(0, header_rule.find(':')), pattern);
    if (!path) throw;
    NotatedRule rule = parse_golly_rule({path->string(), read_file(*path, limits::rule_file_bytes)});
    rule.grid = grid_of_rule_string(header_rule);
    return rule;
  }
}

}  // namespace cellc

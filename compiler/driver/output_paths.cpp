#include "compiler/driver/output_paths.hpp"

#include <fmt/core.h>

#include "runtime/grid/picture_file.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

void refuse_other_ending(const std::optional<std::string>& path, std::string_view content,
                         std::string_view ending) {
  if (!path) return;
  const std::string given = lower_case(std::filesystem::path(*path).extension().string());
  const bool is_program = given == ".ca" || given == ".rule" || given == ".tem" || given == ".json";
  if (given == ending || !(is_program || is_picture_path(*path) || is_pattern_path(*path))) return;
  throw InputError(
      fmt::format("'{}' names another kind of file: write {} to a {} file", *path, content, ending));
}

void refuse_overwriting(const std::filesystem::path& path, const std::filesystem::path& source,
                        std::string_view role) {
  std::error_code ignored;
  if (std::filesystem::equivalent(path, source, ignored)) {
    throw InputError(fmt::format("'{}' is {}: choose another name", path.string(), role));
  }
}

}  // namespace cellc

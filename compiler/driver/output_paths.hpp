#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cellc {

// A slip on the command line must not cost the user a file. Both checks throw an `InputError`.

/// For a file that holds `content`, whose own ending is `ending`. Any name will do but one that cellc takes
/// for another kind of file.
void refuse_other_ending(const std::optional<std::string>& path, std::string_view content,
                         std::string_view ending);

/// `role` says what `source` is, as in "the program itself".
void refuse_overwriting(const std::filesystem::path& path, const std::filesystem::path& source,
                        std::string_view role);

}  // namespace cellc

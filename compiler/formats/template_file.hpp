#pragma once

#include <filesystem>
#include <string_view>

#include "compiler/lowering/lower.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// Reads another simulator's template file, `.tem` or CNNSim's, as a network with one `settle`.
///
/// Its first input is gray and is named `input`. Where the initial state is an image of its own, that is a
/// last gray input named `initial`. `settings` override what the file says. An `InputError` asks for a
/// setting that matters and that neither gives, names a keyword that is outside equation (6), or says that
/// the file is of no known kind.
Network read_template(const std::filesystem::path& path, const TemplateSettings& settings = {});

/// The same for a file's bytes. The format is told from the ending of `file_name` and from the first word.
Network parse_template(std::string_view bytes, std::string_view file_name,
                       const TemplateSettings& settings = {});

}  // namespace cellc

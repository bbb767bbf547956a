#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "compiler/lowering/lower.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// Reads another simulator's template file, `.tem` or CNNSim's, as a network with one `settle`; or a step
/// list of such files, as `export` writes it.
///
/// A template's first input is gray and is named `image`. Where the initial state is an image of its own,
/// that is a last gray input named `initial`. `settings` override what the file says. An `InputError` asks
/// for a setting that matters and that neither gives, names a keyword that is outside equation (6), or says
/// that the file is of no known kind.
Network read_template(const std::filesystem::path& path, const TemplateSettings& settings = {});

/// Gives the bytes of a file that a step list names.
using FileBeside = std::function<std::string(const std::string& name)>;

/// The same for a file's bytes. The format is told from the first word, else from the ending of `file_name`.
Network parse_template(std::string_view bytes, std::string_view file_name,
                       const TemplateSettings& settings = {}, const FileBeside& read_beside = {});

}  // namespace cellc

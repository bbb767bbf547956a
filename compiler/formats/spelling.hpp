#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// A letter and then letters, digits and underscores, which no script, netlist or file system takes for
/// anything but a name.
std::string plain_name(std::string_view name);

/// The same network with plain names for its planes and outputs, which differ in more than case.
Network with_plain_names(Network network);

/// A file beside `main`, named by its plain stem and `rest`.
std::filesystem::path file_beside(const std::filesystem::path& main, std::string_view rest);

/// The script that runs `main`: a file beside it that ends in `ending`.
std::filesystem::path script_beside(const std::filesystem::path& main, std::string_view ending);

/// `path` as one word of a shell command: in quotes, unless it needs none.
std::string shell_word(const std::filesystem::path& path);

/// The shortest text that reads back as `value`.
std::string number_text(double value);

/// The rows of `matrix` as a square of this radius, with the entries lined up and parted by `separator`.
std::vector<std::string> row_texts(const Matrix& matrix, int radius, std::string_view separator);

/// As in "image.png marker.png result.png": a file for each input and then each output.
std::string picture_arguments(const Network& network);

}  // namespace cellc

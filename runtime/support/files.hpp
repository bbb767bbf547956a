#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace cellc {

constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();

/// The file's bytes. An `InputError` names a file that is unreadable or longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = any_size);

/// `bytes` with no UTF-8 byte-order mark, and with "\n" for every line end. Text that holds NUL bytes, as
/// UTF-16 does, is an `InputError` that names `file_name`.
std::string clean_text(std::string_view bytes, std::string_view file_name);

/// `clean_text` of `read_file`.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes = any_size);

struct OutputFile {
  std::filesystem::path path;
  std::string bytes;
};

/// Each file appears whole, and no old file is replaced until all the new ones are written.
void write_files(const std::vector<OutputFile>& files);
void write_file(const std::filesystem::path& path, std::string bytes);

}  // namespace cellc

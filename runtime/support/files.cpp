#include "runtime/support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

namespace fs = std::filesystem;
using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail_on_file(std::string_view verb, const fs::path& path, int code) {
  throw InputError(
      fmt::format("cannot {} '{}': {}", verb, path.string(), std::generic_category().message(code)));
}

void write_bytes(const OutputFile& file, const fs::path& where, const char* mode) {
  FileHandle handle(std::fopen(where.c_str(), mode), std::fclose);
  if (!handle || std::fwrite(file.bytes.data(), 1, file.bytes.size(), handle.get()) != file.bytes.size() ||
      std::fclose(handle.release()) != 0) {
    fail_on_file("write", file.path, errno);
  }
}

/// A finished copy beside its destination. It is removed unless it is committed.
struct Draft {
  fs::path temporary;
  fs::path destination;

  ~Draft() {
    std::error_code ignored;
    fs::remove(temporary, ignored);
  }
};

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const FileHandle handle(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!handle) fail_on_file("read", path, errno);
  std::error_code no_size;  // A pipe has none.
  const std::uintmax_t size = fs::file_size(path, no_size);
  std::size_t chunk = no_size ? 1U << 16U : std::min<std::uintmax_t>(size, max_bytes) + 1;
  std::string bytes;
  while (std::feof(handle.get()) == 0) {
    const std::size_t have = bytes.size();
    require_memory(static_cast<double>(have + chunk), fmt::format("reading '{}'", path.string()));
    bytes.resize(have + chunk);
    bytes.resize(have + std::fread(bytes.data() + have, 1, chunk, handle.get()));
    if (std::ferror(handle.get()) != 0) fail_on_file("read", path, errno);
    if (bytes.size() > max_bytes) {
      throw InputError(fmt::format("'{}' is over the limit of {} MB", path.string(), max_bytes >> 20U));
    }
    chunk = bytes.size();
  }
  return bytes;
}

std::string clean_text(std::string_view bytes, std::string_view file_name) {
  if (bytes.contains('\0')) {
    throw InputError(fmt::format("'{}' is binary or UTF-16, not UTF-8 text: save it as UTF-8", file_name));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t end = bytes.find('\r'); end != std::string_view::npos; end = bytes.find('\r')) {
    text.append(bytes.substr(0, end)).push_back('\n');
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return text.append(bytes);
}

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  return clean_text(read_file(path, max_bytes), path.string());
}

void write_files(const std::vector<OutputFile>& files) {
  std::vector<Draft> drafts(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::error_code error;
    if (files[i].path.empty()) throw InputError("cannot write a file with no name");
    const fs::file_status old = fs::status(files[i].path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {  // A device or a pipe must not be replaced.
      write_bytes(files[i], files[i].path, "wb");
      continue;
    }
    Draft& draft = drafts[i];
    draft.destination = fs::weakly_canonical(fs::absolute(files[i].path), error);
    if (error) fail_on_file("write", files[i].path, error.value());
    if (std::any_of(drafts.data(), &draft,
                    [&](const Draft& d) { return d.destination == draft.destination; })) {
      throw InputError(fmt::format("two outputs would both be written to '{}'", files[i].path.string()));
    }
    draft.temporary = draft.destination.parent_path() / fmt::format(".cellc-{}-{}.part", getpid(), i);
    write_bytes(files[i], draft.temporary, "wbx");
    if (fs::exists(old)) fs::permissions(draft.temporary, old.permissions(), error);
  }
  check_interrupt();
  for (const Draft& draft : drafts) {
    if (!draft.temporary.empty() && std::rename(draft.temporary.c_str(), draft.destination.c_str()) != 0) {
      fail_on_file("write", draft.destination, errno);
    }
  }
}

void write_file(const fs::path& path, std::string bytes) {
  std::vector<OutputFile> files;
  files.push_back({path, std::move(bytes)});
  write_files(files);
}

}  // namespace cellc

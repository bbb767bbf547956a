#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <functional>
#include <string>

#include "runtime/grid/plane.hpp"

namespace cellc {

/// Shows a plane in a failed check.
doctest::String toString(const BitPlane& plane);  // NOLINT(readability-identifier-naming): doctest's name.

/// The top of the source tree.
std::filesystem::path source_folder();

/// A new folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Runs `test` once for each kind of vector that this processor has.
void on_each_vector_target(const std::function<void()>& test);

/// The text of the `Error` that `action` throws, or "nothing was thrown".
template <typename Error, typename Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace cellc

#define CHECK_CONTAINS(text, part)                                \
  do {                                                            \
    const auto whole_text = std::string(text);                    \
    CHECK_MESSAGE(whole_text.contains(part), "in: ", whole_text); \
  } while (false)

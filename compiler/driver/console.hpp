#pragma once

#include <condition_variable>
#include <mutex>
#include <string_view>
#include <thread>

#include "runtime/network/json_field.hpp"

namespace cellc {

/// Results go to standard output; messages, and on a terminal a progress bar, to standard error.
class Console {
 public:
  enum class Tone { plain, strong, good, bad };

  Console();
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  bool json = false;  ///< `--json` was given.

  /// Any text: what could command the terminal is escaped. Tones show only on a terminal.
  void print(std::string_view text, Tone tone = Tone::plain) const;
  /// For cellc's own drawings, which may hold colour codes.
  void print_drawing(std::string_view text) const;
  void print_json(const Json& object) const;
  /// One message, with no last line end.
  void note(std::string_view text) const;

  /// Standard output is a terminal, and NO_COLOR is not set.
  static bool has_colour();

 private:
  void write(std::FILE* stream, std::string_view text) const;
  void show_progress();

  mutable std::mutex mutex_;
  mutable bool bar_is_shown_ = false;
  bool finished_ = false;
  std::condition_variable finishing_;
  std::thread progress_thread_;
};

}  // namespace cellc

#include "compiler/driver/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1b[K";

/// A job of unknown length gets a block that wanders.
std::string progress_line(const ProgressReport& report, int tick) {
  constexpr int width = 24;
  std::string bar(width, ' ');
  if (report.fraction) {
    bar.replace(
        0, width,
        fmt::format("{:<{}}", std::string(static_cast<int>(std::min(*report.fraction, 1.0) * width), '='),
                    width));
  } else {
    bar.replace(std::abs(tick % (2 * width - 6) - (width - 3)), 3, "===");
  }
  return fmt::format("{}{} [{}]{} {} s", erase_line, printable(report.job), bar,
                     report.fraction ? fmt::format(" {:.0f}%", 100 * *report.fraction) : "", 1 + tick / 10);
}

}  // namespace

Console::Console() {
  if (isatty(STDERR_FILENO) != 0) progress_thread_ = std::thread([this] { show_progress(); });
}

Console::~Console() {
  if (!progress_thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    finished_ = true;
  }
  finishing_.notify_one();
  progress_thread_.join();
  write(stderr, "");
}

bool Console::has_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
}

void Console::print(std::string_view text, Tone tone) const {
  if (tone == Tone::plain || !has_colour()) return write(stdout, printable(text));
  const std::string_view code = tone == Tone::strong ? "1" : tone == Tone::good ? "1;32" : "1;31";
  write(stdout, fmt::format("\x1b[{}m{}\x1b[0m", code, printable(text)));
}

void Console::print_drawing(std::string_view text) const {
  write(stdout, text);
}

void Console::print_json(const Json& object) const {
  write(stdout, object.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n");
}

void Console::note(std::string_view text) const {
  write(stderr, printable(text) + "\n");
}

void Console::write(std::FILE* stream, std::string_view text) const {
  const std::lock_guard lock(mutex_);
  if (bar_is_shown_) std::fputs(erase_line, stderr);
  bar_is_shown_ = false;
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void Console::show_progress() {
  std::unique_lock lock(mutex_);
  for (int tick = 0; !finishing_.wait_for(lock, tick == 0 ? 1000ms : 100ms, [this] { return finished_; });
       ++tick) {
    std::fputs(progress_line(current_progress().value_or(ProgressReport{"working"}), tick).c_str(), stderr);
    bar_is_shown_ = true;
  }
}

}  // namespace cellc

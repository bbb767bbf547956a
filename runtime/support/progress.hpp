#pragma once

#include <exception>
#include <optional>
#include <string>

namespace cellc {

/// Thrown from a long job after `request_interrupt`.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

/// Safe in a signal handler.
void request_interrupt() noexcept;
void check_interrupt();

/// Marks a job that may take long. Only the outermost one is on show, so inner jobs need not know who calls.
class Progress {
 public:
  explicit Progress(std::string job);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Records the share that is done, from 0 to 1, and checks for an interrupt. Cheap, and safe on any thread.
  void update(double fraction) const;

 private:
  bool outermost_;
};

struct ProgressReport {
  std::string job;
  std::optional<double> fraction;
};

/// The job in hand, for a front end to poll. The library itself prints nothing.
std::optional<ProgressReport> current_progress();

}  // namespace cellc

#include "runtime/support/progress.hpp"

#include <atomic>
#include <mutex>

namespace cellc {
namespace {

constexpr double unknown_fraction = -1;

std::atomic<bool> interrupt_requested = false;
std::atomic<double> shown_fraction = unknown_fraction;
std::mutex shown_job_mutex;
std::optional<std::string> shown_job;

}  // namespace

void request_interrupt() noexcept {
  interrupt_requested = true;
}

void check_interrupt() {
  if (interrupt_requested.load(std::memory_order_relaxed)) throw Interrupted();
}

Progress::Progress(std::string job) {
  const std::lock_guard lock(shown_job_mutex);
  outermost_ = !shown_job;
  if (!outermost_) return;
  shown_job = std::move(job);
  shown_fraction = unknown_fraction;
}

Progress::~Progress() {
  const std::lock_guard lock(shown_job_mutex);
  if (outermost_) shown_job.reset();
}

void Progress::update(double fraction) const {
  if (outermost_) shown_fraction.store(fraction, std::memory_order_relaxed);
  check_interrupt();
}

std::optional<ProgressReport> current_progress() {
  const std::lock_guard lock(shown_job_mutex);
  if (!shown_job) return std::nullopt;
  const double fraction = shown_fraction;
  return ProgressReport{*shown_job, fraction < 0 ? std::nullopt : std::optional(fraction)};
}

}  // namespace cellc

#include "runtime/support/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/support/error.hpp"

namespace cellc {
namespace {

double memory_allowed() {
  double allowed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_RSS}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    allowed = std::min(allowed, static_cast<double>(limit.rlim_cur));
  }
  return allowed;
}

}  // namespace

void require_cells(std::int64_t width, std::int64_t height, std::string_view what) {
  if (width < 1 || height < 1) {
    throw InputError(fmt::format("{}: a grid of {}x{} has no cells", what, width, height));
  }
  if (width > limits::cells / height) {
    throw InputError(fmt::format("{}: a grid of {}x{} is over the limit of 2^30 cells", what, width, height));
  }
  // Each row takes whole words, so a narrow grid needs far more than a bit for each cell.
  const std::int64_t words = (width + 63) / 64 * height;
  require_memory(8 * static_cast<double>(words), what);
}

void require_memory(double bytes, std::string_view what) {
  static const double allowed = memory_allowed();
  if (bytes > allowed) {
    throw InputError(fmt::format("{} needs {:.1f} GB of memory, and there are {:.1f} GB", what, bytes / 1e9,
                                 allowed / 1e9));
  }
}

}  // namespace cellc

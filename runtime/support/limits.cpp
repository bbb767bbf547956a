#include "runtime/support/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/support/error.hpp"

namespace cellc {
namespace {

double memory_allowed() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
                  static_cast<double>(address_space.rlim_cur));
}

}  // namespace

void require_cells(std::int64_t width, std::int64_t height, std::string_view what) {
  if (width < 1 || height < 1) {
    throw InputError(fmt::format("{}: a grid of {}x{} has no cells", what, width, height));
  }
  if (width > limits::cells / height) {
    throw InputError(fmt::format("{}: a grid of {}x{} is over the limit of 2^30 cells", what, width, height));
  }
}

void require_memory(double bytes, std::string_view what) {
  static const double allowed = memory_allowed();
  if (bytes > allowed) {
    throw InputError(fmt::format("{} needs {:.1f} GB of memory, and there are {:.1f} GB", what, bytes / 1e9,
                                 allowed / 1e9));
  }
}

}  // namespace cellc

#include "runtime/support/allocator.hpp"

#include <malloc.h>

#include <cstdlib>

#include "runtime/support/huge_pages.hpp"

namespace cellc {

void tune_allocator_for_planes() {
  constexpr int megabyte = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * megabyte);  // The most that glibc allows.
  mallopt(M_TRIM_THRESHOLD, 256 * megabyte);
  // Never touched, so it costs nothing until later blocks take its place.
  constexpr std::size_t reserve = std::size_t{30} * megabyte;
  void* const heap = std::malloc(reserve);
  if (heap != nullptr) prefer_huge_pages(heap, reserve);
  std::free(heap);
}

}  // namespace cellc

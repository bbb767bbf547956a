#include "runtime/grid/zeroed_allocator.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

#include "runtime/support/huge_pages.hpp"

namespace cellc {

// Only calloc knows when memory is zero already, and it cannot align. So the byte before the block says how
// far before it the allocation starts.
void* allocate_zeroed(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  auto* start = static_cast<std::uint8_t*>(std::calloc(bytes + cache_line, 1));
  if (start == nullptr) throw std::bad_alloc();
  prefer_huge_pages(start, bytes);
  std::uint8_t* block = start + cache_line - reinterpret_cast<std::uintptr_t>(start) % cache_line;
  block[-1] = static_cast<std::uint8_t>(block - start);
  return block;
}

void free_zeroed(void* block) noexcept {
  auto* bytes = static_cast<std::uint8_t*>(block);
  std::free(bytes - bytes[-1]);
}

}  // namespace cellc

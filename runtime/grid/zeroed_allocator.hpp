#pragma once

#include <cstddef>

namespace cellc {

/// A block of zeros that starts on a cache line. A large one takes no memory until it is written.
void* allocate_zeroed(std::size_t bytes);
void free_zeroed(void* block) noexcept;

/// For a vector of numbers that gets its size once: its elements are zero without being written.
template <typename T>
struct ZeroedAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_zeroed(count * sizeof(T))); }
  void deallocate(T* block, std::size_t /*count*/) noexcept { free_zeroed(block); }
  void construct(T* /*element*/) noexcept {}

  bool operator==(const ZeroedAllocator&) const = default;
};

}  // namespace cellc

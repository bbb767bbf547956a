#pragma once

#include <cstddef>

namespace cellc {

/// A hint for a large block that has not been touched yet: taking it page by page can cost more than using
/// it.
void prefer_huge_pages(void* block, std::size_t bytes);

}  // namespace cellc

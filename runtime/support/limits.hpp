#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cellc {

namespace limits {
constexpr std::int64_t cells = std::int64_t{1} << 30;
constexpr std::size_t rule_file_bytes = std::size_t{1} << 20;
constexpr int nesting = 256;
constexpr int radius = 32;
constexpr std::int64_t operations = 1'000'000;
}  // namespace limits

/// Throws an `InputError` that names `what` unless the grid has from 1 to `limits::cells` cells.
void require_cells(std::int64_t width, std::int64_t height, std::string_view what);

/// Throws an `InputError` that names `what` unless this process may have `bytes` of memory.
void require_memory(double bytes, std::string_view what);

}  // namespace cellc

#include "runtime/grid/gzip.hpp"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

constexpr int gzip_window_bits = 16 + MAX_WBITS;
using StreamCloser = std::unique_ptr<z_stream, int (*)(z_stream*)>;

/// Offers zlib a piece of `input` and room at the end of `output`, and keeps what `code` makes of them.
template <typename Code>
int pump_zlib(z_stream& stream, std::string_view& input, std::string& output, Code code) {
  constexpr std::size_t piece = 1U << 16U;
  check_interrupt();
  const std::size_t offered = std::min(input.size(), piece);
  output.resize(output.size() + piece);
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<Bytef*>(output.data() + output.size() - piece);
  stream.avail_out = piece;
  const int status = code(offered == input.size());
  input.remove_prefix(offered - stream.avail_in);
  output.resize(output.size() - stream.avail_out);
  return status;
}

}  // namespace

bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B");
}

std::string gunzip(std::string_view bytes, std::string_view file_name) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  const StreamCloser closer(&stream, inflateEnd);
  const std::string job = fmt::format("unpacking '{}'", file_name);
  std::string text;
  while (true) {
    require_memory(3.0 * static_cast<double>(text.size()), job);
    const int status = pump_zlib(stream, bytes, text, [&](bool) { return inflate(&stream, Z_NO_FLUSH); });
    if (status == Z_STREAM_END && !is_gzip(bytes)) return text;
    if (status == Z_STREAM_END) {
      inflateReset(&stream);  // Gzip files that are joined end to end are one file.
    } else if (status != Z_OK) {
      throw InputError(fmt::format("cannot read '{}': its gzip data is damaged or cut short", file_name));
    }
  }
}

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, 3, Z_DEFLATED, gzip_window_bits, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const StreamCloser closer(&stream, deflateEnd);
  std::string packed;
  const auto code = [&](bool last) { return deflate(&stream, last ? Z_FINISH : Z_NO_FLUSH); };
  while (pump_zlib(stream, bytes, packed, code) != Z_STREAM_END) continue;
  return packed;
}

}  // namespace cellc

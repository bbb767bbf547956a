// PNG is the commonest input, so it goes to libpng directly: each row becomes levels while it is in the
// cache, and a header that lies takes no memory.
#include "runtime/grid/png_reader.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/huge_pages.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

template <int Channels>
void levels_of_pixels(const std::uint8_t* pixel, int count, std::uint8_t* levels) {
  for (int x = 0; x < count; ++x, pixel += Channels) {
    const int level = Channels >= 3 ? luminance(pixel[0], pixel[1], pixel[2]) : pixel[0];
    levels[x] = Channels % 2 == 0 ? over_white(level, pixel[Channels - 1]) : level;
  }
}

class PngReader {
 public:
  PngReader(std::string_view bytes, std::string_view file_name) : rest_(bytes), file_name_(file_name) {
    const auto fail = [](png_structp png, const char* cause) {
      static_cast<PngReader*>(png_get_error_ptr(png))->cause_ = cause;
      png_longjmp(png, 1);
    };
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Skips text and profiles.
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // The chunks' own checksums are enough.
    png_set_read_fn(png_, &rest_, [](png_structp png, png_bytep data, std::size_t count) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
      if (rest.size() < count) png_error(png, "the file ends early");
      std::memcpy(data, rest.data(), count);
      rest.remove_prefix(count);
    });
  }

  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  Picture read() {
    guarded([&] { png_read_info(png_, info_); });
    size_ = {static_cast<int>(png_get_image_width(png_, info_)),
             static_cast<int>(png_get_image_height(png_, info_))};
    require_cells(size_.width, size_.height, fmt::format("'{}'", file_name_));
    const int depth = png_get_bit_depth(png_, info_);
    const int type = png_get_color_type(png_, info_);
    // Deflate packs at most 1,032 bytes into one.
    if (size_.cells() * depth * png_get_channels(png_, info_) / 8 / 1032 > std::ssize(rest_))
      fail("Not enough image data");
    if (type == PNG_COLOR_TYPE_PALETTE) return {by_palette()};
    if (type != PNG_COLOR_TYPE_GRAY || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0)
      return {by_luminance()};
    if (depth == 1) return {bits()};
    if (depth == 16) return {deep_gray()};
    png_set_packing(png_);
    return {Levels{size_, (1 << depth) - 1, read_rows<std::uint8_t>(size_.width, copy_row(size_.width))}};
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(
        fmt::format("cannot read '{}': the PNG is damaged or cut short ({})", file_name_, cause));
  }

  /// libpng reports an error by a long jump, so `call` must hold nothing that needs destroying.
  template <typename Call>
  void guarded(Call call) {
    if (setjmp(png_jmpbuf(png_)) != 0) fail(cause_);
    call();
  }

  /// `convert(bytes, samples)` turns one row into `count` samples.
  template <typename Sample, typename Convert>
  std::vector<Sample> read_rows(std::size_t count, const Convert& convert) {
    const int passes = png_set_interlace_handling(png_);
    guarded([&] { png_read_update_info(png_, info_); });
    // An interlaced image comes back to each row in every pass.
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    const std::size_t kept_rows = passes > 1 ? size_.height : 1;
    require_memory(static_cast<double>(row_bytes * kept_rows + count * size_.height * sizeof(Sample)),
                   fmt::format("'{}'", file_name_));
    std::vector<std::uint8_t> rows(row_bytes * kept_rows);
    std::vector<Sample> samples;
    samples.reserve(count * size_.height);
    prefer_huge_pages(samples.data(), samples.capacity() * sizeof(Sample));
    for (int pass = 1; pass <= passes; ++pass) {
      for (int y = 0; y < size_.height; ++y) {
        std::uint8_t* row = &rows[y % kept_rows * row_bytes];
        guarded([&] { png_read_row(png_, row, nullptr); });
        if (pass < passes) continue;
        samples.resize(samples.size() + count);
        convert(row, &samples[y * count]);
      }
    }
    return samples;
  }

  static std::function<void(const std::uint8_t*, std::uint8_t*)> copy_row(std::size_t count) {
    return [count](const std::uint8_t* row, std::uint8_t* samples) { std::copy_n(row, count, samples); };
  }

  BitPlane bits() {
    const std::size_t stride = (size_.width + 7) / 8;
    BitPlane light = unpack_rows(read_rows<std::uint8_t>(stride, copy_row(stride)).data(), stride, size_);
    light.invert();
    return light;
  }

  Levels deep_gray() {
    return {size_, 65535,
            read_rows<std::uint16_t>(size_.width,
                                     [width = size_.width](const std::uint8_t* row, std::uint16_t* levels) {
                                       for (std::ptrdiff_t x = 0; x < width; ++x)
                                         levels[x] = 256 * row[2 * x] + row[2 * x + 1];
                                     })};
  }

  Levels by_palette() {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colour_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png_, info_, &colours, &colour_count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    std::array<std::uint8_t, 256> table{};
    for (int i = 0; i < colour_count; ++i) {
      table[i] = over_white(luminance(colours[i].red, colours[i].green, colours[i].blue),
                            i < alpha_count ? alphas[i] : 255);
    }
    png_set_packing(png_);
    return {
        size_, 255, read_rows<std::uint8_t>(size_.width, [&](const std::uint8_t* row, std::uint8_t* levels) {
          std::transform(row, row + size_.width, levels, [&](std::uint8_t index) { return table[index]; });
        })};
  }

  Levels by_luminance() {
    constexpr std::array converters = {levels_of_pixels<1>, levels_of_pixels<2>, levels_of_pixels<3>,
                                       levels_of_pixels<4>};
    png_set_expand(png_);
    png_set_strip_16(png_);
    return {size_, 255,
            read_rows<std::uint8_t>(size_.width, [&](const std::uint8_t* row, std::uint8_t* levels) {
              converters[png_get_channels(png_, info_) - 1](row, size_.width, levels);
            })};
  }

  std::string_view rest_;
  std::string_view file_name_;
  std::string cause_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  Size size_;
};

}  // namespace

bool is_png(std::string_view bytes) {
  return bytes.starts_with("\x89PNG\r\n\x1a\n");
}

Picture parse_png(std::string_view bytes, std::string_view file_name) {
  return PngReader(bytes, file_name).read();
}

}  // namespace cellc

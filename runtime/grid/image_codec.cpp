#include "runtime/grid/image_codec.hpp"

#include <fmt/core.h>
#include <leptonica/allheaders.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <numeric>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

struct PixDeleter {
  void operator()(PIX* pix) const { pixDestroy(&pix); }
};
using PixHandle = std::unique_ptr<PIX, PixDeleter>;

/// Leptonica's settings are global. The lock also silences it, since library code never prints.
std::unique_lock<std::mutex> lock_leptonica() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  leptSetStderrHandler([](const char*) {});
  return lock;
}

const l_uint8* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const l_uint8*>(bytes.data());
}

/// The number in `count` bytes from `at`, the lowest first. Bytes past the end count as zero.
std::int64_t number_at(std::string_view bytes, std::size_t at, std::size_t count) {
  std::int64_t value = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t index = at + count - 1 - i;
    value = value * 256 + (index < bytes.size() ? as_unsigned(bytes)[index] : 0);
  }
  return value;
}

struct ImageHeader {
  std::int64_t width = 0;
  std::int64_t height = 0;
  int bits = 8;  ///< Of one sample.
  int samples = 1;
};

/// Leptonica would decode a whole BMP or GIF to find its size, and refuses a huge one without saying why.
std::optional<ImageHeader> read_image_header(std::string_view bytes, int format) {
  if (format == IFF_GIF) return ImageHeader{number_at(bytes, 6, 2), number_at(bytes, 8, 2)};
  if (format == IFF_BMP) {
    const std::int64_t rows = static_cast<std::int32_t>(number_at(bytes, 22, 4));
    return ImageHeader{number_at(bytes, 18, 4), std::abs(rows)};
  }
  int width = 0;
  int height = 0;
  ImageHeader header;
  if (pixReadHeaderMem(as_unsigned(bytes), bytes.size(), nullptr, &width, &height, &header.bits,
                       &header.samples, nullptr) != 0) {
    return std::nullopt;
  }
  return ImageHeader{width, height, header.bits, header.samples};
}

/// The index that is transparent in a GIF, which Leptonica overlooks.
std::optional<l_uint32> gif_colour_key(std::string_view bytes) {
  const std::int64_t flags = number_at(bytes, 10, 1);
  std::size_t at = 13 + (flags >= 128 ? 6 << (flags & 7) : 0);
  while (number_at(bytes, at, 1) == '!') {  // Extensions, each a chain of counted blocks.
    const bool is_control = number_at(bytes, at + 1, 1) == 0xF9;
    if (is_control && number_at(bytes, at + 3, 1) % 2 == 1) return number_at(bytes, at + 6, 1);
    for (at += 2; number_at(bytes, at, 1) != 0;) at += 1 + number_at(bytes, at, 1);
    ++at;
  }
  return {};
}

/// `level` of each pixel's value, row after row.
template <typename Sample, int Depth, typename Level>
std::vector<Sample> map_pixels(PIX* pix, Level level) {
  const std::size_t width = pixGetWidth(pix);
  std::vector<Sample> samples(width * pixGetHeight(pix));
  const l_uint32* row = pixGetData(pix);
  for (Sample* out = samples.data(); out != samples.data() + samples.size(); out += width) {
    for (std::size_t x = 0; x < width; ++x) {
      out[x] = level(row[x * Depth / 32] << (x * Depth % 32) >> (32 - Depth));
    }
    row += pixGetWpl(pix);
  }
  return samples;
}

Size size_of_pix(PIX* pix) {
  return {pixGetWidth(pix), pixGetHeight(pix)};
}

Levels levels_of_colours(PIX* pix, bool has_alpha) {
  return {size_of_pix(pix), 255, map_pixels<std::uint8_t, 32>(pix, [=](l_uint32 pixel) {
            return over_white(luminance(pixel >> 24, pixel >> 16 & 255, pixel >> 8 & 255),
                              has_alpha ? pixel & 255 : 255);
          })};
}

/// For a palette, or for gray of up to eight bits.
Levels levels_by_table(PIX* pix, std::optional<l_uint32> key) {
  const int depth = pixGetDepth(pix);
  PIXCMAP* palette = pixGetColormap(pix);
  const int maximum = palette != nullptr ? 255 : (1 << depth) - 1;
  std::array<std::uint8_t, 256> table{};
  std::ranges::iota(table, 0);
  for (int i = 0; palette != nullptr && i < pixcmapGetCount(palette); ++i) {
    std::array<int, 4> colour{};
    pixcmapGetRGBA(palette, i, colour.data(), &colour[1], &colour[2], &colour[3]);
    table[i] = luminance(colour[0], colour[1], colour[2]);
  }
  if (key && *key < table.size()) table[*key] = maximum;
  const auto level = [&](l_uint32 pixel) { return table[pixel]; };
  if (depth == 1) return {size_of_pix(pix), maximum, map_pixels<std::uint8_t, 1>(pix, level)};
  if (depth == 2) return {size_of_pix(pix), maximum, map_pixels<std::uint8_t, 2>(pix, level)};
  if (depth == 4) return {size_of_pix(pix), maximum, map_pixels<std::uint8_t, 4>(pix, level)};
  return {size_of_pix(pix), maximum, map_pixels<std::uint8_t, 8>(pix, level)};
}

/// The fourth byte of a BMP's pixel is mostly padding, left at zero.
bool has_alpha_channel(PIX* pix, int format) {
  if (format != IFF_BMP) return pixGetSpp(pix) == 4;
  const std::span pixels(pixGetData(pix), static_cast<std::size_t>(size_of_pix(pix).cells()));
  return pixGetSpp(pix) == 4 && std::ranges::any_of(pixels, [](l_uint32 p) { return p % 256 != 0; });
}

Picture picture_of(PIX* pix, int format, std::optional<l_uint32> key) {
  if (pixGetDepth(pix) == 32) return {levels_of_colours(pix, has_alpha_channel(pix, format))};
  if (pixGetDepth(pix) == 16) {
    const auto level = [](l_uint32 pixel) { return pixel; };
    return {Levels{size_of_pix(pix), 65535, map_pixels<std::uint16_t, 16>(pix, level)}};
  }
  if (pixGetDepth(pix) > 1 || pixGetColormap(pix) != nullptr) return {levels_by_table(pix, key)};
  pixEndianByteSwap(pix);
  return {unpack_rows(pixGetData(pix), pixGetWpl(pix) * sizeof(l_uint32), size_of_pix(pix))};
}

PixHandle pix_of(const Plane& plane, bool one_bit, bool invert) {
  const Size size = size_of(plane);
  PixHandle pix(pixCreate(size.width, size.height, one_bit ? 1 : 8));
  if (!pix) return pix;
  auto* bytes = reinterpret_cast<char*>(pixGetData(pix.get()));
  const std::size_t stride = pixGetWpl(pix.get()) * sizeof(l_uint32);
  if (one_bit) {
    pack_rows(std::get<BitPlane>(plane), stride, bytes);
  } else {
    const std::vector<std::uint8_t> levels = to_levels(plane, invert);
    for (std::int64_t y = 0; y < size.height; ++y)
      std::memcpy(bytes + y * stride, &levels[y * size.width], size.width);
  }
  pixEndianByteSwap(pix.get());
  if (one_bit && invert) pixInvert(pix.get(), pix.get());
  return pix;
}

}  // namespace

Picture decode_image(std::string_view bytes, std::string_view file_name) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("cannot read '{}': {}", file_name, cause));
  };
  const auto lock = lock_leptonica();
  int format = IFF_UNKNOWN;
  if (bytes.size() >= 12) findFileFormatBuffer(as_unsigned(bytes), &format);
  if (format != IFF_JFIF_JPEG && format != IFF_BMP && format != IFF_GIF && !L_FORMAT_IS_TIFF(format)) {
    throw failure(bytes.empty() ? "it is empty"
                                : "it is not a PBM, PGM, PNG, TIFF, JPEG, BMP, GIF or .npy file");
  }
  const std::string_view damaged = "the image is damaged, cut short, or of a rare kind";
  const std::optional<ImageHeader> header = read_image_header(bytes, format);
  if (!header) throw failure(damaged);
  const std::string quoted_name = fmt::format("'{}'", file_name);
  require_cells(header->width, header->height, quoted_name);
  require_memory(static_cast<double>(header->width * header->height) * header->bits * header->samples / 4,
                 quoted_name);

  const PixHandle pix(pixReadMem(as_unsigned(bytes), bytes.size()));
  if (!pix) throw failure(damaged);
  return picture_of(pix.get(), format, format == IFF_GIF ? gif_colour_key(bytes) : std::nullopt);
}

std::string encode_image(const Plane& plane, ImageFormat format, bool invert) {
  constexpr std::array codes = {IFF_PNG, IFF_TIFF_ZIP, IFF_JFIF_JPEG, IFF_BMP, IFF_GIF};
  constexpr int jpeg_quality = 95;
  constexpr int quick_compression = 2;
  const auto lock = lock_leptonica();
  const PixHandle pix =
      pix_of(plane, std::holds_alternative<BitPlane>(plane) && format != ImageFormat::jpeg, invert);
  pixSetZlibCompression(pix.get(), quick_compression);
  l_uint8* data = nullptr;
  std::size_t size = 0;
  const bool fits =
      format != ImageFormat::gif || std::max(size_of(plane).width, size_of(plane).height) < 65536;
  const bool failed =
      !fits || (format == ImageFormat::jpeg
                    ? pixWriteMemJpeg(&data, &size, pix.get(), jpeg_quality, 0)
                    : pixWriteMem(&data, &size, pix.get(), codes[static_cast<int>(format)])) != 0;
  const std::unique_ptr<l_uint8, void (*)(void*)> owner(data, lept_free);
  if (failed) {
    throw InputError(fmt::format("this image format cannot hold a grid of {}: use .pbm, .pgm or .npy",
                                 to_string(size_of(plane))));
  }
  return {reinterpret_cast<const char*>(data), size};
}

BitPlane lettering(std::string_view text) {
  constexpr int points = 12;
  constexpr int height = 54;
  constexpr int baseline = 40;
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  const auto lock = lock_leptonica();
  static L_BMF* const font = bmfCreate(nullptr, points);
  int width = 0;
  bmfGetStringWidth(font, line.c_str(), &width);
  const PixHandle pix(pixCreate(std::max(width, 1) + points, height, 1));
  pixSetTextline(pix.get(), font, line.c_str(), 1, 0, baseline, nullptr, nullptr);
  return std::get<BitPlane>(picture_of(pix.get(), IFF_DEFAULT, std::nullopt).cells);
}

}  // namespace cellc

#include "runtime/grid/picture_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "runtime/grid/gzip.hpp"
#include "runtime/grid/image_codec.hpp"
#include "runtime/grid/netpbm.hpp"
#include "runtime/grid/npy.hpp"
#include "runtime/grid/pattern_file.hpp"
#include "runtime/grid/png_reader.hpp"
#include "runtime/grid/rle.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

enum class FileKind { pbm, pgm, pnm, image, npy, other_picture, rle, packed_rle, cells, other_pattern };

struct FileEnding {
  std::string_view text;
  FileKind kind;
  ImageFormat image = ImageFormat::png;
};

constexpr std::array<FileEnding, 21> file_endings = {{
    {".pbm", FileKind::pbm},
    {".pgm", FileKind::pgm},
    {".pnm", FileKind::pnm},
    {".png", FileKind::image, ImageFormat::png},
    {".tif", FileKind::image, ImageFormat::tiff},
    {".tiff", FileKind::image, ImageFormat::tiff},
    {".jpg", FileKind::image, ImageFormat::jpeg},
    {".jpeg", FileKind::image, ImageFormat::jpeg},
    {".bmp", FileKind::image, ImageFormat::bmp},
    {".gif", FileKind::image, ImageFormat::gif},
    {".npy", FileKind::npy},
    {".ppm", FileKind::other_picture},
    {".rle", FileKind::rle},
    {".rle.gz", FileKind::packed_rle},
    {".cells", FileKind::cells},
    {".cells.gz", FileKind::other_pattern},
    {".lif", FileKind::other_pattern},
    {".lif.gz", FileKind::other_pattern},
    {".life", FileKind::other_pattern},
    {".mc", FileKind::other_pattern},
    {".mc.gz", FileKind::other_pattern},
}};

std::optional<FileEnding> ending_of(const std::filesystem::path& path) {
  const std::string name = lower_case(path.string());
  for (const FileEnding& ending : file_endings) {
    if (name.ends_with(ending.text)) return ending;
  }
  return std::nullopt;
}

FileEnding writable_ending(const std::filesystem::path& path) {
  const std::optional<FileEnding> ending = ending_of(path);
  if (!ending || ending->kind == FileKind::other_picture || ending->kind == FileKind::other_pattern) {
    throw InputError(
        fmt::format("cannot write '{}': the ending picks the format, and must be .pbm, .pgm, .png, "
                    ".tif, .jpg, .bmp, .gif, .npy, .rle, .rle.gz or .cells",
                    path.string()));
  }
  return *ending;
}

std::string encode_bits(std::span<const BitPlane> planes, FileKind kind, const EncodeOptions& options) {
  if (kind == FileKind::cells) return encode_cells(planes[0]);
  if (kind == FileKind::rle) return encode_rle(planes, options.rule, options.corner);
  if (kind == FileKind::packed_rle) return gzip(encode_rle(planes, options.rule, options.corner));
  if (!options.invert) return encode_pbm(planes[0]);
  BitPlane inverted = planes[0];
  inverted.invert();
  return encode_pbm(inverted);
}

}  // namespace

bool is_picture_path(const std::filesystem::path& path) {
  return ending_of(path) && !is_pattern_path(path);
}

bool is_pattern_path(const std::filesystem::path& path) {
  const std::optional<FileEnding> ending = ending_of(path);
  return ending && ending->kind >= FileKind::rle;
}

Picture parse_picture(std::string_view bytes, std::string_view file_name) {
  if (is_netpbm(bytes)) return parse_netpbm(bytes, file_name);
  if (is_png(bytes)) return parse_png(bytes, file_name);
  if (!bytes.starts_with(npy_magic)) return decode_image(bytes, file_name);
  return std::visit([](auto cells) { return Picture{std::move(cells), false}; }, parse_npy(bytes, file_name));
}

Picture read_picture(const std::filesystem::path& path) {
  if (!is_pattern_path(path)) return parse_picture(read_file(path), path.string());
  Pattern pattern = read_pattern(path);
  const std::span<BitPlane::Word> live = pattern.states[0].words();
  for (const BitPlane& state : pattern.states) {
    std::ranges::transform(live, state.words(), live.begin(), std::bit_or());
  }
  return {std::move(pattern.states[0]), false};
}

void require_writable_ending(const std::filesystem::path& path) {
  writable_ending(path);
}

std::string encode_plane(const Plane& plane, const std::filesystem::path& path,
                         const EncodeOptions& options) {
  const FileEnding ending = writable_ending(path);
  const auto* bits = std::get_if<BitPlane>(&plane);
  if (ending.kind == FileKind::npy) return encode_npy(plane);
  if (ending.kind == FileKind::image) return encode_image(plane, ending.image, options.invert);
  if (ending.kind == FileKind::pgm || (ending.kind == FileKind::pnm && bits == nullptr)) {
    return encode_pgm(plane, options.invert);
  }
  if (bits == nullptr) {
    throw InputError(
        fmt::format("cannot write '{}': the result is gray, and {} holds only on and off; use .png, "
                    ".pgm or .npy",
                    path.string(), ending.text));
  }
  return encode_bits({bits, 1}, ending.kind, options);
}

std::string encode_states(const std::vector<BitPlane>& planes, const std::filesystem::path& path,
                          const EncodeOptions& options) {
  const FileKind kind = writable_ending(path).kind;
  if (kind != FileKind::rle && kind != FileKind::packed_rle) {
    throw InputError(
        fmt::format("cannot write '{}': only .rle holds several planes in one file", path.string()));
  }
  return encode_bits(planes, kind, options);
}

}  // namespace cellc

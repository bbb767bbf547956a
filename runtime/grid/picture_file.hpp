#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/grid/pattern.hpp"
#include "runtime/grid/picture.hpp"

namespace cellc {

/// By the ending alone. A picture is an image or a `.npy` array.
bool is_picture_path(const std::filesystem::path& path);
bool is_pattern_path(const std::filesystem::path& path);

/// Netpbm, PNG, TIFF, JPEG, BMP, GIF or `.npy`, told apart by content. An `InputError` names `file_name`.
Picture parse_picture(std::string_view bytes, std::string_view file_name);

/// Any picture file; or a pattern file, at its own size, with every live state on.
Picture read_picture(const std::filesystem::path& path);

struct EncodeOptions {
  bool invert = false;             ///< In an image, on is light.
  std::string rule;                ///< For an RLE header.
  std::optional<Position> corner;  ///< For RLE: where the top left cell lies, as `Window::corner` gives it.
};

/// Throws an `InputError` unless `encode_plane` knows the ending of `path`. For use before a long run.
void require_writable_ending(const std::filesystem::path& path);

/// The bytes of a file in the format that the ending of `path` names. A gray plane is an `InputError` for a
/// format that holds only bits.
std::string encode_plane(const Plane& plane, const std::filesystem::path& path,
                         const EncodeOptions& options = {});

/// One multi-state `.rle` or `.rle.gz`, in which state k is `planes[k - 1]`. It is an `InputError` if a cell
/// is on in two planes, or if `path` has another ending.
std::string encode_states(const std::vector<BitPlane>& planes, const std::filesystem::path& path,
                          const EncodeOptions& options = {});

}  // namespace cellc

#include "runtime/grid/netpbm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

constexpr std::string_view netpbm_spaces = " \t\r\n\v\f";

std::string_view without_byte_order_mark(std::string_view bytes) {
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

class NetpbmReader {
 public:
  NetpbmReader(std::string_view bytes, std::string_view file_name)
      : rest_(bytes.substr(2)), file_name_(file_name), kind_(bytes[1] - '0') {}

  Picture read() {
    const std::int64_t width = number("width");
    const std::int64_t height = number("height");
    require_cells(width, height, fmt::format("'{}'", file_name_));
    size_ = {static_cast<int>(width), static_cast<int>(height)};
    if (kind_ == 1) return {plain_bits()};
    if (kind_ == 4) {
      const std::size_t stride = (size_.width + 7) / 8;
      return {unpack_rows(raster(stride * size_.height), stride, size_)};
    }
    const std::int64_t maximum = number("maximum");
    if (maximum < 1 || maximum > 65535) fail(fmt::format("its maximum is {}, not from 1 to 65535", maximum));
    maximum_ = static_cast<int>(maximum);
    return {maximum < 256 ? levels<std::uint8_t>() : levels<std::uint16_t>()};
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("cannot read '{}': {}", file_name_, cause));
  }

  void require_bytes(std::size_t count) const {
    if (rest_.size() < count) fail(fmt::format("it ends before the last of its {} cells", to_string(size_)));
  }

  void skip_comment() {
    if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }

  void skip_spaces() {
    for (skip_comment(); !rest_.empty() && (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r'));
         skip_comment()) {
      rest_.remove_prefix(1);
    }
  }

  std::int64_t number(std::string_view what) {
    skip_spaces();
    if (rest_.empty()) fail(fmt::format("it ends where a {} should be", what));
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || value < 0) {
      fail(fmt::format("'{}' is not a {}",
                       rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(netpbm_spaces), 24)), what));
    }
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  /// One space ends the header. A header written on Windows has two bytes there, which the length gives away.
  const std::uint8_t* raster(std::size_t bytes) {
    skip_comment();
    const std::size_t gap = rest_.starts_with("\r\n") && rest_.size() >= bytes + 2 ? 2 : 1;
    require_bytes(gap + bytes);
    return reinterpret_cast<const std::uint8_t*>(rest_.data() + gap);
  }

  /// Text that goes on means that the header's size is wrong, and then every row would be.
  void require_end() {
    skip_spaces();
    if (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9') {
      fail(fmt::format("it has more than the {} cells that its header gives", to_string(size_)));
    }
  }

  BitPlane plain_bits() {
    require_bytes(size_.cells());
    BitPlane plane(size_);
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        skip_spaces();
        require_bytes(1);
        if (rest_[0] != '0' && rest_[0] != '1') fail(fmt::format("'{}' is not a 0 or a 1", rest_[0]));
        plane.set(x, y, rest_[0] == '1');
        rest_.remove_prefix(1);
      }
    }
    require_end();
    return plane;
  }

  void require_level(std::int64_t level) const {
    if (level > maximum_) fail(fmt::format("it has the level {}, over its maximum of {}", level, maximum_));
  }

  template <typename Sample>
  std::vector<Sample> plain_samples(std::size_t count) {
    require_bytes(count);
    std::vector<Sample> samples(count);
    for (Sample& sample : samples) {
      const std::int64_t level = number("level");
      require_level(level);
      sample = static_cast<Sample>(level);
    }
    require_end();
    return samples;
  }

  template <typename Sample>
  std::vector<Sample> raw_samples(std::size_t count) {
    const std::uint8_t* bytes = raster(count * sizeof(Sample));
    std::vector<Sample> samples(bytes, bytes + count);
    if constexpr (sizeof(Sample) == 2) {
      for (std::size_t i = 0; i < count; ++i) samples[i] = bytes[2 * i] * 256 + bytes[2 * i + 1];
    }
    if (maximum_ != Sample(-1)) require_level(level_range(samples).highest);
    return samples;
  }

  template <typename Sample>
  Levels levels() {
    const bool colour = kind_ % 3 == 0;
    const auto cells = static_cast<std::size_t>(size_.cells());
    const std::size_t count = colour ? 3 * cells : cells;
    std::vector<Sample> samples = kind_ > 3 ? raw_samples<Sample>(count) : plain_samples<Sample>(count);
    for (std::size_t i = 0; colour && i < cells; ++i) {
      samples[i] = luminance(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]);
    }
    samples.resize(cells);
    return {size_, maximum_, std::move(samples)};
  }

  std::string_view rest_;
  std::string_view file_name_;
  int kind_;  ///< The digit of P1 to P6.
  Size size_;
  int maximum_ = 1;
};

}  // namespace

bool is_netpbm(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  return bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
}

Picture parse_netpbm(std::string_view bytes, std::string_view file_name) {
  return NetpbmReader(without_byte_order_mark(bytes), file_name).read();
}

std::string encode_pbm(const BitPlane& plane) {
  std::string bytes = fmt::format("P4\n{} {}\n", plane.width(), plane.height());
  const std::size_t header = bytes.size();
  const std::size_t stride = (plane.width() + 7) / 8;
  bytes.resize(header + stride * plane.height());
  pack_rows(plane, stride, bytes.data() + header);
  return bytes;
}

std::string encode_pgm(const Plane& plane, bool invert) {
  const std::vector<std::uint8_t> levels = to_levels(plane, invert);
  std::string bytes = fmt::format("P5\n{} {}\n255\n", size_of(plane).width, size_of(plane).height);
  bytes.append(reinterpret_cast<const char*>(levels.data()), levels.size());
  return bytes;
}

}  // namespace cellc

#include "runtime/grid/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// An IEEE half-precision float, as its bits.
struct HalfFloat {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    const float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    return exponent == 31 ? NAN : (bits >> 15 == 0 ? size : -size);
  }
};

class NpyReader {
 public:
  NpyReader(std::string_view bytes, std::string_view file_name) : file_name_(file_name) {
    if (bytes.size() < 12 || !bytes.starts_with(npy_magic)) fail("it is not a NumPy array");
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[8], start - 8);
    if (length > bytes.size() - start) fail("it ends inside its header");
    header_ = bytes.substr(start, length);
    data_ = bytes.substr(start + length);
  }

  Plane read() {
    read_shape();
    const std::string_view type = field("descr", '\'', '\'');
    big_endian_ = type.starts_with('>');
    by_column_ = field("fortran_order", ':', ',').contains("True");
    const std::string_view code = type.substr(std::min<std::size_t>(1, type.size()));
    if (code == "f4") return values<float>();
    if (code == "f8") return values<double>();
    if (code == "f2") return values<HalfFloat>();
    if (code == "b1" || code == "u1") return bits<std::uint8_t>();
    if (code == "i1") return bits<std::int8_t>();
    if (code == "u2") return bits<std::uint16_t>();
    if (code == "i2") return bits<std::int16_t>();
    if (code == "u4") return bits<std::uint32_t>();
    if (code == "i4") return bits<std::int32_t>();
    if (code == "u8") return bits<std::uint64_t>();
    if (code == "i8") return bits<std::int64_t>();
    fail(fmt::format("its type is '{}', not boolean, integer or float", type));
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("cannot read '{}': {}", file_name_, cause));
  }

  /// The header is a Python dictionary. This is the text between `open` and `close` after a key.
  std::string_view field(std::string_view key, char open, char close) const {
    const std::size_t begin = header_.find(open, header_.find(':', header_.find(key)));
    const std::size_t end = begin == std::string_view::npos ? begin : header_.find(close, begin + 1);
    if (end == std::string_view::npos) fail(fmt::format("its header has no '{}'", key));
    return header_.substr(begin + 1, end - begin - 1);
  }

  void read_shape() {
    const std::string_view shape = field("shape", '(', ')');
    std::vector<std::int64_t> sides;
    for (const std::string_view side : split(shape, ',')) {
      if (!trim(side).empty()) sides.push_back(parse_integer(trim(side)).value_or(0));
    }
    if (sides.size() == 1) sides.insert(sides.begin(), 1);
    if (sides.size() == 3 && sides.front() == 1) sides.erase(sides.begin());
    if (sides.size() == 3 && sides.back() == 1) sides.pop_back();
    if (sides.size() != 2) fail(fmt::format("its shape is ({}), not (rows, columns)", shape));
    require_cells(sides[1], sides[0], fmt::format("'{}'", file_name_));
    size_ = {static_cast<int>(sides[1]), static_cast<int>(sides[0])};
  }

  template <typename Stored>
  void require_data() const {
    if (data_.size() / sizeof(Stored) < static_cast<std::size_t>(size_.cells())) {
      fail(fmt::format("it ends before the last of its {} cells", to_string(size_)));
    }
  }

  /// Fills `cells`, row after row, with `convert` of each element.
  template <typename Stored, typename Cell, typename Convert>
  void convert_all(Cell* cells, Convert convert) const {
    const std::size_t across = sizeof(Stored) * (by_column_ ? size_.height : 1);
    const std::size_t down = sizeof(Stored) * (by_column_ ? 1 : size_.width);
    const bool swapped = big_endian_;
    for (int y = 0; y < size_.height; ++y) {
      const char* element = data_.data() + y * down;
      for (int x = 0, width = size_.width; x < width; ++x) {
        std::array<char, sizeof(Stored)> bytes;
        std::memcpy(bytes.data(), element + x * across, bytes.size());
        if (swapped) std::ranges::reverse(bytes);
        *cells++ = convert(std::bit_cast<Stored>(bytes));
      }
    }
  }

  template <typename Stored>
  GrayPlane values() const {
    require_data<Stored>();
    GrayPlane plane(size_);
    convert_all<Stored>(plane.values().data(), [&](Stored stored) {
      const auto value = static_cast<float>(stored);
      if (!std::isfinite(value)) fail("it holds a NaN or an infinity");
      return value;
    });
    return plane;
  }

  template <typename Stored>
  BitPlane bits() const {
    require_data<Stored>();
    std::vector<std::uint8_t> is_off(size_.cells());
    convert_all<Stored>(is_off.data(), [&](Stored stored) {
      if (stored > 1 || static_cast<std::int64_t>(stored) < -1) {
        fail(
            fmt::format("it holds the integer {}, where 1 is on and 0 or -1 is off: save a mask as booleans, "
                        "and shades as an image or as floats from -1 to 1",
                        stored));
      }
      return stored != 1;
    });
    return bits_below(is_off.data(), size_, 1);
  }

  std::string_view file_name_;
  std::string_view header_;
  std::string_view data_;
  Size size_;
  bool big_endian_ = false;
  bool by_column_ = false;
};

/// Version 1.0, padded so that the data starts at a multiple of 64 bytes.
std::string npy_header(std::string_view type, std::string_view shape) {
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  dictionary.append(63 - (dictionary.size() + 10) % 64, ' ').push_back('\n');
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(dictionary.size()) + '\0' + dictionary;
}

void append_floats(std::string& bytes, const GrayPlane& plane) {
  bytes.append(reinterpret_cast<const char*>(plane.values().data()), plane.values().size_bytes());
}

}  // namespace

Plane parse_npy(std::string_view bytes, std::string_view file_name) {
  return NpyReader(bytes, file_name).read();
}

std::string encode_npy(const Plane& plane) {
  const Size size = size_of(plane);
  const auto* bits = std::get_if<BitPlane>(&plane);
  std::string bytes =
      npy_header(bits != nullptr ? "|b1" : "<f4", fmt::format("{}, {}", size.height, size.width));
  if (bits == nullptr) {
    append_floats(bytes, std::get<GrayPlane>(plane));
    return bytes;
  }
  const std::size_t header = bytes.size();
  bytes.resize(header + size.cells());
  expand_bits(*bits, 0, 1, reinterpret_cast<std::uint8_t*>(bytes.data() + header));
  return bytes;
}

std::string encode_npy_stack(const std::vector<GrayPlane>& planes) {
  const Size size = planes.empty() ? Size{} : planes.front().size();
  std::string bytes = npy_header("<f4", fmt::format("{}, {}, {}", planes.size(), size.height, size.width));
  bytes.reserve(bytes.size() + planes.size() * size.cells() * sizeof(float));
  for (const GrayPlane& plane : planes) append_floats(bytes, plane);
  return bytes;
}

}  // namespace cellc

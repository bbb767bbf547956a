#include "runtime/tnn/tnn_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/error.hpp"
#include "runtime/tnn/rows.hpp"

namespace cellc {
namespace {

/// Two levels, or nothing but black or nothing but white.
bool is_binary(const Levels& levels) {
  return std::visit(
      [&](const auto& samples) {
        const int first = samples.front();
        const auto other = std::ranges::find_if(samples, [&](int level) { return level != first; });
        if (other == samples.end()) return first == 0 || first == levels.maximum;
        return std::all_of(other, samples.end(),
                           [&](int level) { return level == first || level == *other; });
      },
      levels.samples);
}

bool is_multiple_of_level(float value, int maximum) {
  const double level = (1.0 - value) * maximum / 2;
  return level == std::floor(level);
}

/// Halves, quarters and so on are whole levels out of 2^15. Values that came from 8-bit or 16-bit pictures
/// get their levels back out of 65535.
Levels levels_of_values(const GrayPlane& plane, std::string_view file_name, std::string& note) {
  const auto values = plane.values();
  const auto stray = std::ranges::find_if(values, [](float value) { return !(std::abs(value) <= 1); });
  if (stray != values.end()) {
    throw InputError(fmt::format("{}: a TNN takes cell values from -1 to 1, not {}", file_name, *stray));
  }
  constexpr int dyadic = 1 << 15;
  const bool exact =
      std::ranges::all_of(values, [](float value) { return is_multiple_of_level(value, dyadic); });
  if (!exact) note = "values are rounded to 16-bit levels";
  const int maximum = exact ? dyadic : 65535;
  std::vector<std::uint16_t> samples(values.size());
  std::ranges::transform(values, samples.begin(),
                         [&](float value) { return std::lround((1.0 - value) * maximum / 2); });
  return {plane.size(), maximum, std::move(samples)};
}

void invert_levels(Levels& levels) {
  std::visit(
      [&](auto& samples) {
        for (auto& level : samples) level = levels.maximum - level;
      },
      levels.samples);
}

int coding_slope(Coding coding) {
  return coding == Coding::signed_levels ? 2 : 1;
}

}  // namespace

TnnImage::TnnImage(Picture picture, const PictureOptions& options, std::string_view file_name) {
  if (!options.threshold) {
    if (const auto* values = std::get_if<GrayPlane>(&picture.cells)) {
      cells_ = levels_of_values(*values, file_name, note_);
      return;
    }
    if (auto* levels = std::get_if<Levels>(&picture.cells); levels != nullptr && !is_binary(*levels)) {
      if (options.invert && picture.has_shades) invert_levels(*levels);
      cells_ = std::move(*levels);
      return;
    }
  }
  PictureAsPlane split = to_plane(std::move(picture), PlaneKind::binary, options);
  cells_ = std::get<BitPlane>(std::move(split.plane));
  note_ = std::move(split.note);
}

Size TnnImage::size() const {
  return bits() != nullptr ? bits()->size() : std::get<Levels>(cells_).size;
}

int TnnImage::maximum() const {
  return bits() != nullptr ? 1 : std::get<Levels>(cells_).maximum;
}

int TnnImage::state(int x, int y, Coding coding) const {
  const int level = bits() != nullptr ? (bits()->at(x, y) ? 0 : 1) : std::get<Levels>(cells_).at(x, y);
  return maximum() - coding_slope(coding) * level;
}

void TnnImage::read_row(int y, Coding coding, float* states) const {
  const int width = size().width;
  if (bits() != nullptr) {
    expand_bits(bits()->row(y), width, static_cast<float>(1 - coding_slope(coding)), states);
    return;
  }
  std::visit(
      [&](const auto& samples) {
        expand_levels(samples.data() + std::int64_t{y} * width, width, maximum(), coding_slope(coding),
                      states);
      },
      std::get<Levels>(cells_).samples);
}

}  // namespace cellc

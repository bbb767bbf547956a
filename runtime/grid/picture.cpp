#include "runtime/grid/picture.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/grid/conversion.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

GrayPlane gray_from_levels(const Levels& levels, bool invert) {
  require_memory(static_cast<double>(levels.size.cells()) * sizeof(float), "a gray picture of this size");
  GrayPlane plane(levels.size);
  std::visit(
      [&](const auto& samples) {
        levels_to_values(samples, levels.maximum, invert ? -1 : 1, plane.values().data());
      },
      levels.samples);
  return plane;
}

int first_light_level(double threshold, int maximum) {
  if (threshold < 0 || threshold > maximum) {
    throw InputError(
        fmt::format("the threshold {} is outside this picture's levels: give a level from 0 to {}, or a "
                    "share such as 0.5",
                    threshold, maximum));
  }
  return static_cast<int>(std::ceil(threshold < 1 ? threshold * maximum : threshold));
}

PictureAsPlane split_levels(const Levels& levels, const PictureOptions& options) {
  const LevelRange range =
      std::visit([](const auto& samples) { return level_range(samples); }, levels.samples);
  const bool two_levels = range.lowest != range.highest && !range.has_middle;
  const bool blank = range.highest == 0 || range.lowest == levels.maximum;
  const int usual = two_levels ? range.highest : (levels.maximum + 1) / 2;
  const int first_light = options.threshold ? first_light_level(*options.threshold, levels.maximum) : usual;

  BitPlane bits =
      std::visit([&](const auto& samples) { return bits_below(samples.data(), levels.size, first_light); },
                 levels.samples);
  if (options.invert) bits.invert();
  if (!options.threshold && (two_levels || blank)) return {std::move(bits)};
  return {std::move(bits),
          fmt::format("split at {}: levels {} {} of {} are on{}",
                      options.threshold ? "the threshold" : "mid-gray", options.invert ? "from" : "below",
                      first_light, levels.maximum, options.threshold ? "" : "; --threshold moves the split")};
}

PictureAsPlane split_values(const GrayPlane& values, const PictureOptions& options) {
  const double threshold = options.threshold.value_or(0);
  return {
      bits_above(values, static_cast<float>(threshold)),
      all_saturated(values.values()) ? "" : fmt::format("split at {0}: values above {0} are on", threshold)};
}

}  // namespace

PictureAsPlane to_plane(Picture picture, PlaneKind kind, const PictureOptions& options) {
  if (auto* bits = std::get_if<BitPlane>(&picture.cells)) {
    if (options.invert && picture.has_shades) bits->invert();
    return {std::move(*bits)};
  }
  if (auto* values = std::get_if<GrayPlane>(&picture.cells)) {
    return kind == PlaneKind::gray ? PictureAsPlane{std::move(*values)} : split_values(*values, options);
  }
  const auto& levels = std::get<Levels>(picture.cells);
  return kind == PlaneKind::gray ? PictureAsPlane{gray_from_levels(levels, options.invert)}
                                 : split_levels(levels, options);
}

std::vector<std::uint8_t> to_levels(const Plane& plane, bool invert) {
  std::vector<std::uint8_t> levels(size_of(plane).cells());
  if (const auto* bits = std::get_if<BitPlane>(&plane)) {
    expand_bits(*bits, invert ? 0 : 255, invert ? 255 : 0, levels.data());
  } else {
    values_to_levels(std::get<GrayPlane>(plane).values(), invert ? -1 : 1, levels.data());
  }
  return levels;
}

}  // namespace cellc

#include "compiler/verification/trial_images.hpp"

#include <array>

#include "runtime/grid/test_images.hpp"

namespace cellc {
namespace {

constexpr int longest_corridor_side = 128;

BitPlane inverted_image(BitPlane image) {
  image.invert();
  return image;
}

BitPlane transposed_image(const BitPlane& image) {
  BitPlane turned({image.height(), image.width()});
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) turned.set(y, x, image.at(x, y));
  }
  return turned;
}

}  // namespace

// A de Bruijn sequence of columns three cells high, cut into strips that overlap by two columns. Always
// taking the highest column that makes a new neighbourhood goes through them all.
BitPlane every_neighbourhood_image() {
  constexpr int neighbourhoods = 512;
  constexpr int strip = 32;
  std::vector<int> columns{0, 0, 0};
  std::array<bool, neighbourhoods> is_seen{true};
  for (int recent = 0; std::ssize(columns) < neighbourhoods + 2; columns.push_back(recent % 8)) {
    for (recent = recent * 8 % neighbourhoods + 7; is_seen[recent];) --recent;
    is_seen[recent] = true;
  }
  BitPlane image({strip + 2, 3 * neighbourhoods / strip});
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) image.set(x, y, (columns[y / 3 * strip + x] >> (y % 3) & 1) != 0);
  }
  return image;
}

TrialImageMaker::TrialImageMaker(const Rule& rule, const Network& network, std::uint64_t seed)
    : max_size_(network.max_size), random_(seed) {
  for (std::size_t i = 0; i < network.inputs.size(); ++i) {
    is_gray_.push_back(rule.graph.inputs[i].kind == PlaneKind::gray &&
                       network.inputs[i].kind == PlaneKind::gray);
  }
  int radius = 0;
  for (const Layer& layer : network.layers) radius = std::max(radius, layer.radius());
  side_ = std::max(13, 2 * radius + 5);
}

std::vector<TrialImage> TrialImageMaker::basic_set() {
  std::vector<TrialImage> images;
  for (const Size size : {Size{1, 1}, Size{4, 3}}) {
    images.push_back(noise("a blank image", size, 0));
    images.push_back(noise("a full image", size, 1));
  }
  for (const Size size : {Size{2, 1}, Size{1, 2}, Size{2, 2}, Size{9, 1}, Size{1, 9}, Size{7, 2}}) {
    images.push_back(noise("a thin grid", size, 0.5));
  }
  const Size size = fitted({side_ + 3, side_});
  for (const double density : {0.5, 0.15, 0.8}) images.push_back(noise("noise", size, density));
  images.push_back(with_first("shapes", shapes(size)));
  images.push_back(with_first("a corridor", serpentine_image(size)));
  images.push_back(with_first("a corridor", inverted_image(serpentine_image(size))));
  images.push_back(every_neighbourhood());
  return images;
}

std::vector<TrialImage> TrialImageMaker::further_set() {
  std::vector<TrialImage> images;
  images.reserve(64);
  for (int i = 0; i < 40; ++i) {
    const Size size{random_.between(1, 9), random_.between(1, 7)};
    images.push_back(noise("noise", size, random_.uniform()));
  }
  const Size size = fitted({side_ + 19, side_ + 10});
  for (const double density : {0.05, 0.3, 0.42, 0.6, 0.95}) {
    images.push_back(noise("noise", size, density));
    images.push_back(with_first("shapes", shapes(size)));
  }
  const BitPlane upright = transposed_image(serpentine_image({size.height, size.width}));
  for (const BitPlane& corridor :
       {serpentine_image(size), staircase_image(size), upright, inverted_image(upright)}) {
    images.push_back(with_first("a corridor", corridor));
  }
  return images;
}

std::vector<TrialImage> TrialImageMaker::long_corridors() {
  const Size size = fitted({longest_corridor_side, longest_corridor_side});
  return {with_first("a corridor", serpentine_image(size)), with_first("a staircase", staircase_image(size)),
          with_first("a corridor", inverted_image(serpentine_image(size)))};
}

TrialImage TrialImageMaker::every_neighbourhood() {
  const BitPlane whole = every_neighbourhood_image();
  const Size size = fitted(whole.size());
  return with_first(
      size == whole.size() ? "the image of every 3x3 neighbourhood" : "an image of 3x3 neighbourhoods",
      to_bits(cut_out(whole, {}, size)));
}

std::vector<TrialImage> TrialImageMaker::round_suspect(const std::vector<BitPlane>& images) const {
  std::vector<TrialImage> trials;
  for (const auto& [margin, fill] : {std::pair{0, false}, std::pair{2, false}, std::pair{2, true}}) {
    const Size size{images[0].width() + 2 * margin, images[0].height() + 2 * margin};
    TrialImage& trial = trials.emplace_back();
    trial.origin = "the search for a proof";
    for (const BitPlane& image : images)
      trial.inputs.push_back(cut_out(image, {-margin, -margin}, fitted(size), fill));
  }
  return trials;
}

Size TrialImageMaker::fitted(Size size) const {
  const Size most = max_size_.value_or(size);
  return {std::min(size.width, most.width), std::min(size.height, most.height)};
}

TrialImage TrialImageMaker::with_first(std::string origin, const BitPlane& first) {
  TrialImage trial{std::move(origin)};
  for (std::size_t i = 0; i < is_gray_.size(); ++i) {
    trial.inputs.push_back(
        as_input(i, i == 0 ? first : noise_image(first.size(), random_.chance(0.5) ? 0.03 : 0.5, random_)));
  }
  return trial;
}

TrialImage TrialImageMaker::noise(std::string origin, Size size, double density) {
  TrialImage trial{std::move(origin)};
  for (std::size_t i = 0; i < is_gray_.size(); ++i)
    trial.inputs.push_back(as_input(i, noise_image(fitted(size), density, random_)));
  return trial;
}

/// Boxes, some of them hollow.
BitPlane TrialImageMaker::shapes(Size size) {
  BitPlane image(size);
  for (int shape = 0; shape < 2 + size.cells() / 80; ++shape) {
    const Offset first{random_.below(size.width), random_.below(size.height)};
    const Offset last = first + Offset{random_.below(side_ / 2), random_.below(side_ / 2)};
    const bool is_filled = random_.chance(0.5);
    for (int y = first.dy; y <= std::min(last.dy, size.height - 1); ++y) {
      for (int x = first.dx; x <= std::min(last.dx, size.width - 1); ++x) {
        image.set(x, y, is_filled || x == first.dx || x == last.dx || y == first.dy || y == last.dy);
      }
    }
  }
  return image;
}

Plane TrialImageMaker::as_input(std::size_t index, const BitPlane& image) {
  if (!is_gray_[index]) return image;
  GrayPlane shades = to_gray(image);
  for (float& value : shades.values()) value *= static_cast<float>(1 - 0.6 * random_.uniform());
  return shades;
}

}  // namespace cellc

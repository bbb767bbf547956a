#include "runtime/tnn/weight_space.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/tnn/run_tnn.hpp"

namespace cellc {
namespace {

/// The offset nearest to zero that equals `offset` on an axis with this period.
int nearest_alias(int offset, int period) {
  const int back = (period - 1) / 2;
  return Boundary::wrap().resolve(offset + back, period) - back;
}

int common_period(int period, int side, int radius) {
  return static_cast<int>(std::min<std::int64_t>(std::lcm<std::int64_t>(period, side), 4 * radius + 1));
}

/// The set bits of one plane for each pair: `count` of them, evenly spread, or all if there are no more.
std::vector<PairPixel> sample_pixels(std::span<const BitPlane> planes, std::int64_t count, Random& random) {
  std::int64_t total = 0;
  for (const BitPlane& plane : planes) total += plane.count();
  count = std::min(count, total);
  std::vector<PairPixel> pixels;
  // One pixel at random from each of `count` equal runs: a fixed stride could fall in step with the image.
  const auto next_rank = [&] {
    const std::int64_t run = std::ssize(pixels);
    if (run == count) return total;
    const auto begin = static_cast<std::int64_t>(__int128_t{total} * run / count);
    const auto end = static_cast<std::int64_t>(__int128_t{total} * (run + 1) / count);
    return begin + static_cast<std::int64_t>(random.bits() % (end - begin));
  };
  std::int64_t wanted = next_rank();
  std::int64_t rank = 0;
  for (int pair = 0; pair < std::ssize(planes); ++pair) {
    const BitPlane& plane = planes[pair];
    for (int y = 0; y < plane.height() && wanted < total; ++y) {
      for (int w = 0; w < plane.words_per_row(); ++w) {
        BitPlane::Word word = plane.row(y)[w];
        const std::int64_t end = word == 0 ? rank : rank + std::popcount(word);
        while (wanted < end) {
          for (; rank < wanted; ++rank) word &= word - 1;
          pixels.push_back({pair, w * BitPlane::word_bits + std::countr_zero(word), y});
          wanted = next_rank();
        }
        rank = end;
      }
    }
  }
  return pixels;
}

}  // namespace

WeightSpace::WeightSpace(std::span<const TrainingPair> pairs, int radius, Coding coding, bool has_bias,
                         int margin)
    : pairs_(pairs), radius_(radius), coding_(coding), has_bias_(has_bias), margin_(margin) {
  for (const TrainingPair& pair : pairs) {
    bias_scale_ = std::gcd(bias_scale_, pair.input.maximum());
    period_ = {common_period(period_.width, pair.output.width(), radius),
               common_period(period_.height, pair.output.height(), radius)};
  }
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (nearest_alias(dx, period_.width) == dx && nearest_alias(dy, period_.height) == dy) {
        offsets_.push_back({dx, dy});
      }
    }
  }
}

std::optional<int> WeightSpace::index_of(Offset offset) const {
  const Offset alias{nearest_alias(offset.dx, period_.width), nearest_alias(offset.dy, period_.height)};
  if (alias.radius() > radius_) return std::nullopt;
  const Offset first = offsets_.front();
  return (alias.dy - first.dy) * (offsets_.back().dx - first.dx + 1) + alias.dx - first.dx;
}

std::vector<std::int64_t> WeightSpace::row(PairPixel pixel) const {
  const TnnImage& input = pairs_[pixel.pair].input;
  const Size size = input.size();
  const Boundary wrap = Boundary::wrap();
  const int sign = is_on(pixel) ? 1 : -1;
  std::vector<std::int64_t> row;
  row.reserve(dimensions());
  for (const Offset offset : offsets_) {
    row.push_back(sign * input.state(wrap.resolve(pixel.x + offset.dx, size.width),
                                     wrap.resolve(pixel.y + offset.dy, size.height), coding_));
  }
  if (has_bias_) row.push_back(sign * input.maximum() / bias_scale_);
  return row;
}

Stencil WeightSpace::stencil(std::span<const mpz_class> point) const {
  Stencil stencil{.coding = coding_};
  for (std::size_t k = 0; k < offsets_.size(); ++k) {
    if (point[k] != 0) stencil.taps.push_back({offsets_[k], point[k]});
  }
  if (has_bias_) stencil.constant = mpq_class(point.back()) / bias_scale_;
  return stencil;
}

Tnn WeightSpace::one_step_tnn(std::span<const mpz_class> point) const {
  const Stencil test = stencil(point);
  Tnn tnn = Tnn::of_zeros(radius_, coding_);
  for (const StencilTap& tap : test.taps) tnn.at(tap.offset) = tap.weight;
  tnn.at({0, 0}) += 1;
  tnn.bias = test.constant;
  return tnn;
}

std::vector<PairPixel> WeightSpace::some_pixels(int count, Random& random) const {
  std::vector<BitPlane> all;
  for (const TrainingPair& pair : pairs_)
    all.push_back(without_margin(BitPlane(pair.output.size(), true), margin_));
  return sample_pixels(all, count, random);
}

std::vector<PairPixel> WeightSpace::some_wrong_pixels(std::span<const mpz_class> point, int count,
                                                      Random& random) const {
  const Stencil test = stencil(point);
  std::vector<BitPlane> wrong;
  for (const TrainingPair& pair : pairs_) {
    wrong.push_back(wrong_pixels(run_stencil(test, pair.input), pair, margin_));
  }
  return sample_pixels(wrong, count, random);
}

}  // namespace cellc

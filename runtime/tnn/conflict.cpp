// The hash of a window is linear in its states. So a negated window has the negated hash, and the hash can be
// taken along rows first and down columns after. Every match is then checked against the pictures.

#include "runtime/tnn/conflict.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/lp/exact.hpp"
#include "runtime/support/progress.hpp"

namespace cellc {
namespace {

using WindowHash = std::uint64_t;

WindowHash hash_multiplier(int axis, int offset) {
  return mix_bits(1000 + std::int64_t{3} * offset + axis) | 1U;
}

/// The hashes of the first `rows` rows of one pair, after those already in `hashes`.
void append_window_hashes(const WeightSpace& space, const TnnImage& input, int rows,
                          std::vector<WindowHash>& hashes) {
  const Size size = input.size();
  const int radius = space.radius();
  const Boundary wrap = Boundary::wrap();
  const std::size_t start = hashes.size();
  hashes.resize(start + std::int64_t{rows} * size.width, space.has_bias() ? mix_bits(input.maximum()) : 0);
  std::vector<float> states(size.width);
  std::vector<WindowHash> padded(size.width + 2 * radius);
  std::vector<WindowHash> along(size.width);
  for (int y = -radius; y < rows + radius; ++y) {
    check_interrupt();
    input.read_row(wrap.resolve(y, size.height), space.coding(), states.data());
    for (int x = 0; x < std::ssize(padded); ++x) {
      padded[x] = static_cast<std::int64_t>(states[wrap.resolve(x - radius, size.width)]);
    }
    std::ranges::fill(along, 0);
    for (int dx = -radius; dx <= radius; ++dx) {
      const WindowHash multiplier = hash_multiplier(0, dx);
      for (int x = 0; x < size.width; ++x) along[x] += multiplier * padded[x + dx + radius];
    }
    for (int reader = std::max(y - radius, 0); reader <= std::min(y + radius, rows - 1); ++reader) {
      const WindowHash multiplier = hash_multiplier(1, y - reader);
      WindowHash* row = hashes.data() + start + std::int64_t{reader} * size.width;
      for (int x = 0; x < size.width; ++x) row[x] += multiplier * along[x];
    }
  }
}

/// The windows of the first pixels, with the off ones in a hash table.
class WindowIndex {
 public:
  WindowIndex(const WeightSpace& space, std::int64_t max_pixels) : space_(space) {
    for (const TrainingPair& pair : space.pairs()) {
      const std::int64_t rows =
          std::min<std::int64_t>((max_pixels - count()) / pair.output.width(), pair.output.height());
      starts_.push_back(count());
      if (rows == 0) continue;
      append_window_hashes(space, pair.input, static_cast<int>(rows), hashes_);
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < pair.output.width(); ++x) {
          const bool counts = space.counts({static_cast<int>(starts_.size()) - 1, x, y});
          answers_.push_back(counts ? answer_of(pair.output.at(x, y)) : Answer::any);
        }
      }
    }
    slots_.assign(std::bit_ceil(2 * static_cast<std::size_t>(std::ranges::count(answers_, Answer::off)) + 1),
                  -1);
    for (int i = count() - 1; i >= 0; --i) {
      if (answers_[i] == Answer::off) slots_[slot_of(hashes_[i])] = i;
    }
  }

  /// A pixel that is `on`, with an off pixel whose window is `sign` times its own.
  std::optional<Conflict> find_match(bool on, int sign) const {
    for (int i = 0; i < count(); ++i) {
      const int other = answers_[i] == answer_of(on) ? slots_[slot_of(sign * hashes_[i])] : -1;
      if (other < 0) continue;
      std::vector<WeightedPixel> pixels{{pixel(i), on}};
      if (hashes_[i] != 0 || on) pixels.push_back({pixel(other), false});
      if (auto conflict = checked_conflict(space_, std::move(pixels))) return conflict;
    }
    return std::nullopt;
  }

 private:
  enum class Answer : char { off, on, any };

  static Answer answer_of(bool on) { return on ? Answer::on : Answer::off; }
  int count() const { return static_cast<int>(hashes_.size()); }

  std::size_t slot_of(WindowHash hash) const {
    std::size_t slot = mix_bits(hash) & (slots_.size() - 1);
    while (slots_[slot] >= 0 && hashes_[slots_[slot]] != hash) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  PairPixel pixel(int i) const {
    const int pair = static_cast<int>(std::ranges::upper_bound(starts_, i) - starts_.begin()) - 1;
    const int width = space_.pairs()[pair].output.width();
    return {pair, (i - starts_[pair]) % width, (i - starts_[pair]) / width};
  }

  const WeightSpace& space_;
  std::vector<int> starts_;
  std::vector<WindowHash> hashes_;
  std::vector<Answer> answers_;
  std::vector<int> slots_;
};

Conflict::Kind kind_of(const std::vector<WeightedPixel>& pixels) {
  if (pixels.size() == 1) return Conflict::Kind::zero_window;
  if (pixels.size() > 2 || pixels[0].weight != pixels[1].weight) return Conflict::Kind::weighted_sum;
  return pixels[0].on != pixels[1].on ? Conflict::Kind::equal_windows : Conflict::Kind::opposite_windows;
}

}  // namespace

std::optional<Conflict> checked_conflict(const WeightSpace& space, std::vector<WeightedPixel> pixels) {
  std::vector<mpz_class> sums(space.dimensions());
  bool any_off = false;
  for (const WeightedPixel& term : pixels) {
    if (term.weight <= 0 || !space.counts(term.pixel) || term.on != space.is_on(term.pixel))
      return std::nullopt;
    any_off = any_off || !term.on;
    const std::vector<std::int64_t> row = space.row(term.pixel);
    for (std::size_t j = 0; j < sums.size(); ++j) lp::add_product(sums[j], term.weight, row[j]);
  }
  if (!any_off || std::ranges::any_of(sums, [](const mpz_class& sum) { return sum != 0; })) {
    return std::nullopt;
  }
  std::ranges::sort(pixels, [](const WeightedPixel& a, const WeightedPixel& b) {
    return std::tuple(!a.on, a.pixel.pair, a.pixel.x, a.pixel.y) <
           std::tuple(!b.on, b.pixel.pair, b.pixel.x, b.pixel.y);
  });
  const Conflict::Kind kind = kind_of(pixels);
  return Conflict{space.radius(), kind, std::move(pixels)};
}

std::optional<Conflict> find_short_conflict(const WeightSpace& space, std::int64_t max_pixels) {
  const WindowIndex index(space, max_pixels);
  if (auto conflict = index.find_match(true, 1)) return conflict;
  return index.find_match(false, -1);
}

}  // namespace cellc

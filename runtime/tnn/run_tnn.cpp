// Floating point is exact on whole numbers while they are small: below 2^24 in floats and 2^53 in doubles.
// With larger weights, doubles still decide each cell whose sum is farther from the threshold than rounding
// can carry it, and only the others are summed in big integers.

#include "runtime/tnn/run_tnn.hpp"

#include <atomic>
#include <bit>
#include <cmath>

#include "runtime/lp/exact.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/parallel.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/tnn/rows.hpp"

namespace cellc {
namespace {

/// A cell is on where the weighted sum of its window is at least `floor`.
struct ExactTest {
  const Stencil& stencil;
  mpz_class floor;
  mpz_class largest_sum;  ///< No sum, and not the floor, is larger in magnitude.
};

ExactTest exact_test(const Stencil& stencil, int maximum) {
  ExactTest test{stencil};
  const mpq_class threshold = -stencil.constant * maximum;
  mpz_cdiv_q(test.floor.get_mpz_t(), threshold.get_num_mpz_t(), threshold.get_den_mpz_t());
  test.largest_sum = abs(test.floor);
  for (const StencilTap& tap : stencil.taps) test.largest_sum += abs(tap.weight) * maximum;
  return test;
}

template <typename Number>
struct RoundedTest {
  std::vector<Number> weights;
  Number floor = 0;
  Number doubt = 0;  ///< The most by which a sum can be wrong.
};

template <typename Number>
RoundedTest<Number> rounded_test(const ExactTest& test, int maximum) {
  // Huge numbers are scaled down to a double's range. Each then loses less than 1.
  const std::size_t bits = mpz_sizeinbase(test.largest_sum.get_mpz_t(), 2);
  const std::size_t shift = bits > 128 ? bits - 128 : 0;
  const auto rounded = [&](const mpz_class& number) {
    return static_cast<Number>(mpz_class(number >> shift).get_d());
  };
  RoundedTest<Number> result{.floor = rounded(test.floor)};
  for (const StencilTap& tap : test.stencil.taps) result.weights.push_back(rounded(tap.weight));
  if (bits > 53) {
    const auto terms = static_cast<double>(result.weights.size() + 4);
    result.doubt = static_cast<Number>(terms * (rounded(test.largest_sum) * 0x1p-51 + maximum));
  }
  return result;
}

/// The rows of states that the taps read for one row of output, each wrapped on at both ends.
class RowWindow {
 public:
  RowWindow(const Stencil& stencil, const TnnImage& image, Offset reach, int first_row)
      : stencil_(stencil),
        image_(image),
        reach_(reach),
        stride_(std::int64_t{image.size().width} + 2 * reach.dx),
        states_(stride_ * (2 * reach.dy + 1)),
        sources_(stencil.taps.size()),
        next_row_(first_row - reach.dy) {}

  /// For each tap, where it reads for the first cell of row `y`. Rows must come in rising order.
  const float* const* sources(int y) {
    for (; next_row_ <= y + reach_.dy; ++next_row_) load(next_row_);
    for (std::size_t k = 0; k < sources_.size(); ++k) {
      const Offset offset = stencil_.taps[k].offset;
      sources_[k] = row(y + offset.dy) + offset.dx;
    }
    return sources_.data();
  }

 private:
  float* row(int y) { return states_.data() + (y + reach_.dy) % (2 * reach_.dy + 1) * stride_ + reach_.dx; }

  void load(int y) {
    const Size size = image_.size();
    const Boundary wrap = Boundary::wrap();
    float* states = row(y);
    image_.read_row(wrap.resolve(y, size.height), stencil_.coding, states);
    for (int x = 0; x < reach_.dx; ++x) {
      states[-1 - x] = states[wrap.resolve(-1 - x, size.width)];
      states[size.width + x] = states[wrap.resolve(x, size.width)];
    }
  }

  const Stencil& stencil_;
  const TnnImage& image_;
  Offset reach_;
  std::int64_t stride_;
  std::vector<float> states_;
  std::vector<const float*> sources_;
  int next_row_;
};

/// Turns on those cells that pass the exact test among the `possible` ones that are not yet `on`.
void decide_doubtful(const ExactTest& test, const float* const* sources,
                     std::span<const BitPlane::Word> possible, BitPlane::Word* on) {
  mpz_class sum;
  for (std::size_t w = 0; w < possible.size(); ++w) {
    for (BitPlane::Word left = possible[w] & ~on[w]; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      sum = 0;
      for (std::size_t k = 0; k < test.stencil.taps.size(); ++k) {
        lp::add_product(sum, test.stencil.taps[k].weight,
                        std::lrint(sources[k][w * BitPlane::word_bits + bit]));
      }
      if (sum >= test.floor) on[w] |= BitPlane::Word{1} << bit;
    }
  }
}

Offset reach_of(const Stencil& stencil) {
  Offset reach;
  for (const StencilTap& tap : stencil.taps) {
    reach = {std::max(reach.dx, std::abs(tap.offset.dx)), std::max(reach.dy, std::abs(tap.offset.dy))};
  }
  return reach;
}

template <typename Number>
BitPlane run_in(const ExactTest& test, const TnnImage& image) {
  const Size size = image.size();
  const Offset reach = reach_of(test.stencil);
  require_memory(4.0 * (size.width + 2.0 * reach.dx) * (2 * reach.dy + 3), "running this TNN");
  const RoundedTest<Number> rounded = rounded_test<Number>(test, image.maximum());
  BitPlane output(size);
  const Progress progress("running the TNN");
  std::atomic<int> rows_done = 0;

  // Each share of the work reads the rows round its own again, so a band is several times that deep.
  const int band = 4 * reach.dy + 16;
  const auto run_bands = [&](int first_band, int end_band) {
    RowWindow window(test.stencil, image, reach, first_band * band);
    std::vector<Number> sums(size.width);
    std::vector<BitPlane::Word> possible(output.words_per_row());
    for (int y = first_band * band; y < std::min(end_band * band, size.height); ++y) {
      const float* const* sources = window.sources(y);
      combine_rows(sources, rounded.weights, size.width, sums.data());
      pack_at_least(sums.data(), size.width, rounded.floor + rounded.doubt, output.row(y));
      if (rounded.doubt > 0) {
        pack_at_least(sums.data(), size.width, rounded.floor - rounded.doubt, possible.data());
        decide_doubtful(test, sources, possible, output.row(y));
      }
      progress.update(static_cast<double>(++rows_done) / size.height);
    }
  };
  const double products = static_cast<double>(rounded.weights.size() + 2) * size.width * band;
  share_among_threads((size.height + band - 1) / band, 0.02 * products, run_bands);
  return output;
}

}  // namespace

BitPlane run_stencil(const Stencil& stencil, const TnnImage& image) {
  const ExactTest test = exact_test(stencil, image.maximum());
  return test.largest_sum < 1 << 24 ? run_in<float>(test, image) : run_in<double>(test, image);
}

BitPlane run_tnn(const Tnn& tnn, const TnnImage& image) {
  return run_stencil(stencil_of(tnn, image.size()), image);
}

}  // namespace cellc

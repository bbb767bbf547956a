// The linear program never holds more than a sample of the pixels. A template that is right on s random
// pixels is wrong on about n / s of the others, for n weights (Clarkson's argument). Each round adds a sample
// of those that are wrong, and so cuts their number by a constant factor: a few passes over the pictures end
// the search.

#include "runtime/tnn/one_step.hpp"

#include <stdexcept>

#include "runtime/lp/exact.hpp"
#include "runtime/lp/linear_program.hpp"
#include "runtime/tnn/central_point.hpp"

namespace cellc {
namespace {

class OneStepSearch {
 public:
  explicit OneStepSearch(const WeightSpace& space)
      : space_(space),
        half_spaces_(space),
        program_(std::vector<lp::Column>(space.dimensions(), {.magnitude_cost = 1})) {
    take(space.some_pixels(200 + 12 * space.dimensions(), random_));
  }

  /// Goes on until a point is right everywhere, or floating point finds none for the pixels in hand.
  std::optional<OneStepFit> search() {
    while (const auto vertex = program_.estimate()) {
      auto point = small_central_point(half_spaces_, *vertex);
      const int before = half_spaces_.count();
      if (point && passes(*point)) return fit(std::move(*point));
      if (half_spaces_.count() > before) continue;
      // Rounding found nothing that is right on the pixels in hand. The exact vertex is.
      auto solution = program_.solve();
      auto* optimum = std::get_if<lp::Optimum>(&solution);
      if (optimum == nullptr) break;
      if (passes(optimum->point.numerators)) return fit(std::move(optimum->point.numerators));
    }
    return std::nullopt;
  }

  std::variant<OneStepFit, Conflict> decide() {
    constexpr std::int64_t pixels_for_a_short_conflict = 1 << 15;
    while (true) {
      if (auto found = search()) return std::move(*found);
      if (auto conflict = find_short_conflict(space_, pixels_for_a_short_conflict))
        return std::move(*conflict);
      lp::Solution solution = program_.solve();
      if (const auto* certificate = std::get_if<lp::Infeasible>(&solution)) return conflict_of(*certificate);
      auto& point = std::get<lp::Optimum>(solution).point.numerators;
      if (passes(point)) return fit(std::move(point));
    }
  }

 private:
  void take(const std::vector<PairPixel>& pixels) {
    half_spaces_.add(pixels);
    for (int i = program_.problem().height(); i < half_spaces_.count(); ++i) {
      program_.add_row(space_.row(half_spaces_.pixel(i)), half_spaces_.floor(i));
    }
  }

  /// Runs the point on all pairs, and takes in some of the pixels that it gets wrong.
  bool passes(const std::vector<mpz_class>& point) {
    const std::vector<PairPixel> wrong =
        space_.some_wrong_pixels(point, 100 + 6 * space_.dimensions(), random_);
    take(wrong);
    return wrong.empty();
  }

  OneStepFit fit(std::vector<mpz_class> point) {
    lp::remove_common_factor(point);
    return {std::move(half_spaces_), std::move(point)};
  }

  Conflict conflict_of(const lp::Infeasible& certificate) const {
    std::vector<WeightedPixel> pixels;
    for (const lp::WeightedRow& term : certificate.rows) {
      const PairPixel pixel = half_spaces_.pixel(term.row);
      pixels.push_back({pixel, space_.is_on(pixel), term.weight});
    }
    auto conflict = checked_conflict(space_, std::move(pixels));
    if (!conflict) throw std::logic_error("a certificate does not hold for the pictures that it came from");
    return std::move(*conflict);
  }

  const WeightSpace& space_;
  HalfSpaces half_spaces_;
  lp::LinearProgram program_;
  Random random_{1};
};

}  // namespace

std::variant<OneStepFit, Conflict> fit_one_step(const WeightSpace& space) {
  return OneStepSearch(space).decide();
}

bool finds_one_step_fit(const WeightSpace& space) {
  return OneStepSearch(space).search().has_value();
}

}  // namespace cellc

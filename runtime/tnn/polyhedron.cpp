// A linear program for each pixel would take hours. But the cone is thin: a slice across it fits in a small
// box, and a pixel that is right with room to spare throughout the box touches no face. Only the few others
// are tested, each against those kept so far, and each test is decided exactly.

#include "runtime/tnn/polyhedron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "runtime/lp/exact.hpp"
#include "runtime/lp/linear_program.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/tnn/one_step.hpp"

namespace cellc {
namespace {

using WholeRow = std::vector<std::int64_t>;

struct Extent {
  double low = 0;
  double high = 0;
  bool is_single = false;  ///< The two are exactly equal.
};

/// The cone of the pixels in hand, cut where the sum of their rows reaches a fixed height.
class Slice {
 public:
  explicit Slice(HalfSpaces& half_spaces)
      : half_spaces_(half_spaces), program_(std::vector<lp::Column>(half_spaces.space().dimensions())) {
    const Reals sum = half_spaces.weighted_sum(Reals(half_spaces.count(), 1));
    WholeRow axis(sum.begin(), sum.end());
    const auto height = static_cast<std::int64_t>(1 + std::sqrt(dot(sum, sum)));
    program_.add_row(axis, height);
    for (std::int64_t& entry : axis) entry = -entry;
    program_.add_row(axis, -height);
  }

  /// The values that `direction . u` takes; nothing if the slice seems empty or without end.
  std::optional<Extent> extent(const WholeRow& direction) {
    const auto low = least(direction, 1);
    const auto negated_high = low ? least(direction, -1) : std::nullopt;
    if (!negated_high) return std::nullopt;
    return Extent{low->get_d(), -negated_high->get_d(), *low + *negated_high == 0};
  }

 private:
  /// Every optimum is a true bound. Pixels that its vertex gets wrong make the next one tighter.
  std::optional<mpq_class> least(const WholeRow& direction, int sign) {
    const WeightSpace& space = half_spaces_.space();
    for (int j = 0; j < space.dimensions(); ++j) program_.set_column(j, {.cost = sign * direction[j]});
    for (int round = 0;; ++round) {
      for (; taken_ < half_spaces_.count(); ++taken_)
        program_.add_row(space.row(half_spaces_.pixel(taken_)), 0);
      if (!program_.estimate()) return std::nullopt;
      const lp::Solution solution = program_.solve();
      const auto* optimum = std::get_if<lp::Optimum>(&solution);
      if (optimum == nullptr) return std::nullopt;
      if (round == 4 ||
          half_spaces_.add(space.some_wrong_pixels(optimum->point.numerators, 200, random_)) == 0) {
        return optimum->cost;
      }
    }
  }

  HalfSpaces& half_spaces_;
  lp::LinearProgram program_;
  int taken_ = 0;
  Random random_{1};
};

/// Bounds on each coordinate of a slice, and on the sum of its template.
struct Box {
  std::vector<Extent> coordinates;
  Extent sum;

  bool is_point() const {
    return std::ranges::all_of(coordinates, [](Extent extent) { return extent.is_single; });
  }

  /// Whether `row . u` is surely positive, taken as `level * sum + (row - level) . u` over the first `taps`
  /// entries. With the level of its centre, a photograph's window leaves only small differences.
  bool clears(const WholeRow& row, int taps, std::int64_t level) const {
    double least = 0;
    double magnitude = 0;
    const auto add = [&](std::int64_t factor, Extent extent) {
      const double term = static_cast<double>(factor) * (factor > 0 ? extent.low : extent.high);
      least += term;
      magnitude += std::abs(term);
    };
    add(level, sum);
    for (int j = 0; j < std::ssize(row); ++j) add(row[j] - (j < taps ? level : 0), coordinates[j]);
    return least > 1e-12 * magnitude;
  }
};

std::optional<Box> box_round_slice(HalfSpaces& half_spaces) {
  const WeightSpace& space = half_spaces.space();
  Slice slice(half_spaces);
  Box box;
  for (int j = 0; j <= space.dimensions(); ++j) {
    WholeRow direction(space.dimensions());
    const bool is_sum = j == space.dimensions();
    std::fill_n(direction.begin() + (is_sum ? 0 : j), is_sum ? space.offsets().size() : 1, 1);
    const std::optional<Extent> extent = slice.extent(direction);
    if (!extent) return std::nullopt;
    (is_sum ? box.sum : box.coordinates.emplace_back()) = *extent;
  }
  return box;
}

/// Divides out the common factor; false if the row is zero.
bool make_primitive(WholeRow& row) {
  std::int64_t factor = 0;
  for (const std::int64_t entry : row) factor = std::gcd(factor, entry);
  if (factor == 0) return false;
  for (std::int64_t& entry : row) entry /= factor;
  return true;
}

/// Distinct rows, and whether an off pixel has each.
using RowSet = std::map<WholeRow, bool>;

void insert_row(RowSet& rows, WholeRow row, bool strict) {
  if (make_primitive(row)) rows[std::move(row)] |= strict;
}

/// A ray is pinned by the rows that tie on it, and one more says which way it points.
void keep_rows_of_ray(RowSet& rows, const std::vector<mpz_class>& ray) {
  bool has_direction = false;
  std::erase_if(rows, [&](const auto& entry) {
    mpz_class product = 0;
    for (std::size_t j = 0; j < ray.size(); ++j) lp::add_product(product, ray[j], entry.first[j]);
    return product != 0 && (!entry.second || std::exchange(has_direction, true));
  });
}

/// The rows that may touch the cone. Those in hand are among them, as the box rests on those.
RowSet rows_near_cone(OneStepFit& fit) {
  HalfSpaces& half_spaces = fit.half_spaces;
  const WeightSpace& space = half_spaces.space();
  const std::optional<Box> box = box_round_slice(half_spaces);
  RowSet rows;
  for (int i = 0; i < half_spaces.count(); ++i)
    insert_row(rows, space.row(half_spaces.pixel(i)), half_spaces.floor(i) == 1);
  // Ties often leave a single ray. Then no other pixel can say more.
  if (box && box->is_point()) {
    keep_rows_of_ray(rows, fit.point);
    return rows;
  }

  const int taps = static_cast<int>(space.offsets().size());
  const int centre = space.centre();
  for (int pair = 0; pair < std::ssize(space.pairs()); ++pair) {
    const BitPlane& output = space.pairs()[pair].output;
    for (int y = 0; y < output.height(); ++y) {
      check_interrupt();
      for (int x = 0; x < output.width(); ++x) {
        if (!space.counts({pair, x, y})) continue;
        WholeRow row = space.row({pair, x, y});
        if (box && (box->clears(row, taps, row[centre]) || box->clears(row, taps, 0))) continue;
        insert_row(rows, std::move(row), !output.at(x, y));
      }
    }
  }
  return rows;
}

/// The strict ones first, and then those nearest to `point`, which are the likeliest to imply the rest.
std::vector<Inequality> in_order_of_promise(const RowSet& rows, const std::vector<mpz_class>& point) {
  Reals inside;
  for (const mpz_class& coordinate : point) inside.push_back(coordinate.get_d());
  std::vector<std::tuple<bool, double, WholeRow>> ranked;
  for (const auto& [row, strict] : rows) {
    const Reals real(row.begin(), row.end());
    ranked.emplace_back(!strict, dot(real, inside), row);
  }
  std::ranges::sort(ranked);
  std::vector<Inequality> inequalities;
  inequalities.reserve(ranked.size());
  for (auto& [loose, distance, row] : ranked) inequalities.push_back({std::move(row), !loose});
  return inequalities;
}

bool is_implied(const std::vector<Inequality>& inequalities, std::size_t index) {
  WholeRow opposite = inequalities[index].row;
  for (std::int64_t& entry : opposite) entry = -entry;
  lp::LinearProgram program(std::vector<lp::Column>(opposite.size(), {.magnitude_cost = 1}));
  program.add_row(opposite, 1);
  for (std::size_t i = 0; i < inequalities.size(); ++i) {
    if (i != index) program.add_row(inequalities[i].row, 0);
  }
  return std::holds_alternative<lp::Infeasible>(program.solve());
}

std::string ine_line(const WeightSpace& space, const WholeRow& row) {
  // u is the template less 1 at its centre.
  WholeRow numbers{-row[space.centre()]};
  for (int dy = -space.radius(); dy <= space.radius(); ++dy) {
    for (int dx = -space.radius(); dx <= space.radius(); ++dx)
      numbers.push_back(row[space.index_of({dx, dy}).value()]);
  }
  if (space.has_bias()) numbers.push_back(row.back() * space.bias_scale());
  return fmt::format(" {}\n", fmt::join(numbers, " "));
}

}  // namespace

std::vector<Inequality> irredundant_inequalities(const WeightSpace& space) {
  const Progress progress("finding the polyhedron's faces");
  OneStepFit fit = std::get<OneStepFit>(fit_one_step(space));
  const std::vector<Inequality> candidates = in_order_of_promise(rows_near_cone(fit), fit.point);
  std::vector<Inequality> kept;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    progress.update(static_cast<double>(i) / static_cast<double>(candidates.size()));
    kept.push_back(candidates[i]);
    if (is_implied(kept, kept.size() - 1)) kept.pop_back();
  }
  for (std::size_t i = kept.size(); i-- > 0;) {
    if (is_implied(kept, i)) kept.erase(kept.begin() + i);
  }
  return kept;
}

std::string format_ine(const WeightSpace& space, const std::vector<Inequality>& inequalities) {
  const int side = 2 * space.radius() + 1;
  std::string strict;
  std::string lines;
  for (std::size_t i = 0; i < inequalities.size(); ++i) {
    if (inequalities[i].strict) strict += fmt::format(" {}", i + 1);
    lines += ine_line(space, inequalities[i].row);
  }
  return fmt::format(
      "* The closure of the exact one-step TNN templates of radius {0}, {1} coding.\n"
      "* A row b a1 a2 ... says b + a1 t1 + a2 t2 + ... >= 0, for the {2}x{2} template in reading order{3}.\n"
      "* strict:{4}\n"
      "H-representation\nbegin\n {5} {6} integer\n{7}end\n",
      space.radius(), to_string(space.coding()), side, space.has_bias() ? ", then the bias" : "", strict,
      inequalities.size(), 1 + side * side + (space.has_bias() ? 1 : 0), lines);
}

}  // namespace cellc

// A gate over one count and some cells is a threshold on the count that each cell moves. Moves of half a
// step, up to the length of the count, give almost every such gate. So a count needs only small weights, and
// a cell none that outweighs all the counts by much.

#include "compiler/synthesis/weight_vectors.hpp"

#include <algorithm>
#include <numeric>

namespace cellc::synthesis {
namespace {

/// Every threshold function of four cells has weights up to 3, and of five up to 5.
constexpr int few_cells = 4;
constexpr std::int64_t heaviest_of_few_cells = 3;
constexpr std::int64_t heaviest_of_more_cells = 5;
constexpr std::int64_t heaviest_on_a_lone_count = 2;
constexpr std::int64_t heaviest_on_a_count = 5;

class VectorLister {
 public:
  VectorLister(const GateProblem& problem, std::size_t count)
      : problem_(problem), count_(count), order_(problem.variables.size()), sizes_(order_.size()) {
    for (int v = 0; v < problem.function.variables(); ++v)
      steps_.push_back(std::max<std::int64_t>(problem.function.spread(v) / 2, 1));
    std::ranges::iota(order_, 0);
    std::ranges::stable_sort(order_, [&](int a, int b) { return steps_[a] > steps_[b]; });
    const auto counts = std::ranges::count_if(steps_, [](std::int64_t steps) { return steps > 1; });
    heaviest_on_count_ = counts == 1 ? heaviest_on_a_lone_count : heaviest_on_a_count;
    spare_for_cell_ =
        problem.function.variables() <= few_cells ? heaviest_of_few_cells : heaviest_of_more_cells;
  }

  std::vector<Weights> run() {
    const std::int64_t widest =
        std::min<std::int64_t>(std::accumulate(steps_.begin(), steps_.end(), std::int64_t{0}), 1 << 13);
    const std::int64_t heaviest = (widest * heaviest_on_count_ + spare_for_cell_) * std::ssize(order_);
    for (std::int64_t total = 1; total <= heaviest && vectors_.size() < count_; ++total)
      share_out(total, 0, 0);
    return std::move(vectors_);
  }

 private:
  /// Shares `left` among the variables from `place` on. A weight costs as much as its variable has steps.
  void share_out(std::int64_t left, std::size_t place, std::int64_t on_counts) {
    const int v = order_[place];
    const bool is_count = steps_[v] > 1;
    const std::int64_t most = is_count ? heaviest_on_count_ : on_counts + spare_for_cell_;
    if (place + 1 == order_.size()) {
      sizes_[v] = left / steps_[v];
      if (left % steps_[v] == 0 && sizes_[v] <= most) add_every_sign();
      return;
    }
    for (sizes_[v] = 0; sizes_[v] <= std::min(most, left / steps_[v]) && vectors_.size() < count_;
         ++sizes_[v]) {
      const std::int64_t cost = sizes_[v] * steps_[v];
      share_out(left - cost, place + 1, on_counts + (is_count ? cost : 0));
    }
  }

  void add_every_sign() {
    std::int64_t factor = 0;
    for (const std::int64_t size : sizes_) factor = std::gcd(factor, size);
    if (factor != 1) return;
    const std::size_t first = vectors_.size();
    vectors_.push_back(sizes_);
    for (std::size_t v = 0; v < sizes_.size(); ++v) {
      const int direction = problem_.variables[v].direction;
      if (sizes_[v] == 0 || direction > 0) continue;
      for (std::size_t k = first, end = vectors_.size(); k < end; ++k) {
        if (direction == 0) vectors_.push_back(vectors_[k]);
        vectors_[k][v] = -sizes_[v];
      }
    }
  }

  const GateProblem& problem_;
  std::size_t count_;
  std::vector<std::int64_t> steps_;  ///< From each variable's least value to its greatest.
  std::vector<int> order_;           ///< Counts first.
  std::int64_t heaviest_on_count_ = 0;
  std::int64_t spare_for_cell_ = 0;
  Weights sizes_;
  std::vector<Weights> vectors_;
};

}  // namespace

std::vector<Weights> lightest_vectors(const GateProblem& problem, std::size_t count) {
  return VectorLister(problem, count).run();
}

bool has_few_gates(const GateProblem& problem) {
  for (int v = 0; v < problem.function.variables(); ++v) {
    if (problem.function.spread(v) > 2) return false;
  }
  return problem.function.variables() <= few_cells;
}

}  // namespace cellc::synthesis

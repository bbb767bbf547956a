#pragma once

#include <cstdint>
#include <vector>

#include "compiler/synthesis/annealing_kernel.hpp"
#include "compiler/synthesis/gate.hpp"
#include "runtime/support/random.hpp"

namespace cellc::synthesis {

/// A cascade, right or wrong, whose weights always keep to the limits, and the means to change it.
class Annealer {
 public:
  /// Sums must fit in 16 bits, and losses in 32.
  static bool can_hold(const GateProblem& problem);

  /// It has no gates yet.
  Annealer(const GateProblem& problem, const GateLimits& limits);

  void reseed(std::uint64_t seed) { random_ = Random(seed); }
  int gates() const { return table_.gates(); }
  Cascade cascade() const;
  /// As `mend` left them.
  int wrong_rows() const { return wrong_rows_; }

  /// Puts in gates at the start, which nothing reads yet.
  void add_gates(int count);
  /// Puts a constant in the place of the gate that is missed least, or with `rank` 1 next to least, and so
  /// on.
  void remove_gate(int rank);
  /// From now on allows less total weight than the heaviest gate has, and scales the gates down to that.
  /// False if they are too light for it.
  bool lighten();

  /// Anneals until no row is wrong, or for about `steps` steps. A step is one trial of weights on 32 rows.
  bool mend(std::int64_t steps);

 private:
  /// What a gate may do with one column of the table.
  struct ColumnRule {
    int least = 0;
    int greatest = 0;
    int cost = 1;
    bool is_odd = true;
    std::uint64_t planes = 0;
  };

  ColumnRule rule_for(const VariableCost& cost, bool is_odd) const;
  int total_of(const std::vector<int>& weights) const;
  void work_out_sums();
  void reweigh_rows();
  WeightMove random_move(std::uint32_t bits, int columns) const;
  bool is_allowed(int gate, WeightMove move, int total) const;
  bool reads_too_much(int gate, WeightMove move) const;
  int added_weight(int gate, WeightMove move) const;
  void improve(int gate);

  const GateProblem* problem_;
  GateLimits limits_;
  AnnealingKernel kernel_ = annealing_kernel();
  std::vector<ColumnRule> rules_;
  int most_total_ = 0;
  CascadeTable table_;
  std::int64_t sweeps_ = 0;
  int wrong_rows_ = 0;
  Random random_{0};
};

}  // namespace cellc::synthesis

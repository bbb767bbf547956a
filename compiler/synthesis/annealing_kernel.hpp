#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace cellc::synthesis {

/// A number for each of 32 rows.
struct alignas(64) RowBlock {
  static constexpr int rows = 32;
  std::array<std::int16_t, rows> values{};
};

/// A number for each row.
using Column = std::vector<RowBlock>;

inline std::int16_t& at_row(Column& column, int row) {
  return column[row / RowBlock::rows].values[row % RowBlock::rows];
}

/// The loss of a row is its importance times the amount, up to `worst_shortfall`, by which the last gate's
/// sum falls short of `wanted_margin`.
constexpr int wanted_margin = 5;
constexpr int worst_shortfall = 24;

/// A cascade worked out on every row. Its sums are odd, and so never zero.
struct CascadeTable {
  int first_gate = 0;  ///< The column of gate 0.
  /// What gates read: ones for the bias, then the variables, then each gate's result as +-1.
  std::vector<Column> columns;
  std::vector<std::vector<int>> weights;  ///< For each gate, one for each column before its own.
  std::vector<Column> sums;               ///< For each gate.

  Column wanted;      ///< The function, as +-1.
  Column importance;  ///< Of each row; zero past the last.

  Column gain_if_off;              ///< By how much each row's loss is less with the gate in hand off than on.
  std::vector<Column> other_sums;  ///< For each later gate, its sums if the gate in hand were flipped.

  int gates() const { return static_cast<int>(weights.size()); }
};

/// Changes the weights on two columns.
struct WeightMove {
  int first = 0;
  int second = 0;
  int first_step = 0;
  int second_step = 0;

  /// One of its four variants: bit 1 turns the first step round, and bit 0 the second.
  WeightMove variant(int turns) const {
    return {first, second, turns / 2 == 0 ? first_step : -first_step,
            turns % 2 == 0 ? second_step : -second_step};
  }
};

/// One for each variant of a move.
using Losses = std::array<int, 4>;

/// The loops over rows, for this processor's vectors. They use only integers.
struct AnnealingKernel {
  /// Takes a gate before the last in hand: fills `gain_if_off` and `other_sums`.
  void (*take_in_hand)(CascadeTable& table, int gate);
  /// The losses after a move of the gate in hand or of the last gate, up to a constant.
  Losses (*losses_after)(const CascadeTable& table, int gate, WeightMove move);
  /// Changes the gate's sums, but not its results.
  void (*move_sums)(CascadeTable& table, int gate, WeightMove move);
  /// Brings the results of the gate in hand, and all later sums and results, up to date with its sums.
  void (*put_down)(CascadeTable& table, int gate);
};

AnnealingKernel annealing_kernel();

}  // namespace cellc::synthesis

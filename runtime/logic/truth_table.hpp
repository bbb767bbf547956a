#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cellc {

/// A function of up to six variables, with a bit for each of the 64 rows.
using SmallTable = std::uint64_t;
constexpr int small_variables = 6;

/// The table of each variable by itself.
constexpr std::array<SmallTable, small_variables> variable_tables = {
    0xAAAAAAAAAAAAAAAAU, 0xCCCCCCCCCCCCCCCCU, 0xF0F0F0F0F0F0F0F0U,
    0xFF00FF00FF00FF00U, 0xFFFF0000FFFF0000U, 0xFFFFFFFF00000000U};

/// A boolean function, row by row. Variable i is bit i of the row number.
class TruthTable {
 public:
  /// All rows off.
  explicit TruthTable(int variables = 0)
      : variables_(variables), words_(((std::size_t{1} << variables) + 63) / 64) {}

  /// `function` takes a row number.
  template <typename Function>
  static TruthTable of(int variables, Function function) {
    TruthTable table(variables);
    for (std::size_t row = 0; row < table.rows(); ++row) table.set(row, function(row));
    return table;
  }

  int variables() const { return variables_; }
  std::size_t rows() const { return std::size_t{1} << variables_; }
  /// Bits past the last row are zero.
  std::span<const std::uint64_t> words() const { return words_; }

  bool at(std::size_t row) const { return (words_[row / 64] >> (row % 64) & 1U) != 0; }
  void set(std::size_t row, bool value) {
    std::uint64_t& word = words_[row / 64];
    word = (word & ~(std::uint64_t{1} << (row % 64))) | (std::uint64_t{value} << (row % 64));
  }

  bool operator==(const TruthTable&) const = default;

 private:
  int variables_;
  std::vector<std::uint64_t> words_;
};

}  // namespace cellc

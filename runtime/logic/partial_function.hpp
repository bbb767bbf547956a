#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cellc {

/// A boolean function known only at some integer points, its rows. Every other point is a don't-care.
class PartialFunction {
 public:
  explicit PartialFunction(int variables = 0) : variables_(variables) {}

  int variables() const { return variables_; }
  int rows() const { return static_cast<int>(results_.size()); }

  std::span<const std::int64_t> row(int index) const {
    return {values_.data() + static_cast<std::size_t>(index) * variables_,
            static_cast<std::size_t>(variables_)};
  }
  bool is_on(int index) const { return results_[index] != 0; }

  void add_row(std::span<const std::int64_t> values, bool on);
  void set(int index, bool on) { results_[index] = on ? 1 : 0; }

  /// The greatest value of a variable less its least.
  std::int64_t spread(int variable) const;

  /// The same function with a last variable more, which is +1 on the rows that `on` marks and -1 elsewhere.
  PartialFunction with_variable(const std::vector<bool>& on) const;

  auto operator<=>(const PartialFunction&) const = default;

 private:
  int variables_;
  std::vector<std::uint8_t> results_;
  std::vector<std::int64_t> values_;
};

}  // namespace cellc

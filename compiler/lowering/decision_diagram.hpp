#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <limits>
#include <utility>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"

namespace cellc {

/// Reduced ordered binary decision diagrams. Equal functions get equal numbers, and a test of a sum of n
/// variables takes about n * n branches, where a table would take 2^n rows.
class DecisionDiagrams {
 public:
  using Id = int;
  static constexpr Id never = 0;
  static constexpr Id always = 1;

  /// Thrown when the work, counted in steps, passes a fixed budget.
  struct TooLarge : std::exception {};

  /// Both its successors have lower numbers, and later variables.
  struct Branch {
    int variable = std::numeric_limits<int>::max();
    Id low = never;
    Id high = never;
  };

  /// The next variable, counted from 0.
  Id add_variable();
  Id choice(Id condition, Id then, Id otherwise);
  Id apply(const LocalFunction& function, const std::vector<Id>& arguments);
  void spend(std::size_t steps);
  std::size_t steps() const { return steps_; }

  Branch operator[](Id id) const { return branches_[id]; }
  int size() const { return static_cast<int>(branches_.size()); }

 private:
  using Triple = std::array<int, 3>;

  /// A flat hash table: nearly all the time goes into these look-ups, and `std::unordered_map` is several
  /// times slower.
  class TripleTable {
   public:
    static constexpr Id absent = -1;

    Id find(const Triple& key) const { return slots_[place_of(key)].second; }
    /// `key` must be new.
    Id insert(const Triple& key, Id value);

   private:
    std::size_t place_of(const Triple& key) const;

    std::vector<std::pair<Triple, Id>> slots_{64, {{}, absent}};
    std::size_t filled_ = 0;
  };

  Id branch(int variable, Id low, Id high);
  Id apply_sum(const SumTest& test, const std::vector<Id>& arguments);

  std::vector<Branch> branches_{2};
  TripleTable unique_;
  TripleTable choices_;
  int variables_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace cellc

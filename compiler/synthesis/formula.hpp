#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/synthesis/tally.hpp"

namespace cellc::synthesis {

/// No formula that synthesis makes has more rows.
constexpr std::size_t most_rows = 1U << 14U;

/// A local function as a table over tallies. It keeps nothing of how the function was spelled: cells that do
/// not matter are gone, and cells that can be swapped share a tally. So Life has 18 rows, whether it came as
/// counts or as 512 cases, and a rule over 121 cells has 242.
struct Formula {
  std::vector<Tally> tallies;
  std::vector<std::uint8_t> table{0};
  /// One threshold of a sum with too many values to list. Its tally has only the extremes and the two values
  /// at the threshold, which is all that one gate needs.
  bool coarse = false;

  static Formula constant(bool on);
  static Formula literal(Tap tap, bool negated = false);
  /// On where `form` is at least `threshold`; coarse if it must be.
  static Formula at_least(LinearForm form, std::int64_t threshold);

  bool is_constant() const { return tallies.empty(); }
  bool is_literal() const { return tallies.size() == 1 && tallies.front().terms.size() == 1; }
  /// Of a literal: its tap, and whether it is that tap's complement.
  Tap tap() const { return tallies.front().terms.front().tap; }
  bool is_negated() const { return table.front() != 0; }
  std::vector<Tap> taps() const;
  /// The farthest tap.
  int radius() const;
  /// The result where the tallies have these values.
  bool at(std::span<const std::int64_t> values) const;

  auto operator<=>(const Formula&) const = default;
};

using FormTest = std::function<bool(std::span<const std::int64_t> forms)>;

/// The function that `test` makes of the values of `forms`. Nothing if that takes more than `max_rows` rows.
std::optional<Formula> tabulate(const std::vector<LinearForm>& forms, const FormTest& test,
                                std::size_t max_rows);

/// The same function over smaller tallies, which give the values of `forms` too.
std::optional<Formula> refined(const Formula& formula, std::vector<LinearForm> forms, std::size_t max_rows);

/// The same function with each cell a tally of its own.
std::optional<Formula> cell_by_cell(const Formula& formula, std::size_t max_rows);

/// The places among a tally's values at which the function of the other tallies is not as at the place
/// before.
std::vector<std::size_t> changes_along(const Formula& formula, std::size_t tally);

/// The formula with a tally held between two places among its values.
Formula clamped(Formula formula, std::size_t tally, std::size_t first, std::size_t last);

Formula negated(Formula formula);
Formula shifted(Formula formula, Offset offset);

/// `formula` with other formulas in the place of some taps. Nothing if that takes more than `max_rows` rows.
std::optional<Formula> compose(const Formula& formula, const std::map<Tap, Formula>& parts,
                               std::size_t max_rows);

/// The result if the taps that `known` answers for decide it. It may miss that they do if weights differ.
std::optional<bool> decided_by(const Formula& formula, const std::function<std::optional<bool>(Tap)>& known);

/// +1 if raising the tally never turns the result off, -1 if it never turns it on, else 0.
int direction_of(const Formula& formula, std::size_t tally);

}  // namespace cellc::synthesis

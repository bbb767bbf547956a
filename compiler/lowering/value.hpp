#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "compiler/lowering/graph_builder.hpp"
#include "compiler/lowering/mistake.hpp"
#include "compiler/syntax/tree.hpp"

namespace cellc {

/// What an expression stands for while a rule is lowered. Values are cheap to copy.
namespace value {

/// The result of a mistake that has been reported. Whatever uses it is spoilt too, in silence.
struct Spoilt {};

struct Bits {
  Tap tap;
  /// It is `outside`, or an `or` of it: as a seed, it enters from beyond the edge.
  bool has_outside = false;
};

struct GrayInput {
  PlaneId plane = 0;
};

using Integer = std::shared_ptr<const TapSum>;
using Neighbourhood = std::shared_ptr<const std::vector<Offset>>;

struct Several;

}  // namespace value

using Value = std::variant<value::Spoilt, value::Bits, value::GrayInput, value::Integer, value::Neighbourhood,
                           double, const syntax::Text*, const syntax::Weights*, Boundary,
                           std::shared_ptr<const value::Several>>;

struct value::Several {
  std::vector<Value> values;
};

/// A value and where it was written. Each `as_` function throws a `Mistake` if the value is of another type.
struct Operand {
  Value value;
  SourceSpan span;

  bool is_spoilt() const { return std::holds_alternative<value::Spoilt>(value); }
  /// A decimal, or an integer that is the same in every cell.
  bool is_number() const;
  Mistake is_not(std::string_view wanted, std::string help = {}) const;

  Tap as_plane() const;
  /// A plane counts as 0 or 1.
  value::Integer as_integer() const;
  /// An integer that is the same in every cell.
  std::int64_t as_constant() const;
  /// A constant that is no farther from zero than the limit on the radius.
  int as_distance() const;
  double as_number() const;
  /// Nothing unless it is `on` or `off`.
  std::optional<bool> as_switch(const GraphBuilder& builder) const;
  const std::vector<Offset>& as_neighbourhood() const;
  const std::string& as_text() const;
  /// Checked for its shape and size.
  const std::vector<std::vector<double>>& as_matrix() const;
};

bool any_spoilt(const std::vector<Operand>& operands);

/// No integer may be larger, so sums of any length stay far from overflow, and exact as doubles.
constexpr std::int64_t largest_integer = 1'000'000'000'000'000;

/// The largest size that the sum can have; and a `Mistake` if `size` is too large.
double magnitude_of(const TapSum& sum);
void require_magnitude(double size, const SourceSpan& span);

value::Integer constant_integer(std::int64_t constant);
value::Integer make_integer(TapSum sum, GraphBuilder& builder);
value::Neighbourhood make_neighbourhood(std::vector<Offset> offsets);
/// One value is itself.
Value make_several(std::vector<Value> values);

/// A `Mistake` unless a matrix or mask with rows of these lengths can lie centred over a cell.
void require_window(const std::vector<std::size_t>& row_lengths, std::string_view what,
                    const SourceSpan& span);

}  // namespace cellc

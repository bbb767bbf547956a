#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/verification/sample.hpp"
#include "compiler/verification/term.hpp"
#include "compiler/verification/window.hpp"

namespace cellc::prover {

/// Planes as values. A new plane that is found equal to an old one becomes that one, so two programs that
/// agree stage by stage end in the same literal. Every yes holds on all grids, whatever the free planes are;
/// a no may only mean that no proof was found.
class PlaneAlgebra {
 public:
  struct FixedPoint {
    Literal body;
    Literal value;
  };

  /// `radius` is that of the widest read to come.
  PlaneAlgebra(Boundary boundary, int input_count, int radius);

  static Literal input(int index) { return Literal::of(Terms::first_input + index); }
  static Literal iterate() { return Literal::of(Terms::iterate); }
  /// Planes made from now on have at least this node number.
  int size() const { return static_cast<int>(terms_.nodes.size()); }

  /// A plane of which nothing is known. In a suspect, it takes the place of `stands_for`.
  Literal unknown(Literal stands_for = {});
  Literal local(std::vector<TermRead> reads, const LocalFunction& function);
  Literal both(Literal first, Literal second);
  Literal either(Literal first, Literal second) { return !both(!first, !second); }
  /// The least fixed point of `body`, which must be monotone in `iterate()`.
  Literal least(Literal body);
  /// `body` with `value` in place of the iterate.
  Literal substitute(Literal body, Literal value) { return substitute(body, value, value, true); }
  const std::vector<FixedPoint>& fixed_points() const { return fixed_points_; }

  bool equal(Literal first, Literal second);
  bool implies(Literal first, Literal second);
  /// Whether they agree on the sample images.
  bool look_equal(Literal first, Literal second) const;

  /// Images from the proofs that failed.
  const std::vector<Suspect>& suspects() const { return suspects_; }
  /// Adds a sample image on which the two differ, if there is one.
  void suspect_difference(Literal first, Literal second);

 private:
  Literal add(Term term);
  Literal add_local(std::vector<TermRead> reads, const LocalFunction& function);
  Literal merged(Literal plane);
  /// Reads of the iterate at no offset take `own_cell`.
  Literal substitute(Literal body, Literal value, Literal own_cell, bool merge);
  Literal unmerged_step(Literal body, Literal value) { return substitute(body, value, value, false); }
  std::vector<int> between_iterate_and(Literal body) const;
  Sample least_sample(Literal body) const;
  Sample sample_of(Literal plane) const;
  const Term& term(Literal plane) const { return terms_.nodes[plane.node()]; }
  bool is_least(Literal plane) const { return term(plane).kind == Term::Kind::least && !plane.is_negated(); }

  bool holds(const CellClaim& claim, Effort effort);
  bool is_bounded_by(Literal least, Literal bound, Effort effort);
  bool reads_one_side(Literal body) const;
  bool reaches_from_one_side(Literal least, Literal plane, Effort effort);
  bool implies(Literal first, Literal second, Effort effort);
  bool equal(Literal first, Literal second, Effort effort);

  Terms terms_;
  SampleGrid grid_;
  /// Planes by the hash of their sample, each with the sign that has the first sample cell off.
  std::unordered_map<std::uint64_t, std::vector<Literal>> lookalikes_;
  std::vector<FixedPoint> fixed_points_;
  std::vector<Suspect> suspects_;
  int searches_given_up_ = 0;
  bool diagrams_pay_ = true;
};

}  // namespace cellc::prover

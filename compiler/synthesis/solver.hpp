#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/synthesis/cascade_search.hpp"
#include "compiler/synthesis/implications.hpp"
#include "compiler/synthesis/netlist.hpp"
#include "compiler/synthesis/options.hpp"

namespace cellc::synthesis {

/// A formula as a problem for the searches.
struct PosedFormula {
  GateProblem problem;
  /// For each variable, its weights on cells that are +-1.
  std::vector<LinearForm> variables;
};

/// In a `Solution`, the plane of its gate `index`, and the reverse.
constexpr NetId gate_plane(int index) {
  return -1 - index;
}

struct Solution {
  std::vector<WiredGate> gates;  ///< Their wires name nets and `gate_plane`s. The last is the result.
  int lower_bound = 1;           ///< Proved, on the gates of any cascade over the same cells.

  int size() const { return static_cast<int>(gates.size()); }
  /// That of the weakest gate.
  double robustness() const;
};

/// The gates of a cascade as wires, with margins from a check of every row in integers.
Solution wire_cascade(const Cascade& cascade, const PosedFormula& posed);

GateLimits limits_of(const CompileOptions& options);

/// Finds gates for the formulas of a netlist, and searches only once for each function.
class Solver {
 public:
  static constexpr int any_number = SearchParameters().max_gates;

  Solver(const Netlist& netlist, const CompileOptions& options)
      : netlist_(netlist), options_(options), implications_(netlist) {}

  const CompileOptions& options() const { return options_; }
  Implications& implications() { return implications_; }

  /// The gates for `net` if it had this formula. Nothing if none were found within the limits and
  /// `max_gates`.
  std::optional<Solution> solve(const Net& net, const Formula& formula, int effort,
                                int max_gates = any_number);

  /// As `solve`, for a problem that the caller has posed.
  std::optional<Solution> search(const Net& net, const PosedFormula& posed, int effort, int max_gates);

  /// The formula's tallies as variables, on the rows that `exclusions` among single cells leave.
  PosedFormula pose(const Net& net, const Formula& formula,
                    const std::vector<Exclusion>& exclusions = {}) const;

 private:
  /// The same sum without dissolved nets.
  AffineForm expanded(const LinearForm& form) const;
  bool is_allowed(const Net& net, const Solution& solution) const;

  const Netlist& netlist_;
  const CompileOptions& options_;
  Implications implications_;

  struct Attempt {
    int effort = -1;
    int max_gates = 0;
    SearchResult result;
  };
  std::map<GateProblem, Attempt> attempts_;
};

}  // namespace cellc::synthesis

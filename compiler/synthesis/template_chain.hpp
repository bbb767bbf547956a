#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/synthesis/cofactors.hpp"
#include "compiler/synthesis/template_pool.hpp"

namespace cellc::synthesis {

/// Turns formulas over the planes of a pool into runs of 3x3 templates.
class ChainBuilder {
 public:
  ChainBuilder(TemplatePool& pool, const GateLimits& limits, int effort)
      : pool_(pool), limits_(limits), effort_(effort) {}

  TemplatePool& pool() { return pool_; }
  const GateLimits& limits() const { return limits_; }

  /// A plane that holds `formula`. A `Refusal` if the limits do not even allow the AND of two planes.
  PlaneId plane_for(const Formula& formula);
  /// A literal or a constant that equals `formula`, which saves a run where only the negation is at hand.
  Formula literal_for(const Formula& formula);
  /// Later formulas will not be given this plane or any after it.
  void forget_from(PlaneId first);

 private:
  PlaneId build(const Formula& formula);
  PlaneId build_by_planes(const Formula& formula);
  PlaneId build_from(const Cofactors& cofactors);
  PlaneId select(const std::vector<Tap>& taps, const Rulings& rulings, const Formula& cofactor, bool is_only);
  std::optional<PlaneId> run_list(const std::vector<Tap>& taps, const Rulings& rulings, const Formula& start);
  PlaneId cheaper(std::optional<PlaneId> first, PlaneId second) const;

  TemplatePool& pool_;
  GateLimits limits_;
  int effort_;
  std::map<Formula, PlaneId> planes_;
  std::map<Rulings, std::optional<std::vector<Cut>>> lists_;
};

}  // namespace cellc::synthesis

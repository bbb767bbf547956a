#pragma once

#include <compare>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "compiler/synthesis/decision_list.hpp"
#include "compiler/synthesis/formula.hpp"

namespace cellc::synthesis {

/// One run of one 3x3 template: on where its terms, with cells at +-1, and its bias add up to more than zero.
struct TemplateRun {
  LinearForm reads;           ///< All of one plane; a propagation also reads its own.
  std::optional<Term> start;  ///< The initial state, with a positive weight.
  std::int64_t bias = 0;

  /// The cut over these taps. Its state is `start`, which may be missing only if it has no weight.
  static TemplateRun of(const Cut& cut, const std::vector<Tap>& taps, std::optional<PlaneId> start);
  LinearForm terms() const;

  auto operator<=>(const TemplateRun&) const = default;
};

/// The planes of a single-layer program, each after those that it reads, and none twice. Trials leave planes
/// here that nothing will read, and which so never become layers.
class TemplatePool {
 public:
  struct Entry {
    std::optional<TemplateRun> run;  ///< Nothing for a plane that is given from outside.
    Boundary boundary;
    bool is_kept = false;
  };

  /// `boundary` is the file's.
  explicit TemplatePool(Boundary boundary) : boundary_(boundary) {}

  const Entry& operator[](PlaneId plane) const { return entries_[plane]; }
  int size() const { return static_cast<int>(entries_.size()); }

  PlaneId add_given(Boundary boundary);
  /// Beyond the edge the new plane has the run's result on the edge values of what it reads.
  PlaneId add(const TemplateRun& run);
  /// A literal within the 3x3 block, or a constant.
  PlaneId add_copy(const Formula& literal);
  PlaneId with_boundary(PlaneId plane, Boundary boundary);

  /// The same formula with each tap that lies outside the 3x3 block on a shifted plane, where it lies inside.
  Formula within_block(const Formula& formula);
  std::map<Tap, Tap> within_block(const std::vector<Tap>& taps);

  /// How many runs `plane` needs besides those that are kept already.
  int cost_of(PlaneId plane) const { return static_cast<int>(runs_needed(plane).size()); }
  /// Says that `plane` will be computed.
  void keep(PlaneId plane);
  /// From now on a run equal to this plane's, or to a later one's, is a new plane.
  void forget_from(PlaneId first);

 private:
  PlaneId add(const TemplateRun& run, Boundary boundary);
  PlaneId shift(PlaneId plane, Offset offset);
  std::vector<PlaneId> runs_needed(PlaneId plane) const;

  Boundary boundary_;
  std::vector<Entry> entries_;
  std::map<std::tuple<TemplateRun, Boundary::Kind, double>, PlaneId> known_;
};

}  // namespace cellc::synthesis

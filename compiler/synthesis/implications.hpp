#pragma once

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/synthesis/netlist.hpp"

namespace cellc::synthesis {

/// Two taps never have these values at once.
struct Exclusion {
  Tap first;
  bool first_on = false;
  Tap second;
  bool second_on = false;
};

/// Finds what cannot occur: a value of one plane that decides another at the same cell, as `image` turns
/// `reached` off. Each fact follows from the planes' own equations, holds at rest, and is about no rising
/// net.
class Implications {
 public:
  explicit Implications(const Netlist& netlist) : netlist_(netlist) {}

  /// Those among the taps of `formula` that hold beyond the edge too, where that matters.
  std::vector<Exclusion> among_taps_of(const Formula& formula);

  /// The net's formula as a linear function, if it is one on all values that can occur. With `beyond_edge` it
  /// must give the net's edge value too.
  std::optional<AffineForm> affine_form(NetId id, bool beyond_edge);

 private:
  /// What the later net is where the earlier is off, and where it is on.
  using Consequences = std::array<std::optional<bool>, 2>;

  const Consequences& consequences(NetId earlier, NetId later);
  std::optional<bool> value_given(NetId id, NetId given, bool on, int& visits_left) const;

  const Netlist& netlist_;
  std::map<std::pair<NetId, NetId>, Consequences> known_;
};

}  // namespace cellc::synthesis

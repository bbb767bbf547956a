// A function of one plane's 3x3 block is one decision list, however many operators it was spelled with. So
// whatever comes to such a function is flattened first, at no cost, and only the flat formulas that something
// needs are then weighed against their parts. A formula over several planes takes in one operand at a time,
// while that saves templates.

#include "compiler/synthesis/chain_fusion.hpp"

#include "compiler/synthesis/template_chain.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

/// Whether some formulas read a net at the centre, and all of them only fall with it there.
bool is_wanted_negated(const Netlist& netlist, NetId id, const std::vector<NetId>& readers) {
  bool is_read = false;
  for (const NetId reader : readers) {
    const Formula& formula = *netlist[reader].formula();
    for (std::size_t tally = 0; tally < formula.tallies.size(); ++tally) {
      for (const auto& [tap, weight] : formula.tallies[tally].terms) {
        if (tap != Tap{id}) continue;
        if (direction_of(formula, tally) * weight >= 0) return false;
        is_read = true;
      }
    }
  }
  return is_read;
}

/// An initial state cannot be negated, but the complement of a least fixed point is a greatest one, for
/// nothing.
void turn_over_fixed_points(Netlist& netlist) {
  const Usage usage = find_usage(netlist);
  for (NetId id = 0; id < netlist.size(); ++id) {
    auto* point = std::get_if<net::FixedPoint>(&netlist[id].source);
    if (point == nullptr || usage.pinned[id] || !is_wanted_negated(netlist, id, usage.readers[id])) continue;
    for (const NetId turned : {point->iterate, id}) {
      const auto read = [&](Tap tap) { return Formula::literal(tap, tap.plane == turned); };
      for (const NetId reader : usage.readers[turned])
        netlist[reader].source = with_taps(*netlist[reader].formula(), read);
    }
    point->least = !point->least;
    netlist[point->body].source = negated(*netlist[point->body].formula());
    netlist[point->body].body_of = *point;
    for (const NetId turned : {point->iterate, point->body, id}) {
      netlist[turned].boundary = complement_of(netlist[turned].boundary);
      if (!netlist[turned].name.empty()) netlist[turned].name.insert(0, "not_");
    }
  }
}

class ChainFuser {
 public:
  ChainFuser(Netlist& netlist, const GateLimits& limits)
      : netlist_(netlist), usage_(find_usage(netlist)), pool_(netlist.boundary), chains_(pool_, limits, 0) {
    for (const Net& net : netlist.nets) pool_.add_given(net.boundary);
  }

  void run() {
    for (NetId id = 0; id < netlist_.size(); ++id) {
      check_interrupt();
      if (netlist_[id].formula() != nullptr && usage_.is_needed(id) && !flatten(id)) take_in_operands(id);
    }
    std::vector<bool> is_needed(netlist_.size());
    for (const CircuitOutput& output : netlist_.outputs) is_needed[output.signal] = true;
    for (NetId id = netlist_.size() - 1; id >= 0; --id) {
      if (!is_needed[id]) continue;
      if (spelled_.contains(id)) keep_parts_if_cheaper(id, is_needed);
      for (const NetId operand : operands_of(netlist_[id])) is_needed[operand] = true;
    }
  }

 private:
  static constexpr std::size_t most_fused_rows = 2048;

  const Formula& formula_of(NetId id) const { return *netlist_[id].formula(); }
  double cost_of(const Formula& formula) { return pool_.cost_of(chains_.plane_for(formula)); }
  /// Each reader pays its part.
  double share_of(NetId id) {
    return cost_of(formula_of(id)) / static_cast<double>(usage_.readers[id].size());
  }

  /// What does not change within a fixed point is worked out before it.
  bool may_take_in(NetId reader, NetId operand) const {
    return netlist_[operand].formula() != nullptr && !usage_.pinned[operand] &&
           formula_of(operand).radius() <= 1 && netlist_[operand].rising == netlist_[reader].rising;
  }

  bool flatten(NetId id) {
    if (formula_of(id).radius() > 1) return false;
    const auto part_for = [&](NetId operand) {
      return may_take_in(id, operand) ? &formula_of(operand) : nullptr;
    };
    std::optional<Formula> flat = with_nets_taken_in(netlist_, formula_of(id), part_for, most_fused_rows);
    if (!flat || flat->radius() > 1 || taps_by_plane(*flat).size() > 1) return false;
    if (*flat != formula_of(id)) spelled_[id] = formula_of(id);
    netlist_[id].source = std::move(*flat);
    return true;
  }

  void take_in_operands(NetId id) {
    constexpr std::size_t most_planes = 4;
    const auto is_small = [](const Formula& formula) {
      return formula.radius() <= 1 && taps_by_plane(formula).size() <= most_planes;
    };
    if (!is_small(formula_of(id))) return;
    for (const NetId operand : operands_of(netlist_[id])) {
      if (!may_take_in(id, operand)) continue;
      const auto part_for = [&](NetId other) { return other == operand ? &formula_of(operand) : nullptr; };
      std::optional<Formula> fused = with_nets_taken_in(netlist_, formula_of(id), part_for, most_fused_rows);
      if (fused && is_small(*fused) && cost_of(*fused) <= cost_of(formula_of(id)) + share_of(operand)) {
        netlist_[id].source = std::move(*fused);
      }
    }
  }

  void keep_parts_if_cheaper(NetId id, const std::vector<bool>& is_needed) {
    const Formula& spelled = spelled_.at(id);
    double in_parts = cost_of(spelled);
    for (const std::vector<Tap>& taps : taps_by_plane(spelled)) {
      const NetId operand = taps.front().plane;
      if (may_take_in(id, operand) && !is_needed[operand]) in_parts += share_of(operand);
    }
    if (in_parts < cost_of(formula_of(id))) netlist_[id].source = spelled;
  }

  Netlist& netlist_;
  const Usage usage_;
  TemplatePool pool_;  ///< Only for costing. Its first planes are the nets.
  ChainBuilder chains_;
  std::map<NetId, Formula> spelled_;  ///< What the flattened nets were.
};

}  // namespace

std::optional<Formula> with_nets_taken_in(const Netlist& netlist, const Formula& formula,
                                          const std::function<const Formula*(NetId)>& part_for,
                                          std::size_t max_rows) {
  std::map<Tap, Formula> parts;
  for (const Tap& tap : formula.taps()) {
    const Formula* whole = part_for(tap.plane);
    if (whole == nullptr) continue;
    std::optional<Formula> part = read_through(netlist, *whole, netlist[tap.plane].boundary, tap.offset);
    if (!part) return std::nullopt;
    parts.emplace(tap, std::move(*part));
  }
  return parts.empty() ? formula : compose(formula, parts, max_rows);
}

void fuse_for_chains(Netlist& netlist, const GateLimits& limits) {
  turn_over_fixed_points(netlist);
  ChainFuser(netlist, limits).run();
}

}  // namespace cellc::synthesis

#include "compiler/synthesis/implications.hpp"

#include <algorithm>
#include <bit>

#include "runtime/support/ranges.hpp"

namespace cellc::synthesis {
namespace {

constexpr int nets_visited = 24;
constexpr std::size_t most_related_planes = 6;
constexpr std::size_t most_affine_taps = 4;

bool is_bit_set(unsigned row, std::size_t index) {
  return (row >> index & 1U) != 0;
}

/// Tries weights of -1, 0 and 1 on the taps, so that reading the form makes no template heavier than it must.
std::optional<AffineForm> fit_affine(const std::vector<Tap>& taps,
                                     const std::vector<std::pair<unsigned, bool>>& cases) {
  std::optional<AffineForm> best;
  for (unsigned used = 0; used < 1U << taps.size(); ++used) {
    for (unsigned negative = 0; negative < 1U << taps.size(); ++negative) {
      if ((negative & ~used) != 0) continue;
      const auto residue = [&](const std::pair<unsigned, bool>& one) {
        return int{one.second} - std::popcount(one.first & used & ~negative) +
               std::popcount(one.first & negative);
      };
      const int constant = residue(cases.front());
      if (std::ranges::any_of(cases, [&](const auto& one) { return residue(one) != constant; })) continue;
      AffineForm form{{}, constant};
      for (std::size_t i = 0; i < taps.size(); ++i) {
        if (is_bit_set(used, i)) form.terms.push_back({taps[i], is_bit_set(negative, i) ? -1 : 1});
      }
      if (!best || form.terms.size() < best->terms.size()) best = std::move(form);
    }
  }
  return best;
}

}  // namespace

std::optional<bool> Implications::value_given(NetId id, NetId given, bool on, int& visits_left) const {
  if (id == given) return on;
  if (id < given || --visits_left < 0) return std::nullopt;
  if (const auto* fixed_point = std::get_if<net::FixedPoint>(&netlist_[id].source)) {
    return value_given(fixed_point->body, given, on, visits_left);
  }
  const Formula* formula = netlist_[id].formula();
  if (formula == nullptr) return std::nullopt;
  return decided_by(*formula, [&](Tap tap) {
    return tap.offset == Offset{} ? value_given(tap.plane, given, on, visits_left) : std::nullopt;
  });
}

const Implications::Consequences& Implications::consequences(NetId earlier, NetId later) {
  const auto [entry, is_new] = known_.try_emplace({earlier, later});
  if (is_new && !netlist_[earlier].rising && !netlist_[later].rising) {
    for (const bool on : {false, true}) {
      int visits_left = nets_visited;
      entry->second[on ? 1 : 0] = value_given(later, earlier, on, visits_left);
    }
  }
  return entry->second;
}

std::vector<Exclusion> Implications::among_taps_of(const Formula& formula) {
  std::map<NetId, std::vector<Offset>> reads;
  for (const Tap& tap : formula.taps()) reads[tap.plane].push_back(tap.offset);
  std::vector<Exclusion> exclusions;
  if (reads.size() > most_related_planes) return exclusions;
  for (auto later = reads.begin(); later != reads.end(); ++later) {
    for (auto earlier = reads.begin(); earlier != later; ++earlier) {
      for (const bool on : {false, true}) {
        const std::optional<bool> forced = consequences(earlier->first, later->first)[on ? 1 : 0];
        if (!forced) continue;
        const bool fails_beyond_edge = netlist_[earlier->first].boundary == Boundary::fixed(on ? 1 : -1) &&
                                       netlist_[later->first].boundary == Boundary::fixed(*forced ? -1 : 1);
        for (const Offset offset : earlier->second) {
          if (fails_beyond_edge && offset != Offset{}) continue;
          if (!std::ranges::contains(later->second, offset)) continue;
          exclusions.push_back({{earlier->first, offset}, on, {later->first, offset}, !*forced});
        }
      }
    }
  }
  return exclusions;
}

std::optional<AffineForm> Implications::affine_form(NetId id, bool beyond_edge) {
  const Net& net = netlist_[id];
  const Formula* formula = net.formula();
  if (formula == nullptr || net.rising || net.body_of || formula->radius() > 0) return std::nullopt;
  const std::vector<Tap> taps = formula->taps();
  if (taps.size() > most_affine_taps) return std::nullopt;
  const std::vector<Exclusion> exclusions = among_taps_of(*formula);
  if (exclusions.empty() && taps.size() > 1) return std::nullopt;

  std::vector<std::pair<unsigned, bool>> cases;
  for (unsigned row = 0; row < 1U << taps.size(); ++row) {
    const auto is_on = [&](Tap tap) { return is_bit_set(row, position_of(taps, tap)); };
    const auto excludes = [&](const Exclusion& e) {
      return is_on(e.first) == e.first_on && is_on(e.second) == e.second_on;
    };
    if (std::ranges::any_of(exclusions, excludes)) continue;
    cases.emplace_back(row, decided_by(*formula, is_on) == true);
  }
  if (beyond_edge) {
    unsigned edges = 0;
    for (std::size_t i = 0; i < taps.size(); ++i) {
      const Boundary read = netlist_[taps[i].plane].boundary;
      if (!is_alike_beyond_edge(read, net.boundary)) return std::nullopt;
      edges |= read == Boundary::on() ? 1U << i : 0U;
    }
    if (net.boundary.is_fixed()) cases.emplace_back(edges, net.boundary == Boundary::on());
  }
  return fit_affine(taps, cases);
}

}  // namespace cellc::synthesis

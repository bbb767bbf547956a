#include "runtime/simulation/reach.hpp"

#include <map>

namespace cellc {
namespace {

void widen(Interval& interval, int position) {
  interval = {std::min(interval.low, position), std::max(interval.high, position)};
}

}  // namespace

std::vector<std::vector<Reach>> find_readers(const Wiring& wiring, const std::vector<int>& layers,
                                             bool by_row) {
  std::map<int, int> place;
  for (const int layer : layers) place.emplace(layer, place.size());
  std::vector<std::vector<Reach>> readers(layers.size());
  for (int reader = 0; reader < std::ssize(layers); ++reader) {
    std::vector<WiredTerm> terms = wiring.terms(layers[reader]);
    terms.push_back({.plane = layers[reader]});
    std::map<std::pair<int, int>, Reach> found;
    for (const WiredTerm& term : terms) {
      if (!place.contains(term.plane)) continue;
      // Under `copy`, a cell at the edge is also read by every cell between itself and the usual reader.
      const Boundary::Kind kind = wiring.boundary(term.plane).kind;
      const bool one_box = !by_row || kind == Boundary::Kind::copy;
      const Offset at = -term.offset;
      const Offset start = one_box ? Offset{} : at;
      const Reach first{reader, {start.dx, start.dx}, {start.dy, start.dy}, kind == Boundary::Kind::wrap};
      Reach& reach = found.try_emplace({place[term.plane], start.dy}, first).first->second;
      widen(reach.columns, at.dx);
      widen(reach.rows, at.dy);
    }
    for (const auto& [key, reach] : found) readers[key.first].push_back(reach);
  }
  return readers;
}

}  // namespace cellc

// Iterating the body from all off reaches the least fixed point, but only a cell further with each pass. So
// ask the body where a single neighbour is enough to turn a cell on. Since it is monotone, that move stays
// open whatever else is on, and a flood may make all such moves at once without passing the fixed point. For
// propagation the flood is the whole answer; the passes check it, and do whatever takes several neighbours or
// crosses the edge. A greatest fixed point is the same with on and off exchanged.
#include "runtime/automaton/fixed_point.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <set>

#include "runtime/automaton/translation.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc::bitwise {
namespace {

/// On a smaller grid, plain passes take less time than finding the moves.
constexpr std::int64_t fewest_cells_to_flood = 1024;
constexpr std::size_t most_probed_taps = 100'000;
constexpr std::size_t most_gates = 16;

/// Where, from the cell in hand, the variable and each node of the body are read. Empty if that is too much.
std::map<PlaneId, std::set<Offset>> find_reads(const PlaneGraph& graph, const node::FixedPoint& fixed_point,
                                               std::span<const PlaneId> body) {
  std::map<PlaneId, std::set<Offset>> reads = {{fixed_point.variable, {}}};
  for (const PlaneId id : body) reads[id];
  reads[fixed_point.body].insert(Offset{});
  std::size_t taps = 0;
  for (const auto id : std::views::reverse(body)) {
    for (const Offset place : reads[id]) {
      for (const Tap& tap : std::get<node::Local>(graph.nodes[id].operation).taps) {
        if (reads.contains(tap.plane)) reads[tap.plane].insert(place + tap.offset);
        const bool too_far = (place + tap.offset).radius() >= BitPlane::word_bits;
        if (too_far || ++taps * (reads[fixed_point.variable].size() + 1) > most_probed_taps) return {};
      }
    }
  }
  return reads;
}

/// Where the body leaves its starting value if the variable has left it only at `moved`, or nowhere.
Signal probe(Translator& translator, const PlaneGraph& graph, const node::FixedPoint& fixed_point,
             const std::map<PlaneId, std::set<Offset>>& reads, std::optional<Offset> moved) {
  std::map<Tap, Signal> values;
  for (const Offset place : reads.at(fixed_point.variable)) {
    values[{fixed_point.variable, place}] = Signal::constant((place == moved) == fixed_point.least);
  }
  for (const auto& [id, places] : reads) {
    if (id == fixed_point.variable) continue;
    const auto& local = std::get<node::Local>(graph.nodes[id].operation);
    for (const Offset place : places) {
      std::vector<Signal> inputs;
      for (const Tap& tap : local.taps) {
        const Offset offset = place + tap.offset;
        inputs.push_back(reads.contains(tap.plane) ? values[{tap.plane, offset}]
                                                   : translator.read(tap.plane, offset));
      }
      values[{id, place}] = build_local(translator.circuit(), local, inputs);
    }
  }
  return values[{fixed_point.body, {}}] ^ !fixed_point.least;
}

void clear_border(BitPlane& plane, int border) {
  for (int y = 0; y < plane.height() && border > 0; ++y) {
    if (y < border || y >= plane.height() - border) std::fill_n(plane.row(y), plane.words_per_row(), 0);
    for (int x = 0; x < std::min(border, plane.width()); ++x) {
      plane.set(x, y, false);
      plane.set(plane.width() - 1 - x, y, false);
    }
  }
}

}  // namespace

FixedPointSolver::FixedPointSolver(const PlaneGraph& graph, const node::FixedPoint& fixed_point,
                                   std::span<const PlaneId> body, Size size)
    : fixed_point_(fixed_point),
      size_(size),
      iteration_(graph, body, {{.variable = fixed_point.variable, .next = fixed_point.body}}, size) {
  if (size.cells() >= fewest_cells_to_flood && !body.empty()) find_moves(graph, body);
}

void FixedPointSolver::find_moves(const PlaneGraph& graph, std::span<const PlaneId> body) {
  const std::map<PlaneId, std::set<Offset>> reads = find_reads(graph, fixed_point_, body);
  if (reads.empty()) return;
  Translator translator(graph, body);
  const Signal seeds = probe(translator, graph, fixed_point_, reads, std::nullopt);
  std::vector<Signal> gates;
  for (const Offset from : reads.at(fixed_point_.variable)) {
    const Signal gate = probe(translator, graph, fixed_point_, reads, from);
    const std::size_t number = position_of(gates, gate);
    if (gate == seeds || from == Offset{} || number == most_gates) continue;
    if (number == gates.size()) gates.push_back(gate);
    moves_.emplace_back(from, number);
  }
  // A read of a read is one read at the sum of their offsets only while the first stays on the grid.
  for (const PlaneId id : body) {
    for (const Offset place : reads.at(id)) unsure_border_ = std::max(unsure_border_, place.radius());
  }
  gate_count_ = gates.size();
  gate_program_.emplace(std::move(translator).finish(std::move(gates)), size_);
}

std::vector<BitPlane> FixedPointSolver::work_out_gates(const PlaneTable& sources) const {
  require_memory(static_cast<double>(size_.cells()) / 8 * static_cast<double>(gate_count_ + 3),
                 "this propagation");
  std::vector<BitPlane> gates;
  while (gates.size() < gate_count_) gates.emplace_back(size_);
  if (!gates.empty()) gate_program_->run(sources, gates);
  for (BitPlane& gate : gates) clear_border(gate, unsure_border_);
  return gates;
}

BitPlane FixedPointSolver::solve(PlaneTable& sources) {
  const Progress progress("propagating");
  const std::vector<BitPlane> gates = work_out_gates(sources);
  std::vector<Move> moves;
  moves.reserve(moves_.size());
  for (const auto& [from, number] : moves_) moves.push_back({from, &gates[number]});

  std::vector<BitPlane> state;
  state.emplace_back(size_, !fixed_point_.least);
  for (std::int64_t round = 0;; ++round) {
    const std::int64_t most = round == 0 && !moves.empty() ? 1 : std::numeric_limits<std::int64_t>::max();
    if (iteration_.advance(state, sources, most, 1 + round).stable) return std::move(state[0]);
    if (moves.empty()) continue;
    if (!fixed_point_.least) state[0].invert();
    flood(state[0], moves);
    if (!fixed_point_.least) state[0].invert();
  }
}

}  // namespace cellc::bitwise

#include "compiler/lowering/graph_builder.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/random.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc {
namespace {

constexpr PlaneId no_unknown = std::numeric_limits<PlaneId>::max();
constexpr std::size_t most_reads = 4 * limits::operations;
// Logic over more planes than this is a sum.
constexpr std::size_t widest_logic_table = 6;

std::uint64_t hash_of(const node::Local& local) {
  std::uint64_t hash = 0;
  const auto mix = [&](auto value) { hash = mix_bits(hash + static_cast<std::uint64_t>(value) + 1); };
  for (const Tap& tap : local.taps)
    mix((std::int64_t{tap.plane} * 256 + tap.offset.dx) * 256 + tap.offset.dy);
  if (const auto* table = std::get_if<TruthTable>(&local.function)) {
    for (const std::uint64_t word : table->words()) mix(word);
    return hash;
  }
  const auto& test = std::get<SumTest>(local.function);
  for (const std::int64_t weight : test.weights) mix(weight);
  for (const Range& range : test.accepted) mix(mix_bits(range.low) + range.high);
  return hash;
}

node::Local identity_of(Tap tap) {
  return {{tap}, TruthTable::of(1, [](std::size_t row) { return row == 1; })};
}

void drop_idle_taps(std::vector<Tap>& taps, TruthTable& table) {
  for (int i = table.variables() - 1; i >= 0; --i) {
    const std::size_t bit = std::size_t{1} << i;
    bool matters = false;
    for (std::size_t row = 0; row < table.rows() && !matters; ++row)
      matters = table.at(row) != table.at(row ^ bit);
    if (matters) continue;
    taps.erase(taps.begin() + i);
    table = TruthTable::of(table.variables() - 1,
                           [&](std::size_t row) { return table.at(row / bit * 2 * bit + row % bit); });
  }
}

/// The parts of `ranges` inside `possible`, rising and with gaps between them.
std::vector<Range> tidy_ranges(std::vector<Range> ranges, Range possible) {
  std::ranges::sort(ranges, [](Range a, Range b) { return a.low < b.low; });
  std::vector<Range> tidy;
  for (const Range& range : ranges) {
    const Range part{std::max(range.low, possible.low), std::min(range.high, possible.high)};
    if (part.low > part.high) continue;
    if (tidy.empty() || tidy.back().high + 1 < part.low) tidy.push_back(part);
    tidy.back().high = std::max(tidy.back().high, part.high);
  }
  return tidy;
}

void keep_distinct(std::vector<Tap>& taps) {
  sort_unique(taps);
}

void renumber(Operation& operation, const std::vector<PlaneId>& new_id) {
  const auto change = [&](auto&... ids) { ((ids = new_id[ids]), ...); };
  std::visit(Overloaded{
                 [&](node::Local& local) {
                   for (Tap& tap : local.taps) change(tap.plane);
                 },
                 [&](node::FixedPoint& fixed_point) { change(fixed_point.variable, fixed_point.body); },
                 [&](node::Loop& loop) {
                   for (node::Carried& carried : loop.carried)
                     change(carried.variable, carried.entry, carried.next);
                 },
                 [&](node::External& external) {
                   for (PlaneId& read : external.reads) change(read);
                 },
                 [&](node::Part& part) { change(part.whole); },
                 [](auto&) {},
             },
             operation);
}

}  // namespace

bool reads_merge(Offset inner, Offset outer, Boundary boundary) {
  // A read that has left the grid stays beyond it, unless the next one turns back.
  return boundary == Boundary::wrap() || (inner.dx * outer.dx >= 0 && inner.dy * outer.dy >= 0);
}

void GraphBuilder::charge(std::size_t reads) {
  reads_ += reads;
  if (reads_ > most_reads) throw TooManyReads();
}

PlaneId GraphBuilder::add(Operation operation, bool edge) {
  PlaneId unknown = no_unknown;
  if (const auto* local = std::get_if<node::Local>(&operation)) {
    for (const Tap& tap : local->taps) unknown = std::min(unknown, outermost_unknown_[tap.plane]);
  }
  outermost_unknown_.push_back(unknown);
  return graph_.add(
      {.operation = std::move(operation), .edge = edge && graph_.boundary.is_fixed(), .span = span_});
}

PlaneId GraphBuilder::add_input(const std::string& name, PlaneKind kind) {
  const PlaneId plane = add(node::Input{static_cast<int>(graph_.inputs.size())}, graph_.boundary.value > 0);
  graph_.inputs.push_back({name, kind});
  node(plane).name = name;
  return plane;
}

PlaneId GraphBuilder::add_unknown(bool edge) {
  const PlaneId variable = add(node::Variable{}, edge);
  return outermost_unknown_[variable] = variable;
}

std::optional<PlaneId> GraphBuilder::unknown_under(PlaneId plane) const {
  return outermost_unknown_[plane] == no_unknown ? std::nullopt : std::optional(outermost_unknown_[plane]);
}

Tap GraphBuilder::constant(bool value) {
  return {share({{}, TruthTable::of(0, [&](std::size_t) { return value; })})};
}

Tap GraphBuilder::outside() {
  return {share({{}, TruthTable()}, true)};
}

Tap GraphBuilder::negation(Tap plane) {
  return table({plane}, [](std::size_t row) { return row == 0; });
}

Tap GraphBuilder::choice(Tap condition, Tap then, Tap otherwise) {
  return table({condition, then, otherwise},
               [](std::size_t row) { return (row & (row % 2 == 1 ? 2U : 4U)) != 0; });
}

Tap GraphBuilder::all_of(std::vector<Tap> planes) {
  keep_distinct(planes);
  return count_is(planes, {{std::ssize(planes), std::ssize(planes)}});
}

Tap GraphBuilder::any_of(std::vector<Tap> planes) {
  keep_distinct(planes);
  return count_is(planes, {{1, std::ssize(planes)}});
}

Tap GraphBuilder::parity_of(std::vector<Tap> planes) {
  std::ranges::sort(planes);
  std::vector<Tap> unpaired;
  for (const Tap& plane : planes) {
    if (!unpaired.empty() && unpaired.back() == plane) {
      unpaired.pop_back();
    } else {
      unpaired.push_back(plane);
    }
  }
  std::vector<Range> odd;
  for (std::int64_t count = 1; count <= std::ssize(unpaired); count += 2) odd.push_back({count, count});
  return count_is(unpaired, odd);
}

Tap GraphBuilder::count_is(const std::vector<Tap>& planes, const std::vector<Range>& accepted) {
  if (planes.size() <= widest_logic_table) {
    const SumTest counted{{}, accepted};
    return table(planes, [&](std::size_t row) { return counted.accepts(std::popcount(row)); });
  }
  TapSum sum;
  for (const Tap& plane : planes) sum.terms.push_back({plane, 1});
  return test(std::move(sum), accepted);
}

Tap GraphBuilder::table(const std::vector<Tap>& taps, const std::function<bool(std::size_t)>& function) {
  std::vector<Tap> kept = taps;
  std::erase_if(kept, [&](Tap tap) { return constant_value(tap).has_value(); });
  keep_distinct(kept);
  charge(std::size_t{1} << kept.size() >> 4U);

  // For each kept tap, and last for the constant on, the caller's variables that it stands for.
  std::vector<std::size_t> stands_for(kept.size() + 1);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const std::size_t place = position_of(kept, taps[i]);
    if (constant_value(taps[i]).value_or(true)) stands_for[place] |= std::size_t{1} << i;
  }
  TruthTable table = TruthTable::of(static_cast<int>(kept.size()), [&](std::size_t row) {
    std::size_t callers_row = stands_for.back();
    for (std::size_t i = 0; i < kept.size(); ++i) callers_row |= (row >> i & 1U) * stands_for[i];
    return function(callers_row);
  });
  drop_idle_taps(kept, table);
  if (kept.size() == 1 && table.at(1) && !is_analog(kept[0].plane)) return kept[0];
  return {share({std::move(kept), std::move(table)})};
}

Tap GraphBuilder::test(TapSum sum, std::vector<Range> accepted) {
  simplify(sum);
  std::vector<Tap> taps;
  SumTest test;
  for (const auto& [tap, weight] : sum.terms) {
    taps.push_back(tap);
    test.weights.push_back(weight);
  }
  for (Range& range : accepted) range = {range.low - sum.constant, range.high - sum.constant};
  const Range possible = test.possible();
  test.accepted = tidy_ranges(std::move(accepted), possible);
  if (test.accepted.empty() || test.accepted[0] == possible) return constant(!test.accepted.empty());
  if (taps.size() == 1) {
    return table(taps, [&](std::size_t row) { return test.accepts(row == 1 ? test.weights[0] : 0); });
  }
  charge(test.accepted.size());
  return {share({std::move(taps), std::move(test)})};
}

Tap GraphBuilder::shift(Tap plane, Offset offset) {
  // One wider read would allow wider templates than the rule asked for.
  const Offset merged = plane.offset + offset;
  const bool as_narrow = merged.radius() <= std::max(plane.offset.radius(), offset.radius());
  if (constant_value(plane)) return plane;
  if (!as_narrow || !reads_merge(plane.offset, offset, graph_.boundary)) return {node_of(plane), offset};
  return is_analog(plane.plane) && merged == Offset{} ? Tap{share(identity_of({plane.plane}))}
                                                      : Tap{plane.plane, merged};
}

std::vector<Tap> GraphBuilder::around(Tap plane, const std::vector<Offset>& offsets) {
  charge(offsets.size() / 4);
  const PlaneId read = node_of(plane);
  std::vector<Tap> taps;
  taps.reserve(offsets.size());
  for (const Offset& offset : offsets) taps.push_back({read, offset});
  return taps;
}

void GraphBuilder::simplify(TapSum& sum) {
  const auto by_tap = [](const WeightedTap& a, const WeightedTap& b) { return a.tap < b.tap; };
  if (!std::ranges::is_sorted(sum.terms, by_tap)) {
    std::ranges::sort(sum.terms, by_tap);
  }
  std::vector<WeightedTap> terms;
  for (const WeightedTap& term : sum.terms) {
    if (const std::optional<bool> value = constant_value(term.tap)) {
      sum.constant += *value ? term.weight : 0;
    } else if (!terms.empty() && terms.back().tap == term.tap) {
      terms.back().weight += term.weight;
    } else {
      terms.push_back(term);
    }
  }
  std::erase_if(terms, [](const WeightedTap& term) { return term.weight == 0; });
  sum.terms = std::move(terms);
}

std::optional<bool> GraphBuilder::constant_value(Tap plane) const {
  const Node& read = graph_.nodes[plane.plane];
  const auto* local = std::get_if<node::Local>(&read.operation);
  if (local == nullptr || !local->taps.empty() || read.edge != edge_of_taps(*local)) return std::nullopt;
  return evaluate(local->function, {});
}

bool GraphBuilder::is_analog(PlaneId plane) const {
  const auto* part = std::get_if<node::Part>(&graph_.nodes[plane].operation);
  return part != nullptr && std::holds_alternative<node::External>(graph_.nodes[part->whole].operation);
}

PlaneId GraphBuilder::node_of(Tap plane) {
  return plane.offset == Offset{} ? plane.plane : share(identity_of(plane));
}

PlaneId GraphBuilder::with_edge(Tap plane, bool edge) {
  edge = edge && graph_.boundary.is_fixed();
  if (plane.offset != Offset{} || is_analog(plane.plane)) return share(identity_of(plane), edge);
  if (node(plane.plane).edge == edge) return plane.plane;
  const auto* local = std::get_if<node::Local>(&node(plane.plane).operation);
  return share(local != nullptr ? *local : identity_of(plane), edge);
}

bool GraphBuilder::edge_of_taps(const node::Local& local) const {
  std::vector<bool> edges;
  edges.reserve(local.taps.size());
  for (const Tap& tap : local.taps) edges.push_back(graph_.nodes[tap.plane].edge);
  return graph_.boundary.is_fixed() && evaluate(local.function, edges);
}

PlaneId GraphBuilder::share(node::Local local, std::optional<bool> edge) {
  const bool edge_value = edge ? *edge : edge_of_taps(local);
  const std::uint64_t hash = hash_of(local);
  for (auto [it, end] = locals_by_hash_.equal_range(hash); it != end; ++it) {
    const auto& other = std::get<node::Local>(node(it->second).operation);
    if (node(it->second).edge == edge_value && other.taps == local.taps && other.function == local.function) {
      return it->second;
    }
  }
  charge(local.taps.size() + 1);
  const PlaneId plane = add(std::move(local), edge_value);
  locals_by_hash_.emplace(hash, plane);
  return plane;
}

PlaneGraph GraphBuilder::finish() {
  std::vector<Node>& nodes = graph_.nodes;
  std::vector<bool> needed(nodes.size());
  for (const GraphOutput& output : graph_.outputs) needed[output.plane] = true;
  for (std::size_t id = nodes.size(); id-- > 0;) {
    if (std::holds_alternative<node::Input>(nodes[id].operation)) needed[id] = true;
    if (!needed[id]) continue;
    for (const PlaneId operand : operands_of(nodes[id].operation)) needed[operand] = true;
  }

  std::vector<PlaneId> new_id(nodes.size());
  PlaneId kept = 0;
  for (PlaneId id = 0; id < std::ssize(nodes); ++id) {
    if (!needed[id]) continue;
    renumber(nodes[id].operation, new_id);
    if (kept != id) nodes[kept] = std::move(nodes[id]);
    new_id[id] = kept++;
  }
  nodes.resize(kept);
  for (GraphOutput& output : graph_.outputs) output.plane = new_id[output.plane];
  return std::move(graph_);
}

}  // namespace cellc

// Most bodies are monotone by their build: every way from the unknown to the result passes an even number of
// negations. The rest are expanded into one function of single cells, as a decision diagram. That function is
// monotone in a variable exactly if, at each branch on it, the low side implies the high side.
//
// A cell is named by the reads that lead to it, and two reads count as one only where they merge in every
// cell. So x.n.s and x are different variables, as they are in the last row, and the proof covers the edges
// too.
#include "compiler/lowering/monotonicity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/lowering/decision_diagram.hpp"
#include "compiler/lowering/mistake.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// What can happen to a node when a cell of the unknown turns on.
struct Trend {
  bool rises = false;
  bool falls = false;
};

Trend trend_in_tap(const LocalFunction& function, std::size_t tap, Range possible) {
  Trend trend;
  if (const auto* table = std::get_if<TruthTable>(&function)) {
    for (std::size_t row = 0; row < table->rows(); ++row) {
      const bool after = table->at(row | std::size_t{1} << tap);
      if (table->at(row) != after) (after ? trend.rises : trend.falls) = true;
    }
    return trend;
  }
  const auto& test = std::get<SumTest>(function);
  trend = {test.accepted.back().low > possible.low, test.accepted.front().high < possible.high};
  return test.weights[tap] > 0 ? trend : Trend{trend.falls, trend.rises};
}

std::map<PlaneId, Trend> trends_by_build(PlaneId unknown, const std::vector<PlaneId>& cone,
                                         const PlaneGraph& graph) {
  std::map<PlaneId, Trend> trends{{unknown, {.rises = true}}};
  for (const PlaneId plane : cone) {
    const auto& local = std::get<node::Local>(graph.nodes[plane].operation);
    const auto* test = std::get_if<SumTest>(&local.function);
    const Range possible = test != nullptr ? test->possible() : Range{};
    Trend& trend = trends[plane];
    for (std::size_t i = 0; i < local.taps.size(); ++i) {
      const auto read = trends.find(local.taps[i].plane);
      if (read == trends.end()) continue;
      const Trend link = trend_in_tap(local.function, i, possible);
      trend.rises |= (read->second.rises && link.rises) || (read->second.falls && link.falls);
      trend.falls |= (read->second.rises && link.falls) || (read->second.falls && link.rises);
    }
  }
  return trends;
}

/// The innermost part of the body that can fall.
PlaneId first_to_fall(PlaneId plane, const std::map<PlaneId, Trend>& trends, const PlaneGraph& graph) {
  for (;;) {
    const std::vector<PlaneId> reads = operands_of(graph.nodes[plane].operation);
    const auto inner = std::ranges::find_if(
        reads, [&](PlaneId read) { return trends.contains(read) && trends.at(read).falls; });
    if (inner == reads.end()) return plane;
    plane = *inner;
  }
}

struct ReachedCell {
  PlaneId plane = 0;
  std::vector<Offset> reads;  ///< The outermost first.

  auto operator<=>(const ReachedCell&) const = default;
};

/// The result is on with just the cells of `on` on, and off once `added` is on too.
struct Fall {
  std::vector<ReachedCell> on;
  ReachedCell added;
};

std::size_t compass_rank(Offset offset) {
  return std::ranges::find_if(compass_points,
                              [&](const CompassPoint& point) { return point.offset == offset; }) -
         compass_points.begin();
}

class FallSearch {
 public:
  /// With `look_inside`, planes that do not read the unknown are expanded too, which shows how they hang
  /// together.
  FallSearch(PlaneId unknown, bool look_inside, GraphBuilder& builder)
      : unknown_(unknown), look_inside_(look_inside), builder_(builder) {}

  std::size_t steps() const { return diagrams_.steps(); }

  /// One with few cells on. May throw `DecisionDiagrams::TooLarge`.
  std::optional<Fall> find(PlaneId body) {
    const Id root = expand(body);
    std::vector<Way> to(root + 1);
    to[root].cost = 0;
    std::optional<Fall> best;
    double best_cost = unreachable;
    for (Id id = root; id > DecisionDiagrams::always; --id) {
      if (to[id].cost == unreachable) continue;
      const DecisionDiagrams::Branch branch = diagrams_[id];
      to[branch.low].improve({to[id].cost, id, false});
      to[branch.high].improve({to[id].cost + cost_of(branch.variable), id, true});
      if (variables_[branch.variable].plane != unknown_ || to[id].cost >= best_cost) continue;
      const Id falls = diagrams_.choice(branch.high, DecisionDiagrams::never, branch.low);
      const double cost = to[id].cost + way_to_always(falls).cost + cost_of(branch.variable) / 4;
      if (cost >= best_cost) continue;
      best_cost = cost;
      best = fall_at(id, falls, to);
    }
    return best;
  }

 private:
  using Id = DecisionDiagrams::Id;
  static constexpr double unreachable = std::numeric_limits<double>::infinity();

  /// One step of a cheapest path through a diagram.
  struct Way {
    double cost = unreachable;
    Id next = DecisionDiagrams::never;
    bool high = false;

    void improve(const Way& other) {
      if (other.cost < cost) *this = other;
    }
  };

  /// Few cells, and then near ones, make the plainest witness.
  double cost_of(int variable) const {
    double cost = 1000;
    for (const Offset& read : variables_[variable].reads) cost += static_cast<double>(compass_rank(read));
    return cost;
  }

  Way way_to_always(Id id) {
    while (std::ssize(onward_) <= id) {
      const DecisionDiagrams::Branch branch = diagrams_[static_cast<Id>(onward_.size())];
      Way way{onward_[branch.low].cost, branch.low, false};
      way.improve({onward_[branch.high].cost + cost_of(branch.variable), branch.high, true});
      onward_.push_back(way);
    }
    return onward_[id];
  }

  Fall fall_at(Id branch, Id falls, const std::vector<Way>& to) {
    Fall fall{.added = variables_[diagrams_[branch].variable]};
    for (Id id = branch; to[id].next != DecisionDiagrams::never; id = to[id].next) {
      if (to[id].high) fall.on.push_back(variables_[diagrams_[to[id].next].variable]);
    }
    for (Id id = falls; id != DecisionDiagrams::always; id = onward_[id].next) {
      if (onward_[id].high) fall.on.push_back(variables_[diagrams_[id].variable]);
    }
    std::ranges::sort(fall.on);
    return fall;
  }

  const node::Local* inside(PlaneId plane) const {
    const auto* local = std::get_if<node::Local>(&builder_.node(plane).operation);
    if (local == nullptr || builder_.unknown_under(plane)) return local;
    return look_inside_ && builder_.node(plane).edge == builder_.edge_of_taps(*local) ? local : nullptr;
  }

  ReachedCell follow(const ReachedCell& from, Tap tap) const {
    ReachedCell cell{tap.plane, from.reads};
    if (!cell.reads.empty() && reads_merge(tap.offset, cell.reads.back(), builder_.graph().boundary)) {
      tap.offset = tap.offset + cell.reads.back();
      cell.reads.pop_back();
    }
    if (tap.offset != Offset{}) cell.reads.push_back(tap.offset);
    return cell;
  }

  Id expand(PlaneId body) {
    std::map<ReachedCell, std::optional<Id>> functions{{{body}, {}}};
    for (auto it = functions.end(); it != functions.begin();) {
      const ReachedCell& cell = (--it)->first;
      const node::Local* local = inside(cell.plane);
      if (local == nullptr) continue;
      diagrams_.spend(local->taps.size() * (2 + cell.reads.size()));
      for (const Tap& tap : local->taps) functions[follow(cell, tap)];
    }
    for (auto& [cell, function] : functions) {
      const node::Local* local = inside(cell.plane);
      if (local == nullptr) continue;
      std::vector<Id> arguments;
      for (const Tap& tap : local->taps) {
        auto& [read, known] = *functions.find(follow(cell, tap));
        if (!known) {
          known = diagrams_.add_variable();
          variables_.push_back(read);
        }
        arguments.push_back(*known);
      }
      function = diagrams_.apply(local->function, arguments);
    }
    return functions.at({body}).value();
  }

  PlaneId unknown_;
  bool look_inside_;
  GraphBuilder& builder_;
  DecisionDiagrams diagrams_;
  std::vector<ReachedCell> variables_;
  std::vector<Way> onward_{Way{}, Way{.cost = 0}};
};

std::string cell_in_words(const ReachedCell& cell, const PlaneGraph& graph) {
  const Node& node = graph.nodes[cell.plane];
  const SourceSpan& span = node.span;
  std::string words =
      node.name.empty() ? "(" + span.file->text.substr(span.begin, span.end - span.begin) + ")" : node.name;
  for (std::size_t i = cell.reads.size(); i-- > 0;) {
    const Offset read = cell.reads[i];
    const std::size_t rank = compass_rank(read);
    words += rank < compass_points.size() ? fmt::format(".{}", compass_points[rank].name)
                                          : fmt::format("[{}, {}]", read.dx, read.dy);
  }
  return words;
}

std::string fall_in_words(const Fall& fall, const PlaneGraph& graph) {
  std::vector<std::string> on;
  on.reserve(fall.on.size());
  for (const ReachedCell& cell : fall.on) on.push_back(cell_in_words(cell, graph));
  const std::string added = cell_in_words(fall.added, graph);
  if (on.empty()) return fmt::format("with nothing on, the cell turns on; with {} on, it stays off", added);
  const std::string listed = join(on, ", ");
  const std::string last = on.back();
  on.pop_back();
  return fmt::format("with {} on, the cell turns on; with {} and {} on, it stays off",
                     on.empty() ? last : join(on, ", ") + " and " + last, listed, added);
}

}  // namespace

std::vector<PlaneId> nodes_between(PlaneId unknown, PlaneId body, GraphBuilder& builder) {
  std::set<PlaneId> found;
  const auto consider = [&](PlaneId plane) {
    if (plane != unknown && builder.unknown_under(plane)) found.insert(plane);
  };
  consider(body);
  for (auto it = found.end(); it != found.begin();) {
    for (const PlaneId read : operands_of(builder.node(*--it).operation)) consider(read);
  }
  return {found.begin(), found.end()};
}

void require_monotone(PlaneId unknown, const std::vector<PlaneId>& cone, GraphBuilder& builder) {
  const PlaneGraph& graph = builder.graph();
  const std::map<PlaneId, Trend> trends = trends_by_build(unknown, cone, graph);
  if (cone.empty() || !trends.at(cone.back()).falls) return;

  std::optional<Fall> fall;
  for (const bool look_inside : {false, true}) {
    FallSearch search(unknown, look_inside, builder);
    bool finished = true;
    try {
      fall = search.find(cone.back());
    } catch (const DecisionDiagrams::TooLarge&) {
      finished = false;  // The first search's witness, if there is one, has to do.
    }
    builder.charge(search.steps() / 4);
    if (!finished) break;
    if (!fall) return;
  }
  const std::string& name = graph.nodes[unknown].name;
  const SourceSpan& span = graph.nodes[first_to_fall(cone.back(), trends, graph)].span;
  if (!fall) {
    throw Mistake(span,
                  fmt::format("this is too intricate to show that '{}' only gains from its neighbours", name),
                  "write it with 'and', 'or', 'any', 'all' and '>=', or use 'repeat until stable'");
  }
  throw Mistake(
      Diagnostic{.span = span,
                 .message = fmt::format("'{}' must only gain from its neighbours", name),
                 .notes = {fall_in_words(*fall, graph)},
                 .help = "for a rule that depends on the order of events, use 'repeat until stable'"});
}

}  // namespace cellc

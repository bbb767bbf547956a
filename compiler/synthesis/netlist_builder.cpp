#include "compiler/synthesis/netlist_builder.hpp"

#include <algorithm>
#include <set>

#include "compiler/synthesis/cofactors.hpp"
#include "compiler/synthesis/splitting.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

constexpr int deepest_search_for_a_trend = 16;

/// Whether a hand-written layer can rest only at +-1, so that gates may read it as it is.
bool always_saturates(const Network& block, const Layer& layer) {
  const double gain = layer.self_weight() * layer.resistance;
  if (gain > 1) return true;
  const auto is_binary = [&](const Coupling& coupling) {
    const Boundary edge = block.boundary_of(coupling.source);
    return coupling.matrix.radius() == 0 || !edge.is_fixed() || std::abs(edge.value) == 1;
  };
  const bool reads_only_inputs = layer.feedback.size() == 1 && layer.feedback.front().matrix.radius() == 0;
  return gain == 1 && reads_only_inputs && std::ranges::all_of(layer.control, is_binary) &&
         least_margin(block, layer).value_or(0) > 1e-2;
}

class NetlistBuilder {
 public:
  NetlistBuilder(const Rule& rule, Netlist& netlist, Solver& solver)
      : rule_(rule),
        graph_(rule.graph),
        scopes_(find_scopes(graph_)),
        netlist_(netlist),
        solver_(solver),
        net_of_(graph_.nodes.size()) {}

  void run() {
    netlist_.inputs = graph_.inputs;
    netlist_.boundary = graph_.boundary;
    netlist_.max_radius = solver_.options().max_radius.value_or(widest_read(graph_));
    for (const GraphInput& input : graph_.inputs)
      netlist_.add({net::Input{netlist_.size()}, graph_.boundary, input.name});
    add_scope(scopes_.top);
    for (const GraphOutput& output : graph_.outputs) {
      NetId id = unrounded(output.plane);
      if (std::holds_alternative<net::Input>(netlist_[id].source))
        id = add_formula(output.plane, Formula::literal({net_of_[output.plane]}));
      netlist_.outputs.push_back({output.name, id});
    }
  }

 private:
  /// A net with the node's name and boundary.
  template <typename Source>
  Net net_for(PlaneId plane, Source source) const {
    return {std::move(source), graph_.boundary_of(plane), graph_.nodes[plane].name, graph_.nodes[plane].span};
  }

  NetId add_formula(PlaneId plane, Formula formula) {
    return add_solvable(net_for(plane, std::move(formula)), netlist_, solver_);
  }

  /// The plane before any comparator.
  NetId unrounded(PlaneId plane) const {
    return analog_.contains(plane) ? analog_.at(plane) : net_of_[plane];
  }

  void add_scope(const std::vector<PlaneId>& scope) {
    for (const PlaneId id : scope) {
      check_interrupt();
      net_of_[id] =
          std::visit([&](const auto& operation) { return add(id, operation); }, graph_.nodes[id].operation);
    }
  }

  NetId add(PlaneId id, const node::Input& input) {
    netlist_[input.index].boundary = graph_.boundary_of(id);
    if (graph_.inputs[input.index].kind == PlaneKind::binary) return input.index;
    analog_[id] = input.index;
    return netlist_.add(net_for(id, net::Comparator{input.index}));
  }

  NetId add(PlaneId id, const node::Variable& /*variable*/) {
    return netlist_.add(net_for(id, net::State{}));
  }

  /// The read as a constant or a literal, past any net that only copies or negates.
  Formula read(Tap tap) const {
    const NetId id = net_of_[tap.plane];
    const Formula* formula = netlist_[id].formula();
    std::optional<Formula> through;
    if (formula != nullptr && (formula->is_constant() || formula->is_literal())) {
      through = read_through(netlist_, *formula, netlist_[id].boundary, tap.offset);
    }
    return through ? std::move(*through) : Formula::literal({id, tap.offset});
  }

  Formula formula_of(const std::vector<Tap>& taps, const TruthTable& table) const {
    std::vector<LinearForm> forms(taps.size());
    std::vector<std::int64_t> constants(taps.size());
    for (std::size_t i = 0; i < taps.size(); ++i) add_literal(read(taps[i]), 1, forms[i], constants[i]);
    const auto test = [&](std::span<const std::int64_t> values) {
      std::size_t row = 0;
      for (std::size_t i = 0; i < values.size(); ++i)
        row |= static_cast<std::size_t>(values[i] + constants[i]) << i;
      return table.at(row);
    };
    return tabulate(forms, test, table.rows()).value();
  }

  Formula formula_of(PlaneId id, const std::vector<Tap>& taps, const SumTest& test) {
    AffineForm sum;
    for (std::size_t i = 0; i < taps.size(); ++i)
      add_literal(read(taps[i]), test.weights[i], sum.terms, sum.constant);
    const auto accepts = [&](std::span<const std::int64_t> values) {
      return test.accepts(values[0] + sum.constant);
    };
    if (std::optional<Formula> listed = tabulate({sum.terms}, accepts, most_rows)) return std::move(*listed);

    // The sum has too many values to list. It is accepted if it has passed more low ends than high ends.
    LinearForm ends;
    std::int64_t wanted = 1;
    for (const Range& range : test.accepted) {
      for (const auto& [end, sign] : {std::pair(range.low, 1), std::pair(range.high + 1, -1)}) {
        const Formula passes = Formula::at_least(sum.terms, end - sum.constant);
        if (passes.is_constant()) {
          wanted -= sign * std::int64_t{passes.table.front()};
        } else {
          ends.push_back({{add_oriented({passes, graph_.boundary, "", graph_.nodes[id].span})}, sign});
        }
      }
    }
    return Formula::at_least(ends, wanted);
  }

  NetId add(PlaneId id, const node::Local& local) {
    const auto* table = std::get_if<TruthTable>(&local.function);
    Formula formula = table != nullptr ? formula_of(local.taps, *table)
                                       : formula_of(id, local.taps, std::get<SumTest>(local.function));
    return add_oriented(net_for(id, std::move(formula)));
  }

  /// Takes rising formulas into this one until it only rises or only falls, as far as that can be done.
  Formula with_one_trend(Formula formula) const {
    for (int depth = 0; depth < deepest_search_for_a_trend && trend(formula) == 0; ++depth) {
      std::map<Tap, Formula> unruly;
      std::map<Tap, Formula> others;
      for (const Tap& tap : formula.taps()) {
        const Net& operand = netlist_[tap.plane];
        if (!operand.rising || operand.formula() == nullptr) continue;
        std::optional<Formula> part =
            read_through(netlist_, *operand.formula(), operand.boundary, tap.offset);
        if (part) (unruly_.contains(tap.plane) ? unruly : others)[tap] = std::move(*part);
      }
      if (unruly.empty() && others.empty()) break;
      std::optional<Formula> whole = compose(formula, unruly.empty() ? others : unruly, most_rows);
      if (!whole) break;
      formula = std::move(*whole);
    }
    return formula;
  }

  /// As `trend_of`, but 0 if it reads an unruly net.
  int trend(const Formula& formula) const {
    const std::vector<Tap> taps = formula.taps();
    const bool is_unruly = std::ranges::any_of(taps, [&](Tap tap) { return unruly_.contains(tap.plane); });
    return is_unruly ? 0 : trend_of(netlist_, formula);
  }

  /// Inside a fixed point, a plane that only falls is held as its complement. One that does both gets no
  /// layer: its readers must take in its formula.
  NetId add_oriented(Net net) {
    net.source = with_one_trend(*net.formula());
    const int direction = trend(*net.formula());
    if (direction > 0) return add_solvable(std::move(net), netlist_, solver_);
    if (direction < 0 && !net.formula()->is_literal()) {
      Net complement{negated(*net.formula()), complement_of(net.boundary),
                     net.name.empty() ? "" : "not_" + net.name, net.span};
      net.source = Formula::literal({add_solvable(std::move(complement), netlist_, solver_)}, true);
    }
    net.rising = true;
    return *unruly_.insert(netlist_.add(std::move(net))).first;
  }

  NetId add(PlaneId id, const node::FixedPoint& fixed_point) {
    net::FixedPoint point{netlist_.add(net_for(id, net::State{})), 0, fixed_point.least};
    netlist_[point.iterate].rising = true;
    net_of_[fixed_point.variable] = point.iterate;
    add_scope(scopes_.inside[id]);
    Net body = net_for(id, with_one_trend(read({fixed_point.body})));
    if (trend(*body.formula()) <= 0) return add_as_loop(id, fixed_point);

    // The body is a net of its own, so that nothing else reads it.
    const NetId last = net_of_[fixed_point.body];
    if (last > point.iterate && !unruly_.contains(last)) body.source = netlist_[last].source;
    body.body_of = point;
    point.body = add_solvable(std::move(body), netlist_, solver_);
    return netlist_.add(net_for(id, point));
  }

  /// The last resort, for a body that is monotone only as a whole, and too wide to be one table.
  NetId add_as_loop(PlaneId id, const node::FixedPoint& fixed_point) {
    const NetId state = net_of_[fixed_point.variable] = netlist_.add(net_for(id, net::State{}));
    add_scope(scopes_.inside[id]);
    const NetId loop = netlist_.add({net::Loop{{{state, !fixed_point.least, net_of_[fixed_point.body]}}}});
    return netlist_.add(net_for(id, net::LoopResult{loop, state}));
  }

  NetId add(PlaneId id, const node::Loop& loop) {
    for (const node::Carried& carried : loop.carried)
      net_of_[carried.variable] = add(carried.variable, node::Variable{});
    add_scope(scopes_.inside[id]);
    net::Loop made{{}, loop.passes};
    for (const node::Carried& carried : loop.carried) {
      made.carried.push_back({net_of_[carried.variable], net_of_[carried.entry], net_of_[carried.next]});
    }
    return netlist_.add(net_for(id, std::move(made)));
  }

  NetId add(PlaneId id, const node::External& external) {
    const Network& network = rule_.hand_written[external.block];
    net::Block block{external.block, {}, static_cast<int>(network.layers.size())};
    for (const PlaneId plane : external.reads) block.reads.push_back(unrounded(plane));
    const NetId whole = netlist_.add(net_for(id, std::move(block)));
    for (const Layer& layer : network.layers)
      netlist_.add({net::BlockLayer{whole}, layer.boundary, layer.name, graph_.nodes[id].span});
    return whole;
  }

  NetId add(PlaneId id, const node::Part& part) {
    const NetId whole = net_of_[part.whole];
    NetId held = 0;
    if (const auto* loop = std::get_if<net::Loop>(&netlist_[whole].source)) {
      const NetId state = loop->carried[part.index].state;
      held = netlist_.add({net::LoopResult{whole, state}, netlist_[state].boundary, netlist_[state].name});
    } else {
      const Network& block = rule_.hand_written[std::get<net::Block>(netlist_[whole].source).block];
      const int layer = block.find_layer(block.outputs[part.index].layer).value();
      held = analog_[id] = whole + 1 + layer;
      if (!always_saturates(block, block.layers[layer])) {
        Net comparator = net_for(id, net::Comparator{held});
        comparator.name = block.layers[layer].name + "_sign";
        return netlist_.add(std::move(comparator));
      }
    }
    // Reads of this copy go straight to the layer, unless the boundaries differ and that matters.
    return netlist_.add(net_for(id, Formula::literal({held})));
  }

  const Rule& rule_;
  const PlaneGraph& graph_;
  const Scopes scopes_;
  Netlist& netlist_;
  Solver& solver_;
  std::vector<NetId> net_of_;
  std::map<PlaneId, NetId> analog_;  ///< The gray inputs and hand-written layers behind some planes.
  std::set<NetId> unruly_;           ///< Inside a fixed point, and not rising with it.
};

}  // namespace

void build_netlist(const Rule& rule, Netlist& netlist, Solver& solver) {
  NetlistBuilder(rule, netlist, solver).run();
}

}  // namespace cellc::synthesis

#include "compiler/synthesis/single_layer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/synthesis/chain_fusion.hpp"
#include "compiler/synthesis/circuit_builder.hpp"
#include "compiler/synthesis/netlist_builder.hpp"
#include "compiler/synthesis/propagating_template.hpp"
#include "compiler/synthesis/refusal.hpp"
#include "compiler/synthesis/solver.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

WiredGate gate_for(const TemplateRun& run) {
  WiredGate gate{.bias = run.bias};
  // Where the start is the plane that is read, the template reads it at the centre instead.
  const auto is_start = [&](const Term& term) { return term.tap.plane == run.start->tap.plane; };
  if (run.start && std::ranges::none_of(run.reads, is_start)) gate.start = run.start->tap.plane;
  std::set<std::int64_t> sums{run.bias};
  for (const auto& [tap, weight] : tidied(run.terms())) {
    gate.wires.push_back({tap.plane, tap.offset, weight});
    for (const std::int64_t sum : std::exchange(sums, {})) sums.insert({sum - weight, sum + weight});
  }
  gate.margin = std::abs(*sums.begin());
  for (const std::int64_t sum : sums) gate.margin = std::min(gate.margin, std::abs(sum));
  return gate;
}

/// Net i of the result is plane i of the pool.
class SingleLayerWriter {
 public:
  SingleLayerWriter(const Netlist& netlist, const CompileOptions& options)
      : given_(netlist),
        pool_(netlist.boundary),
        chains_(pool_, limits_of(options), options.effort),
        planes_(netlist.size()) {}

  Netlist run() {
    const Usage usage = find_usage(given_);
    for (NetId id = 0; id < given_.size(); ++id) {
      check_interrupt();
      // A block's layers must all follow it, and input i must stay net i.
      const auto* layer = std::get_if<net::BlockLayer>(&given_[id].source);
      if (!usage.is_needed(layer != nullptr ? layer->block : id) && id >= std::ssize(given_.inputs)) continue;
      try {
        planes_[id] =
            std::visit([&](const auto& source) { return add(given_[id], source); }, given_[id].source);
      } catch (const Refusal& refusal) {
        refuse(given_[id].span, refusal.what());
      }
    }
    for (const auto& [name, id] : given_.outputs) {
      const bool is_input = planes_[id] < std::ssize(given_.inputs);
      made_.outputs.push_back(
          {name, is_input ? pool_.add_copy(Formula::literal({planes_[id]})) : planes_[id]});
    }
    catch_up({});
    made_.inputs = given_.inputs;
    made_.boundary = given_.boundary;
    return std::move(made_);
  }

 private:
  /// Makes nets of the pool's new runs.
  void catch_up(const SourceSpan& span) {
    for (PlaneId plane = made_.size(); plane < pool_.size(); ++plane) {
      made_.add({net::Gate{gate_for(pool_[plane].run.value())}, pool_[plane].boundary, "", span});
    }
  }

  template <typename Source>
  PlaneId add_given(const Net& like, Source source) {
    catch_up(like.span);
    made_.add({std::move(source), like.boundary, like.name, like.span});
    return pool_.add_given(like.boundary);
  }

  Formula on_planes(const Formula& formula) const {
    return with_taps(formula, [&](Tap tap) { return Formula::literal({planes_[tap.plane], tap.offset}); });
  }

  PlaneId add_formula(const Net& net, const Formula& formula) {
    const PlaneId plane = chains_.plane_for(formula);
    const PlaneId edged = pool_.with_boundary(plane, net.boundary);
    pool_.keep(edged);
    catch_up(net.span);
    if (made_[edged].name.empty() && pool_[edged].run) made_[edged].name = net.name;
    return edged;
  }

  PlaneId add(const Net& net, const Formula& formula) {
    if (net.rising) {
      const auto part_for = [&](NetId operand) {
        return flat_.contains(operand) ? &flat_.at(operand) : nullptr;
      };
      std::optional<Formula> flat = with_nets_taken_in(given_, formula, part_for, most_rows);
      if (flat) flat_.emplace(&net - given_.nets.data(), std::move(*flat));
    }
    return net.body_of ? 0 : add_formula(net, on_planes(formula));
  }

  PlaneId add(const Net& net, const net::FixedPoint& point) {
    const PlaneId iterate = planes_[point.iterate];
    const Net& body = given_[point.body];
    if (const std::optional<TemplateRun> run = template_for(point)) {
      const net::FixedPoint made{iterate, add_given(body, net::Gate{gate_for(*run)}), point.least};
      made_[made.body].body_of = made;
      made_[iterate].rising = true;
      return add_given(net, made);
    }
    const Formula cell = Formula::literal({iterate});
    const Formula moved = chains_.literal_for(on_planes(*body.formula()));
    const PlaneId next = add_formula(body, point.least ? either(cell, moved) : both(cell, moved));
    const PlaneId loop = close_loop(net, {{{iterate, !point.least, next}}});
    return add_given(net, net::LoopResult{loop, iterate});
  }

  std::optional<TemplateRun> template_for(const net::FixedPoint& point) {
    const auto flat = flat_.find(point.body);
    const Formula body = without_own_cell(given_[point.body],
                                          flat != flat_.end() ? flat->second : *given_[point.body].formula());
    const std::vector<Tap> taps = body.taps();
    const auto is_inside = [&](Tap tap) { return tap.plane != point.iterate && given_[tap.plane].rising; };
    if (std::ranges::any_of(taps, is_inside)) return std::nullopt;
    return propagating_template(on_planes(body), planes_[point.iterate], point.least, chains_);
  }

  PlaneId add(const Net& net, net::Loop loop) {
    for (action::Carried& carried : loop.carried) {
      carried.state = planes_[carried.state];
      for (Level* level : {&carried.entry, &carried.next}) {
        if (auto* id = std::get_if<NetId>(level)) *id = planes_[*id];
      }
    }
    return close_loop(net, std::move(loop));
  }

  /// Nothing after a loop may read its inside, which a loop of no passes never computes.
  PlaneId close_loop(const Net& net, net::Loop loop) {
    if (!loop.carried.empty()) chains_.forget_from(loop.carried.front().state);
    return add_given(net, std::move(loop));
  }

  PlaneId add(const Net& net, const net::LoopResult& result) {
    return add_given(net, net::LoopResult{planes_[result.loop], planes_[result.state]});
  }

  PlaneId add(const Net& net, net::Block block) {
    for (NetId& read : block.reads) read = planes_[read];
    return add_given(net, std::move(block));
  }

  PlaneId add(const Net& net, const net::BlockLayer& layer) {
    return add_given(net, net::BlockLayer{planes_[layer.block]});
  }
  PlaneId add(const Net& net, const net::Comparator& comparator) {
    return add_given(net, net::Comparator{planes_[comparator.gray]});
  }

  /// An input or a state.
  template <typename Source>
  PlaneId add(const Net& net, const Source& source) {
    return add_given(net, source);
  }

  const Netlist& given_;
  TemplatePool pool_;
  ChainBuilder chains_;
  std::vector<PlaneId> planes_;  ///< For each given net.
  /// The nets inside a fixed point, in terms of its iterate where that can be done.
  std::map<NetId, Formula> flat_;
  Netlist made_;
};

}  // namespace

GateCircuit synthesize_single_layer(const Rule& rule, const CompileOptions& options) {
  // Chains keep to the limits, and reach far cells, in ways of their own: the formulas are to stay whole.
  const CompileOptions unlimited{.max_radius = options.max_radius == 0 ? 0 : limits::radius};
  Netlist netlist;
  Solver solver(netlist, unlimited);
  build_netlist(rule, netlist, solver);
  fuse_for_chains(netlist, limits_of(options));

  const Netlist runs = SingleLayerWriter(netlist, options).run();
  Solver limited(runs, options);
  GateCircuit circuit = build_circuit(runs, limited);
  // Copies and shifts are not searched for, so nothing has held them to the limits yet.
  for (const Signal& signal : circuit.signals) {
    const auto* gate = std::get_if<WiredGate>(&signal.source);
    if (gate == nullptr || gate->margin == 0) continue;
    require_limits(demands_of({*gate}), {.min_robustness = options.min_robustness}, signal.span,
                   "'" + signal.name + "'");
  }
  circuit.one_at_a_time = true;
  return circuit;
}

}  // namespace cellc::synthesis

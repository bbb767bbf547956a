#include "compiler/synthesis/synthesize.hpp"

#include "compiler/synthesis/circuit_builder.hpp"
#include "compiler/synthesis/fusion.hpp"
#include "compiler/synthesis/netlist_builder.hpp"
#include "compiler/synthesis/refusal.hpp"
#include "compiler/synthesis/single_layer.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

/// A hand-written layer's robustness is the user's own affair.
void require_hand_written_limits(const Rule& rule, const CompileOptions& options) {
  for (const Node& node : rule.graph.nodes) {
    const auto* external = std::get_if<node::External>(&node.operation);
    if (external == nullptr) continue;
    for (const Layer& layer : rule.hand_written[external->block].layers) {
      require_limits(demands_of(layer), options, node.span, "the hand-written layer '" + layer.name + "'");
    }
  }
}

}  // namespace

GateCircuit synthesize(const Rule& rule, const CompileOptions& options) {
  const Progress progress("searching for templates");
  require_hand_written_limits(rule, options);
  if (options.target == Target::single_layer) return synthesize_single_layer(rule, options);
  Netlist netlist;
  Solver solver(netlist, options);
  build_netlist(rule, netlist, solver);
  fuse(netlist, solver);
  return build_circuit(netlist, solver);
}

}  // namespace cellc::synthesis

#include "compiler/lowering/rule.hpp"

#include "runtime/automaton/engine.hpp"
#include "runtime/simulation/simulate.hpp"

namespace cellc {

std::vector<Plane> run_rule(const Rule& rule, const std::vector<Plane>& inputs) {
  return run_automaton(rule.graph, inputs, [&](int block, const std::vector<Plane>& reads) {
    return simulate(rule.hand_written[block], reads).outputs;
  });
}

}  // namespace cellc

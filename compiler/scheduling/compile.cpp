#include "compiler/scheduling/compile.hpp"

#include "compiler/scheduling/free_running.hpp"
#include "compiler/scheduling/schedule.hpp"
#include "compiler/scheduling/single_layer_form.hpp"
#include "compiler/synthesis/synthesize.hpp"

namespace cellc {

Network compile(const Rule& rule, const CompileOptions& options) {
  const std::vector<Network> blocks =
      options.target == Target::single_layer ? blocks_one_at_a_time(rule) : rule.hand_written;
  const synthesis::GateCircuit circuit = synthesis::synthesize(rule, options);
  Network staged = schedule(circuit, blocks);
  if (options.target == Target::free_running) return free_running(rule, std::move(staged), options);
  return staged;
}

}  // namespace cellc

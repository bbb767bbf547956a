#include "compiler/scheduling/compile.hpp"

#include "compiler/scheduling/free_running.hpp"
#include "compiler/scheduling/schedule.hpp"
#include "compiler/synthesis/synthesize.hpp"

namespace cellc {

Network compile(const Rule& rule, const CompileOptions& options) {
  const synthesis::GateCircuit circuit = synthesis::synthesize(rule, options);
  Network staged = schedule(circuit, rule.hand_written);
  if (options.target == Target::free_running) return free_running(rule, std::move(staged), options);
  return staged;
}

}  // namespace cellc

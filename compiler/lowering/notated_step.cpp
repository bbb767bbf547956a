#include "compiler/lowering/notated_step.hpp"

namespace cellc {

Tap notated_step(const NotatedRule& notated, Tap plane, GraphBuilder& builder) {
  if (const auto* step = std::get_if<TableStep>(&notated.step)) {
    return builder.table(builder.around(plane, step->cells),
                         [&](std::size_t row) { return step->table.at(row); });
  }
  const auto& step = std::get<CountingStep>(notated.step);
  TapSum count;
  for (const Tap& tap : builder.around(plane, step.neighbours)) count.terms.push_back({tap, 1});
  const Tap born = builder.test(count, step.birth);
  const Tap survives = builder.test(count, step.survival);
  return builder.choice({builder.node_of(plane)}, survives, born);
}

}  // namespace cellc

#include "compiler/lowering/lower_notation.hpp"

#include "compiler/lowering/lower.hpp"
#include "compiler/lowering/notated_step.hpp"

namespace cellc {

Rule lower_notation(const NotatedRule& notated, std::optional<std::int64_t> steps, Boundary boundary) {
  if (steps && *steps < 0) throw InputError("the number of steps cannot be negative");
  require_rule_boundary(boundary);
  GraphBuilder builder(boundary);
  const PlaneId input = builder.add_input("cells", PlaneKind::binary);
  PlaneId result = 0;
  if (steps) {
    const bool edge = builder.node(input).edge;
    const PlaneId variable = builder.add(node::Variable{}, edge);
    builder.node(variable).name = "cells";
    const PlaneId next = builder.with_edge(notated_step(notated, {variable}, builder), edge);
    result = builder.add(node::Part{builder.add(node::Loop{{{variable, input, next}}, steps})}, edge);
  } else {
    result = builder.node_of(notated_step(notated, {input}, builder));
  }
  builder.node(result).name = "cells";
  builder.graph().outputs.push_back({"cells", result});
  return {.graph = builder.finish()};
}

}  // namespace cellc

#include "compiler/lowering/fixed_point.hpp"

#include <fmt/core.h>

#include "compiler/lowering/monotonicity.hpp"

namespace cellc {
namespace {

Tap close_fixed_point(PlaneId unknown, Tap body, bool least, GraphBuilder& builder) {
  const bool edge = builder.node(unknown).edge;
  if (body == Tap{unknown}) body = builder.constant(!least);
  const PlaneId body_node = builder.with_edge(body, edge);
  if (!builder.unknown_under(body_node)) return {body_node};
  return {builder.add(node::FixedPoint{unknown, body_node, least}, edge)};
}

/// Fixed points do not nest: the inner one would have to start afresh whenever the outer one moved.
void require_innermost(PlaneId unknown, Tap body, std::string_view what, GraphBuilder& builder) {
  if (builder.unknown_under(body.plane) != unknown) require_settled(body.plane, what, builder);
}

}  // namespace

Tap solve_fixed_point(PlaneId unknown, Tap body, bool least, GraphBuilder& builder) {
  require_innermost(unknown, body, least ? "'grow'" : "'shrink'", builder);
  const std::vector<PlaneId> cone = nodes_between(unknown, body.plane, builder);
  require_monotone(unknown, cone, builder);

  // The body was built on the extreme edge value. It is monotone, so if it gives the other, that one is
  // stable.
  builder.node(unknown).edge = builder.node(body.plane).edge;
  for (const PlaneId plane : cone) {
    builder.node(plane).edge = builder.edge_of_taps(std::get<node::Local>(builder.node(plane).operation));
  }
  return close_fixed_point(unknown, body, least, builder);
}

Tap propagate(value::Bits from, Tap through, const std::vector<Offset>& along, GraphBuilder& builder) {
  const PlaneId reached = builder.add_unknown(from.has_outside);
  std::vector<Tap> sources;
  for (const Offset& step : along) {
    if (step != Offset{}) sources.push_back({reached, -step});
  }
  Tap fed = builder.any_of(sources);
  if (!from.has_outside || from.tap != builder.outside()) fed = builder.any_of({from.tap, fed});
  const Tap body = builder.all_of({through, fed});
  require_innermost(reached, body, "'propagate'", builder);
  return close_fixed_point(reached, body, true, builder);
}

void require_settled(PlaneId read, std::string_view what, GraphBuilder& builder) {
  const std::optional<PlaneId> unknown = builder.unknown_under(read);
  if (!unknown) return;
  const std::string& name = builder.node(*unknown).name;
  throw Mistake(builder.span(),
                fmt::format("{} cannot read '{}' while that is still being worked out", what, name),
                "only neighbourhood logic may feed back in 'grow' and 'shrink'; use 'repeat until stable'");
}

}  // namespace cellc

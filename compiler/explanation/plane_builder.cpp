#include "compiler/explanation/plane_builder.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace cellc {
namespace {

TruthTable table_of_bits(int variables, unsigned bits) {
  return TruthTable::of(variables, [&](std::size_t row) { return (bits >> row & 1U) != 0; });
}

}  // namespace

std::int64_t Current::units(double volts) {
  return std::llround(volts * units_per_volt);
}

PlaneBuilder::PlaneBuilder(PlaneGraph& graph) : graph_(graph) {
  constants_ = {graph.add_local({}, table_of_bits(0, 0)), graph.add_local({}, table_of_bits(0, 1))};
  outside_ =
      graph.add({.operation = node::Local{{}, table_of_bits(0, 0)}, .edge = graph.boundary.is_fixed()});
}

std::optional<bool> PlaneBuilder::constant_value(PlaneId plane) const {
  if (plane != constant(false) && plane != constant(true)) return std::nullopt;
  return plane == constant(true);
}

LayerOutput PlaneBuilder::level(double state) const {
  return std::abs(state) >= 1 ? LayerOutput(constant(state > 0)) : LayerOutput(state);
}

PlaneId PlaneBuilder::add(Operation operation, const std::string& name, Boundary boundary) {
  const bool edge = graph_.boundary.is_fixed() && boundary.is_fixed() && boundary.value > 0;
  return graph_.add({.operation = std::move(operation), .edge = edge, .name = name});
}

PlaneId PlaneBuilder::negation(PlaneId plane) {
  if (const std::optional<bool> value = constant_value(plane)) return constant(!*value);
  return graph_.add_local({{plane}}, table_of_bits(1, 0b01));
}

PlaneId PlaneBuilder::both(PlaneId first, PlaneId second) {
  if (first == constant(false) || second == constant(true)) return first;
  if (second == constant(false) || first == constant(true)) return second;
  return graph_.add_local({{first}, {second}}, table_of_bits(2, 0b1000));
}

PlaneId PlaneBuilder::either(PlaneId first, PlaneId second) {
  if (first == constant(true) || second == constant(false)) return first;
  if (second == constant(true) || first == constant(false)) return second;
  return graph_.add_local({{first}, {second}}, table_of_bits(2, 0b1110));
}

bool PlaneBuilder::can_read(Boundary boundary) const {
  return boundary.kind == graph_.boundary.kind ||
         (boundary.kind == Boundary::Kind::copy && graph_.boundary.is_fixed());
}

void PlaneBuilder::add_read(Current& current, const LayerOutput& source, Boundary boundary, Offset offset,
                            double volts) {
  const bool meets_fixed_edge = offset != Offset{} && boundary.is_fixed();
  double seen_beyond = 0;
  if (const double* number = std::get_if<double>(&source)) {
    seen_beyond = *number;
    current.base += Current::units(volts * seen_beyond);
  } else if (const std::optional<bool> on = constant_value(std::get<PlaneId>(source))) {
    seen_beyond = *on ? 1 : -1;
    current.base += Current::units(volts * seen_beyond);
  } else {
    Tap tap{std::get<PlaneId>(source), offset};
    if (meets_fixed_edge) {
      seen_beyond = boundary.value > 0 ? 1 : -1;
      tap.plane = with_edge(tap.plane, boundary.value > 0);
    } else if (boundary.kind != graph_.boundary.kind) {
      tap = {clamped_shift(tap.plane, offset)};
    }
    current.base -= Current::units(volts);
    current.weights[tap] += 2 * Current::units(volts);
  }
  if (meets_fixed_edge && boundary.value != seen_beyond) {
    current.weights[{outside_, offset}] += Current::units(volts * (boundary.value - seen_beyond));
  }
}

PlaneId PlaneBuilder::within(const Current& current, Range range) {
  std::int64_t lowest = current.base;
  std::int64_t highest = current.base;
  std::int64_t step = 0;
  for (const auto& [tap, weight] : current.weights) {
    (weight < 0 ? lowest : highest) += weight;
    step = std::gcd(step, weight);
  }
  range = {std::max(range.low, lowest), std::min(range.high, highest)};
  if (range.low > range.high) return constant(false);
  if (range == Range{lowest, highest}) return constant(true);

  // Sums lie a whole number of steps above the lowest.
  const std::int64_t first = (lowest - current.base) / step;
  range = {first + (range.low - lowest + step - 1) / step, first + (range.high - lowest) / step};
  if (range.low > range.high) return constant(false);
  std::vector<Tap> taps;
  SumTest test{.accepted = {range}};
  for (const auto& [tap, weight] : current.weights) {
    if (weight == 0) continue;
    taps.push_back(tap);
    test.weights.push_back(weight / step);
  }
  return graph_.add_local(std::move(taps), std::move(test));
}

PlaneId PlaneBuilder::above(const Current& current, std::int64_t bound) {
  return within(current, {bound + 1, std::numeric_limits<std::int64_t>::max()});
}

PlaneId PlaneBuilder::below(const Current& current, std::int64_t bound) {
  return within(current, {std::numeric_limits<std::int64_t>::min(), bound - 1});
}

PlaneId PlaneBuilder::with_edge(PlaneId plane, bool edge) {
  if (graph_.nodes[plane].edge == edge) return plane;
  const auto [entry, is_new] = with_other_edge_.try_emplace(plane);
  if (is_new)
    entry->second = graph_.add({.operation = node::Local{{{plane}}, table_of_bits(1, 0b10)}, .edge = edge});
  return entry->second;
}

// One cell at a time: a cell whose neighbour is outside keeps its own value.
PlaneId PlaneBuilder::clamped_shift(PlaneId plane, Offset offset) {
  while (offset != Offset{}) {
    const Offset step =
        offset.dx != 0 ? Offset{offset.dx > 0 ? 1 : -1, 0} : Offset{0, offset.dy > 0 ? 1 : -1};
    plane = graph_.add_local({{plane}, {plane, step}, {outside_, step}}, table_of_bits(3, 0b1010'1100));
    offset = offset + -step;
  }
  return plane;
}

}  // namespace cellc

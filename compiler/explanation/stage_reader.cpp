// Write s for a cell's current from everything but itself, and g for A(0,0) - 1/R. In the linear region the
// cell moves with s + g y. So if s - |g| stays above zero it ends at +1, wherever it began; a cell at -1
// stays there while s - g is below zero; and likewise with the signs turned. Everything here follows from
// those two facts, taken layer by layer in the order of reading. None depends on a capacitance.

#include "compiler/explanation/stage_reader.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/support/ranges.hpp"

namespace cellc {
namespace {

constexpr std::size_t most_layers_named = 4;

/// Gives each plane a number in the order of first use.
int number_of_use(std::vector<int>& used, int plane) {
  if (!std::ranges::contains(used, plane)) used.push_back(plane);
  return position_of(used, plane);
}

}  // namespace

StageReader::StageReader(const Wiring& wiring, const ReadingOptions& options, PlaneBuilder& builder,
                         Reading& reading, std::vector<LayerOutput>& outputs)
    : wiring_(wiring), options_(options), builder_(builder), reading_(reading), outputs_(outputs) {}

void StageReader::settle(const std::vector<int>& layers) {
  for (std::vector<int> group : feedback_groups(wiring_, layers)) {
    std::ranges::sort(group);
    const std::vector<WiredTerm>& terms = wiring_.terms(group[0]);
    const bool has_loop = std::ranges::any_of(
        terms, [&](const WiredTerm& term) { return std::ranges::contains(group, term.plane); });
    if (const std::optional<std::string> reason = unreadable(group)) {
      give_up(group, *reason);
    } else if (!has_loop) {
      settle_gate(group[0]);
    } else if (const std::optional<CooperativeGroup> cooperative = make_cooperative(wiring_, group)) {
      settle_wave(plan_wave(*cooperative));
    } else {
      give_up(group, "has feedback that does not push one way only, so only simulation can tell its result");
    }
  }
  moving_.clear();
}

void StageReader::step(const std::vector<int>& layers) {
  std::vector<Current> currents;
  for (const int layer : layers) {
    const double self = wiring_.layer(layer).self_weight() * wiring_.layer(layer).resistance;
    if (const std::optional<std::string> reason = unreadable({layer})) return give_up(layers, *reason);
    if (self != 0 && std::holds_alternative<UnknownOutput>(outputs_[layer])) {
      return give_up(layers, "starts from a state that is not saturated");
    }
    currents.push_back(current(layer, Moment::last));
    if (self != 0) builder_.add_read(currents.back(), outputs_[layer], {}, {}, self);
  }
  for (std::size_t i = 0; i < layers.size(); ++i) {
    require(Hazard::zero_sum, layers[i],
            builder_.within(currents[i], {-Current::dead_band, Current::dead_band}));
    set_output(layers[i], builder_.above(currents[i], Current::dead_band));
  }
}

void StageReader::give_up(const std::vector<int>& layers, const std::string& reason) {
  std::vector<int> used = layers;
  std::string block;
  for (const int index : layers) {
    const Layer& layer = wiring_.layer(index);
    block += fmt::format("layer {} {} {} {}", layer.resistance, layer.capacitance, layer.bias,
                         layer.self_weight());
    for (const WiredTerm& term : wiring_.terms(index)) {
      block += fmt::format(" {}[{},{}]*{}", number_of_use(used, term.plane), term.offset.dx, term.offset.dy,
                           term.weight);
      if (term.offset != Offset{}) block += to_string(wiring_.boundary(term.plane));
    }
  }
  node::External external{.block = static_cast<int>(reading_.blocks.size())};
  for (const int plane : used) {
    if (const PlaneId* known = std::get_if<PlaneId>(&outputs_[plane])) external.reads.push_back(*known);
    if (const double* number = std::get_if<double>(&outputs_[plane]))
      block += fmt::format(" from {}", *number);
  }
  reading_.blocks.push_back(block);
  std::string subject =
      (layers.size() == 1 ? "layer " : "the group of layers ") + wiring_.quoted_names(layers);
  if (layers.size() > most_layers_named) subject = fmt::format("a group of {} layers", layers.size());
  const PlaneId whole = builder_.graph().add({.operation = std::move(external)});
  for (int i = 0; i < std::ssize(layers); ++i) {
    const Layer& layer = wiring_.layer(layers[i]);
    outputs_[layers[i]] = builder_.add(node::Part{whole, i}, layer.name, layer.boundary);
    moving_[layers[i]] = bounds_of(UnknownOutput{});
    reading_.obstacles.push_back({layer.name, fmt::format("{} {}", subject, reason)});
  }
}

std::optional<std::string> StageReader::unreadable(const std::vector<int>& group) const {
  const bool is_discrete = wiring_.network().discrete_time;
  for (const int index : group) {
    const Layer& layer = wiring_.layer(index);
    double total = std::abs(layer.bias) + std::abs(layer.self_weight());
    for (const WiredTerm& term : wiring_.terms(index)) {
      const Boundary boundary = wiring_.boundary(term.plane);
      total += std::abs(term.weight) * std::max(1.0, std::abs(boundary.value));
      if (term.offset != Offset{} && !builder_.can_read(boundary)) {
        return fmt::format("reads a plane with the boundary {}, where others have {}", to_string(boundary),
                           to_string(builder_.graph().boundary));
      }
      if (std::holds_alternative<UnknownOutput>(outputs_[term.plane]) &&
          (is_discrete || !std::ranges::contains(group, term.plane))) {
        return "reads a layer that is not saturated";
      }
    }
    if (total * layer.resistance > Current::most_volts) return "has weights too large to add up exactly";
  }
  return std::nullopt;
}

bool StageReader::reads_moving_layer(const std::vector<int>& group) const {
  return std::ranges::any_of(group, [&](int layer) {
    const std::vector<WiredTerm>& terms = wiring_.terms(layer);
    return std::ranges::any_of(terms, [&](const WiredTerm& term) { return moving_.contains(term.plane); });
  });
}

std::int64_t StageReader::excess(int layer) const {
  return Current::units(wiring_.excess_feedback(layer) * wiring_.layer(layer).resistance);
}

StageReader::Bounds StageReader::bounds_of(const LayerOutput& output) const {
  if (const PlaneId* plane = std::get_if<PlaneId>(&output)) return {*plane, *plane};
  return {builder_.constant(false), builder_.constant(true)};
}

Current StageReader::current(int layer, Moment moment) {
  const double resistance = wiring_.layer(layer).resistance;
  Current sum{.base = Current::units(wiring_.layer(layer).bias * resistance)};
  for (const WiredTerm& term : wiring_.terms(layer)) {
    LayerOutput source = outputs_[term.plane];
    if (const auto bounds = moving_.find(term.plane); bounds != moving_.end() && moment != Moment::last) {
      source = (term.weight > 0) == (moment == Moment::highest) ? bounds->second.high : bounds->second.low;
    }
    builder_.add_read(sum, source, wiring_.boundary(term.plane), term.offset, term.weight * resistance);
  }
  return sum;
}

void StageReader::set_output(int layer, PlaneId plane) {
  outputs_[layer] = plane;
  if (!builder_.constant_value(plane)) builder_.graph().nodes[plane].name = wiring_.layer(layer).name;
}

void StageReader::require(Hazard hazard, int layer, PlaneId plane, std::optional<int> wave) {
  if (plane != builder_.constant(false))
    reading_.obligations.push_back({hazard, wiring_.layer(layer).name, plane, wave});
}

// The paper's equation (5). Where the sum is zero, the cell is read as keeping the output that it starts
// with.
void StageReader::settle_gate(int layer) {
  constexpr std::int64_t band = Current::dead_band;
  const std::int64_t gain = excess(layer);
  const LayerOutput start = outputs_[layer];
  const bool is_unknown = std::holds_alternative<UnknownOutput>(start);
  const Bounds first = bounds_of(start);
  const Bounds bounds{
      builder_.both(first.low, builder_.above(current(layer, Moment::lowest), band - gain)),
      builder_.either(first.high, builder_.above(current(layer, Moment::highest), gain - band - 1))};
  const Current last = current(layer, Moment::last);
  const PlaneId weak = builder_.within(last, {-std::abs(gain) - band, std::abs(gain) + band});

  Current decisive = last;
  if (gain <= 0 || is_unknown) {
    require(Hazard::unsaturated, layer, builder_.within(last, {gain + band, -gain - band}));
    require(gain <= 0 ? Hazard::zero_sum : Hazard::start, layer, weak);
  } else {
    reading_.memories.push_back({wiring_.layer(layer).name, weak});
    const double volts = static_cast<double>(gain) / Current::units_per_volt;
    builder_.add_read(decisive, start, {}, {}, volts);
    const PlaneId balanced = builder_.within(decisive, {-band, band});
    require(Hazard::zero_sum, layer, balanced);
    if (balanced != builder_.constant(false) && first.low == first.high) {
      builder_.add_read(decisive, start, {}, {}, 2 * band / Current::units_per_volt);
    }
    if (reads_moving_layer({layer})) {
      const PlaneId may_move = builder_.both(bounds.high, builder_.negation(bounds.low));
      require(Hazard::race, layer, builder_.both(weak, may_move));
    }
  }
  const bool ties_stay_on = gain == 0 && first.low == builder_.constant(true);
  set_output(layer, builder_.above(decisive, ties_stay_on ? -band : 0));
  moving_[layer] = bounds;
}

}  // namespace cellc

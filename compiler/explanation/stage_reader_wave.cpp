// A wave is a group of layers whose weights on each other are all positive, once the falling ones are read
// upside down, and whose A(0,0) is at least 1/R. Let P be the least set of cells that holds the seeds, and
// every cell that P drives to +1.
//
// Every cell of P gets to +1 and stays, by induction on P, provided that the seeds hold each other up from
// the start. No other cell ever leaves -1, provided that it starts there, and that P together with the worst
// that the moving layers can do leaves its current below zero. So the wave ends at P, whatever the timing,
// and only the neighbourhoods of P itself need to be free of zero sums.

#include "compiler/explanation/stage_reader.hpp"
#include "runtime/support/ranges.hpp"

namespace cellc {
namespace {

/// `layers` in an order in which each reads only earlier ones, if there is one.
std::optional<std::vector<int>> order_without_loops(const Wiring& wiring, const std::vector<int>& layers) {
  std::vector<int> order;
  for (const std::vector<int>& group : feedback_groups(wiring, layers)) {
    if (group.size() > 1) return std::nullopt;
    for (const WiredTerm& term : wiring.terms(group[0])) {
      if (term.plane == group[0]) return std::nullopt;
    }
    order.push_back(group[0]);
  }
  return order;
}

}  // namespace

StageReader::Wave StageReader::plan_wave(const CooperativeGroup& group) {
  std::vector<int> layers = group.layers;
  std::ranges::sort(layers);
  Wave wave{.heads = layers};
  // The last layer is the likeliest to be the one that the rest of the network reads.
  for (auto head = layers.rbegin(); head != layers.rend(); ++head) {
    std::vector<int> others = layers;
    std::erase(others, *head);
    if (std::optional<std::vector<int>> order = order_without_loops(wiring_, others)) {
      wave = {.heads = {*head}, .gates = std::move(*order)};
      break;
    }
  }

  const int leader = wave.heads.back();
  std::optional<bool> falls = builder_.constant_value(bounds_of(outputs_[leader]).high);
  if (!falls) {
    wave.number = waves_++;
    falls = options_.falling_waves.contains(*wave.number);
  }
  const auto place = position_of(group.layers, leader);
  for (std::size_t i = 0; i < group.layers.size(); ++i) {
    wave.rises[group.layers[i]] = (group.polarities[i] == group.polarities[place]) != *falls;
  }
  return wave;
}

void StageReader::settle_wave(const Wave& wave) {
  const bool is_fed_in_motion = reads_moving_layer(wave.heads) || reads_moving_layer(wave.gates);
  std::map<int, Bounds> starts;
  std::map<int, PlaneId> seeds;
  for (const auto& [layer, rises] : wave.rises) {
    starts[layer] = bounds_of(outputs_[layer]);
    seeds[layer] = builder_.constant(!rises);
  }
  for (const int head : wave.heads) seeds[head] = wave.rises.at(head) ? starts[head].low : starts[head].high;

  find_wave_end(wave, seeds);
  for (const auto& [layer, rises] : wave.rises) {
    const PlaneId end = std::get<PlaneId>(outputs_[layer]);
    moving_[layer] = rises ? Bounds{seeds[layer], end} : Bounds{end, seeds[layer]};
  }

  for (const auto& [layer, rises] : wave.rises) {
    const std::int64_t slack = Current::dead_band - excess(layer);
    const PlaneId end = std::get<PlaneId>(outputs_[layer]);
    const PlaneId seed = rises ? seeds[layer] : builder_.negation(seeds[layer]);
    const PlaneId fades = rises ? builder_.below(current(layer, Moment::lowest), slack + 1)
                                : builder_.above(current(layer, Moment::highest), -slack - 1);
    require(Hazard::start, layer, builder_.both(seed, fades), wave.number);
    if (const PlaneId start = rises ? starts[layer].high : starts[layer].low; start != seeds[layer]) {
      const PlaneId ahead =
          rises ? builder_.both(start, builder_.negation(end)) : builder_.both(end, builder_.negation(start));
      require(Hazard::start, layer, ahead, wave.number);
    }
    require_wave_to_stop(layer, rises, is_fed_in_motion);
  }
}

/// The layer's output once its seeds, and the cells that the present outputs drive across, have crossed.
PlaneId StageReader::advanced(int layer, bool rises, PlaneId seeds) {
  const std::int64_t push = excess(layer) + Current::dead_band;
  Current sum = current(layer, Moment::last);
  if (!builder_.constant_value(seeds)) {
    // A weight that outvotes all the others keeps the result one gate, which prints better than two.
    std::int64_t veto = std::abs(sum.base) + 2 * push;
    for (const auto& [tap, weight] : sum.weights) veto += std::abs(weight);
    sum.weights[{seeds}] += veto;
    if (!rises) sum.base -= veto;
  } else if (seeds == builder_.constant(rises)) {
    return seeds;
  }
  return builder_.above(sum, rises ? push : -push - 1);
}

void StageReader::find_wave_end(const Wave& wave, const std::map<int, PlaneId>& seeds) {
  const auto advance_gates = [&] {
    for (const int gate : wave.gates) set_output(gate, advanced(gate, wave.rises.at(gate), seeds.at(gate)));
  };
  const auto add_for = [&](int layer, Operation operation) {
    const PlaneId plane =
        builder_.add(std::move(operation), wiring_.layer(layer).name, wiring_.boundary(layer));
    outputs_[layer] = plane;
    return plane;
  };

  node::Loop loop;
  for (const int head : wave.heads) loop.carried.push_back({add_for(head, node::Variable{}), seeds.at(head)});
  advance_gates();
  for (std::size_t i = 0; i < wave.heads.size(); ++i) {
    loop.carried[i].next = advanced(wave.heads[i], wave.rises.at(wave.heads[i]), loop.carried[i].entry);
  }

  if (const int head = wave.heads[0]; wave.heads.size() == 1) {
    add_for(head, node::FixedPoint{loop.carried[0].variable, loop.carried[0].next, wave.rises.at(head)});
  } else {
    const PlaneId whole = builder_.graph().add({.operation = std::move(loop)});
    for (int i = 0; i < std::ssize(wave.heads); ++i) add_for(wave.heads[i], node::Part{whole, i});
  }
  advance_gates();
}

void StageReader::require_wave_to_stop(int layer, bool rises, bool is_fed_in_motion) {
  const PlaneId end = std::get<PlaneId>(outputs_[layer]);
  const PlaneId unreached = rises ? builder_.negation(end) : end;
  // The wave has taken every cell whose last current lies beyond this band.
  const std::int64_t balance = rises ? excess(layer) : -excess(layer);
  const Range band{balance - Current::dead_band, balance + Current::dead_band};
  require(Hazard::zero_sum, layer,
          builder_.both(unreached, builder_.within(current(layer, Moment::last), band)));
  if (!is_fed_in_motion) return;
  const PlaneId may_move = rises ? builder_.above(current(layer, Moment::highest), band.low - 1)
                                 : builder_.below(current(layer, Moment::lowest), band.high + 1);
  require(Hazard::race, layer, builder_.both(unreached, may_move));
}

}  // namespace cellc

// Propagation never takes a signal back, so it must not start before what it reads is right. Here it starts
// deep in saturation, on a capacitor so large that even the strongest drive cannot bring a cell out before
// everything upstream has settled. Until then its outputs do not move at all, so the wait is exact, not a
// matter of degree.

#include "compiler/scheduling/cascaded_propagation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/network/analysis.hpp"
#include "runtime/network/wiring.hpp"
#include "runtime/support/error.hpp"

namespace cellc {
namespace {

/// How far beyond the strongest drive a waiting layer starts, as a multiple. The capacitor shrinks with its
/// logarithm, so more depth would buy little.
constexpr double start_depth = 20;
constexpr double log_of_start_depth = 2.995;
constexpr double largest_ratio = 1e13;

/// Two significant digits, rounded up.
double round_capacitance(double least) {
  double unit = 1;
  while (least > 100 * unit) unit *= 10;
  return std::max(1.0, std::ceil(least / unit)) * unit;
}

class CascadedPropagation {
 public:
  CascadedPropagation(Network& network, std::optional<Size> max_size)
      : network_(network),
        wiring_(network),
        classes_(classify_layers(network)),
        max_size_(max_size),
        timing_(network.layers.size()) {}

  void run() {
    step::Settle all;
    for (const Step& step : network_.schedule) {
      const auto* stage = std::get_if<step::Settle>(&step.action);
      if (stage == nullptr)
        throw Refusal(
            "no free-running network: a hand-written layer starts from a computed plane, which takes a "
            "controller's load");
      for (Timing& timing : timing_) timing.needs_waiting_for = timing.ready > 0;
      for (const std::vector<int>& group : feedback_groups(wiring_, wiring_.planes(stage->layers)))
        place(group);
      all.layers.append_range(stage->layers);
    }
    network_.schedule = {{all}};
  }

 private:
  struct Timing {
    double ready = 0;  ///< By then the layer is right and at rest. Infinite for a hand-written one.
    double capacitance = 1;
    bool needs_waiting_for = false;  ///< It is of an earlier stage, or reads one.
    bool depends_on_size = false;
  };

  Timing upstream_of(const std::vector<int>& group) const {
    Timing upstream;
    for (const int layer : group) {
      for (const WiredTerm& term : wiring_.terms(layer)) {
        if (term.plane >= wiring_.layer_count()) continue;
        const Timing& source = timing_[term.plane];
        upstream = {std::max(upstream.ready, source.ready),
                    std::max(upstream.capacitance, source.capacitance),
                    upstream.needs_waiting_for || source.needs_waiting_for,
                    upstream.depends_on_size || source.depends_on_size};
      }
    }
    return upstream;
  }

  void place(const std::vector<int>& group) {
    Timing timing = upstream_of(group);
    const Layer& first = network_.layers[group.front()];
    if (!noted_margin(first)) {
      if (timing.needs_waiting_for)
        throw Refusal(fmt::format(
            "no free-running network: the hand-written layer '{}' must wait for what it reads", first.name));
      timing.ready = std::numeric_limits<double>::infinity();
      for (const int layer : group) timing_[layer] = timing;
      return;
    }

    const bool propagates = classes_[group.front()].propagation;
    if (propagates && timing.needs_waiting_for) hold_back(group, timing);
    // A gate is as slow as what it reads: it gains nothing by hurrying, and the equations would be stiff.
    double crossing = 0;
    for (const int index : group) {
      Layer& layer = network_.layers[index];
      layer.capacitance = timing.capacitance;
      crossing += settling_time(layer, *noted_margin(layer));
    }
    // No path is longer than the grid has cells.
    timing.ready += crossing * (propagates ? static_cast<double>(max_size_.value_or(Size{1, 1}).cells()) : 1);
    timing.depends_on_size = timing.depends_on_size || propagates;
    for (const int layer : group) timing_[layer] = timing;
  }

  void hold_back(const std::vector<int>& group, Timing& timing) {
    const std::string names = wiring_.quoted_names(group);
    if (std::isinf(timing.ready)) {
      throw Refusal(
          fmt::format("no free-running network: {} must wait for a hand-written layer, whose settling time "
                      "has no known bound",
                      names));
    }
    if (timing.depends_on_size) {
      if (!max_size_)
        throw InputError(fmt::format(
            "{} must wait for another propagation, which takes longer on a larger image: give --max-size WxH",
            names));
      network_.max_size = max_size_;
    }
    timing.capacitance = round_capacitance(timing.ready / log_of_start_depth);
    if (timing.capacitance > largest_ratio) {
      throw Refusal(fmt::format("no free-running network: {} would need a capacitance ratio of {:.2g}", names,
                                timing.capacitance));
    }
    for (const int index : group) {
      Layer& layer = network_.layers[index];
      const double start = std::get<double>(layer.initial);
      const double drive = strongest_drive(index, group);
      layer.initial = start * std::max(1.0, start_depth * (1 + drive) - drive);
    }
    // With no drive but its least margin, a cell needs this much longer to come up from that depth.
    timing.ready += timing.capacitance * (log_of_start_depth + 1);
  }

  /// Away from the layer's start, while the whole group is still there.
  double strongest_drive(int index, const std::vector<int>& group) const {
    const Layer& layer = network_.layers[index];
    const double away = std::get<double>(layer.initial) > 0 ? -1 : 1;
    double drive = away * layer.bias - layer.self_weight();
    for (const WiredTerm& term : wiring_.terms(index)) {
      const Boundary edge = wiring_.boundary(term.plane);
      const bool edge_feeds = term.offset != Offset{} && edge.is_fixed() && edge.value * away > 0;
      const bool held = !edge_feeds && std::ranges::contains(group, term.plane);
      drive += held ? -term.weight : std::abs(term.weight);
    }
    return drive;
  }

  Network& network_;
  const Wiring wiring_;
  const std::vector<LayerClass> classes_;
  std::optional<Size> max_size_;
  std::vector<Timing> timing_;
};

}  // namespace

Network cascaded_propagation(Network staged, std::optional<Size> max_size) {
  CascadedPropagation(staged, max_size).run();
  return staged;
}

}  // namespace cellc

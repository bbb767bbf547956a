#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/automaton/plane_graph.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

enum class Hazard {
  zero_sum,     ///< The sum in the sign equation is zero.
  unsaturated,  ///< A(0,0) is below 1/R, and the sum is too weak to saturate the cell.
  race,         ///< The result depends on how fast the layers that it reads settle.
  start,        ///< The initial state is unknown, or some cells would move against the wave.
};

/// A reading is right only if `plane` is off in every cell, for every image and in every pass.
struct Obligation {
  Hazard hazard = Hazard::zero_sum;
  std::string layer;
  PlaneId plane = 0;
  std::optional<int> wave;  ///< Set if reading this wave the other way may lift the hazard.
};

/// Something in the network that no plane graph stands for.
struct Obstacle {
  std::string layer;  ///< Empty if it concerns no single layer.
  std::string reason;
};

/// Where a layer's result depends on the state that it starts from.
struct Memory {
  std::string layer;
  PlaneId plane = 0;
};

/// What a network computes on binary images, given that there is no obstacle and every obligation is met.
struct Reading {
  PlaneGraph graph;
  std::vector<Obligation> obligations;
  std::vector<Obstacle> obstacles;
  std::vector<Memory> memories;
  /// The `Loop` nodes that nothing in the templates forces to end.
  std::vector<PlaneId> open_loops;
  /// For each `External` block, a text that is equal for equal templates.
  std::vector<std::string> blocks;
};

struct ReadingOptions {
  /// The graph's. By default, that of the first plane that is read beyond its edge.
  std::optional<Boundary> boundary;
  /// The steps of a discrete-time `settle`. Without it, until nothing changes.
  std::optional<std::int64_t> steps;
  /// A wave that starts from an image is read as rising, unless its number is here.
  std::set<int> falling_waves;
};

/// Runs a valid network's schedule on planes in place of images. It looks at the templates alone.
Reading read_network(const Network& network, const ReadingOptions& options = {});

/// The nodes that a pass of `loop` needs, from its first variable on. A variable that is not among them is
/// only written.
std::set<PlaneId> read_by_pass(const PlaneGraph& graph, const node::Loop& loop);

/// As in "layer 'edge' may have a sum of zero".
std::string describe(const Obligation& obligation);

}  // namespace cellc

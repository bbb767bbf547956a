#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/grid/plane.hpp"
#include "runtime/network/matrix.hpp"

namespace cellc {

/// Facts for the reader, such as "source", "robustness" and "minimal". None changes a result.
using Notes = std::map<std::string, std::variant<bool, double, std::string>>;

template <typename Value>
std::optional<Value> find_note(const Notes& notes, const std::string& key) {
  const auto found = notes.find(key);
  if (found == notes.end() || !std::holds_alternative<Value>(found->second)) return std::nullopt;
  return std::get<Value>(found->second);
}

/// A number for every cell, or the name of the plane that gives each cell's value.
using StateSource = std::variant<double, std::string>;

struct NetworkInput {
  std::string name;
  PlaneKind kind = PlaneKind::binary;
  Boundary boundary;
};

struct Coupling {
  std::string source;
  Matrix matrix;
};

/// C dv/dt = -v/R + sum(A y) + sum(B u) + I, with y = clamp(v, -1, 1).
struct Layer {
  std::string name;
  double resistance = 1;
  double capacitance = 1;
  double bias = 0;
  StateSource initial = -1.0;      ///< A name here is an input's.
  Boundary boundary;               ///< What every reader sees beyond this layer's edge.
  std::vector<Coupling> feedback;  ///< A: at most one for each layer read.
  std::vector<Coupling> control;   ///< B: at most one for each input read.
  Notes notes;

  /// A(0,0) of the layer on itself.
  double self_weight() const;
  /// The farthest read.
  int radius() const;
};

struct Step;

namespace step {

/// Integrates these layers together until they rest. All others hold.
struct Settle {
  std::vector<std::string> layers;
};

struct Assignment {
  std::string layer;
  StateSource source;
};

/// Sets states, all at once, to a number or to the present output of an input or layer.
struct Load {
  std::vector<Assignment> assignments;
};

struct Repeat {
  std::int64_t passes = 0;
  std::vector<Step> steps;
};

/// Loops until a pass leaves these layers' outputs as they were.
struct UntilStable {
  std::vector<std::string> layers;
  std::vector<Step> steps;
};

/// Integrates with no controller. Each cell is read as its own `clock` rises through 0.
struct FreeRun {
  std::vector<std::string> layers;
  std::string clock;
  std::optional<std::int64_t> cycles;  ///< Nothing: until a reading equals the one before.
};

}  // namespace step

struct Step {
  std::variant<step::Settle, step::Load, step::Repeat, step::UntilStable, step::FreeRun> action;
};

struct NetworkOutput {
  std::string name;
  std::string layer;
};

struct Network {
  std::vector<NetworkInput> inputs;
  std::vector<Layer> layers;
  std::vector<Step> schedule;
  std::vector<NetworkOutput> outputs;
  std::optional<Size> max_size;  ///< Beyond it the network is not right.
  bool discrete_time = false;    ///< A `Settle` iterates y = sgn(sum(A y) + sum(B u) + I) instead.
  Notes notes;

  std::optional<int> find_input(std::string_view name) const;
  std::optional<int> find_layer(std::string_view name) const;
  /// These take names that exist.
  const Layer& layer(std::string_view name) const;
  Boundary boundary_of(std::string_view input_or_layer) const;
};

/// Every step of `schedule` in the order written, each loop before its body.
std::vector<const Step*> all_steps(const std::vector<Step>& schedule);

}  // namespace cellc

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// What a one-layer simulator loads: one input and one boundary, with R = C = 1.
struct SingleTemplate {
  std::string layer;
  Matrix feedback;
  Matrix control;
  double bias = 0;
  std::optional<std::string> input;  ///< The plane that `control` reads.
  StateSource start;                 ///< Of its first run. The schedule has the last word.
  Boundary boundary;

  /// At least 1.
  int radius() const;
  /// A step of time at which Euler's method follows the equations.
  double euler_step() const;
};

/// A network in single-layer form, as the simulators that take one layer at a time need it.
struct TemplateSequence {
  Network network;  ///< With plain names, and one layer in each `settle`.
  std::vector<SingleTemplate> templates;

  const SingleTemplate& template_of(const step::Settle& stage) const;
  /// Whether it is one run of one template, on the first input and from a number or the last input.
  bool is_one_run() const;
};

/// What a one-layer simulator takes.
struct SingleLayerLimits {
  std::string_view name;
  int radius = 1;
  bool discrete_time = false;
};

/// A `Refusal` says why `network` is not in single-layer form within these limits.
TemplateSequence to_template_sequence(const Network& network, const SingleLayerLimits& limits);

}  // namespace cellc

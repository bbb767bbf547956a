#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/presentation/layer_figures.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

enum class InitialState {
  ignored,  ///< The result is the same from any state.
  matters,
  unknown,  ///< The layer could not be read.
};

/// Conditions are expressions of the rule language, over the network's inputs and layers.
struct LayerExplanation {
  std::string name;
  LayerFigures figures;
  /// Conditions, which could not be ruled out, under which the sum is zero.
  std::vector<std::string> zero_sums;
  InitialState initial_state = InitialState::ignored;
  /// Conditions under which a cell keeps the output that it starts with.
  std::vector<std::string> remembers_where;
  std::vector<std::string> warnings;  ///< Races, and what else stands in the way of a rule.
};

struct Explanation {
  std::vector<LayerExplanation> layers;
  /// The text of a rule file that does what the network does to binary images, if there is one.
  std::optional<std::string> rule;
  /// The text was compiled and proved equal to the network. If not, `notes` say where the two may differ.
  bool is_proved = false;
  /// Set if the boundary is neither off nor on, and shows in the result.
  std::optional<std::string> rule_with_boundary_off;
  /// With no rule: the layers that have one, round calls that stand for those that have none.
  std::optional<std::string> outline;
  std::vector<std::string> notes;
};

/// Says what a valid network does to binary images. `steps` is for one in discrete time.
Explanation explain(const Network& network, std::optional<std::int64_t> steps = {});

}  // namespace cellc

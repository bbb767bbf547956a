#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lowering/lower.hpp"
#include "runtime/network/network.hpp"

namespace cellc {

/// The names that a template file's planes get.
namespace template_plane {
constexpr const char* input = "image";
constexpr const char* initial = "initial";
constexpr const char* result = "result";
}  // namespace template_plane

/// What a template file says, which may be less than a run needs.
struct StatedTemplate {
  std::vector<Layer> layers;  ///< Their weights and biases.
  std::vector<std::string> inputs{template_plane::input};
  std::optional<StateSource> initial;  ///< Of every layer.
  std::optional<Boundary> boundary;    ///< Of every plane.
  bool discrete_time = false;
};

/// One `settle` of all the layers, the last of which is the output. An `InputError` asks for any setting that
/// is missing and could change the result.
Network to_network(StatedTemplate stated, std::string_view file_name, const TemplateSettings& settings);

/// Whether every initial state leads to one result, on any binary image.
bool forgets_initial_state(const Network& network);

}  // namespace cellc

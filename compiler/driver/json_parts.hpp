#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "compiler/presentation/layer_figures.hpp"
#include "runtime/network/json_field.hpp"

namespace cellc {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json layer_as_json(const std::string& name, const LayerFigures& figures) {
  return {{"name", name},
          {"class", figures.layer_class},
          {"robustness", or_null(figures.robustness)},
          {"settling_time", or_null(figures.settling_time)}};
}

}  // namespace cellc

// The file is laid out for people: a matrix or a step on a line, and whole numbers without a point.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "runtime/network/json_field.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string json_of(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_of(double number) {
  return fmt::format("{}", number + 0.0);  // Adding zero turns -0 into 0.
}

std::string json_of(bool truth) {
  return truth ? "true" : "false";
}

template <typename... Kinds>
std::string json_of(const std::variant<Kinds...>& value) {
  return std::visit([](const auto& held) { return json_of(held); }, value);
}

std::string json_of(Boundary boundary) {
  return boundary.is_fixed() ? json_of(boundary.value) : json_of(to_string(boundary));
}

template <typename Item>
std::string json_of(const std::vector<Item>& items) {
  return "[" + join_each(items, ", ", [](const Item& item) { return json_of(item); }) + "]";
}

template <typename Pairs>
std::string json_object(const Pairs& pairs) {
  const auto member = [](const auto& pair) {
    const auto& [key, value] = pair;
    return json_of(key) + ": " + json_of(value);
  };
  return "{" + join_each(pairs, ", ", member) + "}";
}

/// A list with each item on a line of its own.
template <typename Items, typename Format>
std::string json_lines(const Items& items, const std::string& indent, Format format) {
  if (items.empty()) return "[]";
  return fmt::format("[\n{0}  {1}\n{0}]", indent, join_each(items, ",\n  " + indent, format));
}

std::string format_input(const NetworkInput& input) {
  return fmt::format(R"({{"name": {}, "kind": "{}", "boundary": {}}})", json_of(input.name),
                     input.kind == PlaneKind::gray ? "gray" : "binary", json_of(input.boundary));
}

std::string format_couplings(const std::vector<Coupling>& couplings) {
  return join_each(couplings, ",\n           ", [](const Coupling& coupling) {
    return json_of(coupling.source) + ": " + json_of(coupling.matrix.rows());
  });
}

std::string format_layer(const Layer& layer) {
  return fmt::format(
      "{{\"name\": {}, \"R\": {}, \"C\": {}, \"I\": {}, \"initial\": {}, \"boundary\": {},\n"
      "     \"A\": {{{}}},\n     \"B\": {{{}}}{}}}",
      json_of(layer.name), json_of(layer.resistance), json_of(layer.capacitance), json_of(layer.bias),
      json_of(layer.initial), json_of(layer.boundary), format_couplings(layer.feedback),
      format_couplings(layer.control),
      layer.notes.empty() ? "" : ",\n     \"notes\": " + json_object(layer.notes));
}

std::string format_steps(const std::vector<Step>& steps, const std::string& indent) {
  const Overloaded members{
      [](const step::Settle& settle) { return "\"settle\": " + json_of(settle.layers); },
      [](const step::Load& load) { return "\"load\": " + json_object(load.assignments); },
      [&](const step::Repeat& loop) {
        return fmt::format(R"("repeat": {}, "steps": {})", loop.passes,
                           format_steps(loop.steps, indent + "  "));
      },
      [&](const step::UntilStable& loop) {
        return fmt::format(R"("until_stable": {}, "steps": {})", json_of(loop.layers),
                           format_steps(loop.steps, indent + "  "));
      },
      [](const step::FreeRun& run) {
        return fmt::format(R"("free_run": {}, "clock": {}, "cycles": {})", json_of(run.layers),
                           json_of(run.clock), run.cycles ? std::to_string(*run.cycles) : "\"stable\"");
      },
  };
  return json_lines(steps, indent,
                    [&](const Step& step) { return "{" + std::visit(members, step.action) + "}"; });
}

}  // namespace

std::string format_network(const Network& network) {
  std::vector<std::string> members{
      fmt::format(R"("format": "{}")", network_format),
      fmt::format(R"("version": {})", network_version),
      "\"inputs\": " + json_lines(network.inputs, "  ", format_input),
      "\"layers\": " + json_lines(network.layers, "  ", format_layer),
      "\"schedule\": " + format_steps(network.schedule, "  "),
      "\"outputs\": " + json_object(network.outputs),
  };
  if (network.max_size) {
    members.push_back(
        fmt::format(R"("max_size": [{}, {}])", network.max_size->width, network.max_size->height));
  }
  if (network.discrete_time) members.emplace_back(R"("time": "discrete")");
  if (!network.notes.empty()) members.push_back("\"notes\": " + json_object(network.notes));
  return "{\n  " + join(members, ",\n  ") + "\n}\n";
}

}  // namespace cellc

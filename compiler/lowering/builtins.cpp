#include "compiler/lowering/builtins.hpp"

#include <fmt/core.h>

#include <cmath>

#include "compiler/lowering/arguments.hpp"
#include "compiler/lowering/fixed_point.hpp"
#include "compiler/lowering/masks.hpp"
#include "compiler/lowering/modules.hpp"
#include "compiler/lowering/notated_step.hpp"
#include "compiler/notation/golly_rule.hpp"
#include "compiler/notation/neighbourhoods.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/network/matrix.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"

namespace cellc {
namespace {

using BoundArguments = std::vector<std::optional<Operand>>;

template <NeighbourhoodShape shape, bool with_centre>
Value call_shape(const BoundArguments& arguments, GraphBuilder& builder) {
  if (arguments[0]->as_constant() < 0) throw Mistake(arguments[0]->span, "a radius cannot be negative");
  std::vector<Offset> offsets = neighbourhood_offsets(shape, arguments[0]->as_distance(), with_centre);
  builder.charge(offsets.size() / 2);
  return make_neighbourhood(std::move(offsets));
}

std::vector<Tap> cells_read(const BoundArguments& arguments, GraphBuilder& builder) {
  const Tap plane = arguments[0]->as_plane();
  return builder.around(plane, arguments[1]->as_neighbourhood());
}

Value call_any(const BoundArguments& arguments, GraphBuilder& builder) {
  return value::Bits{builder.any_of(cells_read(arguments, builder))};
}

Value call_all(const BoundArguments& arguments, GraphBuilder& builder) {
  return value::Bits{builder.all_of(cells_read(arguments, builder))};
}

Value call_count(const BoundArguments& arguments, GraphBuilder& builder) {
  TapSum sum;
  for (const Tap& tap : cells_read(arguments, builder)) sum.terms.push_back({tap, 1});
  return make_integer(std::move(sum), builder);
}

Value call_sum(const BoundArguments& arguments, GraphBuilder& builder) {
  const PlaneId plane = builder.node_of(arguments[0]->as_plane());
  TapSum sum;
  double size = 0;
  for (const auto& [offset, weight] : Matrix(arguments[1]->as_matrix()).weights()) {
    if (weight != std::floor(weight)) {
      throw Mistake(arguments[1]->span,
                    fmt::format("the weights of 'sum' are integers, but one is {}", weight),
                    "scale the weights and the threshold together");
    }
    require_magnitude(size += std::abs(weight), arguments[1]->span);
    sum.terms.push_back({{plane, offset}, static_cast<std::int64_t>(weight)});
  }
  return make_integer(std::move(sum), builder);
}

Value call_match(const BoundArguments& arguments, GraphBuilder& builder) {
  const std::int64_t turns = arguments[2] ? arguments[2]->as_constant() : 1;
  if (turns != 1 && turns != 4 && turns != 8) {
    throw Mistake(arguments[2]->span, fmt::format("'rotate' is 4 or 8, not {}", turns),
                  "it counts the turned copies: 4 for quarter turns, 8 for eighths");
  }
  const std::optional<bool> mirror = arguments[3] ? arguments[3]->as_switch(builder) : false;
  if (!mirror) throw arguments[3]->is_not("'on' or 'off'");
  return value::Bits{
      match_mask(arguments[0]->as_plane(), *arguments[1], static_cast<int>(turns), *mirror, builder)};
}

NotatedRule read_notation(const Operand& notation) {
  const std::string& text = notation.as_text();
  try {
    if (!text.ends_with(".rule")) return parse_rule_string(text);
    const std::filesystem::path path = path_beside(notation.span, text);
    return parse_golly_rule({path.string(), read_file(path, limits::rule_file_bytes)});
  } catch (const SourceError& error) {
    throw Mistake(error.diagnostics().front());
  } catch (const InputError& error) {
    throw Mistake(notation.span, error.what());
  }
}

Value call_rule(const BoundArguments& arguments, GraphBuilder& builder) {
  const Tap plane = arguments[0]->as_plane();
  const NotatedRule notated = read_notation(*arguments[1]);
  if (notated.grid) {
    throw Mistake(arguments[1]->span, "in a rule file, a rule string cannot name a grid",
                  fmt::format("leave out the part from ':', and write 'boundary {}'",
                              to_string(notated.grid->boundary)));
  }
  return value::Bits{notated_step(notated, plane, builder)};
}

Value call_propagate(const BoundArguments& arguments, GraphBuilder& builder) {
  arguments[0]->as_plane();
  const Tap through = arguments[1] ? arguments[1]->as_plane() : builder.constant(true);
  const std::vector<Offset>& along = arguments[2]->as_neighbourhood();
  return value::Bits{propagate(std::get<value::Bits>(arguments[0]->value), through, along, builder)};
}

struct Builtin {
  std::string_view name;
  std::vector<ParameterName> parameters;
  Value (*lower)(const BoundArguments&, GraphBuilder&);
};

const std::vector<Builtin>& builtins() {
  static const std::vector<Builtin> all{
      {"any", {{"plane"}, {"neighbourhood"}}, call_any},
      {"all", {{"plane"}, {"neighbourhood"}}, call_all},
      {"count", {{"plane"}, {"neighbourhood"}}, call_count},
      {"sum", {{"plane"}, {"weights"}}, call_sum},
      {"match", {{"plane"}, {"mask"}, {"rotate", false}, {"mirror", false}}, call_match},
      {"rule", {{"plane"}, {"notation"}}, call_rule},
      {"propagate", {{"from"}, {"through", false}, {"along"}}, call_propagate},
      {"moore", {{"radius"}}, call_shape<NeighbourhoodShape::square, false>},
      {"vonneumann", {{"radius"}}, call_shape<NeighbourhoodShape::diamond, false>},
      {"square", {{"radius"}}, call_shape<NeighbourhoodShape::square, true>},
      {"diamond", {{"radius"}}, call_shape<NeighbourhoodShape::diamond, true>},
      {"disk", {{"radius"}}, call_shape<NeighbourhoodShape::disk, true>},
  };
  return all;
}

}  // namespace

std::optional<Value> builtin_value(const std::string& name, GraphBuilder& builder) {
  const auto nearest = [](NeighbourhoodShape shape) {
    return make_neighbourhood(neighbourhood_offsets(shape, 1, false));
  };
  if (name == "moore") return nearest(NeighbourhoodShape::square);
  if (name == "vonneumann") return nearest(NeighbourhoodShape::diamond);
  if (name == "hex") return nearest(NeighbourhoodShape::hexagon);
  if (name == "wrap" || name == "copy") return parse_boundary(name);
  if (name != "outside") return std::nullopt;
  const Boundary boundary = builder.graph().boundary;
  if (!boundary.is_fixed()) {
    throw Mistake(builder.span(),
                  fmt::format("there is no 'outside' under 'boundary {}'", to_string(boundary)),
                  "it needs 'boundary off' or 'boundary on'");
  }
  return value::Bits{builder.outside(), true};
}

std::vector<std::string> builtin_value_names() {
  return {"moore", "vonneumann", "hex", "outside", "on", "off"};
}

std::optional<Value> call_builtin(const syntax::Call& call, const std::vector<Operand>& operands,
                                  GraphBuilder& builder) {
  for (const Builtin& builtin : builtins()) {
    if (builtin.name != call.function) continue;
    const BoundArguments arguments = bind_arguments(call, builder.span(), operands, builtin.parameters);
    return any_spoilt(operands) ? Value() : builtin.lower(arguments, builder);
  }
  return std::nullopt;
}

std::vector<std::string> builtin_function_names() {
  std::vector<std::string> names{"template"};
  for (const Builtin& builtin : builtins()) names.emplace_back(builtin.name);
  return names;
}

}  // namespace cellc

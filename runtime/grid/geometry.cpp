#include "runtime/grid/geometry.hpp"

#include <fmt/core.h>

#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

std::string to_string(Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}

Size parse_size(std::string_view text) {
  const std::string lowered = lower_case(text);
  const std::vector<std::string_view> sides = split(lowered, 'x');
  const std::optional<std::int64_t> width = parse_integer(trim(sides.front()));
  const std::optional<std::int64_t> height = parse_integer(trim(sides.back()));
  if (sides.size() != 2 || !width || !height) {
    throw InputError(fmt::format("'{}' is not a size: write WIDTHxHEIGHT, as in 64x48", text));
  }
  require_cells(*width, *height, "size");
  return {static_cast<int>(*width), static_cast<int>(*height)};
}

std::string to_string(Boundary boundary) {
  if (boundary.kind == Boundary::Kind::wrap) return "wrap";
  if (boundary.kind == Boundary::Kind::copy) return "copy";
  if (boundary == Boundary::off()) return "off";
  return boundary == Boundary::on() ? "on" : fmt::format("{}", boundary.value);
}

std::optional<Boundary> parse_boundary(std::string_view text) {
  for (const Boundary named : {Boundary::off(), Boundary::on(), Boundary::wrap(), Boundary::copy()}) {
    if (text == to_string(named)) return named;
  }
  const std::optional<double> value = parse_number(text);
  return value ? std::optional(Boundary::fixed(*value)) : std::nullopt;
}

}  // namespace cellc

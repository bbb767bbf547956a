#include "compiler/lowering/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/ranges.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string type_in_words(const Value& value) {
  return std::visit<std::string>(Overloaded{
                                     [](const value::Spoilt&) { return "a mistake"; },
                                     [](const value::Bits&) { return "a plane"; },
                                     [](const value::GrayInput&) { return "a gray input"; },
                                     [](const value::Integer& sum) {
                                       return sum->terms.empty() ? "an integer" : "an integer for each cell";
                                     },
                                     [](const value::Neighbourhood&) { return "a neighbourhood"; },
                                     [](double) { return "a decimal number"; },
                                     [](const syntax::Text*) { return "a string"; },
                                     [](const syntax::Weights*) { return "a matrix"; },
                                     [](const Boundary&) { return "a boundary"; },
                                     [](const std::shared_ptr<const value::Several>& all) {
                                       return counted(std::ssize(all->values), "value");
                                     },
                                 },
                                 value);
}

}  // namespace

bool Operand::is_number() const {
  const auto* integer = std::get_if<value::Integer>(&value);
  return integer != nullptr ? (*integer)->terms.empty() : std::holds_alternative<double>(value);
}

Mistake Operand::is_not(std::string_view wanted, std::string help) const {
  if (std::holds_alternative<value::GrayInput>(value)) help = "only hand-written layers read a gray input";
  return {span, fmt::format("expected {}, but this is {}", wanted, type_in_words(value)), std::move(help)};
}

Tap Operand::as_plane() const {
  if (const auto* bits = std::get_if<value::Bits>(&value)) return bits->tap;
  const auto* integer = std::get_if<value::Integer>(&value);
  if (integer == nullptr) throw is_not("a plane");
  throw is_not("a plane", (*integer)->terms.empty() ? "the constant planes are 'on' and 'off'"
                                                    : "compare it to get a plane, as in 'k > 0'");
}

value::Integer Operand::as_integer() const {
  if (const auto* integer = std::get_if<value::Integer>(&value)) return *integer;
  if (const auto* bits = std::get_if<value::Bits>(&value))
    return std::make_shared<TapSum>(TapSum{{{bits->tap, 1}}});
  throw is_not("an integer",
               std::holds_alternative<double>(value) ? "only hand-written layers take decimals" : "");
}

std::int64_t Operand::as_constant() const {
  const auto* integer = std::get_if<value::Integer>(&value);
  if (integer == nullptr || !(*integer)->terms.empty()) throw is_not("a constant integer");
  return (*integer)->constant;
}

int Operand::as_distance() const {
  const std::int64_t distance = as_constant();
  if (std::abs(distance) <= limits::radius) return static_cast<int>(distance);
  throw Mistake(span,
                fmt::format("a radius of {} is over the limit of {}", std::abs(distance), limits::radius));
}

double Operand::as_number() const {
  if (!is_number()) throw is_not("a number");
  const auto* decimal = std::get_if<double>(&value);
  return decimal != nullptr ? *decimal : static_cast<double>(as_constant());
}

std::optional<bool> Operand::as_switch(const GraphBuilder& builder) const {
  const auto* bits = std::get_if<value::Bits>(&value);
  return bits != nullptr ? builder.constant_value(bits->tap) : std::nullopt;
}

const std::vector<Offset>& Operand::as_neighbourhood() const {
  if (const auto* offsets = std::get_if<value::Neighbourhood>(&value)) return **offsets;
  throw is_not("a neighbourhood", "write 'moore', 'square(2)', '{n, e}' or the like");
}

const std::string& Operand::as_text() const {
  if (const auto* text = std::get_if<const syntax::Text*>(&value)) return (*text)->text;
  throw is_not("a string in double quotes");
}

const std::vector<std::vector<double>>& Operand::as_matrix() const {
  const auto* weights = std::get_if<const syntax::Weights*>(&value);
  if (weights == nullptr) throw is_not("a matrix", "write it as in '[1 2 1; 2 4 2; 1 2 1]'");
  std::vector<std::size_t> lengths;
  lengths.reserve((*weights)->rows.size());
  for (const std::vector<double>& row : (*weights)->rows) lengths.push_back(row.size());
  require_window(lengths, "matrix", span);
  return (*weights)->rows;
}

bool any_spoilt(const std::vector<Operand>& operands) {
  return std::ranges::any_of(operands, std::mem_fn(&Operand::is_spoilt));
}

double magnitude_of(const TapSum& sum) {
  double size = std::abs(static_cast<double>(sum.constant));
  for (const WeightedTap& term : sum.terms) size += std::abs(static_cast<double>(term.weight));
  return size;
}

void require_magnitude(double size, const SourceSpan& span) {
  if (size > static_cast<double>(largest_integer))
    throw Mistake(span, "this integer can be over the limit of 10^15");
}

value::Integer constant_integer(std::int64_t constant) {
  return std::make_shared<TapSum>(TapSum{{}, constant});
}

value::Integer make_integer(TapSum sum, GraphBuilder& builder) {
  builder.charge(sum.terms.size());
  builder.simplify(sum);
  return std::make_shared<TapSum>(std::move(sum));
}

value::Neighbourhood make_neighbourhood(std::vector<Offset> offsets) {
  sort_unique(offsets);
  return std::make_shared<std::vector<Offset>>(std::move(offsets));
}

Value make_several(std::vector<Value> values) {
  if (values.size() == 1) return std::move(values[0]);
  return std::make_shared<const value::Several>(value::Several{std::move(values)});
}

void require_window(const std::vector<std::size_t>& row_lengths, std::string_view what,
                    const SourceSpan& span) {
  const std::size_t width = row_lengths.front();
  const std::size_t height = row_lengths.size();
  for (std::size_t row = 1; row < height; ++row) {
    if (row_lengths[row] == width) continue;
    throw Mistake(span, fmt::format("row {} of this {} is {} wide, but row 1 is {} wide", row + 1, what,
                                    row_lengths[row], width));
  }
  if (width % 2 == 0 || height % 2 == 0) {
    throw Mistake(span, fmt::format("a {} must have odd sides, but this one is {}x{}", what, width, height),
                  "it lies centred over the cell, so pad it");
  }
  const std::size_t radius = std::max(width, height) / 2;
  if (radius > limits::radius) {
    throw Mistake(span, fmt::format("a radius of {} is over the limit of {}", radius, limits::radius));
  }
}

}  // namespace cellc

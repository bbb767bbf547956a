#include "runtime/tnn/tnn_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/network/json_field.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr int tnn_file_version = 1;
constexpr std::size_t max_entry_length = 10'000;

std::optional<mpz_class> parse_digits(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  return mpz_class(std::string(text), 10);
}

/// "3", "7/16" or "0.25", with no sign.
std::optional<mpq_class> parse_magnitude(std::string_view text) {
  std::string above(text);
  std::string below = "1";
  if (const auto slash = text.find('/'); slash != std::string_view::npos) {
    above = trim(text.substr(0, slash));
    below = trim(text.substr(slash + 1));
  } else if (const auto point = text.find('.'); point != std::string_view::npos) {
    above.erase(point, 1);
    below.append(above.size() - point, '0');
  }
  const auto numerator = parse_digits(above);
  const auto denominator = parse_digits(below);
  if (!numerator || !denominator || *denominator == 0) return std::nullopt;
  return mpq_class(mpq_class(*numerator) / *denominator);
}

mpq_class read_rational(const JsonField& field) {
  // JSON readers round any other bare number, so what the writer meant is lost.
  if (!field.is_text() && !field.json().is_number_integer()) {
    field.reject(R"(must be a whole number, or an exact one in quotes, such as "7/16" or "0.25")");
  }
  const std::string whole = field.is_text() ? field.text() : field.json().dump();
  if (whole.size() > max_entry_length) {
    field.reject(fmt::format("is longer than the limit of {} characters", max_entry_length));
  }
  const std::string_view text = trim(whole);
  const bool negative = text.starts_with('-');
  const auto magnitude = parse_magnitude(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (!magnitude) {
    field.reject(fmt::format(R"("{}" is not a number such as "-3", "7/16" or "0.25")", whole.substr(0, 40)));
  }
  return negative ? mpq_class(-*magnitude) : *magnitude;
}

int read_template_side(const JsonField& field, std::size_t length, std::string_view noun) {
  if (length % 2 == 0) field.reject(fmt::format("has {}; a side must be odd", counted(length, noun)));
  if (length / 2 > limits::radius) {
    field.reject(fmt::format("a radius of {} is over the limit of {}", length / 2, limits::radius));
  }
  return static_cast<int>(length);
}

void read_template(const JsonField& field, Tnn& tnn) {
  const std::vector<JsonField> rows = field.elements();
  tnn.size.height = read_template_side(field, rows.size(), "row");
  tnn.size.width = read_template_side(rows.front(), rows.front().elements().size(), "column");
  tnn.weights.clear();
  for (const JsonField& row : rows) {
    const std::vector<JsonField> entries = row.elements();
    if (std::ssize(entries) != tnn.size.width) {
      row.reject(
          fmt::format("has {}, but the first row has {}", counted(entries.size(), "column"), tnn.size.width));
    }
    for (const JsonField& entry : entries) tnn.weights.push_back(read_rational(entry));
  }
}

Tnn read_tnn(const JsonField& file) {
  file.require_format(tnn_format_name, tnn_file_version);
  file.allow_only({"format", "version", "steps", "coding", "template", "bias", "notes"});
  Tnn tnn;
  read_template(file["template"], tnn);
  const JsonField steps = file["steps"];
  if (steps.integer() < 1 || steps.integer() > max_tnn_steps) {
    steps.reject(fmt::format("must be from 1 to {}", max_tnn_steps));
  }
  tnn.steps = static_cast<int>(steps.integer());
  if (const auto field = file.find("coding")) {
    const std::optional<Coding> coding = parse_coding(field->text());
    if (!coding) field->reject(R"(must be "signed" or "unsigned")");
    tnn.coding = *coding;
  }
  if (const auto bias = file.find("bias")) tnn.bias = read_rational(*bias);
  return tnn;
}

}  // namespace

Tnn parse_tnn(std::string_view text, std::string_view file_name) {
  try {
    const Json document = parse_json(text);
    return read_tnn(JsonField(document));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_name, error.what()));
  }
}

std::string format_tnn(const Tnn& tnn) {
  std::vector<std::string> rows;
  for (int y = 0; y < tnn.size.height; ++y) {
    std::vector<std::string> entries(tnn.size.width);
    for (int x = 0; x < tnn.size.width; ++x)
      entries[x] = '"' + tnn.weights[y * tnn.size.width + x].get_str() + '"';
    rows.push_back("    [" + join(entries, ", ") + "]");
  }
  const std::string bias = tnn.bias == 0 ? "" : fmt::format("  \"bias\": \"{}\",\n", tnn.bias.get_str());
  return fmt::format(
      "{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"steps\": {},\n  \"coding\": \"{}\",\n{}"
      "  \"template\": [\n{}\n  ]\n}}\n",
      tnn_format_name, tnn_file_version, tnn.steps, to_string(tnn.coding), bias, join(rows, ",\n"));
}

}  // namespace cellc

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "runtime/network/json_field.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/network/validation.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Boundary read_boundary(const JsonField& owner) {
  const std::optional<JsonField> field = owner.find("boundary");
  if (!field) return Boundary::off();
  if (!field->is_text()) return Boundary::fixed(field->number());
  const std::optional<Boundary> named = parse_boundary(field->text());
  if (!named || named->is_fixed()) field->reject(R"(must be a number, "wrap" or "copy")");
  return *named;
}

StateSource read_state_source(const JsonField& field) {
  return field.is_text() ? StateSource(field.text()) : StateSource(field.number());
}

Matrix read_matrix(const JsonField& field) {
  std::vector<std::vector<double>> rows;
  for (const JsonField& row : field.elements()) {
    rows.emplace_back();
    for (const JsonField& entry : row.elements()) rows.back().push_back(entry.number());
    if (rows.back().size() != rows.front().size()) {
      row.reject(fmt::format("this row has {}, and the first has {}",
                             counted(std::ssize(rows.back()), "number"), rows[0].size()));
    }
  }
  if (rows.size() % 2 == 0 || rows.front().size() % 2 == 0) {
    field.reject(fmt::format("a matrix must have odd sides, not {}x{}",
                             rows.empty() ? 0 : rows.front().size(), rows.size()));
  }
  return Matrix(rows);
}

std::vector<Coupling> read_couplings(const std::optional<JsonField>& field) {
  std::vector<Coupling> couplings;
  if (!field) return couplings;
  for (const auto& [source, matrix] : field->members()) couplings.push_back({source, read_matrix(matrix)});
  return couplings;
}

/// Notes may be any JSON. What is not a plain value is kept as its text.
Notes read_notes(const JsonField& owner) {
  Notes notes;
  const std::optional<JsonField> field = owner.find("notes");
  if (!field) return notes;
  const auto keep = [&](const std::string& key, const Json& value) {
    if (value.is_boolean()) {
      notes[key] = value.get<bool>();
    } else if (value.is_number()) {
      notes[key] = value.get<double>();
    } else {
      notes[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  };
  if (!field->json().is_object()) {
    keep("note", field->json());
    return notes;
  }
  for (const auto& [key, value] : field->members()) keep(key, value.json());
  return notes;
}

NetworkInput read_input(const JsonField& field) {
  field.allow_only({"name", "kind", "boundary"});
  NetworkInput input{.name = field["name"].text(), .boundary = read_boundary(field)};
  if (const std::optional<JsonField> kind = field.find("kind")) {
    if (kind->text() != "binary" && kind->text() != "gray") kind->reject(R"(must be "binary" or "gray")");
    input.kind = kind->text() == "gray" ? PlaneKind::gray : PlaneKind::binary;
  }
  return input;
}

Layer read_layer(const JsonField& field) {
  field.allow_only({"name", "R", "C", "I", "initial", "boundary", "A", "B", "notes"});
  Layer layer{.name = field["name"].text(),
              .boundary = read_boundary(field),
              .feedback = read_couplings(field.find("A")),
              .control = read_couplings(field.find("B")),
              .notes = read_notes(field)};
  if (const auto resistance = field.find("R")) layer.resistance = resistance->number();
  if (const auto capacitance = field.find("C")) layer.capacitance = capacitance->number();
  if (const auto bias = field.find("I")) layer.bias = bias->number();
  if (const auto initial = field.find("initial")) layer.initial = read_state_source(*initial);
  return layer;
}

std::vector<std::string> read_names(const JsonField& field) {
  std::vector<std::string> names;
  for (const JsonField& name : field.elements()) names.push_back(name.text());
  return names;
}

std::vector<Step> read_steps(const JsonField& field);

Step read_step(const JsonField& field) {
  if (const auto layers = field.find("settle")) {
    field.allow_only({"settle"});
    return {step::Settle{read_names(*layers)}};
  }
  if (const auto targets = field.find("load")) {
    field.allow_only({"load"});
    step::Load load;
    for (const auto& [layer, source] : targets->members()) {
      load.assignments.push_back({layer, read_state_source(source)});
    }
    return {load};
  }
  if (const auto passes = field.find("repeat")) {
    field.allow_only({"repeat", "steps"});
    return {step::Repeat{passes->integer(), read_steps(field["steps"])}};
  }
  if (const auto layers = field.find("until_stable")) {
    field.allow_only({"until_stable", "steps"});
    return {step::UntilStable{read_names(*layers), read_steps(field["steps"])}};
  }
  if (const auto layers = field.find("free_run")) {
    field.allow_only({"free_run", "clock", "cycles"});
    const JsonField cycles = field["cycles"];
    if (cycles.is_text() && cycles.text() != "stable") cycles.reject(R"(must be a count or "stable")");
    return {step::FreeRun{read_names(*layers), field["clock"].text(),
                          cycles.is_text() ? std::nullopt : std::optional(cycles.integer())}};
  }
  field.allow_only({"settle", "load", "repeat", "until_stable", "free_run"});
  field.reject("a step must not be empty");
}

std::vector<Step> read_steps(const JsonField& field) {
  std::vector<Step> steps;
  for (const JsonField& element : field.elements()) steps.push_back(read_step(element));
  return steps;
}

Size read_max_size(const JsonField& field) {
  const std::vector<JsonField> sides = field.elements();
  if (sides.size() != 2) field.reject("must be [width, height]");
  require_cells(sides[0].integer(), sides[1].integer(), "max_size");
  return {static_cast<int>(sides[0].integer()), static_cast<int>(sides[1].integer())};
}

Network read_network(const JsonField& file) {
  file.require_format(network_format, network_version);
  file.allow_only(
      {"format", "version", "inputs", "layers", "schedule", "outputs", "max_size", "time", "notes"});
  Network network{.schedule = read_steps(file["schedule"]), .notes = read_notes(file)};
  for (const JsonField& input : file["inputs"].elements()) network.inputs.push_back(read_input(input));
  for (const JsonField& layer : file["layers"].elements()) network.layers.push_back(read_layer(layer));
  for (const auto& [name, layer] : file["outputs"].members()) network.outputs.push_back({name, layer.text()});
  if (const auto max_size = file.find("max_size")) network.max_size = read_max_size(*max_size);
  if (const auto time = file.find("time")) {
    if (time->text() != "discrete" && time->text() != "continuous")
      time->reject(R"(must be "discrete" or absent)");
    network.discrete_time = time->text() == "discrete";
  }
  return network;
}

}  // namespace

Network parse_network(std::string_view json, std::string_view file_name) {
  try {
    const Json document = parse_json(json);
    Network network = read_network(JsonField(document));
    validate(network);
    return network;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_name, error.what()));
  }
}

}  // namespace cellc

#include "compiler/api/program.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "build_settings.hpp"
#include "compiler/formats/template_file.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/lowering/lower_notation.hpp"
#include "compiler/notation/golly_rule.hpp"
#include "compiler/notation/pattern_rule.hpp"
#include "compiler/notation/rule_string.hpp"
#include "compiler/scheduling/compile.hpp"
#include "runtime/grid/pattern_file.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"
#include "runtime/tnn/tnn_file.hpp"

namespace cellc {
namespace {

namespace fs = std::filesystem;

const char* package_rules = nullptr;

struct UsedOptions {
  bool settings = false;
  bool boundary = false;
  bool steps = false;
  bool initial = false;
};

void refuse_unused_options(const ProgramOptions& options, UsedOptions used, const std::string& name) {
  const auto refuse = [&](std::string_view option, std::string_view use) {
    throw InputError(fmt::format("{} means nothing for '{}': it is for {}", option, name, use));
  };
  if (!used.settings && !options.settings.empty()) refuse("--set", "the params of a .ca file");
  if (!used.boundary && options.boundary) refuse("--boundary", "rules and template files");
  if (!used.initial && options.initial) refuse("--initial", "template files");
  if (!used.steps && options.steps) {
    refuse("--steps", fmt::format("rule strings, .rule files and discrete time{}",
                                  used.settings ? "; to set a param, write --set steps=N" : ""));
  }
}

fs::path find_rule_file(const fs::path& path, const std::vector<fs::path>& library) {
  std::error_code ignored;
  if (fs::exists(path, ignored) || (path.has_parent_path() && path.parent_path() != "rules")) return path;
  for (const fs::path& folder : library) {
    if (fs::exists(folder / path.filename(), ignored)) return folder / path.filename();
  }
  return path;
}

SourceFile read_source(const fs::path& path) {
  return {path.string(), read_text_file(path, limits::rule_file_bytes)};
}

Program program_from_json(const fs::path& path, const ProgramOptions& options) {
  const std::string text = read_text_file(path);
  // Both readers check the whole text, and say more about a fault than this glance could.
  const nlohmann::json glance =
      nlohmann::json::parse(text, [](int depth, auto, auto&) { return depth < 2; }, false);
  const bool is_tnn = glance.is_object() && glance.contains("format") && glance["format"] == tnn_format_name;
  if (is_tnn) {
    refuse_unused_options(options, {}, path.string());
    return {path.string(), parse_tnn(text, path.string()), std::nullopt, options};
  }
  Network network = parse_network(text, path.string());
  refuse_unused_options(options, {.steps = network.discrete_time}, path.string());
  return {path.string(), std::move(network), std::nullopt, options};
}

Program program_from_template(const fs::path& path, const ProgramOptions& options) {
  Network network = read_template(path, {options.initial, options.boundary});
  refuse_unused_options(options, {.boundary = true, .steps = network.discrete_time, .initial = true},
                        path.string());
  return {path.string(), std::move(network), std::nullopt, options};
}

Program program_from_notation(const NotatedRule& notation, const ProgramOptions& options) {
  refuse_unused_options(options, {.boundary = true, .steps = true}, notation.name);
  const Boundary boundary =
      options.boundary.value_or(notation.grid ? notation.grid->boundary : Boundary::off());
  return {notation.name, lower_notation(notation, options.steps, boundary), notation, options};
}

Program program_from_pattern(const fs::path& path, const ProgramOptions& options) {
  const std::string rule = read_pattern(path).rule;
  try {
    return program_from_notation(read_rule_of_pattern(rule, path), options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace

void set_package_rules(const char* folder) noexcept {
  package_rules = folder;
}

std::vector<fs::path> default_library() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  std::vector<fs::path> folders{(folder / CELLC_RULES_FROM_COMMAND).lexically_normal(),
                                folder / "rule-library"};
  if (package_rules != nullptr) folders.emplace(folders.begin(), package_rules);
  return folders;
}

Program load_program(const fs::path& path, const ProgramOptions& options) {
  const std::string ending = lower_case(path.extension().string());
  if (ending == ".ca") return program_from_text(read_source(find_rule_file(path, options.library)), options);
  if (ending == ".rule") return program_from_notation(parse_golly_rule(read_source(path)), options);
  if (ending == ".json") return program_from_json(path, options);
  if (is_pattern_path(path)) return program_from_pattern(path, options);
  if (is_picture_path(path)) {
    throw InputError(fmt::format("'{}' is a picture: name the program first, or give --rule", path.string()));
  }
  return program_from_template(path, options);
}

Program program_from_text(SourceFile source, const ProgramOptions& options) {
  const std::string name = source.name;
  refuse_unused_options(options, {.settings = true, .boundary = true}, name);
  const LowerOptions lowering{options.settings, options.boundary, options.library, read_template};
  return {name, lower_rule(std::move(source), lowering), std::nullopt, options};
}

Program program_from_rule_string(std::string_view text, const ProgramOptions& options) {
  return program_from_notation(parse_rule_string(text), options);
}

std::vector<GraphInput> inputs_of(const Program& program) {
  if (const auto* rule = std::get_if<Rule>(&program.content)) return rule->graph.inputs;
  const auto* network = std::get_if<Network>(&program.content);
  if (network == nullptr) return {{"image", PlaneKind::gray}};
  std::vector<GraphInput> inputs;
  inputs.reserve(network->inputs.size());
  for (const NetworkInput& input : network->inputs) inputs.push_back({input.name, input.kind});
  return inputs;
}

std::vector<std::string> output_names(const Program& program) {
  std::vector<std::string> names;
  const auto collect = [&](const auto& outputs) {
    for (const auto& output : outputs) names.push_back(output.name);
  };
  std::visit(Overloaded{[&](const Rule& rule) { collect(rule.graph.outputs); },
                        [&](const Network& network) { collect(network.outputs); },
                        [&](const Tnn&) { names = {"output"}; }},
             program.content);
  return names;
}

const Rule& rule_of(const Program& program, std::string_view job) {
  if (const auto* rule = std::get_if<Rule>(&program.content)) return *rule;
  throw InputError(fmt::format("{} needs a rule, and '{}' is a {}", job, program.name,
                               std::holds_alternative<Tnn>(program.content) ? "TNN" : "network"));
}

Network compile(const Program& program, const CompileOptions& options) {
  if (const auto* network = std::get_if<Network>(&program.content)) return *network;
  return compile(rule_of(program, "compiling"), options);
}

}  // namespace cellc

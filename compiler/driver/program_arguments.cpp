#include "compiler/driver/program_arguments.hpp"

#include <fmt/core.h>

#include "compiler/api/verify.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

void declare_compile_options(Options& options, CompileOptions& compile) {
  Options group = options.group("Compiling");
  group.choice("--target", compile.target,
               {{"staged", Target::staged},
                {"single-layer", Target::single_layer},
                {"free-running", Target::free_running}},
               "The kind of network (default: staged)");
  group.integer("--effort", compile.effort, 0, 1000, "How long to search for fewer layers (default: 1)");
  group.number("--min-robustness", compile.min_robustness, 0, 1,
               "The least robustness of any layer, as in 0.02");
  group.integer("--max-radius", compile.max_radius, 0, limits::radius,
                "The widest template (default: the rule's widest read)");
  group.integer("--max-weight", compile.max_weight, 1, 1 << 24, "The largest weight, the bias apart");
  group.integer("--max-reads", compile.max_reads, 1, 1 << 20, "The most planes that one layer reads");
  group.value("--max-size", "WxH", "The largest image, for free-running propagation",
              [&compile](const std::string& text) { compile.max_size = parse_size(text); });
}

/// As in "cellc compile B3/S23".
void refuse_rule_string_as_file(const std::string& word) {
  if (std::error_code ignored; std::filesystem::exists(word, ignored)) return;
  try {
    parse_rule_string(word);
  } catch (const InputError&) {
    return;  // Loading it will say that the file is missing.
  }
  throw InputError(fmt::format("there is no file '{0}'; for the rule string, write --rule {0}", word));
}

bool are_defaults(const CompileOptions& options) {
  const CompileOptions usual;
  return options.target == usual.target && options.effort == usual.effort &&
         options.min_robustness == usual.min_robustness && !options.max_radius && !options.max_weight &&
         !options.max_reads && !options.max_size;
}

}  // namespace

void ProgramArguments::declare(Options& options, const std::string& usage, const std::string& help) {
  options.positionals(usage, positionals, help);
  Options group = options.group("The program");
  group.text("--rule", "RULE", rule_string, "A rule string such as B3/S23, in place of a file");
  group.integer("--steps", program.steps, std::int64_t{0}, std::numeric_limits<std::int64_t>::max(),
                "Steps of a rule string, a .rule file or a discrete-time network");
  group.repeated("--set", "NAME=N", "Set a param of the rule file", [this](const std::string& text) {
    const std::vector<std::string_view> parts = split(text, '=');
    const std::optional<std::int64_t> value = parse_integer(trim(parts.back()));
    if (parts.size() != 2 || !value) throw InputError(fmt::format("'{}' is not NAME=INTEGER", text));
    program.settings[std::string(trim(parts.front()))] = *value;
  });
  group.value("--boundary", "EDGE", "off, on, wrap or copy; for a template file also a number",
              [this](const std::string& text) {
                program.boundary = parse_boundary(text);
                if (!program.boundary)
                  throw InputError(fmt::format("'{}' is not off, on, wrap, copy or a number", text));
              });
  group.value("--initial", "STATE", "A template file's initial state: input, on, off, zero or a picture",
              [this](const std::string& text) {
                if (is_picture_path(text) || is_pattern_path(text)) initial_image = text;
                program.initial = initial_image ? "image" : text;
              });
  declare_compile_options(options, compile);
}

Program ProgramArguments::load(const Console& console) const {
  if (!rule_string && positionals.empty())
    throw InputError("name a program, or give --rule; --help has examples");
  if (!rule_string) refuse_rule_string_as_file(positionals[0]);
  Program loaded =
      rule_string ? program_from_rule_string(*rule_string, program) : load_program(positionals[0], program);
  if (const auto* rule = std::get_if<Rule>(&loaded.content)) {
    for (const Diagnostic& warning : rule->warnings) console.note(render(warning));
  } else if (!are_defaults(compile)) {
    console.note(
        fmt::format("warning: the options for compiling do not change '{}', which is not a rule; 'cellc "
                    "explain -o' writes its rule",
                    loaded.name));
  }
  return loaded;
}

Program ProgramArguments::load_beside(const std::optional<Program>& candidate, const Console& console) const {
  if (!candidate) return load(console);
  const bool is_rule_file =
      !rule_string && !positionals.empty() && lower_case(positionals[0]).ends_with(".ca");
  ProgramArguments own = *this;
  own.program = options_beside(*candidate, program, !is_rule_file);
  return own.load(console);
}

bool ProgramArguments::pattern_is_program() const {
  return !rule_string && !positionals.empty() && is_pattern_path(positionals[0]);
}

std::vector<std::string> ProgramArguments::other_files() const {
  if (rule_string || positionals.empty() || pattern_is_program()) return positionals;
  return {positionals.begin() + 1, positionals.end()};
}

std::vector<NamedFile> ProgramArguments::input_files(const Program& loaded) const {
  const std::vector<std::string> names = input_names(loaded);
  std::vector<NamedFile> files;
  for (const std::string& argument : other_files()) files.push_back(parse_named_file(argument, names));
  if (initial_image && names.size() > 1) files.push_back({names.back(), *initial_image});
  return files;
}

void ProgramArguments::refuse_other_files() const {
  if (positionals.size() > (rule_string ? 0U : 1U)) {
    throw InputError(
        fmt::format("this command takes one program, so '{}' is one too many", positionals.back()));
  }
}

void declare_input_options(Options& options, InputOptions& inputs) {
  Options group = options.group("Pictures");
  group.flag("--invert", inputs.picture.invert, "Light is on, in and out");
  group.number("--threshold", inputs.picture.threshold, -1, 65536,
               "Levels below this are dark (default: mid-gray)");
  group.value("--size", "WxH", "Centre patterns on a grid of this size",
              [&inputs](const std::string& text) { inputs.size = parse_size(text); });
}

LoadedInputs load_inputs(const Console& console, Program& program, const std::vector<NamedFile>& files,
                         const InputOptions& options) {
  LoadedInputs loaded = load_inputs(program, files, options);
  for (const std::string& note : loaded.notes) console.note(note);
  return loaded;
}

}  // namespace cellc

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/lowering/rule.hpp"
#include "compiler/notation/notated_rule.hpp"
#include "compiler/synthesis/options.hpp"
#include "runtime/tnn/tnn.hpp"

namespace cellc {

/// The folders of the rule library: that of the CMake package, and those beside the running program.
std::vector<std::filesystem::path> default_library();
/// For `cellc.hpp`, which calls it before `main`.
void set_package_rules(const char* folder) noexcept;

/// An option that means nothing for the kind of program is an `InputError`.
struct ProgramOptions {
  std::map<std::string, std::int64_t> settings;  ///< For a rule file's `param`s.
  std::optional<Boundary> boundary;              ///< For a rule or a template file.
  std::optional<std::int64_t> steps;   ///< For a rule string, a Golly rule or a discrete-time network.
  std::optional<std::string> initial;  ///< For a template file: "input", "on", "off", "zero" or "image".
  std::vector<std::filesystem::path> library = default_library();
};

/// Anything that can be run.
struct Program {
  std::string name;  ///< For messages.
  std::variant<Rule, Network, Tnn> content;
  std::optional<NotatedRule> notation;  ///< What a rule string or Golly rule said.
  ProgramOptions options;               ///< Those that it was loaded with.
};

/// A `.ca` file, a Golly `.rule`, a network or TNN `.json`, a pattern for the rule that it names, or else
/// another simulator's template file. `NAME.ca` and `rules/NAME.ca` are also looked for in the library.
Program load_program(const std::filesystem::path& path, const ProgramOptions& options = {});

/// The text of a `.ca` file.
Program program_from_text(SourceFile source, const ProgramOptions& options = {});

/// A rule string such as "B3/S23".
Program program_from_rule_string(std::string_view text, const ProgramOptions& options = {});

std::vector<GraphInput> inputs_of(const Program& program);
std::vector<std::string> output_names(const Program& program);

/// The program's rule; an `InputError` that names `job` if it is a network or TNN.
const Rule& rule_of(const Program& program, std::string_view job);

/// A rule's compiled network, or the network itself. A TNN is an `InputError`.
Network compile(const Program& program, const CompileOptions& options = {});

}  // namespace cellc

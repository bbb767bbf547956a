#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/api/input_files.hpp"
#include "compiler/driver/command.hpp"
#include "compiler/driver/console.hpp"

namespace cellc {

/// PROGRAM, the files after it, and the options that every command with a PROGRAM shares.
struct ProgramArguments {
  std::vector<std::string> positionals;
  std::optional<std::string> rule_string;
  ProgramOptions program;
  std::optional<std::string> initial_image;
  CompileOptions compile;

  /// `usage` names the positionals in the help, in one word.
  void declare(Options& options, const std::string& usage, const std::string& help);

  /// Loads PROGRAM or `--rule`, and prints its warnings.
  Program load(const Console& console) const;
  /// The same, without the options that only the `candidate` of `--network` can use.
  Program load_beside(const std::optional<Program>& candidate, const Console& console) const;

  /// PROGRAM is a pattern: it names the rule, and is an input too.
  bool pattern_is_program() const;
  /// The arguments that are not PROGRAM. A pattern that stands in for it is among them.
  std::vector<std::string> other_files() const;
  /// Those as inputs of `loaded`, with the picture that `--initial` names as the last.
  std::vector<NamedFile> input_files(const Program& loaded) const;
  /// For a command that takes nothing after PROGRAM.
  void refuse_other_files() const;
};

void declare_input_options(Options& options, InputOptions& inputs);

/// `load_inputs`, with its notes printed.
LoadedInputs load_inputs(const Console& console, Program& program, const std::vector<NamedFile>& files,
                         const InputOptions& options);

}  // namespace cellc

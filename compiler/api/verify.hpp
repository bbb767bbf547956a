#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/api/input_files.hpp"
#include "compiler/api/program.hpp"
#include "compiler/verification/mismatch.hpp"
#include "compiler/verification/verify.hpp"
#include "runtime/support/files.hpp"

namespace cellc {

/// Holds a rule's own compiled network against it.
Verification verify(const Program& program, const CompileOptions& compiling = {},
                    const VerifyOptions& options = {});

/// The program that `--network` names. Of `options` it takes those that mean something for its kind, but
/// never the rule's `settings`.
Program load_candidate(const std::filesystem::path& path, const ProgramOptions& options);

/// What is left of `options` for the rule, once `candidate` has taken those that only it can use.
ProgramOptions options_beside(const Program& candidate, ProgramOptions options, bool rule_takes_steps);

/// Parts the user's files into test cases. Files with no name fill the inputs in turn; named ones serve all.
std::vector<std::vector<NamedFile>> part_into_cases(const std::vector<NamedFile>& files,
                                                    std::size_t input_count);

/// `folder/NAME.pbm` for each input, or `NAME.npy` for one that is gray.
std::vector<OutputFile> counterexample_files(const Counterexample& counterexample,
                                             const std::vector<std::string>& input_names,
                                             const std::filesystem::path& folder, bool invert = false);

}  // namespace cellc

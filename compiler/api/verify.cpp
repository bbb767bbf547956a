#include "compiler/api/verify.hpp"

#include "runtime/grid/picture_file.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

Verification verify(const Program& program, const CompileOptions& compiling, const VerifyOptions& options) {
  const Rule& rule = rule_of(program, "verifying");
  return verify(rule, compile(program, compiling), options);
}

Program load_candidate(const std::filesystem::path& path, const ProgramOptions& options) {
  const std::string ending = lower_case(path.extension().string());
  ProgramOptions own{.initial = options.initial, .library = options.library};
  if (ending != ".json") own.boundary = options.boundary;
  if (ending == ".rule") own.steps = options.steps;
  return load_program(path, own);
}

ProgramOptions options_beside(const Program& candidate, ProgramOptions options, bool rule_takes_steps) {
  options.initial.reset();
  const auto* network = std::get_if<Network>(&candidate.content);
  if (!rule_takes_steps && (candidate.notation || (network != nullptr && network->discrete_time)))
    options.steps.reset();
  const std::optional<Boundary> boundary = candidate.options.boundary;
  if (boundary && boundary->is_fixed() && std::abs(boundary->value) != 1) options.boundary.reset();
  return options;
}

std::vector<std::vector<NamedFile>> part_into_cases(const std::vector<NamedFile>& files,
                                                    std::size_t input_count) {
  std::vector<NamedFile> named;
  std::ranges::copy_if(files, std::back_inserter(named),
                       [](const NamedFile& file) { return !file.name.empty(); });
  std::vector<std::vector<NamedFile>> cases;
  for (const NamedFile& file : files) {
    if (!file.name.empty()) continue;
    if (cases.empty() || cases.back().size() >= input_count) cases.push_back(named);
    cases.back().push_back(file);
  }
  if (cases.empty() && !named.empty()) cases.push_back(named);
  return cases;
}

std::vector<OutputFile> counterexample_files(const Counterexample& counterexample,
                                             const std::vector<std::string>& input_names,
                                             const std::filesystem::path& folder, bool invert) {
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < input_names.size(); ++i) {
    const Plane& input = counterexample.inputs[i];
    const std::filesystem::path path =
        folder / (input_names[i] + (std::holds_alternative<BitPlane>(input) ? ".pbm" : ".npy"));
    files.push_back({path, encode_plane(input, path, {.invert = invert})});
  }
  return files;
}

}  // namespace cellc

#include "compiler/api/output_files.hpp"

#include <fmt/core.h>

#include <numeric>

#include "runtime/support/text.hpp"

namespace cellc {

std::vector<OutputPlan> plan_outputs(const std::vector<NamedFile>& files,
                                     const std::vector<std::string>& names) {
  const auto paths = pair_with_names(files, names, "output");
  for (const NamedFile& file : files) require_writable_ending(file.path);
  const bool all_named = std::ranges::none_of(files, [](const NamedFile& file) { return file.name.empty(); });
  if (!all_named && files.size() < names.size()) {
    const std::string path = lower_case(files[0].path.string());
    if (files.size() > 1 || !(path.ends_with(".rle") || path.ends_with(".rle.gz"))) {
      throw InputError(fmt::format("the program has the outputs {}: say which to write, as in -o {}={}",
                                   join(names, ", "), names[0], files[0].path.string()));
    }
    OutputPlan states{files[0].path, std::vector<int>(names.size())};
    std::ranges::iota(states.outputs, 0);
    return {states};
  }
  std::vector<OutputPlan> plans;
  for (int i = 0; i < std::ssize(paths); ++i) {
    if (paths[i]) plans.push_back({*paths[i], {i}});
  }
  return plans;
}

std::vector<OutputFile> encode_outputs(const std::vector<OutputPlan>& plans,
                                       const std::vector<Plane>& outputs, const EncodeOptions& options) {
  std::vector<OutputFile> files;
  for (const OutputPlan& plan : plans) {
    if (plan.outputs.size() == 1) {
      files.push_back({plan.path, encode_plane(outputs[plan.outputs[0]], plan.path, options)});
      continue;
    }
    std::vector<BitPlane> states;
    states.reserve(plan.outputs.size());
    for (const int output : plan.outputs) states.push_back(to_bits(outputs[output]));
    files.push_back({plan.path, encode_states(states, plan.path, options)});
  }
  return files;
}

}  // namespace cellc

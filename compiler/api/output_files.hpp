#pragma once

#include <string>
#include <vector>

#include "compiler/api/input_files.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/support/files.hpp"

namespace cellc {

/// A file, and the outputs that go into it: one, or all of them as the states of an RLE.
struct OutputPlan {
  std::filesystem::path path;
  std::vector<int> outputs;
};

/// Pairs files with a program's outputs, and checks before any long run that they can be written.
std::vector<OutputPlan> plan_outputs(const std::vector<NamedFile>& files,
                                     const std::vector<std::string>& names);

std::vector<OutputFile> encode_outputs(const std::vector<OutputPlan>& plans,
                                       const std::vector<Plane>& outputs, const EncodeOptions& options);

}  // namespace cellc

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/api/program.hpp"
#include "compiler/formats/exported.hpp"

namespace cellc {

struct ExportFormat {
  std::string_view name;
  std::string_view ending;  ///< Of its main file, where cellc chooses the name.
  bool holds_images = false;
};

const std::vector<ExportFormat>& export_formats();

/// The files of `program` in the format called `format`; nothing is written. If `options.path` is a folder,
/// they are named after the program.
///
/// A format that takes one template at a time gets a rule compiled for `Target::single_layer`. A network is
/// taken as it is if it has that form, and is otherwise compiled anew from the rule that it is proved to
/// compute. What a format cannot express is a `Refusal` with the reason.
Exported export_program(const Program& program, std::string_view format, ExportOptions options,
                        const CompileOptions& compiling = {});

}  // namespace cellc

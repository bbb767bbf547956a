#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/api/run.hpp"
#include "compiler/presentation/report_page.hpp"

namespace cellc {

struct ReportOptions {
  CompileOptions compile;
  SimulationOptions simulation;    ///< Its `steps` are for discrete time, and by default the program's.
  std::optional<Program> network;  ///< To be shown in place of the compiled rule, and held against it.
  /// Without them, the report draws some shapes.
  std::optional<LoadedInputs> inputs;
  std::vector<std::string> shown;  ///< The layers of the transient and the plot. If empty, all.
  std::optional<Offset> cell;      ///< The one that is plotted.
  bool invert = false;
};

/// Compiles, verifies and simulates a program, for `report_as_html`.
Report make_report(const Program& program, const ReportOptions& options = {});

}  // namespace cellc

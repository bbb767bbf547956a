#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/grid/plane.hpp"
#include "runtime/support/files.hpp"

namespace cellc {

struct ExportOptions {
  std::filesystem::path path;  ///< Of the main file. Any others lie beside it, named after its stem.
  std::vector<Plane> images;   ///< One for each input, or none. A netlist and a test bench hold their images.
  std::optional<Size> size;    ///< Of a Verilog array that is given no images.
  /// Of each `settle` in discrete time. Without it, until nothing changes.
  std::optional<std::int64_t> steps;
};

/// What an exporter gives. It writes nothing itself, and throws a `Refusal` with the reason for whatever its
/// target cannot express.
struct Exported {
  std::vector<OutputFile> files;   ///< The main file first.
  std::vector<std::string> notes;  ///< How to run it, and whatever else its user must know.
};

}  // namespace cellc

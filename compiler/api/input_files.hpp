#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/api/program.hpp"
#include "runtime/grid/pattern.hpp"
#include "runtime/grid/picture.hpp"
#include "runtime/tnn/tnn_image.hpp"

namespace cellc {

/// A file for the input or output called `name`; with no name, for the next one that has no file.
struct NamedFile {
  std::string name;
  std::filesystem::path path;
};

/// Reads "name=path" or "path". A path may itself hold '=' if a file of that name exists, or after a '/'.
NamedFile parse_named_file(const std::string& argument, const std::vector<std::string>& names);

/// For each of `names`, its file if it has one. `role` is "input" or "output", for messages.
std::vector<std::optional<std::filesystem::path>> pair_with_names(const std::vector<NamedFile>& files,
                                                                  const std::vector<std::string>& names,
                                                                  std::string_view role);

std::vector<std::string> input_names(const Program& program);

struct InputOptions {
  PictureOptions picture;
  std::optional<Size> size;  ///< Of the grid that patterns are centred on.
};

struct LoadedInputs {
  std::vector<Plane> planes;              ///< One for each input of the program, all of one size.
  std::optional<TnnImage> exact_picture;  ///< In their place, for a TNN.
  std::vector<std::string> notes;         ///< Choices that the user should hear of.
  std::optional<Position> corner;         ///< Of the grid, if patterns were placed on it.
  std::string rule;                       ///< What the header of an RLE result should say.
};

/// Reads pictures and patterns for a program's inputs. One pattern may stand for several: state k is input k.
/// Patterns decide the boundary of a rule string that has none, so `program` may change.
LoadedInputs load_inputs(Program& program, const std::vector<NamedFile>& files,
                         const InputOptions& options = {});

}  // namespace cellc

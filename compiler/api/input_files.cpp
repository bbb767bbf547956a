#include "compiler/api/input_files.hpp"

#include <fmt/core.h>

#include "compiler/lowering/lower_notation.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/grid/pattern_file.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/support/ranges.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// The ":T30,20" of a pattern's rule, even if the rule itself is one that cellc cannot read.
std::optional<BoundedGrid> grid_named_by(const std::vector<Pattern>& patterns) {
  for (const Pattern& pattern : patterns) {
    if (const std::optional<BoundedGrid> grid = grid_of_rule_string(pattern.rule)) return grid;
  }
  return std::nullopt;
}

Window find_room(Program& program, const std::vector<Pattern>& patterns, const InputOptions& options) {
  std::optional<BoundedGrid> grid = program.notation ? program.notation->grid : std::nullopt;
  if (!grid) grid = grid_named_by(patterns);
  PatternRoom room{.size = options.size, .bounded_grid = grid ? std::optional(grid->size) : std::nullopt};
  if (!program.notation || program.options.boundary) return window_for(patterns, room);

  Boundary boundary = grid ? grid->boundary : Boundary::off();
  if (!options.size) {
    NotatedRule notation = *program.notation;
    notation.grid = grid;
    const Size own = window_for(patterns, {}).size;
    const BoundedGrid universe = grid_for_pattern(notation, own, program.options.steps.value_or(1));
    room.margin_x = std::max(0, universe.size.width - own.width + 1) / 2;
    room.margin_y = std::max(0, universe.size.height - own.height + 1) / 2;
    boundary = universe.boundary;
  }
  program.content = lower_notation(*program.notation, program.options.steps, boundary);
  return window_for(patterns, room);
}

std::string rule_for_header(const Program& program, const std::vector<Pattern>& patterns, Size size,
                            const InputOptions& options) {
  if (!program.notation) return patterns.empty() ? "" : patterns.front().rule;
  const Boundary boundary = std::get<Rule>(program.content).graph.boundary;
  if (boundary != Boundary::wrap() && boundary != Boundary::off()) return program.notation->name;
  const std::optional<BoundedGrid> grid =
      program.notation->grid ? program.notation->grid : grid_named_by(patterns);
  const bool user_made_the_edge = options.size || program.options.boundary || patterns.empty();
  if (!user_made_the_edge && !grid) return program.notation->name;
  if (!user_made_the_edge) size = grid->size;
  return fmt::format("{}:{}{},{}", program.notation->name, boundary == Boundary::wrap() ? 'T' : 'P',
                     size.width, size.height);
}

void require_picture_size(const Program& program, const InputOptions& options, Size size,
                          const std::string& name) {
  if (options.size && *options.size != size) {
    throw InputError(
        fmt::format("--size places patterns, and cannot resize '{}', which is {}", name, to_string(size)));
  }
  if (!program.notation || !program.notation->grid) return;
  const Size named = program.notation->grid->size;
  if ((named.width != 0 && named.width != size.width) || (named.height != 0 && named.height != size.height)) {
    throw InputError(
        fmt::format("the rule names a grid of {}, and '{}' is {}", to_string(named), name, to_string(size)));
  }
}

LoadedInputs load_exact_picture(const Program& program, const std::string& name,
                                const InputOptions& options) {
  LoadedInputs loaded{.exact_picture = TnnImage(read_picture(name), options.picture, name)};
  require_picture_size(program, options, loaded.exact_picture->size(), name);
  if (!loaded.exact_picture->note().empty())
    loaded.notes.push_back(name + ": " + loaded.exact_picture->note());
  return loaded;
}

}  // namespace

NamedFile parse_named_file(const std::string& argument, const std::vector<std::string>& names) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos) return {"", argument};
  const std::string name = argument.substr(0, equals);
  std::error_code ignored;
  const bool known = std::ranges::contains(names, name);
  if (!known && (name.contains('/') || std::filesystem::exists(argument, ignored))) return {"", argument};
  return {name, argument.substr(equals + 1)};
}

std::vector<std::optional<std::filesystem::path>> pair_with_names(const std::vector<NamedFile>& files,
                                                                  const std::vector<std::string>& names,
                                                                  std::string_view role) {
  std::vector<std::optional<std::filesystem::path>> paths(names.size());
  const std::string known =
      fmt::format("the program has {}: {}", counted(std::ssize(names), role), join(names, ", "));
  for (const NamedFile& file : files) {
    if (file.name.empty()) continue;
    const int index = position_of(names, file.name);
    if (index == std::ssize(names))
      throw InputError(fmt::format("no {} is called '{}'; {}", role, file.name, known));
    if (paths[index]) throw InputError(fmt::format("the {} '{}' is given twice", role, file.name));
    paths[index] = file.path;
  }
  for (const NamedFile& file : files) {
    if (!file.name.empty()) continue;
    const auto next = std::ranges::find_if(paths, [](const auto& path) { return !path; });
    if (next == paths.end())
      throw InputError(fmt::format("'{}' is one file too many; {}", file.path.string(), known));
    *next = file.path;
  }
  return paths;
}

std::vector<std::string> input_names(const Program& program) {
  std::vector<std::string> names;
  for (const GraphInput& input : inputs_of(program)) names.push_back(input.name);
  return names;
}

LoadedInputs load_inputs(Program& program, const std::vector<NamedFile>& files, const InputOptions& options) {
  const std::vector<GraphInput> inputs = inputs_of(program);
  auto paths = pair_with_names(files, input_names(program), "input");
  const bool by_state = files.size() == 1 && files[0].name.empty() && is_pattern_path(files[0].path);
  if (by_state) paths.resize(1);

  std::vector<Pattern> patterns;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!paths[i]) throw InputError(fmt::format("no file is given for the input '{}'", inputs[i].name));
    if (is_pattern_path(*paths[i])) patterns.push_back(read_pattern(*paths[i]));
  }
  if (std::holds_alternative<Tnn>(program.content) && patterns.empty())
    return load_exact_picture(program, paths[0]->string(), options);
  const Window window = patterns.empty() ? Window{} : find_room(program, patterns, options);

  LoadedInputs loaded{.corner = patterns.empty() ? std::nullopt : std::optional(window.corner)};
  auto pattern = patterns.begin();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::string name = paths[i]->string();
    if (is_pattern_path(name)) {
      for (BitPlane& plane : place(*pattern++, window, by_state ? static_cast<int>(inputs.size()) : 1)) {
        loaded.planes.emplace_back(std::move(plane));
      }
    } else {
      PictureAsPlane read = to_plane(read_picture(name), inputs[i].kind, options.picture);
      require_picture_size(program, options, size_of(read.plane), name);
      if (!read.note.empty()) loaded.notes.push_back(name + ": " + read.note);
      loaded.planes.push_back(std::move(read.plane));
    }
    if (size_of(loaded.planes.back()) != size_of(loaded.planes.front())) {
      throw InputError(fmt::format("the inputs differ in size: '{}' is {} and '{}' is {}", paths[0]->string(),
                                   to_string(size_of(loaded.planes.front())), name,
                                   to_string(size_of(loaded.planes.back()))));
    }
  }
  if (loaded.planes.empty())
    throw InputError(fmt::format("'{}' has no input, so its grid has no size", program.name));
  loaded.rule = rule_for_header(program, patterns, size_of(loaded.planes.front()), options);
  return loaded;
}

}  // namespace cellc

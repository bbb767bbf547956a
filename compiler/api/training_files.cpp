#include "compiler/api/training_files.hpp"

#include <fmt/core.h>

#include "runtime/grid/picture_file.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// A pair is read as the two inputs of a program, so that its patterns find their grid as they do in a run.
TrainingPair load_pattern_pair(const std::filesystem::path& input, const std::filesystem::path& output,
                               const InputOptions& options) {
  Program reader{.content = Network{.inputs = {{"input"}, {"output"}}}};
  const LoadedInputs loaded = load_inputs(reader, {{"", input}, {"", output}}, options);
  return {TnnImage(to_bits(loaded.planes[0])), to_bits(loaded.planes[1])};
}

class PicturePairReader {
 public:
  PicturePairReader(PlaneKind input_kind, const PictureOptions& options, std::vector<std::string>& notes)
      : input_kind_(input_kind), options_(options), notes_(notes) {}

  TrainingPair read(const std::filesystem::path& input, const std::filesystem::path& output) {
    TrainingPair pair{read_input(input), read_bits(output, {.invert = options_.invert})};
    if (pair.input.size() != pair.output.size()) {
      throw InputError(fmt::format("an input and its output must be of one size: '{}' is {} and '{}' is {}",
                                   input.string(), to_string(pair.input.size()), output.string(),
                                   to_string(pair.output.size())));
    }
    return pair;
  }

 private:
  BitPlane read_bits(const std::filesystem::path& path, const PictureOptions& options) {
    PictureAsPlane split = to_plane(read_picture(path), PlaneKind::binary, options);
    add_note(path, split.note);
    return std::get<BitPlane>(std::move(split.plane));
  }

  TnnImage read_input(const std::filesystem::path& path) {
    if (input_kind_ == PlaneKind::binary) return TnnImage(read_bits(path, options_));
    TnnImage image(read_picture(path), options_, path.string());
    add_note(path, image.note());
    return image;
  }

  void add_note(const std::filesystem::path& path, const std::string& note) {
    if (!note.empty()) notes_.push_back(path.string() + ": " + note);
  }

  PlaneKind input_kind_;
  const PictureOptions& options_;
  std::vector<std::string>& notes_;
};

}  // namespace

LoadedPairs load_pairs(const std::vector<std::filesystem::path>& files, PlaneKind input_kind,
                       const InputOptions& options) {
  if (files.empty() || files.size() % 2 != 0) {
    throw InputError(fmt::format("training takes pairs of files, each an input and then its output, not {}",
                                 counted(std::ssize(files), "file")));
  }
  LoadedPairs loaded;
  PicturePairReader pictures(input_kind, options.picture, loaded.notes);
  for (std::size_t i = 0; i < files.size(); i += 2) {
    const bool are_patterns = is_pattern_path(files[i]) && is_pattern_path(files[i + 1]);
    if (options.size && !are_patterns) {
      throw InputError(fmt::format("--size places pairs of patterns, and '{}' with '{}' is not one",
                                   files[i].string(), files[i + 1].string()));
    }
    loaded.pairs.push_back(are_patterns ? load_pattern_pair(files[i], files[i + 1], options)
                                        : pictures.read(files[i], files[i + 1]));
  }
  return loaded;
}

}  // namespace cellc

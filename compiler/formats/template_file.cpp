#include "compiler/formats/template_file.hpp"

#include <fmt/core.h>

#include "compiler/formats/cnnsim.hpp"
#include "compiler/formats/step_list.hpp"
#include "compiler/formats/tem.hpp"
#include "runtime/network/validation.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Words words_of_file(std::string_view bytes, std::string_view file_name) {
  constexpr char dos_end_of_file = '\x1A';
  return Words({std::string(file_name), clean_text(bytes.substr(0, bytes.find(dos_end_of_file)), file_name)});
}

StatedTemplate parse_either_format(Words words) {
  const std::string name = words.file().name;
  if (looks_like_cnnsim(words)) return parse_cnnsim(words);
  if (looks_like_tem(words) || lower_case(name).ends_with(".tem")) return parse_tem(words);
  throw InputError(fmt::format(
      "'{}' is not a program that cellc knows: expected a rule (.ca or Golly's .rule), a network or "
      "TNN (.json), or a template file (.tem or CNNSim's)",
      name));
}

}  // namespace

Network parse_template(std::string_view bytes, std::string_view file_name, const TemplateSettings& settings,
                       const FileBeside& read_beside) {
  Words words = words_of_file(bytes, file_name);
  const bool listed = looks_like_step_list(words);
  if (listed && (settings.initial || settings.boundary)) {
    throw InputError(fmt::format(
        "'{}' is a step list, which sets every initial state and boundary itself: they cannot be overridden",
        file_name));
  }
  const auto listed_template = [&](const std::string& name) {
    if (!read_beside)
      throw InputError(fmt::format("cannot read '{}': the step list is not in a folder", name));
    return parse_either_format(words_of_file(read_beside(name), name));
  };
  Network network = listed ? parse_step_list(words, listed_template)
                           : to_network(parse_either_format(words), file_name, settings);
  try {
    validate(network);
  } catch (const InputError& error) {
    throw InputError(fmt::format("'{}': {}", file_name, error.what()));
  }
  return network;
}

Network read_template(const std::filesystem::path& path, const TemplateSettings& settings) {
  constexpr std::size_t most_bytes = 16 * limits::rule_file_bytes;
  return parse_template(read_file(path, most_bytes), path.string(), settings, [&](const std::string& name) {
    return read_file(path.parent_path() / name, most_bytes);
  });
}

}  // namespace cellc

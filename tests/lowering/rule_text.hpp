#pragma once

#include <algorithm>

#include "compiler/formats/template_file.hpp"
#include "compiler/lowering/lower.hpp"
#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

inline LowerOptions library_options() {
  return {.library = {source_folder() / "rules"}, .read_template = read_template};
}

/// The outputs for inputs such as "#../.#.", written the same way and parted by spaces.
inline std::string outputs_of(const Rule& rule, std::string_view pictures) {
  std::vector<Plane> inputs;
  for (const std::string_view picture : split(pictures, ' ')) inputs.emplace_back(plane_from_text(picture));
  std::vector<std::string> outputs;
  for (const Plane& output : run_rule(rule, inputs)) {
    std::string& text = outputs.emplace_back(trim(to_text(to_bits(output))));
    std::ranges::replace(text, '\n', '/');
  }
  return join(outputs, " ");
}

inline std::string outputs_of(const std::string& text, std::string_view pictures) {
  return outputs_of(lower_rule({"t.ca", text}, library_options()), pictures);
}

/// The errors of a file, or else its warnings, a line each: "message; note; help".
inline std::string complaints_about(const SourceFile& source) {
  std::vector<Diagnostic> found;
  try {
    found = lower_rule(source, library_options()).warnings;
  } catch (const SourceError& error) {
    found = error.diagnostics();
    std::erase_if(found, [](const Diagnostic& one) { return one.severity == Severity::warning; });
  }
  std::vector<std::string> lines;
  for (const Diagnostic& one : found) {
    std::string& line =
        lines.emplace_back((one.severity == Severity::warning ? "warning: " : "") + one.message);
    for (const std::string& note : one.notes) line += "; " + note;
    if (!one.help.empty()) line += "; " + one.help;
  }
  return join(lines, "\n");
}

/// Each case is some statements that read the planes a and b and set x, and all that must be said about them.
inline void check_complaints(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& one : cases) {
    CHECK_MESSAGE(
        complaints_about({"t.ca", "input a, b; _ = a or b\n" + one.first + "\noutput x"}) == one.second,
        one.first);
  }
}

}  // namespace cellc

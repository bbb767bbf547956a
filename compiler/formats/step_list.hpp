#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compiler/formats/exported.hpp"
#include "compiler/formats/stated_template.hpp"
#include "compiler/formats/template_sequence.hpp"
#include "compiler/formats/words.hpp"

namespace cellc {

// A format with one template a file has no word for their order. A step list gives it, to people and to
// cellc.

bool looks_like_step_list(const Words& words);
Network parse_step_list(Words& words, const std::function<StatedTemplate(const std::string& file)>& read);

/// Where a template is written: to `main` if the sequence is one run, and else to a file beside it.
std::filesystem::path template_path(const TemplateSequence& sequence, const SingleTemplate& single,
                                    const std::filesystem::path& main, std::string_view ending);

/// A file for each template, after a step list at `main` unless the sequence is one run.
std::vector<OutputFile> template_files(const TemplateSequence& sequence, const std::filesystem::path& main,
                                       std::string_view ending,
                                       const std::function<std::string(const SingleTemplate&)>& format);

}  // namespace cellc

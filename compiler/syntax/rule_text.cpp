#include "compiler/syntax/rule_text.hpp"

#include "runtime/support/files.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

std::shared_ptr<const SourceFile> accept_rule_text(SourceFile source) {
  if (source.text.size() > limits::rule_file_bytes) {
    throw InputError(printable(source.name) + ": this rule file is over the limit of 1 MB");
  }
  source.text = clean_text(source.text, source.name);
  source.line_starts.clear();
  for (const std::string_view line : split(source.text, '\n'))
    source.line_starts.push_back(line.data() - source.text.data());
  return std::make_shared<const SourceFile>(std::move(source));
}

}  // namespace cellc

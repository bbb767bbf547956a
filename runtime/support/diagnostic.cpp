#include "runtime/support/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

// A generated rule file can be one enormous line.
constexpr std::size_t context_bytes = 100;

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string one_line(std::string_view text) {
  std::string shown = printable(text);
  std::ranges::replace(shown, '\t', ' ');
  return shown;
}

std::string render_all(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + render(diagnostic);
  return text;
}

}  // namespace

int SourceSpan::line() const {
  if (!file) return 0;
  const std::vector<std::size_t>& starts = file->line_starts;
  if (!starts.empty()) return static_cast<int>(std::ranges::upper_bound(starts, begin) - starts.begin());
  const std::string_view before = std::string_view(file->text).substr(0, begin);
  return 1 + static_cast<int>(std::ranges::count(before, '\n'));
}

std::string render(const Diagnostic& diagnostic) {
  const SourceSpan& span = diagnostic.span;
  std::string out =
      fmt::format("{}: {}", diagnostic.severity == Severity::error ? "error" : "warning", diagnostic.message);
  if (span.file) {
    const std::string_view text = span.file->text;
    const std::size_t begin = std::min(span.begin, text.size());
    const std::size_t line_begin = text.substr(0, begin).rfind('\n') + 1;
    const std::size_t shown_begin = std::max(line_begin, begin - std::min(begin, context_bytes));
    const std::size_t shown_end = std::min({text.find('\n', begin), text.size(), begin + context_bytes});
    const std::size_t end = std::clamp(span.end, begin, shown_end);
    const std::size_t indent = count_characters(one_line(text.substr(shown_begin, begin - shown_begin)));
    const std::size_t marked = count_characters(one_line(text.substr(begin, end - begin)));
    const std::string number = fmt::format("{:3}", span.line());
    out = fmt::format("{}:{}:{}: {}\n{} | {}\n{} | {}^{}", span.file->name, span.line(),
                      1 + count_characters(text.substr(line_begin, begin - line_begin)), out, number,
                      one_line(text.substr(shown_begin, shown_end - shown_begin)),
                      std::string(number.size(), ' '), std::string(indent, ' '),
                      std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
  }
  for (const std::string& note : diagnostic.notes) out += "\nnote: " + note;
  if (!diagnostic.help.empty()) out += "\nhelp: " + diagnostic.help;
  return printable(out);
}

SourceError::SourceError(std::vector<Diagnostic> diagnostics)
    : InputError(render_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

SourceError::SourceError(const SourceSpan& span, const std::string& message, const std::string& help)
    : SourceError({Diagnostic{.span = span, .message = message, .help = help}}) {}

}  // namespace cellc

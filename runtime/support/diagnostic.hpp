#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "runtime/support/error.hpp"

namespace cellc {

struct SourceFile {
  std::string name;
  std::string text;
  std::vector<std::size_t> line_starts;  ///< Optional: for a file whose lines are asked for very often.
};

/// The bytes [begin, end) of a file. With no file, it points nowhere.
struct SourceSpan {
  std::shared_ptr<const SourceFile> file;
  std::size_t begin = 0;
  std::size_t end = 0;

  /// Counted from 1.
  int line() const;
};

enum class Severity { error, warning };

struct Diagnostic {
  Severity severity = Severity::error;
  SourceSpan span;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
};

/// "file:line:column: error: message", the line with a caret under the span, the notes and the help.
/// The result is safe to print on a terminal, and has no last line end.
std::string render(const Diagnostic& diagnostic);

/// Every mistake found in a file. `what()` is all of them, rendered.
class SourceError : public InputError {
 public:
  explicit SourceError(std::vector<Diagnostic> diagnostics);
  SourceError(const SourceSpan& span, const std::string& message, const std::string& help = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace cellc

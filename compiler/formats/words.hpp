#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/network/matrix.hpp"
#include "runtime/support/diagnostic.hpp"

namespace cellc {

struct Word {
  std::string_view text;  ///< Empty at the end of the file.
  SourceSpan span;
};

/// A template file as words between blanks and colons. `%` starts a comment.
/// A copy is cheap, and reads on by itself. Whatever is not as expected is a `SourceError`.
class Words {
 public:
  explicit Words(SourceFile source);

  const SourceFile& file() const { return *file_; }
  SourceSpan span_of(std::string_view part_of_the_text) const;

  /// Just after the last word that was read.
  SourceSpan here() const { return {file_, position_, position_}; }
  Word peek() const;
  Word next();
  bool at_end() const { return peek().text.empty(); }
  bool at_line_end() const;
  void skip_line();

  /// `what` completes "expected ...".
  double number(std::string_view what);
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most);
  /// All the numbers that follow `keyword`, which must fill a square of this radius.
  Matrix matrix(const Word& keyword, int radius);

 private:
  std::shared_ptr<const SourceFile> file_;
  std::size_t position_ = 0;
};

[[noreturn]] void fail_expecting(std::string_view what, const Word& found);

}  // namespace cellc

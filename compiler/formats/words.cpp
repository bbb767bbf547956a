#include "compiler/formats/words.hpp"

#include <fmt/core.h>

#include "runtime/support/text.hpp"

namespace cellc {

Words::Words(SourceFile source) : file_(std::make_shared<const SourceFile>(std::move(source))) {}

SourceSpan Words::span_of(std::string_view part_of_the_text) const {
  const auto begin = static_cast<std::size_t>(part_of_the_text.data() - file_->text.data());
  return {file_, begin, begin + part_of_the_text.size()};
}

Word Words::peek() const {
  const std::string_view text = file_->text;
  std::size_t begin = text.find_first_not_of(" \t\n\f:", position_);
  while (begin != std::string_view::npos && text[begin] == '%') {
    begin = text.find_first_not_of(" \t\n\f:", text.find('\n', begin));
  }
  const std::string_view rest = text.substr(std::min(begin, text.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n\f:%"));
  return {word, span_of(word)};
}

Word Words::next() {
  Word word = peek();
  position_ = word.span.end;
  return word;
}

bool Words::at_line_end() const {
  const Word word = peek();
  const auto gap = std::string_view(file_->text).substr(position_, word.span.begin - position_);
  return word.text.empty() || gap.contains('\n');
}

void Words::skip_line() {
  position_ = std::min(file_->text.find('\n', position_), file_->text.size());
}

double Words::number(std::string_view what) {
  const Word word = next();
  const std::optional<double> value = parse_number(word.text);
  if (!value) fail_expecting(what, word);
  return *value;
}

std::int64_t Words::integer(std::string_view what, std::int64_t least, std::int64_t most) {
  const Word word = next();
  const std::optional<std::int64_t> value = parse_integer(word.text);
  if (!value || *value < least || *value > most) {
    fail_expecting(fmt::format("{} from {} to {}", what, least, most), word);
  }
  return *value;
}

Matrix Words::matrix(const Word& keyword, int radius) {
  const int side = 2 * radius + 1;
  std::vector<std::vector<double>> rows;
  int count = 0;
  for (; parse_number(peek().text); ++count) {
    if (count % side == 0) rows.emplace_back();
    rows.back().push_back(number("a number"));
  }
  if (count == side * side) return Matrix(rows);
  const Word stop = peek();
  const bool broken_number = stop.text.find_first_of("0123456789") != std::string_view::npos;
  if (count < side * side && broken_number) fail_expecting("a number such as -0.25", stop);
  throw SourceError(keyword.span,
                    fmt::format("'{}' is followed by {}, but a {}x{} matrix has {}", keyword.text,
                                counted(count, "number"), side, side, side * side));
}

void fail_expecting(std::string_view what, const Word& found) {
  constexpr std::size_t longest_shown = 40;
  throw SourceError(found.span, found.text.empty() ? fmt::format("expected {}, but the file ends", what)
                                                   : fmt::format("expected {}, not '{}'", what,
                                                                 found.text.substr(0, longest_shown)));
}

}  // namespace cellc

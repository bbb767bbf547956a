#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "compiler/syntax/diagnostics.hpp"

namespace cellc::syntax {

struct Token {
  /// A symbol is any token that the grammar spells out, keywords included.
  enum class Kind : std::uint8_t { symbol, name, integer, decimal, string, example, line_end, stray, end };

  Kind kind = Kind::end;
  bool paired = false;  ///< A bracket that has its partner.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string_view text;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
  /// Whether `symbols`, which has a space on either side of each, holds this one.
  bool is_one_of(std::string_view symbols) const;
  /// A line end after it does not end the statement.
  bool continues_line() const;
};

/// Whether `word` is a keyword where it opens a statement.
bool is_statement_word(std::string_view word);

/// Turns the lexer's tokens into the parser's, the last being `end`. There is one `line_end` after each
/// statement and none elsewhere, and a word such as "boundary" is a symbol only where it opens a statement.
/// Other languages' operators are reported and replaced. Nesting past the limit stops here, before it can
/// overflow a stack.
std::vector<Token> arrange_tokens(std::vector<Token> tokens, const std::shared_ptr<const SourceFile>& source,
                                  Diagnostics& diagnostics);

/// The place of the `line_end` that closes the statement which starts at `first`, or else of `end`.
std::size_t end_of_statement(const std::vector<Token>& tokens, std::size_t first);

}  // namespace cellc::syntax

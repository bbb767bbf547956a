#include "compiler/syntax/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/support/limits.hpp"

namespace cellc::syntax {
namespace {

using Kind = Token::Kind;

constexpr std::string_view statement_words =
    " input output grow shrink repeat def return param import boundary layer coupled ";
constexpr std::string_view continuing_symbols =
    " , = : .. + - * == != < <= > >= in not and xor or if then else ";

struct ForeignOperator {
  std::string_view written;
  std::string_view meant;
};

constexpr std::array<ForeignOperator, 18> foreign_operators{{
    {"&&", "and"},
    {"&", "and"},
    {"||", "or"},
    {"|", "or"},
    {"^", "xor"},
    {"!", "not"},
    {"~", "not"},
    {"===", "=="},
    {"!==", "!="},
    {"<>", "!="},
    {"~=", "!="},
    {"=<", "<="},
    {"=>", ">="},
    {"\u2212", "-"},
    {"\u2013", "-"},
    {"\u2264", "<="},
    {"\u2265", ">="},
    {"\u2260", "!="},
}};

bool is_blank(std::string_view text) {
  // Text pasted from a web page brings no-break spaces.
  constexpr std::string_view no_break_space = "\u00A0";
  while (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
  return text.empty();
}

/// Returns whether the token stays.
bool mend_stray(Token& token, const SourceSpan& span, Diagnostics& diagnostics) {
  if (is_blank(token.text)) return false;
  if (token.text.starts_with("//")) {
    diagnostics.error(span, "'//' does not start a comment", "did you mean '#'?");
    return false;
  }
  for (const auto& [written, meant] : foreign_operators) {
    if (token.text != written) continue;
    diagnostics.error(span, fmt::format("'{}' is not an operator", written),
                      fmt::format("did you mean '{}'?", meant));
    token.kind = Kind::symbol;
    token.text = meant;
  }
  return true;
}

/// Leaves a bracket unpaired if it is never closed, so that it does not swallow the lines after it.
void pair_brackets(std::vector<Token>& tokens) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::vector<Token*> open;
  std::array<int, 3> open_of_kind{};
  for (Token& token : tokens) {
    if (token.is_one_of(" ( [ { ")) {
      open.push_back(&token);
      ++open_of_kind[openers.find(token.text)];
    } else if (token.is_one_of(" ) ] } ")) {
      const std::size_t kind = closers.find(token.text);
      while (!token.paired && open_of_kind[kind] > 0) {
        const std::size_t top = openers.find(open.back()->text);
        token.paired = open.back()->paired = top == kind;
        --open_of_kind[top];
        open.pop_back();
      }
    }
  }
}

class Arranger {
 public:
  Arranger(const std::shared_ptr<const SourceFile>& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics) {}

  void take(Token token, const Token& next) {
    if (token.kind == Kind::line_end || token.is(";")) {
      take_separator(token, next);
      return;
    }
    if (is_name_here(token, next)) token.kind = Kind::name;
    if (token.is_one_of(" ) ] } ") && token.paired) {
      close(token);
      return;
    }
    if (token.kind == Kind::end) end_statement(token);
    if (token.is_one_of(" ( [ { ")) open(token);
    if (token.is("if")) enter(Context::conditional, token);
    if (token.is("else") && innermost() == Context::conditional) contexts_.pop_back();
    arranged_.push_back(token);
  }

  std::vector<Token> finish() { return std::move(arranged_); }

 private:
  /// Only the first three end with a bracket of their own.
  enum class Context { block, list, matrix, conditional, unclosed };

  Context innermost() const { return contexts_.empty() ? Context::block : contexts_.back(); }

  Context innermost_bracket() const {
    const auto found = std::find_if(contexts_.rbegin(), contexts_.rend(),
                                    [](Context context) { return context < Context::conditional; });
    return found == contexts_.rend() ? Context::block : *found;
  }

  bool follows(std::string_view symbols) const {
    return !arranged_.empty() && arranged_.back().is_one_of(symbols);
  }

  bool at_statement_start() const {
    return arranged_.empty() || arranged_.back().kind == Kind::line_end ||
           (follows(" { ") && innermost() == Context::block);
  }

  bool is_name_here(const Token& token, const Token& next) const {
    if (token.is("until")) return !follows(" repeat ");
    if (token.is("stable")) return !follows(" until ");
    return token.is_one_of(statement_words) && (!at_statement_start() || next.is_one_of(" = , "));
  }

  void enter(Context context, const Token& token) {
    contexts_.push_back(context);
    if (std::ssize(contexts_) <= limits::nesting) return;
    diagnostics_.stop({source_, token.begin, token.end},
                      fmt::format("this is nested more than {} deep", limits::nesting),
                      "give the inner parts names of their own");
  }

  void leave_unbracketed() {
    while (innermost() >= Context::conditional) contexts_.pop_back();
  }

  void open(const Token& token) {
    // A set stands where a value is due, and a block after a whole header.
    const bool is_block = token.is("{") && !follows(continuing_symbols) && !follows(" ( [ return ");
    const Context closed = token.is("[") ? Context::matrix : Context::list;
    enter(is_block ? Context::block : token.paired ? closed : Context::unclosed, token);
  }

  void close(const Token& token) {
    leave_unbracketed();
    const Context closed = innermost();
    if (closed == Context::block) end_statement(token);
    if (closed == Context::matrix ? follows(" ; ") : follows(" , ")) arranged_.pop_back();
    if (!contexts_.empty()) contexts_.pop_back();
    arranged_.push_back(token);
    if (closed == Context::block) end_statement(token);
  }

  void take_separator(Token token, const Token& next) {
    const Context bracket = innermost_bracket();
    if (token.kind == Kind::line_end) {
      if (bracket == Context::list || next.is_one_of(" { then else ")) return;
      if (follows(continuing_symbols) && next.kind != Kind::end) return;
    }
    if (bracket == Context::block) {
      end_statement(token);
    } else if (!follows(" [ ; ")) {
      arranged_.push_back({Kind::symbol, false, token.begin, token.end, ";"});
    }
  }

  void end_statement(const Token& cause) {
    leave_unbracketed();
    if (at_statement_start()) return;
    const std::uint32_t place = cause.is_one_of(" ; } ") ? cause.begin : arranged_.back().end;
    arranged_.push_back({Kind::line_end, false, place, place, cause.is_one_of(" ; } ") ? cause.text : ""});
  }

  const std::shared_ptr<const SourceFile>& source_;
  Diagnostics& diagnostics_;
  std::vector<Context> contexts_;
  std::vector<Token> arranged_;
};

}  // namespace

bool Token::is_one_of(std::string_view symbols) const {
  if (kind != Kind::symbol || text.empty()) return false;
  for (std::size_t at = symbols.find(text); at != std::string_view::npos; at = symbols.find(text, at + 1)) {
    if (symbols[at - 1] == ' ' && symbols[at + text.size()] == ' ') return true;
  }
  return false;
}

bool Token::continues_line() const {
  return is_one_of(continuing_symbols);
}

bool is_statement_word(std::string_view word) {
  return Token{Kind::symbol, false, 0, 0, word}.is_one_of(statement_words);
}

std::vector<Token> arrange_tokens(std::vector<Token> tokens, const std::shared_ptr<const SourceFile>& source,
                                  Diagnostics& diagnostics) {
  std::size_t kept = 0;
  for (Token& token : tokens) {
    const bool blank_line =
        token.kind == Kind::line_end && kept > 0 && tokens[kept - 1].kind == Kind::line_end;
    if (blank_line) continue;
    if (token.kind != Kind::stray || mend_stray(token, {source, token.begin, token.end}, diagnostics)) {
      tokens[kept++] = token;
    }
  }
  tokens.resize(kept);
  pair_brackets(tokens);

  Arranger arranger(source, diagnostics);
  for (std::size_t i = 0; i < kept; ++i) arranger.take(tokens[i], tokens[std::min(i + 1, kept - 1)]);
  return arranger.finish();
}

std::size_t end_of_statement(const std::vector<Token>& tokens, std::size_t first) {
  int open_braces = 0;
  std::size_t at = first;
  for (; tokens[at].kind != Kind::end && (tokens[at].kind != Kind::line_end || open_braces > 0); ++at) {
    if (tokens[at].paired && tokens[at].is("{")) ++open_braces;
    if (tokens[at].paired && tokens[at].is("}")) --open_braces;
  }
  return at;
}

}  // namespace cellc::syntax

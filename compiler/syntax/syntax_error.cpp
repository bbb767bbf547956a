#include "compiler/syntax/syntax_error.hpp"

#include <fmt/core.h>

#include <optional>

#include "runtime/support/text.hpp"

namespace cellc::syntax {
namespace {

constexpr std::string_view relations = " == != < <= > >= in ";
constexpr std::string_view reserved_words = " on off not and xor or if then else in ";

constexpr const char* loop_help = "write 'repeat 10 { ... }' or 'repeat until stable { ... }'";

/// The words of a message, and the token that they are about.
struct Advice {
  std::size_t token = 0;
  std::string message;
  std::string help;
};

std::string token_in_words(const Token& token) {
  constexpr std::size_t longest = 40;
  if (token.kind == Token::Kind::end) return "the end of the file";
  if (token.kind == Token::Kind::example) return "an example";
  return token.text.empty() ? "the end of the line" : fmt::format("'{}'", token.text.substr(0, longest));
}

Advice advise_on_stray(const std::vector<Token>& tokens, std::size_t at) {
  const std::string_view text = tokens[at].text;
  if (text.starts_with('"')) return {at, "this string has no closing '\"'"};
  const std::string message = fmt::format("unexpected character '{}'", text);
  if (text == "'" || text == "\u201C" || text == "\u2018")
    return {at, message, "strings go in plain double quotes"};
  if (text == "/" && tokens[at + 1].is("*"))
    return {at, message, "a comment runs from '#' to the end of the line"};
  if (text == "/" && at > 0 && lower_case(tokens[at + 1].text).starts_with('s') &&
      tokens[at - 1].text.starts_with('B')) {
    return {at, message, "a rule string goes in double quotes: rule(x, \"B3/S23\")"};
  }
  if (text == "/" || text == "%")
    return {at, message, "there is no division: multiply the other side, or use 'in'"};
  if (text == "?") return {at, message, "did you mean 'if c then a else b'?"};
  if (text == "\\") return {at, message, "a line goes on by itself after an operator or inside parentheses"};
  const bool is_ascii = static_cast<unsigned char>(text.front()) < 0x80;
  return {at, message, is_ascii ? "" : "names are made of ASCII letters, digits and '_'"};
}

/// For `2 <= b <= 6`, the same test as a range.
std::string range_for_chain(const std::vector<Token>& tokens, const Stumble& stumble) {
  const std::size_t at = stumble.token;
  if (at >= stumble.statement + 3 && tokens[at].is_one_of(" < <= ") && tokens[at - 2].is_one_of(" < <= ")) {
    const std::optional<std::int64_t> low = parse_integer(tokens[at - 3].text);
    const std::optional<std::int64_t> high = parse_integer(tokens[at + 1].text);
    if (low && high && *low < *high && (at == 3 || !tokens[at - 4].is_one_of(" + - * "))) {
      return fmt::format("write '{} in {}..{}'", tokens[at - 1].text, *low + (tokens[at - 2].is("<") ? 1 : 0),
                         *high - (tokens[at].is("<") ? 1 : 0));
    }
  }
  return "write a range, as in 'k in 2..6', or join two comparisons with 'and'";
}

/// The innermost bracket that is open at the stumble.
std::optional<std::size_t> open_bracket(const std::vector<Token>& tokens, const Stumble& stumble) {
  int closed = 0;
  for (std::size_t at = stumble.token; at-- > stumble.statement;) {
    if (tokens[at].is_one_of(" ) ] } ")) ++closed;
    if (tokens[at].is_one_of(" ( [ { ") && closed-- == 0) return at;
  }
  return std::nullopt;
}

std::optional<Advice> advise_on_first_word(const std::vector<Token>& tokens, const Stumble& stumble) {
  const std::size_t at = stumble.statement;
  const Token& first = tokens[at];
  if (first.is_one_of(" and xor or then else + - * ") && !tokens[at + 1].is("=")) {
    return Advice{at, fmt::format("a statement cannot start with '{}'", first.text),
                  "to go on from the line above, end that line with the operator, or use parentheses"};
  }
  if (first.is("if")) return Advice{at, "'if' is not a statement", "write 'name = if c then a else b'"};
  if (first.is("repeat") && tokens[at + 1].is("{"))
    return Advice{at, "'repeat' must say how often", loop_help};
  if (first.kind != Token::Kind::name || stumble.token != at + 1) return std::nullopt;
  if (tokens[at + 1].is_one_of(" and or xor + - * ") && tokens[at + 2].is("=")) {
    return Advice{at + 1, "there is no combined assignment",
                  fmt::format("write '{0} = {0} {1} ...', inside 'repeat'", first.text, tokens[at + 1].text)};
  }
  if (first.text == "example" && tokens[at + 1].is("{")) return Advice{at + 1, "this '{' is never closed"};
  const std::string message = fmt::format("'{}' does not start a statement", first.text);
  if (first.text == "for" || first.text == "while" || first.text == "loop") {
    return Advice{at, message, loop_help};
  }
  if (first.text == "function" || first.text == "fn") return Advice{at, message, "did you mean 'def'?"};
  if (first.text == "let" || first.text == "var") return Advice{at, message, "write just 'name = ...'"};
  const std::optional<std::string> meant =
      closest_name(first.text, {"input", "output", "grow", "shrink", "repeat", "def", "return", "param",
                                "import", "boundary", "layer", "coupled", "example"});
  if (!meant || *meant == first.text) return std::nullopt;
  return Advice{at, message, fmt::format("did you mean '{}'?", *meant)};
}

/// A line that ends with an operator swallows the next statement, which is where the parser stumbles.
std::optional<Advice> advise_on_run_on(const std::vector<Token>& tokens, const Stumble& stumble,
                                       std::string_view text) {
  if (stumble.token < stumble.statement + 2) return std::nullopt;
  const Token& found = tokens[stumble.token];
  const Token& first = tokens[stumble.token - 1];
  const Token& last = tokens[stumble.token - 2];
  const bool opens_statement =
      found.is("=") || (found.kind == Token::Kind::name && is_statement_word(first.text));
  if (!opens_statement || first.kind != Token::Kind::name || !last.continues_line()) return std::nullopt;
  if (!text.substr(last.end, first.begin - last.end).contains('\n')) return std::nullopt;
  return Advice{stumble.token - 2, fmt::format("nothing follows this '{}'", last.text),
                "a line that ends with an operator or a comma goes on in the next"};
}

std::string help_for(const std::vector<Token>& tokens, const Stumble& stumble) {
  const Token& found = tokens[stumble.token];
  const Token& before = tokens[std::max<std::size_t>(stumble.token, 1) - 1];
  const std::optional<std::size_t> bracket = open_bracket(tokens, stumble);
  if (stumble.expected == "a number" || (stumble.expected == "']'" && found.kind == Token::Kind::name)) {
    return "a matrix holds signed numbers, with ';' between its rows: [1 2 1; 0 0 0; -1 -2 -1]";
  }
  if (found.is("if") && stumble.expected != "a value") return "write 'if c then a else b'";
  if (found.text == "boundary" && stumble.expected == "'}'") return "in a layer, write 'boundary = ...'";
  if (before.text == "NOT" || before.text == "Not") return "did you mean 'not'?";
  if (found.text == "nand" || found.text == "nor")
    return fmt::format("write 'not (a {} b)'", found.text.substr(1));
  if (stumble.expected == "a direction or [dx, dy]" && found.kind == Token::Kind::integer) {
    return "braces hold integers only after 'in'";
  }
  if (stumble.expected == "a value" && found.is_one_of(" not if ")) {
    return fmt::format("put this '{}' and what it governs in parentheses", found.text);
  }
  if (found.is("==") && stumble.expected == "'='") return "'==' compares, and '=' sets a name";
  if (found.is("=") && bracket && tokens[*bracket].is("(")) {
    return "write 'name: value' for a named argument, and '==' to compare";
  }
  if (found.is("=") && stumble.expected != "a value") return "to compare, write '=='";
  if (stumble.expected == "'else'") return "every 'if' needs an 'else': each cell must get a value";
  if (stumble.expected == "'..'" ||
      (found.is(",") && bracket && *bracket > 0 && tokens[*bracket - 1].is("in")))
    return "write a range, as in 'k in 2..6', or a set, as in 'k in {2, 3}'";
  if (found.is("not") && tokens[stumble.token + 1].is("in")) return "write 'not k in ...'";
  if (found.kind != Token::Kind::name) return "";
  if (before.is("import")) return fmt::format("write 'import \"{}.ca\"'", found.text);
  return suggest_name(found.text, {"and", "or", "xor", "then", "else", "stable"});
}

Advice advise(const std::vector<Token>& tokens, const Stumble& stumble) {
  const std::size_t at = stumble.token;
  const Token& found = tokens[at];
  if (found.kind == Token::Kind::stray) return advise_on_stray(tokens, at);
  if (std::optional<Advice> advice = advise_on_first_word(tokens, stumble)) return *advice;
  if (found.is_one_of(" ) ] } ") && !found.paired)
    return {at, fmt::format("this '{}' closes nothing", found.text)};

  const std::optional<std::size_t> bracket = open_bracket(tokens, stumble);
  const bool at_end = found.kind == Token::Kind::line_end || found.kind == Token::Kind::end;
  if (at_end && bracket && !tokens[*bracket].paired) {
    return {*bracket, fmt::format("this '{}' is never closed", tokens[*bracket].text)};
  }
  const bool wants_name = stumble.expected == "a name" || stumble.expected == "a statement";
  if (wants_name && found.is_one_of(reserved_words)) {
    return {at, fmt::format("'{}' is a word of the language, and cannot be a name", found.text)};
  }
  const bool after_value = !stumble.expected.starts_with("a ") && stumble.expected != "'='";
  for (std::size_t i = stumble.statement; i < at && after_value && found.is_one_of(relations); ++i) {
    if (tokens[i].is_one_of(relations))
      return {at, "comparisons do not chain", range_for_chain(tokens, stumble)};
  }
  return {at, fmt::format("expected {}, but found {}", stumble.expected, token_in_words(found)),
          help_for(tokens, stumble)};
}

}  // namespace

Diagnostic explain_stumble(const Stumble& stumble, const std::vector<Token>& tokens,
                           const std::shared_ptr<const SourceFile>& source) {
  Advice advice = advise_on_run_on(tokens, stumble, source->text).value_or(advise(tokens, stumble));
  const Token& token = tokens[advice.token];
  return {
      .span = {source, token.begin, token.end}, .message = std::move(advice.message), .help = advice.help};
}

void add_lost_names(const Stumble& stumble, const std::vector<Token>& tokens, std::set<std::string>& names) {
  bool in_value = false;
  const std::size_t end = std::max(end_of_statement(tokens, stumble.statement), stumble.token);
  for (std::size_t at = stumble.statement; at < end; ++at) {
    if (tokens[at].is("=") || tokens[at].kind == Token::Kind::line_end) in_value = tokens[at].is("=");
    const bool is_set = !in_value || tokens[at + 1].is("=");
    if (tokens[at].kind == Token::Kind::name && is_set) names.emplace(tokens[at].text);
  }
}

}  // namespace cellc::syntax

#include "compiler/syntax/parser.hpp"

#include <fmt/core.h>

#include "compiler/syntax/rule_text.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

syntax::File parse_text(const std::string& text) {
  Diagnostics diagnostics;
  syntax::File file = syntax::parse(accept_rule_text({"t.ca", text}), diagnostics);
  diagnostics.finish();
  return file;
}

/// The expression's own text, with brackets round each part that has parts.
std::string bracketed(const syntax::Expression& expression) {
  const std::string& text = expression.span.file->text;
  std::string shown;
  std::size_t at = expression.span.begin;
  for (const syntax::Expression& operand : expression.operands) {
    shown += text.substr(at, operand.span.begin - at);
    shown += operand.operands.empty() ? bracketed(operand) : "<" + bracketed(operand) + ">";
    at = operand.span.end;
  }
  return shown + text.substr(at, expression.span.end - at);
}

syntax::Expression parse_value(const std::string& text) {
  return std::get<syntax::Assignment>(parse_text("x = " + text).statements.at(0).form).values.at(0);
}

/// "column: message; help" for each error, a line each.
std::string syntax_errors(const std::string& text) {
  std::string found;
  try {
    parse_text(text);
  } catch (const SourceError& error) {
    for (const Diagnostic& one : error.diagnostics()) {
      const std::size_t line_start = text.substr(0, one.span.begin).rfind('\n') + 1;
      found += fmt::format("{}{}: {}{}{}", found.empty() ? "" : "\n", one.span.begin - line_start + 1,
                           one.message, one.help.empty() ? "" : "; ", one.help);
    }
  }
  return found;
}

void check_syntax_errors(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& one : cases) CHECK(syntax_errors(one.first) == std::string(one.second));
}

}  // namespace

TEST_CASE("operators bind from shifts, the tightest, to 'if', the loosest") {
  CHECK(bracketed(parse_value("a or b xor c and not d")) == "a or <b xor <c and <not d>>>");
  CHECK(bracketed(parse_value("not a and b xor c or d")) == "<<<not a> and b> xor c> or d");
  CHECK(bracketed(parse_value("not k + 2 * -a.n == 3")) == "not <<k + <2 * <-<a.n>>>> == 3>");
  CHECK(bracketed(parse_value("not k in 1..j + 1 and a")) == "<not <k in 1..<j + 1>>> and a");
  CHECK(bracketed(parse_value("if a or b then c else d or e")) == "if <a or b> then c else <d or e>");
  CHECK(bracketed(parse_value("if a then b else if c then d else e")) ==
        "if a then b else if c then d else e");
}

TEST_CASE("a statement ends at a line end or ';', unless it plainly goes on") {
  CHECK(parse_text("a = b; c = d\n\n;e = f;").statements.size() == 3);
  for (const char* text :
       {"x = a and # why\n\n b", "x = (a\n and b)", "x = f(a,\n b,\n)", "x = any(a, {n,\n e\n})",
        "x = k in {2\n, 3}", "x, y = a,\n b", "x =\n a", "x = if a\n then b\n else c", "input a,\n b",
        "repeat 3\n{\n x = a\n}", "def f(x) { y = x; return y }", "x = a\u00A0or b"}) {
    CHECK_MESSAGE(parse_text(text).statements.size() == 1, std::string(text));
  }
}

TEST_CASE("a matrix holds signed literals, and a line end in it parts two rows") {
  const std::vector<std::vector<double>> rows{{1, -2, 0.5}, {-1, 3, 100}};
  for (const char* text :
       {"[1 -2 .5; -1 +3 1e2]", "[\n  1 -2 0.5  # north\n -1  3 100\n]", "[1, -2, 0.5;\n-1, 3, 100;]"}) {
    CHECK(std::get<syntax::Weights>(parse_value(text).form).rows == rows);
  }
}

TEST_CASE("compass words and most keywords are free to be names") {
  for (const char* name :
       {"e", "n", "input", "output", "layer", "boundary", "stable", "until", "example", "grow"}) {
    const syntax::File file = parse_text(fmt::format("{0} = {0}.e or any({0}, {{n, e}})", name));
    CHECK(std::get<syntax::Assignment>(file.statements.at(0).form).names.at(0).text == name);
  }
}

TEST_CASE("other languages' habits get the spelling that was meant") {
  check_syntax_errors({
      {"x = a && !b || c",
       "7: '&&' is not an operator; did you mean 'and'?\n10: '!' is not an operator; did you mean 'not'?\n"
       "13: '||' is not an operator; did you mean 'or'?"},
      {"x = a ^ b", "7: '^' is not an operator; did you mean 'xor'?"},
      {"x = k \u2264 3", "7: '\u2264' is not an operator; did you mean '<='?"},
      {"x = a // why", "7: '//' does not start a comment; did you mean '#'?"},
      {"/* why */", "1: unexpected character '/'; a comment runs from '#' to the end of the line"},
      {"x = a AND b", "7: expected the end of the statement, but found 'AND'; did you mean 'and'?"},
      {"x = NOT a", "9: expected the end of the statement, but found 'a'; did you mean 'not'?"},
      {"x = a nor b", "7: expected the end of the statement, but found 'nor'; write 'not (a or b)'"},
      {"x = a ? b : c", "7: unexpected character '?'; did you mean 'if c then a else b'?"},
      {"x = b if a else c",
       "7: expected the end of the statement, but found 'if'; write 'if c then a else b'"},
      {"x = k % 2",
       "7: unexpected character '%'; there is no division: multiply the other side, or use 'in'"},
      {"x = f('1')", "7: unexpected character '''; strings go in plain double quotes"},
      {"x = f(a, B3/S23)",
       "12: unexpected character '/'; a rule string goes in double quotes: rule(x, \"B3/S23\")"},
      {"x = a \\",
       "7: unexpected character '\\'; a line goes on by itself after an operator or inside parentheses"},
      {"x = \u00E4", "5: unexpected character '\u00E4'; names are made of ASCII letters, digits and '_'"},
      {"x += a", "3: there is no combined assignment; write 'x = x + ...', inside 'repeat'"},
      {"while a { }",
       "1: 'while' does not start a statement; write 'repeat 10 { ... }' or 'repeat until stable { ... }'"},
      {"let x = a", "1: 'let' does not start a statement; write just 'name = ...'"},
      {"function f(x) = x", "1: 'function' does not start a statement; did you mean 'def'?"},
      {"ouput x", "1: 'ouput' does not start a statement; did you mean 'output'?"},
      {"if a then x = b", "1: 'if' is not a statement; write 'name = if c then a else b'"},
      {"x = f(a, rotate=4)",
       "16: expected ')', but found '='; write 'name: value' for a named argument, and '==' to compare"},
      {"x = k not in {2}", "7: expected the end of the statement, but found 'not'; write 'not k in ...'"},
      {"x = k in (2, 3)",
       "12: expected ')', but found ','; write a range, as in 'k in 2..6', or a set, as in 'k in {2, 3}'"},
      {"x = [[1, 2, 1]]",
       "6: expected a number, but found '['; a matrix holds signed numbers, with ';' between its rows: "
       "[1 2 1; 0 0 0; -1 -2 -1]"},
  });
}

TEST_CASE("each syntax error says where, and what was expected") {
  check_syntax_errors({
      {"x = 2 <= b <= 6", "12: comparisons do not chain; write 'b in 2..6'"},
      {"x = 2 < b < 6", "11: comparisons do not chain; write 'b in 3..5'"},
      {"x = a == b == c",
       "12: comparisons do not chain; write a range, as in 'k in 2..6', or join two comparisons with 'and'"},
      {"x = (a or b\ny = a", "5: this '(' is never closed"},
      {"repeat 3 {\nx = a\n", "10: this '{' is never closed"},
      {"example {\n a b\n", "9: this '{' is never closed"},
      {"x = a)", "6: this ')' closes nothing"},
      {"x = f(\"01", "7: this string has no closing '\"'"},
      {"x = a and\ny = b",
       "7: nothing follows this 'and'; a line that ends with an operator or a comma goes on in the next"},
      {"input a,\noutput a",
       "8: nothing follows this ','; a line that ends with an operator or a comma goes on in the next"},
      {"x = a\n  or b",
       "3: a statement cannot start with 'or'; to go on from the line above, end that line with the "
       "operator, "
       "or use parentheses"},
      {"x = a and", "10: expected a value, but found the end of the line"},
      {"x = a.", "7: expected a direction, but found the end of the line"},
      {"x = if a then b",
       "16: expected 'else', but found the end of the line; every 'if' needs an 'else': each cell must get a "
       "value"},
      {"x = 1 + not a",
       "9: expected a value, but found 'not'; put this 'not' and what it governs in parentheses"},
      {"x == a", "3: expected '=', but found '=='; '==' compares, and '=' sets a name"},
      {"x = k = 3", "7: expected the end of the statement, but found '='; to compare, write '=='"},
      {"x = f({1})",
       "8: expected a direction or [dx, dy], but found '1'; braces hold integers only after 'in'"},
      {"input on", "7: 'on' is a word of the language, and cannot be a name"},
      {"repeat { x = a }",
       "1: 'repeat' must say how often; write 'repeat 10 { ... }' or 'repeat until stable { ... }'"},
      {"def f(x): x", "9: expected '=' or '{', but found ':'"},
      {"boundary 0", "10: expected 'off', 'on', 'wrap' or 'copy', but found '0'"},
      {"import thin", "8: expected a string in double quotes, but found 'thin'; write 'import \"thin.ca\"'"},
      {"layer y { boundary on }",
       "11: expected '}', but found 'boundary'; in a layer, write 'boundary = ...'"},
      {"x = 99999999999999999999", "5: this number is out of range"},
      {"x = [1e999]", "6: this number is out of range"},
  });
}

TEST_CASE("a mistake spoils only its own statement, in a block too") {
  CHECK(syntax_errors("x = a b\nrepeat 2 {\n y = \"\n z = a\n w = )\n}\nv = a\nu = 1 2") ==
        "7: expected the end of the statement, but found 'b'\n6: this string has no closing '\"'\n"
        "6: this ')' closes nothing\n7: expected the end of the statement, but found '2'");
}

TEST_CASE("nesting works up to its limit and stops past it") {
  const auto nested = [](int depth, const std::string& open, const std::string& close) {
    std::string text = "x = ";
    for (int i = 0; i < depth; ++i) text += open;
    text += "a";
    for (int i = 0; i < depth; ++i) text += close;
    return syntax_errors(text);
  };
  CHECK(nested(256, "(", ")").empty());
  CHECK(nested(50'000, "(", ")") ==
        "261: this is nested more than 256 deep; give the inner parts names of their own");
  CHECK_CONTAINS(nested(300, "if a then ", " else a"), "nested more than 256 deep");
  CHECK(nested(5'000, "if a then a else ", "").empty());
  CHECK(nested(5'000, "not ", " or a").empty());
}

TEST_CASE("a file that is too long, or no rule at all, is given up on") {
  CHECK(parse_text(std::string(1 << 20, '#')).statements.empty());
  CHECK(message_of<InputError>([] { parse_text(std::string((1 << 20) + 1, '#')); }) ==
        "t.ca: this rule file is over the limit of 1 MB");
  CHECK_CONTAINS(syntax_errors(std::string(2'000, '!')), "too many errors; giving up");
}

}  // namespace cellc

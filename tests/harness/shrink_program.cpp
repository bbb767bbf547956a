#include "tests/harness/shrink_program.hpp"

#include <algorithm>
#include <vector>

#include "compiler/lowering/lower.hpp"
#include "compiler/syntax/parser.hpp"
#include "runtime/support/overloaded.hpp"

namespace cellc {
namespace {

/// The programs that are one edit away from a given one.
class SmallerPrograms {
 public:
  explicit SmallerPrograms(const std::string& program) : program_(program) {
    Diagnostics diagnostics;
    take(syntax::parse(std::make_shared<SourceFile>(SourceFile{"", program}), diagnostics).statements);
    std::ranges::stable_sort(found, [](auto& a, auto& b) { return a.size() < b.size(); });
  }

  std::vector<std::string> found;  ///< The shortest first.

 private:
  void replace(std::size_t begin, std::size_t end, const std::string& text) {
    if (text.size() < end - begin) found.push_back(program_.substr(0, begin) + text + program_.substr(end));
  }

  void take(const syntax::Block& block) {
    for (const syntax::Statement& statement : block) {
      if (!std::holds_alternative<syntax::Inputs>(statement.form)) drop(statement.span.begin);
      std::visit(Overloaded{
                     [&](const syntax::Assignment& assignment) { take(assignment.values); },
                     [&](const syntax::Return& result) { take(result.values); },
                     [&](const syntax::FixedPoint& fixed_point) { take(fixed_point.body); },
                     [&](const syntax::Repeat& repeat) { take(repeat.body); },
                     [&](const syntax::Definition& definition) { take(definition.body); },
                     [](const auto&) {},
                 },
                 statement.form);
    }
  }

  /// Drops the statement that starts here, with its block if it has one.
  void drop(std::size_t begin) {
    std::size_t end = begin;
    for (int open = 0; end < program_.size() && (program_[end] != '\n' || open > 0); ++end) {
      open += program_[end] == '{' ? 1 : program_[end] == '}' ? -1 : 0;
    }
    replace(program_.rfind('\n', begin) + 1, std::min(end + 1, program_.size()), "");
  }

  void take(const std::vector<syntax::Expression>& expressions) {
    for (const syntax::Expression& expression : expressions) take(expression);
  }

  void take(const syntax::Expression& whole) {
    take(whole.operands);
    for (const syntax::Expression& part : whole.operands) {
      const std::string text = program_.substr(part.span.begin, part.span.end - part.span.begin);
      replace(whole.span.begin, whole.span.end, part.operands.empty() ? text : "(" + text + ")");
    }
    replace(whole.span.begin, whole.span.end, "a");
    const std::size_t begin = whole.span.begin;
    const std::size_t end = whole.span.end;
    if (program_[begin - 1] == '(' && program_[end] == ')') {
      replace(begin - 1, end + 1, program_.substr(begin, end - begin));
    }
  }

  const std::string& program_;
};

bool is_valid_program(const std::string& program) {
  try {
    lower_rule({"shrunk.ca", program});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::string shrink_program(std::string program, const std::function<bool(const std::string&)>& fails) {
  for (;;) {
    const std::vector<std::string> candidates = SmallerPrograms(program).found;
    const auto smaller = std::ranges::find_if(candidates, [&](const std::string& candidate) {
      return is_valid_program(candidate) && fails(candidate);
    });
    if (smaller == candidates.end()) return program;
    program = *smaller;
  }
}

}  // namespace cellc

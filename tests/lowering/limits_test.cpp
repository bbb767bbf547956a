#include <fmt/core.h>

#include "tests/lowering/rule_text.hpp"

namespace cellc {
namespace {

/// f0 is `innermost`, and each later function is `step` with the one before it for '@'.
std::string tower_of_functions(int levels, const std::string& innermost, const std::string& step) {
  std::string text = "def f0(y) = " + innermost + "\n";
  for (int level = 1; level <= levels; ++level) {
    text += fmt::format("def f{}(y) = ", level);
    for (const char letter : step)
      text += letter == '@' ? fmt::format("f{}", level - 1) : std::string(1, letter);
    text += "\n";
  }
  return text + fmt::format("x = f{}(a)", levels);
}

}  // namespace

TEST_CASE("a radius may be 32 and no more") {
  const std::string too_wide = "a radius of 33 is over the limit of 32";
  check_complaints({
      {"x = a[32, -32] or count(a, square(32)) > 9 or match(a, \"" + std::string(65, '1') + "\")", ""},
      {"x = a[0, -33]", too_wide},
      {"x = any(a, disk(33))", too_wide},
      {"x = match(a, \"" + std::string(67, '1') + "\")", too_wide},
  });
}

TEST_CASE("a function cannot call itself") {
  const std::string help =
      "; functions are expanded when the rule is compiled; iterate with 'repeat' or 'grow'";
  check_complaints({
      {"def f(y) = f(y.n); x = f(a)", "'f' calls itself" + help},
      {"def f(y) = g(y); def g(y) = h(y); def h(y) = f(y); x = g(a)",
       "'f' calls itself, through 'g' and 'h'" + help},
      {"def f(y = f()) = y; x = f()", "'f' calls itself" + help},
  });
}

TEST_CASE("expansion is measured before it is done") {
  const std::string too_many =
      "the rule expands to more than a million operations; each call copies its function; 'repeat' runs one "
      "copy many times";
  std::string deep = "@(y)";
  for (int i = 0; i < 200; ++i) deep = fmt::format("({} xor y).n", deep);
  check_complaints({
      {tower_of_functions(60, "y.n xor y", "@(@(y))"), too_many},
      {tower_of_functions(60, "y", "@(@(y))"), too_many},
      {tower_of_functions(12, "count(y, square(32)) > 9", "@(@(y))"), too_many},
      {tower_of_functions(19, "rule(y, \"B3/S23\")", "@(@(y))"), too_many},
      {tower_of_functions(10, "y.n xor y", "@(@(y))"), ""},
      {tower_of_functions(255, "y.n", "@(y)"), ""},
      {tower_of_functions(256, "y.n", "@(y)"), "calls are nested more than 256 deep"},
      {tower_of_functions(20, "y", deep), "with its calls expanded, this is nested more than 256 deep"},
  });
}

}  // namespace cellc

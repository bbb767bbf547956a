#include <fmt/core.h>

#include "tests/lowering/rule_text.hpp"

namespace cellc {

TEST_CASE("every mistake in a file is reported at once, in order, and none twice") {
  const std::string text =
      "input image\nk = count(imgae, moore)\nx = k > 2 && image\ny = (x\nz = y or x\noutput w = z.up\n";
  CHECK(message_of<SourceError>([&] { lower_rule({"t.ca", text}); }) ==
        "t.ca:2:11: error: unknown name 'imgae'\n"
        "  2 | k = count(imgae, moore)\n"
        "    |           ^~~~~\n"
        "help: did you mean 'image'?\n"
        "t.ca:3:11: error: '&&' is not an operator\n"
        "  3 | x = k > 2 && image\n"
        "    |           ^~\n"
        "help: did you mean 'and'?\n"
        "t.ca:4:5: error: this '(' is never closed\n"
        "  4 | y = (x\n"
        "    |     ^\n"
        "t.ca:6:14: error: 'up' is not a direction\n"
        "  6 | output w = z.up\n"
        "    |              ^~\n"
        "help: did you mean 'n'?");
}

TEST_CASE("mistakes with names") {
  check_complaints({
      {"x = true", "unknown name 'true'; did you mean 'on'?"},
      {"x = False", "unknown name 'False'; did you mean 'off'?"},
      {"x = any(a, von_neumann)", "unknown name 'von_neumann'; did you mean 'vonneumann'?"},
      {"x = any(a, n)", "unknown name 'n'; as a direction, it goes after '.' or in braces: '{n}'"},
      {"x = any(a, square)", "'square' is a function; call it, as in 'square(...)'"},
      {"x = a.north_east", "'north_east' is not a direction; did you mean 'ne'?"},
      {"x = a.q",
       "'q' is not a direction; the directions are n, ne, e, se, s, sw, w, nw and c; or write [dx, dy]"},
      {"x = a(b)", "'a' is not a function"},
      {"x = cuont(a, moore) > 1", "unknown function 'cuont'; did you mean 'count'?"},
      {"x = thin(a)", "unknown function 'thin'; the library has a rule of that name: import \"thin.ca\""},
      {"x = x.n",
       "'x' is used in its own definition; for a plane that feeds on itself, write 'grow x = ...'"},
      {"x = y\ny = a", "'y' is used before it is set, on line 3"},
      {"param k = j; param j = 1; x = a", "'j' is used before it is set"},
      {"x = a\nx = b",
       "'x' is already set, on line 2; a name is set once, except in 'repeat'; choose another"},
      {"param k = 1; k = 2; x = a", "'k' is a param, and cannot be set again"},
      {"x, y = a", "2 names cannot take 1 value"},
      {"x, x = a, b", "'x' is set twice in one statement"},
      {"output x = a", "'x' is already an output"},
      {"x = a; input c: grey", "an input is 'binary' or 'gray', not 'grey'; did you mean 'gray'?"},
  });
  CHECK(complaints_about({"t.ca", "# Nothing."}) ==
        "the rule has no input; declare one, as in 'input image'\nthe rule has no output; name one, as in "
        "'output result = ...'");
}

TEST_CASE("mistakes with types") {
  check_complaints({
      {"x = count(a, moore) and b",
       "expected a plane, but this is an integer for each cell; compare it to get a plane, as in 'k > 0'"},
      {"x = a or 1", "expected a plane, but this is an integer; the constant planes are 'on' and 'off'"},
      {"x = not moore", "expected a plane, but this is a neighbourhood"},
      {"input g: gray; x = g > 0",
       "expected an integer, but this is a gray input; only hand-written layers read a gray input"},
      {"x = a > 0.5",
       "expected an integer, but this is a decimal number; only hand-written layers take decimals"},
      {"x = a * 0.5 > 1",
       "expected a number, but this is a plane; decimals go only with other numbers, in the settings of a "
       "hand-written layer"},
      {"x = any(a, b)",
       "expected a neighbourhood, but this is a plane; write 'moore', 'square(2)', '{n, e}' or the like"},
      {"x = any(a, moore + {c})",
       "expected an integer, but this is a neighbourhood; to join neighbourhoods, list them in braces: "
       "'{moore, c}'"},
      {"x = any(a, if b then moore else hex)",
       "a choice between neighbourhoods must be the same in every cell; choose between the planes that they "
       "give instead"},
      {"x = a[b, 0]", "expected a constant integer, but this is a plane"},
      {"x = match(a, 1)", "expected a string in double quotes, but this is an integer"},
      {"x = sum(a, moore) > 1",
       "expected a matrix, but this is a neighbourhood; write it as in '[1 2 1; 2 4 2; 1 2 1]'"},
      {"k = count(a, moore); x = k * k > 9", "one side of '*' must be a constant or a plane"},
      {"x = 1000000000 * 1000000000 * a > 1", "this integer can be over the limit of 10^15"},
  });
}

TEST_CASE("mistakes in calls") {
  const std::string usage = "; it is called as 'any(plane, neighbourhood)'";
  check_complaints({
      {"x = any(a)", "'any' needs its argument 'neighbourhood'" + usage},
      {"x = any(a, moore, b)", "'any' takes 2 arguments, but is given 3" + usage},
      {"x = any(plane: a, moore)", "an argument without a name cannot follow one with a name" + usage},
      {"x = any(a, plane: a)", "the argument 'plane' is given twice"},
      {"x = propagate(form: a, along: moore)",
       "'propagate' has no argument called 'form'; did you mean 'from'?"},
      {"x = any(a, disk(-1))", "a radius cannot be negative"},
      {"x = sum(a, [1 2; 3 4]) > 1",
       "a matrix must have odd sides, but this one is 2x2; it lies centred over the cell, so pad it"},
      {"x = sum(a, [0.5]) > 1",
       "the weights of 'sum' are integers, but one is 0.5; scale the weights and the threshold together"},
      {"x = match(a, \"010/1/010\")", "row 2 of this mask is 1 wide, but row 1 is 3 wide"},
      {"x = match(a, \"0x0\")",
       "a mask cannot hold 'x'; write 1 for on, 0 for off, '.' for either, and '/' between rows"},
      {"x = match(a, \"1\", rotate: 90)",
       "'rotate' is 4 or 8, not 90; it counts the turned copies: 4 for quarter turns, 8 for eighths"},
      {"x = match(a, \"1\", mirror: b)", "expected 'on' or 'off', but this is a plane"},
      {"x = rule(a, \"B9\")", "the rule 'B9': a cell has 8 neighbours, not 9"},
      {"x = rule(a, \"B3:T8,8\")",
       "in a rule file, a rule string cannot name a grid; leave out the part from ':', and write 'boundary "
       "wrap'"},
  });
}

TEST_CASE("mistakes in functions and loops") {
  check_complaints({
      {"def f(y) = not y\nx = f(1)",
       "expected a plane, but this is an integer; in the call of 'f' at t.ca:3; the constant planes are 'on' "
       "and 'off'"},
      {"def unused(y) = z; x = a", "unknown name 'z'"},
      {"def f(y) { z = y }; x = f(a)", "'f' returns nothing; end it with 'return ...'"},
      {"def f(y, y) = y; x = f(a, b)", "there are two arguments called 'y'"},
      {"def f(y) = y\ndef f(y) = y; x = a", "'f' is already defined, on line 2"},
      {"def f(y) { return y; z = y }; x = a", "this comes after 'return', and would never run"},
      {"def f(y) { repeat 2 { return y }; return y }; x = a", "'return' cannot stand inside 'repeat'"},
      {"x = a; return x", "'return' belongs in a 'def'; a file's results are named by 'output'"},
      {"x = a; repeat 2 { param k = 1 }",
       "'param' cannot stand inside a block; move it to the top level of the file"},
      {"x = a; repeat -1 { x = b }", "a block cannot run -1 times"},
      {"repeat 2 { x = a }",
       "'x' belongs to one pass of the 'repeat' that sets it, on line 2; set it before the block as well, "
       "and the block will update it"},
      {"x = a; k = 1; repeat 2 { k = 2 }",
       "expected a plane, but this is an integer; 'repeat' can update only planes; use a new name, which "
       "belongs to the pass"},
  });
}

TEST_CASE("mistakes with the boundary") {
  check_complaints({
      {"boundary torus; x = a",
       "the boundary is 'off', 'on', 'wrap' or 'copy', not 'torus'; did you mean 'wrap'?"},
      {"boundary on; boundary on; x = a", "the boundary is already chosen; it holds for the whole file"},
      {"boundary = on; x = a", "the boundary is chosen without '='; write 'boundary on'"},
      {"boundary copy; x = outside.e",
       "there is no 'outside' under 'boundary copy'; it needs 'boundary off' or 'boundary on'"},
  });
}

TEST_CASE("a fixed point that is not monotone is shown a neighbourhood where it is not") {
  const auto falls = [](const std::string& note) {
    return fmt::format(
        "'x' must only gain from its neighbours; {}, it stays off; for a rule that depends on the order of "
        "events, use 'repeat until stable'",
        note);
  };
  const std::string still_moving =
      " cannot read 'x' while that is still being worked out; only neighbourhood logic may feed back "
      "in 'grow' and 'shrink'; use 'repeat until stable'";
  check_complaints({
      {"grow x = a or count(x, moore) == 1", falls("with x.n on, the cell turns on; with x.n and x.e on")},
      {"shrink x = not x[2, 0]", falls("with nothing on, the cell turns on; with x[2, 0] on")},
      {"grow x = a and not x.e", falls("with a on, the cell turns on; with a and x.e on")},
      {"grow x = propagate(from: x, along: moore)", "'propagate'" + still_moving},
      {"def f(y) { repeat 2 { y = y.n }; return y }; grow x = f(x)",
       "'repeat' cannot read 'x' while that is still being worked out; in the call of 'f' at t.ca:2; only "
       "neighbourhood logic "
       "may feed back in 'grow' and 'shrink'; use 'repeat until stable'"},
      {"grow x = count(x, square(30)) in {1000, 2000}",
       "this is too intricate to show that 'x' only gains from its neighbours; write it with 'and', 'or', "
       "'any', 'all' and '>=', "
       "or use 'repeat until stable'"},
  });
}

TEST_CASE("mistakes in examples") {
  check_complaints({
      {"x = a; example { # why\n a b -> x # names\n #. .. #. }", ""},
      {"x = a; example { a b x }",
       "this example has no pictures; write a line of names, and under it their pictures side by side"},
      {"x = a; example { a b x\n # # }", "this line has 2 pictures, but the example names 3"},
      {"x = a; example { a b x\n # ## # }", "this row is 2 wide, but the example's first is 1 wide"},
      {"x = a; example { a b x\n # o # }", "a picture cannot hold 'o'; draw with '.' (off) and '#' (on)"},
      {"x = a; example { a b result\n # # # }", "'result' is neither an input nor an output"},
      {"x = a; example { a a x\n # # # }", "this example already shows 'a'"},
      {"x = a; example { a x\n # # }", "this example lacks the input 'b'"},
      {"x = a; example { a b\n # # }", "this example shows no output"},
  });
}

TEST_CASE("warnings") {
  check_complaints({
      {"x = a; y = b; _z = b", "warning: 'y' is never used"},
      {"x = a; input c", "warning: 'c' is never used"},
      {"x = a; repeat 2 { _y = a }",
       "warning: this block changes nothing; it updates only planes that were set before it"},
      {"x = count(a, moore) in 5..2", "warning: this range is empty; did you mean '2..5'?"},
  });
}

}  // namespace cellc

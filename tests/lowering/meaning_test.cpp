#include "compiler/lowering/lower_notation.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/support/files.hpp"
#include "tests/lowering/rule_text.hpp"

namespace cellc {
namespace {

std::string value_on(const std::string& expression, std::string_view picture,
                     const std::string& boundary = "off") {
  return outputs_of("boundary " + boundary + "\ninput x\noutput y = " + expression, picture);
}

}  // namespace

TEST_CASE("a shift reads its neighbour, with dx east and dy south") {
  CHECK(value_on("x.n", ".../.#./...") == ".../.../.#.");
  CHECK(value_on("x.se", ".../.#./...") == "#../.../...");
  CHECK(value_on("x[2, -1]", "..#/.../...") == ".../#../...");
  CHECK(value_on("any(x, {e})", "..#..") == ".#...");
  CHECK(value_on("any(x, -{e, [2, 0]})", "..#..") == "...##");
  CHECK(value_on("any(x, {hex, c})", ".../.#./...") == "##./###/.##");
  CHECK(value_on("sum(x, [0 0 2; 0 0 0; 0 0 0]) == 2", ".../.#./...") == ".../.../#..");
}

TEST_CASE("a plane's edge value is its expression on the edge values that it reads") {
  CHECK(value_on("(not x).w", "###") == "#..");
  CHECK(value_on("x.w", "...", "on") == "#..");
  CHECK(value_on("x.n.s", "#/#/#") == "#/#/.");
  CHECK(value_on("x.e.w", "#..", "copy") == "...");
  CHECK(value_on("x.e.w", "#..", "wrap") == "#..");
  CHECK(value_on("outside.e or x", "#../...") == "#.#/..#");
  CHECK(value_on("(count(x, moore) == 0).w", "###") == "#..");
  CHECK(outputs_of("input x; shrink p = x or p.w; output p", "...") == "###");
  CHECK(outputs_of("input x; grow p = not x or p.w; output q = p.w", "###") == "###");
  CHECK(outputs_of("input x; repeat 1 { x = not x }; output y = x.w", "...") == ".##");
}

TEST_CASE("propagation enters from beyond the edge only by 'outside'") {
  CHECK(value_on("propagate(from: x, along: {e})", ".#..") == ".###");
  CHECK(value_on("propagate(from: x, along: {e})", ".#..", "on") == ".###");
  CHECK(value_on("propagate(from: x, along: {e})", ".#..", "wrap") == "####");
  CHECK(value_on("propagate(from: outside, through: x, along: {e})", "##.#") == "##..");
  CHECK(value_on("propagate(from: outside or x.w, through: not x, along: {e})", ".#..") == "#.##");
  CHECK(value_on("propagate(from: outside and on, through: x, along: {e})", "##.#") == "....");
  CHECK(value_on("propagate(from: x.e, through: x, along: {w})", "#.#.") == "....");
}

TEST_CASE("a mask may be turned and mirrored") {
  CHECK(value_on("match(x, \"1.0\")", "##..") == ".##.");
  CHECK(value_on("match(x, \"1.0\", mirror: on)", ".#..") == "#.#.");
  CHECK(value_on("match(x, \".1./.../...\", rotate: 4)", ".../.#./...") == ".#./#.#/.#.");
  CHECK(value_on("match(x, \".1./.../...\", rotate: 8)", ".../.#./...") == "###/#.#/###");
  CHECK(value_on("match(x, \"1....\", rotate: 8)", "...../...../..#../...../.....") ==
        "#.#.#/...../#...#/...../#.#.#");
}

TEST_CASE("statements in a loop run in order, and a list of names changes together") {
  CHECK(outputs_of("input a, b; repeat 1 { a = b; b = a }; output a, b", "#. .#") == ".# .#");
  CHECK(outputs_of("input a, b; repeat 3 { a, b = b, a }; output a, b", "#. .#") == ".# #.");
  CHECK(outputs_of("input a; repeat 2 { repeat 2 { a = a.w }; t = a.e; a = t }; output a", "#.....") ==
        "..#...");
  CHECK(outputs_of("input a; repeat 0 { a = not a }; output a", "#.") == "#.");
  CHECK(outputs_of("input a; repeat until stable { a = not a; a = not a }; output a", "#.") == "#.");
}

TEST_CASE("a function takes any kind of value, and may give several") {
  CHECK(outputs_of("def f(x, N = {w}, k = 1) = count(x, N) >= k\n"
                   "input a; output p = f(a); output q = f(a, k: 2, N: {e, w})",
                   "#.#.") == ".#.# .#..");
  CHECK(outputs_of("def both(x) { y = x.w; return x, y }\ninput a; output p, q = both(a)", "#.") == "#. .#");
  CHECK(outputs_of("input a; output p = f(a.w)\ndef f(x) = x or a", "#..") == "##.");
  CHECK(outputs_of("param k = 1; input a; output p = any(a, if k > 0 then {w} else {e})", ".#.") == "..#");
}

TEST_CASE("options take the place of the file's params and boundary") {
  const SourceFile source{
      "t.ca", "param k = 1\nparam j = k + 1\ninput a\noutput p = a[-j, 0]\nexample { a p\n #.. ..# }"};
  CHECK(lower_rule(source, {.settings = {{"k", 1}}}).examples.size() == 1);
  const Rule changed = lower_rule(source, {.settings = {{"k", 0}}, .boundary = Boundary::on()});
  CHECK(outputs_of(changed, "#..") == "##.");
  CHECK(changed.examples.empty());
  CHECK(message_of<InputError>([&] { lower_rule(source, {.settings = {{"steps", 0}}}); }) ==
        "t.ca has no param 'steps'; it has j, k");
  CHECK(message_of<InputError>([&] { lower_rule(source, {.boundary = Boundary::fixed(0)}); }) ==
        "a rule's boundary is off, on, wrap or copy; only a template file takes other numbers");
}

TEST_CASE("a fixed point may be monotone without looking so") {
  CHECK(outputs_of("input a; grow p = a or (p.e xor p.w) or p.e and p.w; output p", "..#.") == "####");
  CHECK(outputs_of("input a; grow p = a or count(p, {w}) == 1; output p", ".#..") == ".###");
}

TEST_CASE("a notation is one step, or a loop of them") {
  const NotatedRule rule_90 = parse_rule_string("W90");
  CHECK(outputs_of(lower_notation(rule_90, {}, Boundary::off()), "..#..") == ".#.#.");
  CHECK(outputs_of(lower_notation(rule_90, 2, Boundary::off()), "..#..") == "#...#");
  CHECK(value_on("rule(x, \"W90\")", "..#..") == ".#.#.");
  CHECK(message_of<InputError>([&] { lower_notation(rule_90, -1, Boundary::off()); }) ==
        "the number of steps cannot be negative");
}

TEST_CASE("every rule of the library has an example, gives it, and draws no warning") {
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "rules")) {
    const std::string text = read_text_file(entry.path());
    const Rule rule = lower_rule({entry.path().string(), text});
    CAPTURE(entry.path().string());
    CHECK(text.starts_with("# "));
    CHECK(rule.warnings.empty());
    CHECK(!rule.examples.empty());
    for (const Example& example : rule.examples) {
      const std::vector<Plane> outputs = run_rule(rule, example.inputs);
      for (std::size_t i = 0; i < outputs.size(); ++i)
        CHECK(to_bits(outputs[i]) == example.outputs[i].value());
    }
  }
}

}  // namespace cellc

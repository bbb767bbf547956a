// Rule files that use other files, and layers that are written by hand.
#include <fmt/core.h>

#include "runtime/support/files.hpp"
#include "tests/lowering/rule_text.hpp"

namespace cellc {
namespace {

struct RuleFolder : ScratchFolder {
  void save(const std::string& name, const std::string& text) const { write_file(*this / name, text); }
  SourceFile main_file(const std::string& text) const { return {(*this / "main.ca").string(), text}; }

  std::string run(const std::string& text, std::string_view pictures) const {
    return outputs_of(lower_rule(main_file(text), library_options()), pictures);
  }

  std::string complaints(const std::string& text) const {
    std::string said = complaints_about(main_file("input a\n" + text + "\noutput x"));
    const std::string folder = path().string() + "/";
    for (std::size_t at = 0; (at = said.find(folder)) != std::string::npos;) said.erase(at, folder.size());
    return said;
  }
};

}  // namespace

TEST_CASE_FIXTURE(RuleFolder,
                  "an import brings functions and params, from beside the file before the library") {
  save("dilate.ca", "param reach = 2\ndef dilate(x) = x[-reach, 0]\nboundary on\ninput other\noutput other");
  save("both.ca", "import \"dilate.ca\"\nimport \"erode.ca\"");
  CHECK(run("import \"both.ca\"; import \"dilate.ca\"; input a; output x = dilate(a); output y = erode(a, "
            "{[reach, 0]})",
            "#.#.") == "..#. #...");
  CHECK(run("import \"dilate.ca\"; def dilate(x) = not x; input a; output x = dilate(a)", "#.") == ".#");
}

TEST_CASE_FIXTURE(RuleFolder, "mistakes with imports") {
  save("one.ca", "import \"two.ca\"");
  save("two.ca", "import \"one.ca\"");
  save("left.ca", "def f(y) = y.w");
  save("right.ca", "def f(y) = y.e\ndef g(y) = a");
  CHECK(complaints("import \"one.ca\"; x = a") ==
        "the imports form a cycle: one.ca imports two.ca imports one.ca");
  CHECK(complaints("import \"thin\"; x = thin(a)") ==
        "cannot find 'thin' beside this file or in the library; did you mean 'thin.ca'?");
  CHECK(complaints("import \"left.ca\"; import \"right.ca\"; x = f(a)") ==
        "both left.ca and right.ca define 'f'; define it in this file, or import only one of them");
  CHECK_CONTAINS(complaints("import \"right.ca\"; x = g(a)"), "unknown name 'a'");
  for (int i = 0; i < 260; ++i) save(fmt::format("{}.ca", i), fmt::format("import \"{}.ca\"", i + 1));
  CHECK(complaints("import \"0.ca\"; x = a") == "imports are nested more than 256 deep");
}

TEST_CASE_FIXTURE(RuleFolder, "rule() takes a Golly file") {
  save("East.rule", "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101\n1000");
  save("Three.rule", "@TABLE\nn_states:3");
  CHECK(run("input a; output x = rule(a, \"East.rule\")", ".#..") == "..#.");
  CHECK_CONTAINS(complaints("x = rule(a, \"Three.rule\")"), "this rule has 3 states");
  CHECK_CONTAINS(complaints("x = rule(a, \"None.rule\")"), "cannot read 'None.rule'");
}

TEST_CASE_FIXTURE(RuleFolder, "a template file is a layer between other planes") {
  save("shadow.tem",
       "neighborhood: 1\nfeedback: 0 0 0  0 2 2  0 0 0\ncontrol: 0 0 0  0 2 0  0 0 0\ncurrent: 0\n");
  CHECK(run("input a; output x = template(\"shadow.tem\", a and a.w, initial: on, boundary: 0) and not a",
            "..##.#..") == "##......");
  CHECK(complaints("x = template(\"shadow.tem\", a)") ==
        "'shadow.tem' does not give its initial state or its boundary, which can change the result: add "
        "'initial: on|off|0|PLANE' and 'boundary: off|on|wrap|copy|NUMBER'");
  CHECK(complaints("x = template(\"shadow.tem\", a, a, initial: a, boundary: off)") ==
        "'shadow.tem' reads 1 plane, but is given 2");
  CHECK(complaints("x = template(\"shadow.tem\", a, start: a)") ==
        "'template' has no argument called 'start'; it takes 'initial' and 'boundary'");
  CHECK(complaints("x = template(\"shadow.tem\", a, initial: 2)") ==
        "expected 'on', 'off', 0 or a plane, but this is an integer");
  save("clocked.tem", "%CNNModel: DT-CNN\nneighborhood: 0\nfeedback: 0\ncontrol: 1\ncurrent: 0\n");
  CHECK(complaints("x = template(\"clocked.tem\", a)") ==
        "'clocked.tem' runs in discrete time, and a rule's layers do not; run it by itself, or write its "
        "step as a rule inside 'repeat'");
  CHECK(complaints("x = template()") ==
        "'template' needs the name of a file; it is called as 'template(\"HOLE.tem\", image)'");
  CHECK_CONTAINS(message_of<SourceError>(
                     [&] { lower_rule(main_file("input a; output x = template(\"shadow.tem\", a)")); }),
                 "template files cannot be read here");
}

TEST_CASE("a hand-written layer keeps its numbers, and is used like a plane") {
  const Rule rule = lower_rule({"t.ca",
                                "param k = 3; input a\n"
                                "layer y { A = [0 2 0]; B(not a) = [4 0 0]; I = 0.5 * k - 1; R = 2; C = "
                                "0.25; initial = a; boundary = on }\n"
                                "output x = y.e"});
  const Layer& layer = rule.hand_written.at(0).layers.at(0);
  CHECK(layer.bias == 0.5);
  CHECK(layer.resistance == 2);
  CHECK(layer.capacitance == 0.25);
  CHECK(outputs_of(rule, "#..#.") == ".##.#");
}

TEST_CASE("mistakes in hand-written layers") {
  check_complaints({
      {"layer x { B(a) = 1; z = 1 }", "a layer has no 'z'; did you mean 'I'?"},
      {"layer x { B(a) = 1; feedback = 1 }",
       "a layer has no 'feedback'; it has A, B, I, R, C, initial and boundary"},
      {"layer x { B = 1 }", "'B' must say which plane it reads; write 'B(image) = ...'"},
      {"layer x { B(a) = 1; I(a) = 1 }", "'I' reads no plane"},
      {"layer x { B(a) = 1; I = 1; I = 2 }", "this layer already has 'I'"},
      {"layer x { B(a) = 1; B(a) = 2 }", "this layer already has 'B(a)'"},
      {"layer x { A(a) = 1 }",
       "'A' reads only this layer and those that are coupled with it; read a finished plane with 'B', or put "
       "both layers in 'coupled { ... }'"},
      {"layer x { B(x) = 1 }", "'B' cannot read 'x', which is still moving; write 'A(x)'"},
      {"layer x { B(a) = moore }", "expected a matrix or a number, but this is a neighbourhood"},
      {"layer x { B(a) = 1; R = 0 }", "'R' must be above zero"},
      {"layer x { B(a) = 1; I = 1e300 * 1e300 }", "this number is out of range"},
      {"layer x { B(a) = 1; boundary = a }",
       "expected 'off', 'on', 'wrap', 'copy' or a number, but this is a plane"},
      {"layer x { B(a) = 1; initial = moore }",
       "expected 'on', 'off', a number or a plane, but this is a neighbourhood"},
      {"def f(r) { layer y { B(a) = 1; R = r }; return y }\nx = f(b)",
       "expected a number, but this is a plane; in the call of 'f' at t.ca:3"},
      {"layer x { A = 2 }",
       "this reads no plane, so it has nothing to work on; give it 'B(image) = ...' or 'initial = image'"},
      {"coupled { layer x { B(a) = 1 }; layer x { B(a) = 1 } }", "there are two layers called 'x'"},
  });
}

}  // namespace cellc

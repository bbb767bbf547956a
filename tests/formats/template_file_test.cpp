#include "compiler/formats/template_file.hpp"

#include <map>

#include "compiler/api/program.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/simulation/simulate.hpp"
#include "runtime/support/files.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

using Rows = std::vector<std::vector<double>>;

const std::string lopsided_tem = R"(% No two entries are alike.
%Setting: Input:P, IniState:1, Boundary:Fixed(-0.5)
neighborhood: 1
feedback:
 1 2 3
 4 5 6
 7 8 9
control:
 -1 -2 -3
 -4 -5 -6
 -7 -8 -9.5
current: 0.25
)";

const std::string lopsided_cnnsim =
    "A 1 2 3 4 5 6 7 8 9\nB -1 -2 -3 -4 -5 -6 -7 -8 -9.5\nZ 0.25\nC Constant -0.5\n";

const std::string memory_template = "feedback 0 1 0 0 2 0 0 0 0 control 0 0 0 0 1 0 0 0 0\n";

std::string with_replaced(std::string text, const std::string& old, const std::string& with) {
  REQUIRE(text.contains(old));
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

Network with_setting(const std::string& setting) {
  return parse_template("%Setting: " + setting + "\n" + memory_template, "t.tem");
}

std::string template_error(const std::string& text, const std::string& name = "t.tem") {
  return message_of<InputError>([&] { parse_template(text, name, {"zero", Boundary::off()}); });
}

std::string step_list_error(const std::string& steps) {
  const std::map<std::string, std::string> files{{"off", "B 0 1 0 0 0 0 0 0 0 C Constant -1"},
                                                 {"wrap", "B 0 1 0 0 0 0 0 0 0 C Periodic"},
                                                 {"bare.tem", "control 0 1 0 0 0 0 0 0 0"},
                                                 {"dt.tem", "%CNNModel: DT-CNN\ncurrent 1"},
                                                 {"two.tem", "nrlayers 2 current 1"}};
  return message_of<InputError>([&] {
    parse_template("cellc-steps\ninput a binary\nplane p -1\nplane q a\n" + steps, "list", {},
                   [&](const std::string& name) { return files.at(name); });
  });
}

}  // namespace

TEST_CASE("a .tem file gives one layer, with its first row north") {
  const Network network = parse_template(lopsided_tem, "t.tem");
  REQUIRE(network.layers.size() == 1);
  const Layer& layer = network.layers.front();
  CHECK(layer.feedback.at(0).matrix.rows() == Rows{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  CHECK(layer.feedback.at(0).matrix.at({1, -1}) == 3);
  CHECK(layer.control.at(0).matrix.at({1, 1}) == -9.5);
  CHECK(layer.bias == 0.25);
  CHECK(layer.initial == StateSource(1.0));
  CHECK(layer.boundary == Boundary::fixed(-0.5));
  CHECK(network.inputs.at(0).boundary == layer.boundary);
  CHECK(network.inputs.at(0).kind == PlaneKind::gray);
}

TEST_CASE("a template file means the same however it was typed or saved") {
  const std::string clean = format_network(parse_template(lopsided_tem, "t.tem"));
  for (const std::string& text :
       {with_replaced(lopsided_tem, "\n", "\r\n") + "\x1A\x1Ajunk", with_replaced(lopsided_tem, "\n", "\r"),
        "\xEF\xBB\xBF" + lopsided_tem, with_replaced(lopsided_tem, " ", "\t"), "% caf\xE9\n" + lopsided_tem,
        with_replaced(lopsided_tem, "feedback:", "FEEDBACK % the A template"),
        with_replaced(lopsided_tem, "neighborhood: 1", "Neighbourhood :1"),
        with_replaced(lopsided_tem, "0.25", "+.25"), with_replaced(lopsided_tem, "-9.5", "-95E-1"),
        with_replaced(lopsided_tem, "%Setting:", "%% SETTING :"),
        "current 0.25\n" + with_replaced(lopsided_tem, "current: 0.25\n", "")}) {
    CHECK_MESSAGE(format_network(parse_template(text, "no ending")) == clean, text);
  }
  CHECK(format_network(parse_template(lopsided_cnnsim, "t", {.initial = "on"})) == clean);
}

TEST_CASE("the setting comment gives the initial state and the boundary, and options override it") {
  CHECK(with_setting("Input:P, IniState:P, Boundary:Zero-flux").layers[0].initial == StateSource("image"));
  CHECK(with_setting("Input:-, IniState:P, Boundary:Zero-flux").layers[0].boundary == Boundary::copy());
  CHECK(with_setting("Input:P, IniState:Arbitrary(0), Boundary:Periodic").layers[0].initial ==
        StateSource(0.0));
  CHECK(with_setting("Input:P, IniState:-1, Boundary:Periodic").layers[0].boundary == Boundary::wrap());
  const Network two = with_setting("Input:P1, IniState:P2, Boundary:Fixed(1), BiasMap:-");
  CHECK(two.inputs.size() == 2);
  CHECK(two.layers[0].initial == StateSource("initial"));

  const Network overridden = parse_template(lopsided_tem, "t.tem", {"input", Boundary::wrap()});
  CHECK(overridden.layers[0].initial == StateSource("image"));
  CHECK(overridden.inputs[0].boundary == Boundary::wrap());
}

TEST_CASE("a missing setting is asked for only where it matters") {
  const auto asked = [](const std::string& text) {
    return message_of<InputError>([&] { parse_template(text, "t.tem"); });
  };
  CHECK(asked(memory_template) ==
        "'t.tem' does not give its initial state or its boundary, which can change the result: add --initial "
        "input|on|off|zero|IMAGE and --boundary off|on|wrap|copy|NUMBER");
  CHECK_CONTAINS(asked("%Setting: IniState:0, Boundary:Mirrored\n" + memory_template),
                 "does not give its boundary,");
  CHECK_CONTAINS(asked("neighborhood 0 feedback 2 control 1"), "does not give its initial state,");
  CHECK_CONTAINS(asked("neighborhood 0 feedback 1 control 1 current 1"), "does not give its initial state,");
  CHECK(asked("neighborhood 0 feedback 1 control -1") == "nothing was thrown");
  CHECK(asked("neighborhood 0 feedback 0.5 control 1") == "nothing was thrown");
  CHECK(message_of<InputError>([] { parse_template(memory_template, "t.tem", {.initial = "grey"}); }) ==
        "the initial state must be input, on, off, zero or an image, not 'grey'");
}

TEST_CASE("several layers in discrete time take a step each") {
  const Network network = parse_template(R"(%CNNModel: Multi-layer(2), DT-CNN
%Setting: Input:P, IniState:-1, Boundary:Fixed(-1)
nrlayers: 2
layer: 1 the feedback of this one is nil
control from 1
0 0 0  1 0 0  0 0 0
layer: 2
neighborhood: 2
feedback from 1
0 0 1 0 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0
)",
                                         "t.tem");
  const std::vector<Plane> image{plane_from_text("#../.../...")};
  CHECK(to_bits(simulate(network, image, {.steps = 1}).outputs[0]) == plane_from_text(".../.../..."));
  CHECK(to_bits(simulate(network, image, {.steps = 2}).outputs[0]) == plane_from_text(".../.../.#."));
}

TEST_CASE("what lies outside equation (6) is refused by name") {
  for (const std::string keyword :
       {"nonlin_feedback", "nonlin_control", "nonlin_d", "delay", "delayed_feedback", "delayed_control"}) {
    CHECK_CONTAINS(template_error("current 1\n" + keyword + ": 1"),
                   "t.tem:2:1: error: '" + keyword + "' is outside equation (6)");
  }
  for (const std::string map : {"BiasMap", "FixedStateMap"}) {
    CHECK_CONTAINS(template_error("%Setting: Input:P1, " + map + ":P2\ncurrent 1"),
                   "'" + map + "' is outside equation (6)");
  }
}

TEST_CASE("a broken template file is refused at its fault") {
  CHECK_CONTAINS(template_error("feedback 1 2 3 current 1"),
                 "1:1: error: 'feedback' is followed by 3 numbers, but a 3x3 matrix has 9");
  CHECK_CONTAINS(template_error("neighborhood 0 control 1 2"),
                 "followed by 2 numbers, but a 1x1 matrix has 1");
  CHECK_CONTAINS(template_error("control 0 0,5 0"),
                 "1:11: error: expected a number such as -0.25, not '0,5'");
  CHECK_CONTAINS(template_error("current"), "expected the current, but the file ends");
  CHECK_CONTAINS(template_error("current nan"), "expected the current, not 'nan'");
  CHECK_CONTAINS(template_error("current 1 current 2"), "this layer's 'current' is given twice");
  CHECK_CONTAINS(template_error("current 1 bias 2"), "'nrlayers' or 'layer', not 'bias'");
  CHECK_CONTAINS(template_error("neighborhood 33"), "expected a radius from 0 to 32, not '33'");
  CHECK_CONTAINS(template_error("nrlayers 2 layer 3"), "expected a layer from 1 to 2, not '3'");
  CHECK_CONTAINS(template_error("current 1 nrlayers 2"), "'nrlayers' must stand once, before the templates");
  CHECK(template_error("% nothing") == "'t.tem' has no 'feedback', 'control' or 'current'");
  CHECK_CONTAINS(template_error("Dear reader", "letter.txt"),
                 "'letter.txt' is not a program that cellc knows");
  CHECK_CONTAINS(template_error("Z 1 Z 2"), "'Z' is given twice");
  CHECK_CONTAINS(template_error("Z 1 D 2"), "expected 'A', 'B', 'Z' or 'C', not 'D'");
  CHECK_CONTAINS(template_error("C Mirror"), "expected 'Constant', 'ZeroFlux' or 'Periodic', not 'Mirror'");
  CHECK_CONTAINS(template_error("C Constant"), "expected the boundary's value, but the file ends");
}

TEST_CASE("a broken step list is refused at its fault") {
  CHECK(step_list_error("run p off a\noutput o p") == "nothing was thrown");
  CHECK_CONTAINS(step_list_error("jump"), "list:5:1: error: expected 'input', 'plane', 'run'");
  CHECK_CONTAINS(step_list_error("repeat 2\nrun p off a"), "or 'end', but the file ends");
  CHECK_CONTAINS(step_list_error("run r off a"), "expected a name that 'plane' has declared, not 'r'");
  CHECK_CONTAINS(step_list_error("run p\noutput o p"),
                 "list:5:6: error: expected the name of a template file before the end of the line");
  CHECK_CONTAINS(step_list_error("run p ../off a"), "expected the name of a file beside the step list");
  CHECK_CONTAINS(step_list_error("run p off"), "this template reads an input: name the plane after it");
  CHECK_CONTAINS(step_list_error("run p off p"), "a template's input must be another plane than its state");
  CHECK_CONTAINS(step_list_error("run p off a\nrun p wrap a"),
                 "'p' is already run with another template or input");
  CHECK_CONTAINS(step_list_error("run p off a\nrun q wrap a"),
                 "an earlier template reads 'a' with another boundary");
  CHECK_CONTAINS(step_list_error("run p bare.tem a"), "this template does not give its boundary");
  CHECK_CONTAINS(step_list_error("run p off a\nrun q dt.tem"),
                 "the templates mix discrete and continuous time");
  CHECK_CONTAINS(step_list_error("run p two.tem"), "a step's template must have one layer");
  CHECK_CONTAINS(step_list_error("plane a 1"), "'a' is declared twice");
  CHECK_CONTAINS(step_list_error("input b colour"), "expected 'binary' or 'gray', not 'colour'");
  CHECK_CONTAINS(step_list_error("load p q"), "expected '=', not 'q'");
  std::string deep;
  for (int i = 0; i < 300; ++i) deep += "repeat 1\n";
  CHECK_CONTAINS(step_list_error(deep), "the loops are nested too deeply");
  CHECK_CONTAINS(template_error("cellc-steps"),
                 "is a step list, which sets every initial state and boundary itself");
}

TEST_CASE("the connected component detector settles to one state under ode and dt") {
  const Network detector =
      parse_template("%Setting: IniState:P, Boundary:Fixed(-1)\nfeedback 0 0 0 1 2 -1 0 0 0", "ccd.tem");
  Random random(1);
  for (const double density : {0.2, 0.5, 0.8}) {
    const BitPlane image = noise_image({31, 9}, density, random);
    // Each run of a row becomes one cell, and these stand at every other place from the right.
    BitPlane expected(image.size());
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0, place = image.width() + 1; x < image.width(); ++x) {
        if (image.at(x, y) && (x == 0 || !image.at(x - 1, y))) expected.set(place -= 2, y, true);
      }
    }
    CHECK(to_bits(simulate(detector, {image}).outputs[0]) == expected);
    CHECK(to_bits(simulate(detector, {image}, {.sign_equation = true}).outputs[0]) == expected);
  }
}

TEST_CASE("a template file is a layer inside a rule file, for every target with a controller") {
  const ScratchFolder folder;
  write_file(folder / "east", "A 0 0 0 1 2 0 0 0 0 B 0 0 0 0 0 0 0 0 0 Z 1 C Constant -1");
  write_file(folder / "rule.ca",
             "input a, b\noutput c = template(\"east\", a and b, initial: a and b) and not a\n");
  const Program program = load_program(folder / "rule.ca");
  const std::vector<Plane> images{plane_from_text(".#.#./#...."), plane_from_text("##.../.....")};
  for (const Target target : {Target::staged, Target::single_layer}) {
    CHECK(to_bits(simulate(compile(program, {.target = target}), images).outputs[0]) ==
          plane_from_text("..#.#/....."));
  }
}

}  // namespace cellc

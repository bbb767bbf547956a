// The exports that cellc can read back, and what each format refuses. tests/outside runs the others in their
// targets.
#include "compiler/api/export.hpp"

#include <nlohmann/json.hpp>

#include "compiler/formats/template_file.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/network/renaming.hpp"
#include "runtime/simulation/simulate.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/random_program.hpp"

namespace cellc {
namespace {

Program rule_program(const std::string& text) {
  return program_from_text({"rule.ca", text});
}

Program template_program(const std::string& text) {
  return {"t.tem", parse_template(text, "t.tem")};
}

Program staged_program(const std::string& text) {
  return {"net.json", compile(rule_program(text))};
}

Exported export_as(const Program& program, std::string_view format, std::vector<Plane> images = {}) {
  return export_program(program, format,
                        {.path = format == "matcnn" ? "net.m" : "net.x", .images = std::move(images)},
                        {.effort = 0});
}

Network read_back(const Exported& exported, const TemplateSettings& settings = {}) {
  return parse_template(exported.files.front().bytes, "net.x", settings, [&](const std::string& name) {
    const auto file =
        std::ranges::find_if(exported.files, [&](const OutputFile& f) { return f.path == name; });
    REQUIRE(file != exported.files.end());
    return file->bytes;
  });
}

std::vector<Plane> noise_for(const Program& program) {
  Random random(3);
  std::vector<Plane> images;
  for (std::size_t i = 0; i < inputs_of(program).size(); ++i)
    images.emplace_back(noise_image({13, 9}, 0.45, random));
  return images;
}

std::string refusal_of(const Program& program, std::string_view format, std::vector<Plane> images = {}) {
  return message_of<Refusal>([&] { export_as(program, format, images); });
}

const std::string lopsided_step = "input a\noutput b = a.n and not a.ne or a.w and not a.ne\n";
const std::string coupled_tem =
    "%Setting: Input:P, IniState:P, Boundary:Zero-flux\nnrlayers 2\nlayer 1\nfeedback from 2\n0 -0.3 0 0 0.2 "
    "0.1 0 0 0\n"
    "control from 1\n0 0 0 0.4 0 0 0 0 0\nlayer 2\nfeedback from 1\n0 0 0.5 0 0.3 0 0 0 0\ncurrent 0.1";
const std::string discrete_tem =
    "%CNNModel: DT-CNN\n%Setting: IniState:P, Boundary:Periodic\nfeedback 0 0 1 0 0 0 0 0 0";

}  // namespace

TEST_CASE("random programs read back from tem and cnnsim to the cells of the ca engine") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    const std::string text = random_program(random);
    INFO(text);
    const Program program = rule_program(text);
    const std::vector<Plane> images = noise_for(program);
    const Exported exported = export_as(program, seed % 2 == 0 ? "tem" : "cnnsim");
    // A lone CNNSim file has no word for its initial state.
    if (seed % 2 != 0 && exported.files.size() == 2) continue;
    CHECK(simulate(read_back(exported), images).outputs == run_rule(std::get<Rule>(program.content), images));
  }
}

TEST_CASE("one template is one file, with its settings") {
  const Program program = rule_program("boundary on\n" + lopsided_step);
  CHECK(export_as(program, "tem").files.at(0).bytes ==
        "%TemLibName:\tb\n%CNNModel:\tSingle-layer, CT-CNN\n%Setting:\tInput:P, IniState:-1, "
        "Boundary:Fixed(1)\n\n"
        "neighborhood: 1\n\nfeedback:\n0 0 0\n0 1 0\n0 0 0\n\ncontrol:\n 0  1 -2\n 1  0  0\n 0  0  "
        "0\n\ncurrent: -1\n");
  CHECK(export_as(program, "cnnsim").files.at(0).bytes ==
        "A\n\t0 0 0\n\t0 1 0\n\t0 0 0\n\nB\n\t 0  1 -2\n\t 1  0  0\n\t 0  0  0\n\nZ\n\t-1\n\nC\n\tConstant "
        "1\n");

  for (const char* text :
       {"input a, b\noutput c = a.e and b", "input a, b\noutput c = a and b.e",
        "input a\noutput c = not propagate(from: outside, through: not a, along: {e, s})"}) {
    const Program one = rule_program(text);
    const std::vector<Plane> images = noise_for(one);
    CHECK(simulate(read_back(export_as(one, "tem")), images).outputs ==
          run_rule(std::get<Rule>(one.content), images));
  }
}

TEST_CASE("a lone CNNSim template reads back once it is given the initial state that its note names") {
  const Program program = rule_program("input a\nshrink p = a or p.n and p.e\noutput p");
  const Exported exported = export_as(program, "cnnsim");
  CHECK(exported.notes.back() ==
        "the file has no place for its initial state, which is 1: the script sets it");
  CHECK(simulate(read_back(exported, {.initial = "on"}), noise_for(program)).outputs ==
        run_rule(std::get<Rule>(program.content), noise_for(program)));
}

TEST_CASE("templates keep their direction, but for PyCNN, which convolves") {
  const Program program = rule_program(lopsided_step);
  const Exported matcnn = export_as(program, "matcnn");
  CHECK_CONTAINS(matcnn.files.at(0).bytes,
                 "b_B = [ 0  1 -2;\n        1  0  0;\n        0  0  0];\nb_I = -1;");
  CHECK_CONTAINS(matcnn.files.at(1).bytes, "p_b = settle('b', p_b, p_a, -1, 1, 0.1);");
  const nlohmann::json celnn = nlohmann::json::parse(export_as(program, "celnn").files.at(0).bytes);
  CHECK(celnn["control"] == nlohmann::json::parse("[[0, 1, -2], [1, 0, 0], [0, 0, 0]]"));
  CHECK(celnn["metadata"]["boundary_value"] == -1);
  CHECK_CONTAINS(export_as(program, "pycnn").files.at(0).bytes,
                 "tempB=[[ 0,  0,  0],\n               [ 0,  0,  1],\n               [-2,  1,  0]]");
  CHECK_CONTAINS(export_as(program, "latex").files.at(0).bytes, " 0 &  1 & -2 \\\\\n     1 &  0 &  0 \\\\");
}

TEST_CASE("coupled layers and discrete time read back from tem unchanged") {
  for (const std::string& text : {coupled_tem, discrete_tem}) {
    const Program program = template_program(text);
    const Exported exported = export_as(program, "tem");
    CHECK(exported.files.size() == 1);
    CHECK(format_network(read_back(exported)) == format_network(std::get<Network>(program.content)));
  }
}

TEST_CASE("R is folded into a template for a format that has none") {
  Program program =
      template_program("%Setting: IniState:0, Boundary:Periodic\ncontrol 0 0.1 0 0 0.2 0 0 0 0 current 0.05");
  std::get<Network>(program.content).layers[0].resistance = 2;
  const Layer layer = read_back(export_as(program, "tem")).layers.at(0);
  CHECK(layer.control.at(0).matrix.at({0, -1}) == 0.2);
  CHECK(layer.bias == 0.1);
}

TEST_CASE("a network that is not in single-layer form is compiled anew from the rule that it computes") {
  const std::string text =
      "input a, b\noutput c = count(a, moore) + count(b, {n, e}) in 3..4\noutput d = a.n xor b";
  const Program program = staged_program(text);
  const Exported exported = export_as(program, "cnnsim");
  CHECK_CONTAINS(exported.notes.back(), "so these are new templates for the same rule");
  const std::vector<Plane> images = noise_for(program);
  CHECK(simulate(read_back(exported), images).outputs ==
        run_rule(std::get<Rule>(rule_program(text).content), images));
}

TEST_CASE("Life is its known MAP string, as a rule or as a network") {
  const std::string life =
      "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
  CHECK(export_as(program_from_rule_string("B3/S23"), "golly").notes.front() == life);
  CHECK(export_as({"life.json", compile(program_from_rule_string("B3/S23"))}, "golly").notes.front() == life);
}

TEST_CASE("no format holds a name that could be more than a name") {
  Network network = compile(rule_program("input a\nb = a\nrepeat 2 { b = b xor a.n }\noutput b"),
                            {.target = Target::single_layer});
  const std::string hostile = "\"'`$(evil)\n.control\\input{x}%;*/";
  rename_planes(network, [&](const std::string& name) { return hostile + name; });
  network.outputs.front().name = hostile;
  const Program program{"net.json", network};
  for (const ExportFormat& format : export_formats()) {
    if (format.name == "golly") continue;
    for (const OutputFile& file :
         export_as(program, format.name, format.holds_images ? noise_for(program) : std::vector<Plane>())
             .files) {
      const std::string all = file.path.string() + file.bytes;
      for (const char* piece : {"$(evil", "evil)", "\n.control\\", "{x}", "*/"})
        CHECK_MESSAGE(!all.contains(piece), file.path);
    }
  }
  CHECK(simulate(read_back(export_as(program, "tem")), noise_for(program)).outputs ==
        simulate(network, noise_for(program)).outputs);
}

TEST_CASE("a one-layer format says what it cannot express") {
  CHECK_CONTAINS(refusal_of(template_program(coupled_tem), "cnnsim"),
                 "CNNSim takes one template at a time, but the layers");
  CHECK(refusal_of(template_program(discrete_tem), "matcnn") ==
        "MatCNN integrates in continuous time, but this network is discrete-time");
  const std::string wide =
      "%Setting: IniState:0, Boundary:Periodic\nneighborhood 2 control 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 "
      "0 0 0 0 0 0";
  CHECK(refusal_of(template_program(wide), "cnnsim") ==
        "CNNSim takes one template at a time, but 'result' is 5x5, wider than 3x3");
  CHECK(refusal_of(template_program(wide), "matcnn") == "nothing was thrown");
  CHECK(refusal_of(template_program("%Setting: IniState:0, Boundary:Fixed(2)\ncontrol 1 0 0 0 0 0 0 0 0"),
                   "matcnn") == "MatCNN's boundary lies between -1 and 1, but that of 'result' is 2");
  CHECK(refusal_of(rule_program("boundary wrap\ninput a\noutput b = propagate(from: a, along: {e})"),
                   "pycnn") == "PyCNN's boundary is always 0, but 'b' feeds back across a 'wrap' boundary");
  Program binary = template_program(coupled_tem);
  std::get<Network>(binary.content).inputs[0].kind = PlaneKind::binary;
  CHECK_CONTAINS(refusal_of(binary, "celnn"),
                 "and it cannot be converted exactly: no rule is proved to do what this network does");
}

TEST_CASE("Golly's format says what it cannot express") {
  const auto reason = [](const std::string& text) { return refusal_of(rule_program(text), "golly"); };
  CHECK(reason("input a, b\noutput c = a and b") ==
        "Golly takes one step of a 3x3 rule on one plane, but this has several inputs or outputs");
  CHECK_CONTAINS(reason("input a\noutput b = a[2, 0]"), "this reads cells that are farther away");
  CHECK_CONTAINS(reason("input a\noutput b = propagate(from: a, along: {e})"), "this propagates");
  CHECK_CONTAINS(reason("input a\noutput b = a or outside.n"), "this follows another rule along the edge");
  CHECK_CONTAINS(reason("input a\nlayer b {\nA = 1\nB(a) = 1\n}\noutput b"), "this has hand-written layers");
  CHECK_CONTAINS(reason("input a\nb = a\nrepeat 3 { b = b.n xor a }\noutput b"),
                 "this loop also reads the image that it started from");
  CHECK_CONTAINS(reason("input a\nrepeat 3 { a = a.n xor a }\noutput b = not a"),
                 "a loop that is not simply such a step");
  CHECK_CONTAINS(reason("boundary copy\n" + lopsided_step), "but this boundary is 'copy'");
}

TEST_CASE("the circuit formats say what they cannot express") {
  const Program step = rule_program(lopsided_step);
  CHECK(refusal_of(template_program(discrete_tem), "spice", noise_for(step)) ==
        "a circuit runs in continuous time, but this network is discrete-time");
  CHECK_CONTAINS(refusal_of(rule_program("input a\nrepeat 20000 { a = a.n xor a }\noutput a"), "spice",
                            {BitPlane({1, 1})}),
                 "the schedule takes over 10000 steps");
  CHECK(message_of<InputError>([&] { export_as(step, "spice"); }) ==
        "a netlist holds its images: give each with --input");
  CHECK_CONTAINS(message_of<InputError>([&] { export_as(step, "spice", {BitPlane({4096, 4096})}); }),
                 "use a smaller image");

  const Program free{"free.json", compile(program_from_rule_string("B3/S23", {.steps = 2}),
                                          {.target = Target::free_running})};
  CHECK_CONTAINS(refusal_of(free, "verilog"), "rests on its capacitances");
  CHECK(
      refusal_of(template_program("%Setting: IniState:0\nneighborhood 0 feedback 3 control 1"), "verilog") ==
      "the array has one bit a cell, but 'result' starts at 0, which can change the result");
  CHECK(refusal_of(template_program("neighborhood 0 feedback 1 control 1"), "verilog",
                   {GrayPlane({2, 2}, 0.5F)}) ==
        "the array has one bit a cell, but the image for 'image' has shades of gray");
  CHECK(refusal_of(template_program("neighborhood 0 feedback 1 control 3.14159265358979"), "verilog") ==
        "no small factor makes the weights of 'result' whole numbers");
}

TEST_CASE("the command that runs an export can be pasted into a shell") {
  const Program step = rule_program(lopsided_step);
  CHECK(export_program(step, "numpy", {.path = "Ann's net.py"}).notes.at(0) ==
        R"(run it with: python3 'Ann'\''s net.py' a.png b.png)");
  CHECK_CONTAINS(
      export_program(step, "golly", {.path = "my rules/Step.rule"}).notes.at(1),
      "bgolly -a RuleLoader -s 'my rules/' -m STEPS -o end.rle start.rle  (whose header says rule = Step)");
}

TEST_CASE("wrong use of export is named") {
  const Program step = rule_program(lopsided_step);
  CHECK_CONTAINS(message_of<InputError>([&] { export_as(step, "vhdl"); }),
                 "no format is called 'vhdl'; there are tem, matcnn,");
  CHECK_CONTAINS(message_of<InputError>([&] { export_as(step, "numpy", noise_for(step)); }),
                 "numpy takes images of any size when it runs");
  CHECK(message_of<InputError>([&] { export_program(step, "matcnn", {.path = "my-net.m"}); }) ==
        "MATLAB cannot call 'my-net.m': use a name such as 'my_net.m'");
  CHECK_CONTAINS(message_of<InputError>(
                     [&] { export_program(step, "tem", {.path = "t"}, {.target = Target::free_running}); }),
                 "so it cannot take --target free-running");
  CHECK_CONTAINS(refusal_of({"t.json", Tnn{}}, "spice"),
                 "a TNN is linear and never saturates, which spice cannot express");
}

}  // namespace cellc

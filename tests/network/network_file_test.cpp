#include "runtime/network/network_file.hpp"

#include <array>

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

// Version 1, with every key. It must open, whole, in every later release.
constexpr std::string_view version_1_file = R"({
  "format": "cellc-network",
  "version": 1,
  "inputs": [
    {"name": "image", "kind": "gray", "boundary": "wrap"}
  ],
  "layers": [
    {"name": "a \"b\"", "R": 2, "C": 0.1, "I": -1, "initial": "image", "boundary": 0.5,
     "A": {"a \"b\"": [[0, 1, 0]],
           "tick": [[-2.5]]},
     "B": {"image": [[-4]]},
     "notes": {"minimal": true, "robustness": 0.125, "source": "a.ca:3"}},
    {"name": "tick", "R": 1, "C": 1, "I": 0, "initial": -1, "boundary": "copy",
     "A": {},
     "B": {}}
  ],
  "schedule": [
    {"repeat": 3, "steps": [
      {"until_stable": ["tick"], "steps": [
        {"settle": ["tick"]},
        {"load": {"tick": "image", "a \"b\"": 1}}
      ]}
    ]},
    {"free_run": ["tick"], "clock": "tick", "cycles": "stable"}
  ],
  "outputs": {"z": "tick", "y": "tick"},
  "max_size": [64, 48],
  "notes": {"by": "hand"}
}
)";

std::string fault_after_changing(std::string_view old_text, std::string_view new_text) {
  std::string text(version_1_file);
  REQUIRE(text.contains(old_text));
  text.replace(text.find(old_text), old_text.size(), new_text);
  return message_of<InputError>([&] { parse_network(text, "net.json"); });
}

}  // namespace

TEST_CASE("a network file is written as it was read") {
  const Network network = parse_network(version_1_file, "net.json");
  CHECK(network.layers[0].feedback[0].matrix.at({0, 0}) == 1);
  CHECK(network.outputs[0].name == "z");
  CHECK(format_network(network) == version_1_file);
}

TEST_CASE("a fault in a network file names its key") {
  const std::vector<std::array<std::string, 3>> cases{
      {R"("I": -1)", R"("I": NaN)", "net.json: layers[0].I: NaN and Infinity are not allowed"},
      {R"("I": 0)", R"("I": -Infinity)", "layers[1].I: NaN and Infinity are not allowed"},
      {R"("I": 0)", R"("I": None)", "layers[1].I: parse error at line 13"},
      {"[[0, 1, 0]]", "[[0, 1, NaN]]", "[0][2]: NaN and Infinity are not allowed"},
      {R"("hand"})", R"("hand"},)", "net.json: parse error at line 29"},
      {R"("I": -1)", R"("I": 1e999)", "layers[0].I: number overflow"},
      {R"("I": -1)", R"("I": "1")", "layers[0].I: must be a number"},
      {R"("R": 2)", R"("R": 0)", ".R: must be above zero, not 0"},
      {R"("C": 0.1)", R"("C": -1)", ".C: must be above zero, not -1"},
      {R"("R": 2)", R"("R": 2, "R": 3)", "layers[0].R: this key stands twice"},
      {"[[-4]]", "[[1, 2]]", "layers[0].B.image: a matrix must have odd sides, not 2x1"},
      {"[[-4]]", "[]", "odd sides, not 0x0"},
      {"[[-4]]", "[[1], [1, 2], [1]]", "B.image[1]: this row has 2 numbers, and the first has 1"},
      {R"("B": {"image")", R"("B": {"tick")", ".B: 'tick' is a layer, not an input"},
      {R"("tick": [[)", R"("tock": [[)", ".A: no layer is called 'tock'"},
      {R"("name": "tick")", R"("name": "image")", "'image' is the name of two inputs or layers"},
      {R"("initial": -1)", R"("intial": -1)", R"(layers[1].intial: unknown key; did you mean "initial"?)"},
      {R"("version": 1)", R"("version": 2)", "version: 2 is from a later cellc"},
      {R"("copy")", R"("mirror")", R"(layers[1].boundary: must be a number, "wrap" or "copy")"},
      {R"("repeat": 3)", R"("repeat": -3)", "schedule.repeat: must not be negative"},
      {R"("repeat": 3)", R"("repeat": 2.5)", "schedule[0].repeat: must be a whole number"},
      {R"("settle": ["tick"])", R"("settle": ["tick", "tick"])", "schedule.settle: 'tick' is listed twice"},
      {R"("z": "tick")", R"("z": "image")", "outputs.z: 'image' is an input, not a layer"},
      {R"("hand")", std::string(50000, '['), "nesting is over the limit of 256"},
  };
  for (const auto& each : cases) CHECK_CONTAINS(fault_after_changing(each[0], each[1]), each[2]);
}

}  // namespace cellc

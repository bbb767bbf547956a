#include <tbb/global_control.h>

#include <bit>

#include "compiler/api/program.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/files.hpp"
#include "tests/scheduling/compile_support.hpp"

namespace cellc {
namespace {

std::size_t layers_of_rule_string(const std::string& text, const CompileOptions& options = {}) {
  const Rule rule = one_step_of(text);
  const Network network = compile(rule, options);
  CHECK_MESSAGE(runs_like(rule, network, {70, 70}), text);
  CHECK(keeps_to(network, options));
  return network.layers.size();
}

std::size_t layers_of_text(const std::string& text) {
  return checked_network(text).layers.size();
}

}  // namespace

TEST_CASE("each rule of the library takes the layers that it is known to") {
  const std::map<std::string, std::size_t> known{
      {"brians_brain", 4},  {"clear_border", 2},    {"close", 2},          {"corners", 1},
      {"despeckle", 1},     {"dilate", 1},          {"edges", 1},          {"end_points", 2},
      {"erode", 1},         {"exact_hull", 9},      {"fill_holes", 1},     {"holed_objects", 2},
      {"holes", 2},         {"isolated_points", 1}, {"junctions", 5},      {"large_objects", 3},
      {"life", 3},          {"majority", 1},        {"marked_objects", 3}, {"morphology", 2},
      {"noisy_corners", 2}, {"octagonal_hull", 5},  {"open", 2},           {"projection", 4},
      {"prune", 4},         {"radon", 3},           {"reconstruct", 1},    {"shadow", 1},
      {"thin", 7},          {"wireworld", 5}};
  std::map<std::string, std::size_t> got;
  for (const auto& file : std::filesystem::directory_iterator(source_folder() / "rules")) {
    if (file.path().extension() != ".ca") continue;
    const std::string name = file.path().stem().string();
    got[name] = compile(load_program(file.path(), {}), {}).layers.size();
    CHECK_MESSAGE(got[name] == (known.contains(name) ? known.at(name) : 0), name);
  }
  CHECK(got.size() == known.size());
}

TEST_CASE("the elementary rules take the fewest layers, and say so") {
  std::map<std::size_t, int> rules_by_layers;
  for (int code = 0; code < 256; ++code) {
    const Network network = compile(one_step_of(fmt::format("W{}", code)));
    ++rules_by_layers[network.layers.size()];
    CHECK(is_proved_minimal(network));
  }
  CHECK(rules_by_layers == std::map<std::size_t, int>{{1, 104}, {2, 152}});
}

TEST_CASE("well-known counting rules") {
  CHECK(layers_of_rule_string("B3/S23") == 2);
  CHECK(layers_of_rule_string("B36/S23") == 3);
  CHECK(layers_of_rule_string("B1357/S02468") == 4);
  CHECK(layers_of_rule_string("R5,C0,M1,S34..58,B34..45,NM") == 2);
  CHECK(is_proved_minimal(compile(one_step_of("B3/S23"))));
  CHECK_FALSE(is_proved_minimal(compile(one_step_of("B36/S23"))));
  Random random(3);
  for (int i = 0; i < 20; ++i) CHECK(layers_of_rule_string(life_like_string(random.below(1 << 18))) <= 4);
}

TEST_CASE("a random 3x3 rule takes 14 layers at most, and few more for robustness") {
  Random random(4);
  const std::string rule = random_map_string(random);
  CHECK(layers_of_rule_string(rule) <= 14);
  CHECK(layers_of_rule_string(rule, {.min_robustness = 0.01}) <= 20);
  CHECK(layers_of_rule_string(rule, {.min_robustness = 0.02}) <= 36);
  CHECK(layers_of_rule_string(random_hensel_string(random)) <= 14);
}

TEST_CASE("the layers depend on the function, not on how it is written") {
  CHECK(layers_of_rule_string(
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA") ==
        2);
  std::string masks = "input x\noutput y = off";
  for (unsigned cells = 0; cells < 512; ++cells) {
    const int count = std::popcount(cells);
    if (count != 3 && (count != 4 || (cells & 16U) == 0)) continue;
    masks += fmt::format(" or match(x, \"{:03b}/{:03b}/{:03b}\")", cells / 64, cells / 8 % 8, cells % 8);
  }
  CHECK(layers_of_text(masks + "\n") == 2);
  CHECK(layers_of_text("input a, b, c\np = a and b\nq = b and c\nr = a and c\noutput y = p xor q xor r\n") ==
        1);
  CHECK(layers_of_text("input a, b\np = a xor b\noutput y = p xor a\n") == 1);
  CHECK(layers_of_text(four_plane_text(0x6996)) == 3);
}

TEST_CASE("parity takes a layer for each binary digit of the count") {
  for (const auto& [radius, digits] : {std::pair(2, 5), std::pair(5, 7)}) {
    std::string odd = "1";
    for (int count = 3; count <= (2 * radius + 1) * (2 * radius + 1); count += 2)
      odd += fmt::format(", {}", count);
    CHECK(layers_of_text(fmt::format("input x\noutput y = count(x, square({})) in {{{}}}\n", radius, odd)) ==
          digits);
  }
}

TEST_CASE("outputs share gates") {
  CHECK(layers_of_text("input a, b, c\noutput total = a xor b xor c\noutput carry = a + b + c >= 2\n") == 2);
  CHECK(layers_of_text(
            "input x\noutput few = count(x, moore) in 2..4\noutput more = count(x, moore) in 3..4\n") == 3);
}

TEST_CASE("what cannot occur saves a layer, but only where it cannot occur beyond the edge either") {
  const std::string holed = read_file(source_folder() / "rules/holed_objects.ca");
  CHECK(layers_of_text(holed) == 2);
  CHECK(layers_of_text("boundary on\n" + holed) == 3);
  // The planes that stand in for `only` must keep their layers, although fusion could do without them.
  for (const std::string boundary : {"off", "on", "copy"}) {
    checked_network("boundary " + boundary +
                    "\ninput a, b, c\nboth = a and b\nthree = both and c\nonly = both and not three\n"
                    "output y = count(only, moore) in 2..3\n");
  }
}

TEST_CASE("the same rule gives the same bytes with any vectors and any number of threads") {
  Random random(5);
  const Rule rule = one_step_of(random_map_string(random));
  const std::string usual = format_network(compile(rule, {.effort = 0}));
  on_each_vector_target([&] { CHECK(format_network(compile(rule, {.effort = 0})) == usual); });
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(format_network(compile(rule, {.effort = 0})) == usual);
}

}  // namespace cellc

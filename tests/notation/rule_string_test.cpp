#include "compiler/notation/rule_string.hpp"

#include <fmt/core.h>

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"
#include "tests/notation/next_state.hpp"

namespace cellc {

TEST_CASE("every spelling of Life is Life") {
  for (const char* spelling :
       {"B3/S23",
        "b3/s23",
        "B3S23",
        "b3s23",
        "S23/B3",
        "23/3",
        "B3/23",
        "23/B3",
        "S23/3",
        "B33/S32",
        " B3 / S23 ",
        "Life",
        "B3/S23/2",
        "B3/S23/C2",
        "g2b3s23",
        "B3aceijknqry/S2-3",
        "B3/S23:T",
        "R1,C0,M0,S2..3,B3..3,NM",
        "R1,C2,M1,S3..4,B3..3,NM",
        "R1,C0,S2-3,B3",
        "R1,C2,S2,3,B3",
        "1,3,3,3,4",
        "r1b3t3s3t4",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA=="}) {
    const NotatedRule rule = parse_rule_string(spelling);
    int wrong = 0;
    for (const BitPlane& window : all_windows()) {
      wrong += next_state(rule, window) != (window.count() == 3 || (window.count() == 4 && window.at(1, 1)));
    }
    CHECK_MESSAGE(wrong == 0, std::string(spelling));
    CHECK(!rule.grid);
  }
}

TEST_CASE("bare digits are survival first, and a half may be empty") {
  CHECK(whole_table(parse_rule_string("3/23")) == whole_table(parse_rule_string("B23/S3")));
  CHECK(whole_table(parse_rule_string("/2")) == whole_table(parse_rule_string("B2/S")));
  CHECK(whole_table(parse_rule_string("B3")) == whole_table(parse_rule_string("B3/S")));
  CHECK(whole_table(parse_rule_string("S23")) == whole_table(parse_rule_string("B/S23")));
  CHECK(whole_table(parse_rule_string("/")) == std::vector<bool>(512));
}

TEST_CASE("Hensel's letters part the arrangements of each count, and mean the usual shapes") {
  const std::vector<std::string> letters{"ce",         "aceikn", "aceijknqry", "aceijknqrtwyz",
                                         "aceijknqry", "aceikn", "ce"};
  std::vector<int> owners(512);
  for (int count = 1; count <= 7; ++count) {
    for (const char letter : letters[count - 1]) {
      const std::vector<bool> table =
          whole_table(parse_rule_string(fmt::format("B{0}{1}/S{0}{1}", count, letter)));
      for (int row = 0; row < 512; ++row) owners[row] += table[row];
    }
  }
  CHECK(std::ranges::count(owners, 1) == 512 - 4);
  CHECK(next_state("B2k", "#../..#/..."));
  CHECK(next_state("B4w", "#../#../.##"));
  CHECK(next_state("B5i", "###/#.#/..."));
  CHECK(next_state("B2-a", "#.#/.../..."));
  CHECK(!next_state("B2-a", "##./.../..."));
}

TEST_CASE("V, H, MAP and Wolfram codes read the right cells") {
  CHECK(next_state("B1V", "###/.../#.#"));
  CHECK(next_state("B1H", "#.#/.../#.."));
  CHECK(next_state("B2pH", "#../.../..#"));
  CHECK(next_state("B2oH", "##./.../..."));
  CHECK(!next_state("B2mH", "##./.../..."));
  // Only entry 1 is set: the last cell of the order, alone.
  CHECK(next_state("MAPQAAAAA", ".../.../.#."));
  CHECK(next_state("MAPQ" + std::string(21, 'A'), ".#./.../..."));
  CHECK(next_state("MAPQ" + std::string(85, 'A'), ".../.../..#"));
  CHECK(next_state("W2", "###/..#/###"));
  CHECK(!next_state("w2", ".../#../..."));
  CHECK(parse_rule_string("W1").births_from_nothing());
}

TEST_CASE("Larger than Life has three shapes") {
  const auto cells = [](const char* text) {
    return std::get<CountingStep>(parse_rule_string(text).step).neighbours.size();
  };
  CHECK(cells("R5,C0,M1,S34..58,B34..45,NM") == 120);
  CHECK(cells("R2,C0,M1,S1..2,B1..2,NN") == 12);
  CHECK(cells("R2,C0,M1,S1..2,B1..2,NC") == 20);
  CHECK(cells("R32,C0,S,B1") == 65 * 65 - 1);
}

TEST_CASE("a pattern gets the grid that its rule names, or room enough") {
  const auto grid = [](const char* text) {
    const BoundedGrid found = grid_for_pattern(parse_rule_string(text), {5, 3}, 10);
    return to_string(found.size) + " " + to_string(found.boundary);
  };
  CHECK(grid("B3/S23:T30,20") == "30x20 wrap");
  CHECK(grid("B3/S23:p30") == "30x30 off");
  CHECK(grid("B3/S23:T0,8") == "25x8 wrap");
  CHECK(grid("B3/S23") == "25x23 off");
  CHECK(grid("R2,C0,S1,B1") == "45x43 off");
  CHECK(grid("W30") == "25x3 off");
  CHECK(grid("B03/S23") == "25x23 wrap");
  CHECK(message_of<InputError>([&] { grid("B0/S:P0,8"); }) ==
        "'B0/S' is a B0 rule, so its :P grid needs both a width and a height");
  CHECK_CONTAINS(
      message_of<InputError>([] { grid_for_pattern(parse_rule_string("Life"), {5, 3}, 1'000'000); }),
      "room for 1000000 steps of the pattern");
}

TEST_CASE("a bad rule string is quoted, with the cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "it is empty"},
      {"3", "it says neither birth nor survival; write it as in B3/S23"},
      {"B39/S23", "a cell has 8 neighbours, not 9"},
      {"B5/S2V", "a cell has 4 neighbours, not 5"},
      {"B3_S23", "expected a count, but found '_'"},
      {"B3/B2", "it gives the same half twice"},
      {"B3/S2/3/4", "it has more than two parts"},
      {"B1a/S", "no arrangement of 1 neighbour is called 'a'"},
      {"B/S8c", "no arrangement of 8 neighbours is called 'c'"},
      {"B2a/SV", "no arrangement of 2 neighbours is called 'a'"},
      {"B2a-c/S", "expected a count, but found '-'"},
      {"B3/S23L", "triangular grids are not supported"},
      {"/2/3", "this is a Generations rule with 3 states, and cellc takes two-state rules"},
      {"g4b2s345", "this is a Generations rule with 4 states, and cellc takes two-state rules"},
      {"MAPAAAAAA/5", "this is a Generations rule with 5 states, and cellc takes two-state rules"},
      {"WireWorld", "no notation has this form, and a rule that has only a name needs its .rule file"},
      {"MAPAAA", "MAP takes 86, 22 or 6 digits, not 3"},
      {"MAPAAAA*A", "'*' is not a base64 digit"},
      {"W256", "Wolfram codes go from 0 to 255"},
      {"R2,C5,M1,S1..2,B1..2,NM",
       "this is a Larger than Life rule with 5 states, and cellc takes two-state rules"},
      {"R33,C0,S1,B1", "a radius of 33 is over the limit of 32"},
      {"R0,C0,S1,B1", "the range must be at least 1"},
      {"R1,C0,S9,B1", "the neighbourhood has 8 cells, not 9"},
      {"R1,C0,M2,S1,B1", "M is 0 or 1"},
      {"R1,C0,S1,B1,N+", "the neighbourhood 'N+' is not supported; NM, NN and NC are"},
      {"R1,C0,S1", "it needs both S and B"},
      {"R1,S1,S2,B1", "it gives 's' twice"},
      {"R1,X0", "expected one of R, C, M, S, B and N, but found 'x0'"},
      {"R1,S1..x,B1", "expected a number, but found 'x'"},
      {"1,3,3", "it needs five numbers: the range, then both ends of birth and of survival"},
      {"r5b34", "write it as in r5b34t45s34t58, or with commas"},
      {"B3/S23:K30*,20",
       "its topology is a Klein bottle, and cellc has only the torus (:T) and the plane (:P)"},
      {"B3/S23:C30,20",
       "its topology is a cross-surface, and cellc has only the torus (:T) and the plane (:P)"},
      {"B3/S23:S30", "its topology is a sphere, and cellc has only the torus (:T) and the plane (:P)"},
      {"B3/S23:T30+5,20",
       "its topology is a shifted torus, and cellc has only the plain torus (:T) and the plane (:P)"},
      {"B3/S23:30x20", "a grid is written as in :T30,20 or :P30,20"},
      {"B3/S23:T30x20", "a grid is written as in :T30,20 or :P30,20"},
  };
  for (const auto& one : cases) {
    CHECK(message_of<InputError>([&] { parse_rule_string(one.first); }) ==
          fmt::format("the rule '{}': {}", one.first, one.second));
  }
}

}  // namespace cellc

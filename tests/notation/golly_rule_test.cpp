#include "compiler/notation/golly_rule.hpp"

#include <fmt/core.h>

#include "tests/harness/harness.hpp"
#include "tests/notation/next_state.hpp"

namespace cellc {
namespace {

std::string table_text(const std::string& neighbourhood, const std::string& symmetries,
                       const std::string& lines) {
  return fmt::format("@RULE Test\nAny words.\n@TABLE\nn_states:2\nneighborhood:{}\nsymmetries:{}\n{}",
                     neighbourhood, symmetries, lines);
}

std::string tree_text(const std::string& nodes, int count) {
  return fmt::format("@RULE Test\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes={}\n{}", count, nodes);
}

bool next_by_file(const std::string& text, std::string_view window) {
  return next_state(parse_golly_rule({"t.rule", text}), plane_from_text(window));
}

}  // namespace

TEST_CASE("the first line that matches wins, and with none the cell stays") {
  const std::string text =
      table_text("vonNeumann", "none", "0,1,0,0,0,1  # from the north\n010000\n100100\n@COLORS\n1 9 9 9");
  CHECK(parse_golly_rule({"t.rule", text}).name == "Test");
  CHECK(next_by_file(text, ".#./.../..."));
  CHECK(!next_by_file(text, ".../..#/..."));
  CHECK(!next_by_file(text, ".../.#./.#."));
  CHECK(next_by_file(text, ".../.##/..."));
}

TEST_CASE("a variable takes one value in all its columns") {
  const std::string text = table_text("oneDimensional", "none", "var a={0,1}\nvar b={a}\nb,a,a,a\n0,a,b,1");
  CHECK(!next_by_file(text, ".../.#./..."));
  CHECK(next_by_file(text, ".../#.#/..."));
  CHECK(next_by_file(text, ".../#../..."));
}

TEST_CASE("a symmetry adds the turned and mirrored copies of a line") {
  const auto births = [](const char* neighbourhood, const char* symmetries, const char* line) {
    const std::vector<bool> table =
        whole_table(parse_golly_rule({"t.rule", table_text(neighbourhood, symmetries, line)}));
    return std::ranges::count(table, true) - 256;
  };
  const char* lopsided = "0110100001";
  CHECK(births("Moore", "none", lopsided) == 1);
  CHECK(births("Moore", "reflect_horizontal", lopsided) == 2);
  CHECK(births("Moore", "rotate4", lopsided) == 4);
  CHECK(births("Moore", "rotate4reflect", lopsided) == 8);
  CHECK(births("Moore", "rotate8", lopsided) == 8);
  CHECK(births("Moore", "rotate8reflect", lopsided) == 16);
  CHECK(births("Moore", "permute", lopsided) == 56);
  // The two corners that a hexagon leaves out are free.
  CHECK(births("hexagonal", "rotate3", "01101001") == 3 * 4);
  CHECK(births("hexagonal", "rotate6reflect", "01101001") == 12 * 4);
}

TEST_CASE("a tree reads north first and the centre last") {
  const std::string copies_north =
      tree_text("1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n", 9);
  for (const BitPlane& window : all_windows())
    REQUIRE(next_by_file(copies_north, to_text(window)) == window.at(1, 0));
}

TEST_CASE("a mistake in a .rule file gets its place and cause") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"@RULE Test\n@COLORS", "1:1: error: this file has neither @TABLE nor @TREE"},
      {"@TABLE\nn_states:4", "2:10: error: this rule has 4 states, and cellc takes two-state rules"},
      {"@TABLE\nn_states:2", "1:1: error: this section lacks 'neighborhood'"},
      {"@TABLE\nn_states:", "2:1: error: 'n_states' takes one value"},
      {table_text("Margolus", "none", ""), "5:14: error: the neighbourhood 'Margolus' is not supported"},
      {table_text("vonNeumann", "rotate8", ""), "6:12: error: this neighbourhood has no symmetry 'rotate8'"},
      {table_text("vonNeumann", "none", "0,1,1"),
       "7:1: error: a transition has 6 entries here, but this one has 3"},
      {table_text("oneDimensional", "none", "0,2,0,1"),
       "7:3: error: expected a number from 0 to 1, but found '2'"},
      {table_text("oneDimensional", "none", "0,a,0,1"), "7:3: error: 'a' is neither a state nor a variable"},
      {table_text("oneDimensional", "none", "var a={}"), "7:1: error: a variable needs a name and values"},
      {table_text("oneDimensional", "none", "var a={0,1}\n0,0,0,a"),
       "8:7: error: the new state 'a' must also stand among the old ones"},
      {"@TREE\nnum_states=2\nnum_neighbors=6", "3:15: error: a tree has 4 or 8 neighbours"},
      {tree_text("1 0 0", 2), "5:11: error: the tree has 1 node, not 2"},
      {tree_text("1 0", 1), "6:1: error: a node has a level and two children"},
      {tree_text("1 0 0\n3 0 0", 2), "7:3: error: a child must be one level below its parent"},
      {tree_text("1 0 0", 1), "2:1: error: the tree's last node must be of level 5"},
  };
  for (const auto& one : cases) {
    CHECK_CONTAINS(message_of<SourceError>([&] { parse_golly_rule({"t.rule", one.first}); }),
                   "t.rule:" + one.second);
  }
}

}  // namespace cellc

#include "runtime/grid/pattern.hpp"

#include "runtime/grid/gzip.hpp"
#include "runtime/grid/pattern_file.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

Pattern pattern_of(std::string_view text) {
  return parse_pattern(text, "p.rle");
}

std::string pattern_error(std::string_view text) {
  return message_of<InputError>([&] { pattern_of(text); });
}

BitPlane placed_in(std::string_view text, const PatternRoom& room) {
  return place(pattern_of(text), window_for({pattern_of(text)}, room))[0];
}

TEST_CASE("one pattern reads the same however it is typed") {
  for (const std::string_view text : {
           "x = 3, y = 4, rule = B3/S23\nbo3$2o$!",
           "bo$$$oo$!",
           "x=1,y=1\nb\no3\n$2 o! bo",
           "\xEF\xBB\xBF#C a = b\r\n\r\n  X = 2, Y = 4\r\nbo3$2o",
           "#C caf\xE9\rx=2,y=4\r.A3$2A!",
           "bx3$\n#C note\n2o!",
           "!Name: a\n.O\n\n.\n**  \n\n\n",
           ".*\n.\n.\nOO",
           "#Life 1.06\n0 -2\n-1\t1\n\n0 1\n",
           "#Life 1.05\n#D text\n#P 0 -2\n*\n#P -1 1\n**\n",
       }) {
    CAPTURE(text);
    const bool wide = text.starts_with("x = 3");
    CHECK(pattern_of(text).states[0] == plane_from_text(wide ? ".#./.../.../##." : ".#/../../##"));
    CHECK(pattern_of(gzip(text)).states == pattern_of(text).states);
  }
}

TEST_CASE("a pattern keeps its rule and position") {
  const Pattern pattern = pattern_of("#CXRLE Pos=-3,12 Gen=7\nx = 1, y = 1, rule = B3 / S23:T8,6\no!");
  CHECK(pattern.rule == "B3/S23:T8,6");
  CHECK(pattern.corner == Position{-3, 12});
  CHECK(pattern_of("#r 23/36\no!").rule == "23/36");
  CHECK(pattern_of("#Life 1.05\n#R 23/36\n#P -4 2\n*\n").corner == Position{-4, 2});
  CHECK(pattern_of("o!").rule.empty());
  CHECK(pattern_of("x = 0, y = 0\n!").size() == Size{1, 1});
  CHECK(pattern_of("!c\n\nO\n").states[0] == plane_from_text("./#"));
}

TEST_CASE("bad patterns are refused with their line") {
  CHECK(pattern_error("#C\n1000000000000o!") == "p.rle:2: this count is over the limit of 2^30 cells");
  CHECK_CONTAINS(pattern_error("x = 65536, y = 65536\no!"), "65536x65536 is over the limit of 2^30 cells");
  CHECK_CONTAINS(pattern_error("70000o70000$o!"), "over the limit of 2^30 cells");
  CHECK_CONTAINS(pattern_error("x = 1, y = 4294967297\no!"), "over the limit of 2^30 cells");
  CHECK_CONTAINS(pattern_error("#Life 1.06\n0 0\n99999999999 0\n"), "over the limit of 2^30 cells");
  CHECK_CONTAINS(pattern_error("o$\n\no?o!"), "p.rle:3: '?' is not a cell");
  CHECK_CONTAINS(pattern_error("!c\n.X\n"), "p.rle:2: 'X' is not a cell");
  CHECK_CONTAINS(pattern_error("x = three, y = 1\no!"), "'three' is not a number of cells");
  CHECK_CONTAINS(pattern_error("width = 3\no!"), "an RLE header is written as in");
  CHECK_CONTAINS(pattern_error("#CXRLE Pos=3\no!"), "a position is written as in Pos=-3,12");
  CHECK_CONTAINS(pattern_error("#Life 1.06\n1\n"), "p.rle:2: a position is two integers");
  CHECK_CONTAINS(pattern_error("yX!"), "no state over 255");
  CHECK_CONTAINS(pattern_error("[M2] (golly)\n"), "macrocell");
  CHECK_CONTAINS(pattern_error(" \n"), "it is empty");
  CHECK_CONTAINS(pattern_error(gzip("3o$3o!").substr(0, 14)), "gzip data is damaged or cut short");
}

TEST_CASE("patterns are placed on a grid") {
  CHECK(placed_in("o$o!", {.size = Size{3, 4}}) == plane_from_text(".../.#./.#./..."));
  CHECK(placed_in("o!", {.margin_x = 2, .margin_y = 1}) == plane_from_text("...../..#../....."));
  CHECK(placed_in("3o!", {.bounded_grid = Size{6, 2}}) == plane_from_text("....../..###."));
  CHECK(placed_in("#CXRLE Pos=-2,-1\no!", {.bounded_grid = Size{4, 2}}) == plane_from_text("#.../...."));
  CHECK(placed_in("o!", {.bounded_grid = Size{2, 0}, .margin_x = 1, .margin_y = 1}) ==
        plane_from_text("../.#/.."));
  CHECK(placed_in("70o!", {.margin_x = 60}).count() == 70);
  CHECK(message_of<InputError>([] { placed_in("3o!", {.size = Size{2, 2}}); }) ==
        "'p.rle' is 3x1, and has live cells outside the grid of 2x2");
  CHECK_CONTAINS(message_of<InputError>([] { placed_in("AB!", {}); }), "has cells in state 2");
  CHECK_CONTAINS(message_of<InputError>([] { placed_in("o!", {.margin_x = 1 << 20, .margin_y = 1 << 20}); }),
                 "with room to grow");
}

TEST_CASE("several patterns share one origin") {
  const std::vector<Pattern> patterns = {pattern_of("2o!"), pattern_of("#Life 1.06\n-1 1\n")};
  const Window window = window_for(patterns, {});
  CHECK(window.corner == Position{-1, 0});
  CHECK(place(patterns[0], window)[0] == plane_from_text(".##/..."));
  CHECK(place(patterns[1], window)[0] == plane_from_text(".../#.."));
}

TEST_CASE("RLE is written with its rule, position and states") {
  CHECK(encode_plane(plane_from_text("..../.##./..../..../...#"), "a.rle",
                     {.rule = "B3/S23", .corner = Position{-2, 5}}) ==
        "#CXRLE Pos=-2,5\nx = 4, y = 5, rule = B3/S23\n$b2o3$3bo!\n");
  const std::vector<BitPlane> two = {plane_from_text("#..."), plane_from_text(".##.")};
  CHECK(encode_states(two, "a.rle") == "x = 4, y = 1\nA2B!\n");
  CHECK(pattern_of(encode_states(two, "a.rle.gz")).states == two);
  CHECK(encode_states(pattern_of("pA.yO!").states, "a.rle") == "x = 3, y = 1\npA.yO!\n");
  CHECK_CONTAINS(message_of<InputError>([&] { encode_states({two[1], two[1]}, "a.rle"); }),
                 "planes 1 and 2 are both on at column 1, row 0");
  CHECK_CONTAINS(message_of<InputError>([&] { encode_states(two, "a.png"); }),
                 "only .rle holds several planes");
}

}  // namespace
}  // namespace cellc

#include "runtime/grid/picture.hpp"

#include <cmath>

#include "runtime/grid/npy.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/files.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

using namespace std::string_view_literals;

PictureAsPlane binary_of(std::string_view bytes, const PictureOptions& options = {}) {
  return to_plane(parse_picture(bytes, "p"), PlaneKind::binary, options);
}

std::string picture_error(std::string_view bytes, const PictureOptions& options = {}) {
  return message_of<InputError>([&] { binary_of(bytes, options); });
}

TEST_CASE("bits come back from every format, on every vector target") {
  const ScratchFolder folder;
  on_each_vector_target([&] {
    Random random(1);
    for (const int width : {1, 7, 63, 64, 65, 600}) {
      const BitPlane plane = noise_image({width, 3}, 0.4, random);
      CHECK(to_bits(to_gray(plane)) == plane);
      for (const std::string name :
           {"a.pbm", "a.PGM", "a.png", "a.tif", "a.bmp", "a.gif", "a.npy", "a.rle", "a.rle.gz", "a.cells"}) {
        CAPTURE(name);
        const bool invert = random.chance(0.5);
        write_file(folder / name, encode_plane(plane, name, {.invert = invert}));
        const PictureAsPlane read =
            to_plane(read_picture(folder / name), PlaneKind::binary, {.invert = invert});
        CHECK(to_bits(read.plane) == plane);
        CHECK(read.note.empty());
      }
    }
  });
}

TEST_CASE("gray values come back to the nearest level") {
  on_each_vector_target([] {
    Random random(2);
    GrayPlane plane({37, 2});
    for (float& value : plane.values()) value = static_cast<float>(2 * random.uniform() - 1);
    CHECK(std::get<GrayPlane>(parse_npy(encode_npy(plane), "p")) == plane);
    for (const std::string name : {"a.pgm", "a.png", "a.tif", "a.bmp", "a.gif"}) {
      const GrayPlane read =
          to_gray(to_plane(parse_picture(encode_plane(plane, name), name), PlaneKind::gray).plane);
      for (int i = 0; i < 74; ++i) CHECK(std::abs(read.values()[i] - plane.values()[i]) < 1.001 / 255);
    }
    CHECK(std::holds_alternative<GrayPlane>(saturate(plane)));
    CHECK(std::get<BitPlane>(saturate(GrayPlane({37, 2}, 1.5F))) == BitPlane({37, 2}, true));
  });
}

TEST_CASE("Netpbm is read as people write it") {
  for (const std::string_view bytes :
       {"P1\n3 2\n1 0 1\n0 1 0\n"sv, "\xEF\xBB\xBFP1\r\n# note\r\n3 2\r\n101\r\n010"sv, "P4 3 2\n\xBF\x5F"sv,
        "P4\r\n3 2\r\n\xA0\x40"sv, "P2 3 2 1 0 1 0 1 0 1"sv, "P2 3 2 255 200 201 200 201 200 201"sv,
        "P5 3 2 65535\n\0\0\0\1\0\0\0\1\0\0\0\1"sv, "P3 3 2 9 9 0 0 9 9 9 9 0 0 9 9 9 9 0 0 9 9 9"sv}) {
    CAPTURE(bytes);
    CHECK(to_bits(binary_of(bytes).plane) == plane_from_text("#.#/.#."));
  }
}

TEST_CASE("shades are split at mid-gray or the threshold, with a line that says so") {
  const std::string_view shades = "P2 4 1 255 0 127 128 200";
  CHECK(to_bits(binary_of(shades).plane) == plane_from_text("##.."));
  CHECK(binary_of(shades).note ==
        "split at mid-gray: levels below 128 of 255 are on; --threshold moves the split");
  CHECK(to_bits(binary_of(shades, {.threshold = 200}).plane) == plane_from_text("###."));
  CHECK(to_bits(binary_of(shades, {.invert = true, .threshold = 0.25}).plane) == plane_from_text(".###"));
  CHECK_CONTAINS(picture_error(shades, {.threshold = 300}), "give a level from 0 to 255");
  CHECK(to_gray(to_plane(parse_picture("P2 1 1 4 1", "p"), PlaneKind::gray).plane).at(0, 0) == 0.5F);
  CHECK(std::get<Levels>(parse_picture("P2 1 1 1000 999", "p").cells).at(0, 0) == 999);
}

TEST_CASE("bad pictures are refused by name, with the cause") {
  CHECK(picture_error("") == "cannot read 'p': it is empty");
  CHECK_CONTAINS(picture_error("some words of text"), "it is not a PBM, PGM, PNG");
  CHECK_CONTAINS(picture_error("P4 65536 65536\n"), "65536x65536 is over the limit of 2^30 cells");
  CHECK_CONTAINS(picture_error("P4 30000 30000\n"), "it ends before the last of its 30000x30000 cells");
  CHECK_CONTAINS(picture_error("P1 0 3\n"), "has no cells");
  CHECK_CONTAINS(picture_error("P1 2 1 1 2"), "'2' is not a 0 or a 1");
  CHECK_CONTAINS(picture_error("P1 2 1 1 0 1"), "more than the 2x1 cells");
  CHECK_CONTAINS(picture_error("P1 two"), "'two' is not a width");
  CHECK_CONTAINS(picture_error("P2 1"), "it ends where a height should be");
  CHECK_CONTAINS(picture_error("P2 1 1 0 0"), "its maximum is 0");
  CHECK_CONTAINS(picture_error("P5 1 1 9\nz"), "the level 122, over its maximum of 9");

  const std::string png = encode_plane(BitPlane({9, 9}), "a.png");
  CHECK_CONTAINS(picture_error(png.substr(0, png.size() - 20)), "the PNG is damaged or cut short (");
  std::string damaged = png;
  damaged[png.size() - 17] ^= 1;  // In the last byte of the image data.
  CHECK_CONTAINS(picture_error(damaged), "CRC error");

  CHECK_CONTAINS(picture_error(encode_npy(GrayPlane({2, 2}, NAN))), "a NaN or an infinity");
  CHECK_CONTAINS(picture_error(encode_npy(GrayPlane({2, 2})).substr(0, 130)), "it ends before the last");
  CHECK_CONTAINS(picture_error(encode_npy(GrayPlane({2, 2})).substr(0, 30)), "it ends inside its header");
  CHECK_CONTAINS(picture_error(encode_npy_stack({GrayPlane({2, 3}), GrayPlane({2, 3})})),
                 "its shape is (2, 3, 2)");
}

TEST_CASE("the ending picks the format") {
  CHECK(is_picture_path("a.JPG"));
  CHECK(is_pattern_path("a.rle.gz"));
  CHECK_FALSE(is_picture_path("a.rle"));
  CHECK_FALSE(is_pattern_path("a.ca"));
  CHECK_CONTAINS(message_of<InputError>([] { require_writable_ending("a.doc"); }),
                 "the ending picks the format");
  CHECK_CONTAINS(message_of<InputError>([] { encode_plane(GrayPlane({1, 1}), "a.rle"); }),
                 "the result is gray");
  CHECK_CONTAINS(message_of<InputError>([] { encode_plane(BitPlane({70000, 1}), "a.gif"); }),
                 "cannot hold a grid");
}

}  // namespace
}  // namespace cellc

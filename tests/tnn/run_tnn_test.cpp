#include "runtime/tnn/run_tnn.hpp"

#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"
#include "tests/tnn/plain_tnn.hpp"

namespace cellc {

TEST_CASE("the first row of a template reads north, round the torus, and a tie is on") {
  const TnnImage image(plane_from_text("#../.../..#"));
  CHECK(run_tnn({.size = {1, 3}, .weights = {1, 1, 0}}, image) == plane_from_text("..#/#../..."));
  CHECK(run_tnn(Tnn{}, image) == plane_from_text("###/###/###"));
}

TEST_CASE("a run equals the definition, for numbers of every size and on every torus") {
  on_each_vector_target([] {
    Random random(3);
    for (int trial = 0; trial < 48; ++trial) {
      const Size size{trial % 4 == 0 ? random.between(64, 140) : random.between(1, 20), random.between(1, 5)};
      const int largest = std::vector{1, 9, 100'000, 1'000'000'000}[random.below(4)];
      Tnn tnn = random_tnn({1 + 2 * random.below(3), 1 + 2 * random.below(2)}, largest, random.between(1, 7),
                           random);
      tnn.steps = random.between(1, 3);
      tnn.coding = random.chance(0.5) ? Coding::signed_levels : Coding::unsigned_levels;
      if (random.chance(0.3)) tnn.bias = mpq_class(random.between(-9, 9)) / 7;
      const int maximum = random.chance(0.5) ? 255 : 65535;
      const TnnImage image = trial % 3 == 0 ? TnnImage(noise_image(size, 0.5, random))
                                            : gray_noise(size, maximum, maximum + 1, random);
      CHECK(run_tnn(tnn, image) == run_plainly(tnn, image));
    }
  });
}

TEST_CASE("a weight far below a double's precision still breaks ties") {
  Random random(4);
  const TnnImage image = gray_noise({70, 6}, 255, 3, random);
  for (const unsigned bits : {60U, 200U, 3000U}) {
    const mpq_class tiny = mpq_class(1) / (mpz_class(1) << bits);
    const Tnn tnn{.size = {3, 3}, .weights = {0, tiny, 0, 1, 1, -1, 0, -tiny, 0}};
    CHECK(run_tnn(tnn, image) == run_plainly(tnn, image));
  }
}

TEST_CASE("a run on threads gives each tile of a tiled image the same output") {
  Random random(5);
  const BitPlane tile = noise_image({25, 31}, 0.5, random);
  const Tnn tnn = random_tnn({7, 7}, 9, 1, random);
  const auto tiled = [](const BitPlane& small) {
    BitPlane large({25 * 32, 31 * 32});
    for (int y = 0; y < large.height(); ++y) {
      for (int x = 0; x < large.width(); ++x) large.set(x, y, small.at(x % 25, y % 31));
    }
    return large;
  };
  CHECK(run_tnn(tnn, TnnImage(tiled(tile))) == tiled(run_plainly(tnn, TnnImage(tile))));
}

TEST_CASE("pictures become the states that the coding names") {
  const auto picture = [](std::vector<std::uint8_t> levels) {
    return Picture{Levels{{3, 1}, 255, std::move(levels)}};
  };
  const TnnImage gray(picture({0, 100, 255}));
  CHECK(gray.state(1, 0, Coding::signed_levels) == 55);
  CHECK(gray.state(1, 0, Coding::unsigned_levels) == 155);
  CHECK(TnnImage(picture({0, 100, 255}), {.invert = true}).state(1, 0, Coding::unsigned_levels) == 100);
  CHECK(*TnnImage(picture({0, 100, 255}), {.threshold = 50}).bits() == plane_from_text("#.."));
  CHECK(*TnnImage(picture({1, 0, 1})).bits() == plane_from_text(".#."));
  CHECK(*TnnImage(picture({255, 255, 255})).bits() == plane_from_text("..."));
}

TEST_CASE("an array's values become levels") {
  GrayPlane values({2, 1}, 0.25F);
  CHECK(TnnImage(Picture{values}).state(0, 0, Coding::signed_levels) == 8192);
  CHECK(TnnImage(Picture{values}).note().empty());
  values.set(1, 0, 1 - 2 * 100 / 255.0F);
  CHECK(TnnImage(Picture{values}).state(1, 0, Coding::signed_levels) == 55 * 257);
  CHECK(TnnImage(Picture{values}).note() == "values are rounded to 16-bit levels");
  values.set(1, 0, 3);
  CHECK(message_of<InputError>([&] { return TnnImage(Picture{values}, {}, "a.npy"); }) ==
        "a.npy: a TNN takes cell values from -1 to 1, not 3");
}

}  // namespace cellc

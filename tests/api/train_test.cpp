#include "compiler/api/train.hpp"

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"
#include "tests/tnn/plain_tnn.hpp"

namespace cellc {

TEST_CASE("pairs that cannot be trained on are refused") {
  Random random(1);
  const std::vector<TrainingPair> uneven{{TnnImage(BitPlane({2, 3})), BitPlane({3, 2})}};
  const std::vector<TrainingPair> gray{{gray_noise({9, 9}, 255, 256, random), BitPlane({9, 9})}};
  CHECK(message_of<InputError>([] { train_tnn({}); }) == "training needs at least one pair");
  CHECK(message_of<InputError>([&] { train_tnn(uneven); }) ==
        "the input of pair 1 is 2x3, and its output is 3x2");
  CHECK(message_of<InputError>([&] { train_cnn(gray); }) ==
        "a CNN is learned from binary pairs, and an input is gray");
  CHECK(message_of<Refusal>([&] { polyhedron_file(gray, {}, {}); }) == "the polyhedron is empty");
}

}  // namespace cellc

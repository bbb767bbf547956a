#include "runtime/tnn/learning.hpp"

#include <numeric>
#include <set>

#include "runtime/grid/test_images.hpp"
#include "tests/harness/harness.hpp"
#include "tests/tnn/plain_tnn.hpp"

namespace cellc {
namespace {

using Pairs = std::vector<TrainingPair>;

constexpr std::array codings{Coding::signed_levels, Coding::unsigned_levels};

Pairs pair_from_text(std::string_view input, std::string_view output) {
  return {{TnnImage(plane_from_text(input)), plane_from_text(output)}};
}

/// Round this ring, each of the eight neighbourhoods occurs once.
Pairs elementary_pair(int rule) {
  const BitPlane ring = plane_from_text("...#.###");
  BitPlane next(ring.size());
  for (int x = 0; x < 8; ++x) {
    const int code = 4 * ring.at((x + 7) % 8, 0) + 2 * ring.at(x, 0) + ring.at((x + 1) % 8, 0);
    next.set(x, 0, (rule >> code & 1) != 0);
  }
  return {{TnnImage(ring), next}};
}

/// The elementary rules that some template with small weights computes.
std::set<int> rules_of_small_templates(Coding coding) {
  std::set<int> rules;
  for (int index = 0; index < 9 * 9 * 9; ++index) {
    int rule = 0;
    for (int code = 0; code < 8; ++code) {
      const auto state = [&](int bit) { return (code >> bit & 1) != 0 ? 1 : coding == codings[0] ? -1 : 0; };
      const int sum =
          (index / 81 - 4) * state(2) + (index / 9 % 9 - 4) * state(1) + (index % 9 - 4) * state(0);
      rule |= sum >= state(1) ? 1 << code : 0;
    }
    rules.insert(rule);
  }
  return rules;
}

/// Adds up the conflict's windows from the pictures themselves.
bool is_a_proof(const Conflict& conflict, const Pairs& pairs, const TnnOptions& options) {
  const int side = 2 * conflict.radius + 1;
  std::vector<mpz_class> sums(side * side + 1);
  bool any_off = false;
  for (const auto& [pixel, on, weight] : conflict.pixels) {
    const auto& [input, output] = pairs[pixel.pair];
    if (weight <= 0 || on != output.at(pixel.x, pixel.y)) return false;
    any_off = any_off || !on;
    for (int k = 0; k < side * side; ++k) {
      const int x = (pixel.x + k % side - conflict.radius + 32 * output.width()) % output.width();
      const int y = (pixel.y + k / side - conflict.radius + 32 * output.height()) % output.height();
      sums[k] += (on ? 1 : -1) * weight * input.state(x, y, options.coding);
    }
    if (options.bias) sums.back() += (on ? 1 : -1) * weight * input.maximum();
  }
  return any_off && sums == std::vector<mpz_class>(sums.size());
}

/// Learns, and checks whatever is claimed: the TNN, and each radius that is ruled out.
TnnLearning learn_and_check(const Pairs& pairs, const TnnOptions& options) {
  TnnLearning learning = learn_tnn(pairs, options);
  for (int i = 0; i < std::ssize(learning.conflicts); ++i) {
    CHECK(learning.conflicts[i].radius == i + 1);
    CHECK(is_a_proof(learning.conflicts[i], pairs, options));
  }
  if (!learning.tnn) return learning;
  CHECK(learning.tnn->radius() * learning.tnn->steps == learning.locality());
  for (const auto& [input, output] : pairs) CHECK(run_plainly(*learning.tnn, input) == output);
  return learning;
}

Pairs planted_pair(const Tnn& tnn, const TnnImage& image) {
  return {{image, run_plainly(tnn, image)}};
}

}  // namespace

TEST_CASE("51 elementary rules are learnable with the signed coding, and 32 with the unsigned") {
  for (const Coding coding : codings) {
    std::set<int> learned;
    for (int rule = 0; rule < 256; ++rule) {
      if (learn_and_check(elementary_pair(rule), {.max_radius = 1, .coding = coding}).tnn)
        learned.insert(rule);
    }
    CHECK(learned.size() == (coding == Coding::signed_levels ? 51 : 32));
    CHECK(learned == rules_of_small_templates(coding));
  }
}

TEST_CASE("with a bias, the learnable elementary rules are the 104 threshold functions") {
  for (const Coding coding : codings) {
    int learned = 0;
    for (int rule = 0; rule < 256; ++rule) {
      learned += learn_and_check(elementary_pair(rule), {1, coding, true}).tnn ? 1 : 0;
    }
    CHECK(learned == 104);
  }
}

TEST_CASE("a task that only ties can solve is solved") {
  // On where the west cell is at least as dark as the east one. With three levels, a third of the cells tie.
  Random random(1);
  const Tnn compare{.size = {3, 1}, .weights = {1, 1, -1}};
  const auto learning = learn_and_check(planted_pair(compare, gray_noise({40, 30}, 2, 3, random)), {});
  CHECK(learning.tnn.value().weights == std::vector<mpq_class>{0, 0, 0, 1, 1, -1, 0, 0, 0});
}

TEST_CASE("any pairs give a TNN or a proof, on tori of every shape") {
  Random random(2);
  int learned = 0;
  constexpr int trials = 150;
  for (int trial = 0; trial < trials; ++trial) {
    Pairs pairs;
    for (int count = random.between(1, 3); count > 0; --count) {
      const Size size{random.between(1, 7), random.between(1, 5)};
      const int maximum = std::array{3, 255, 65535}[random.below(3)];
      pairs.push_back({random.chance(0.4)
                           ? TnnImage(noise_image(size, 0.5, random))
                           : gray_noise(size, maximum, random.chance(0.5) ? 4 : maximum, random),
                       noise_image(size, 0.6, random)});
    }
    const TnnOptions options{2, codings[random.below(2)], random.chance(0.4), {.effort = 0}};
    learned += learn_and_check(pairs, options).tnn ? 1 : 0;
  }
  CHECK(learned > trials / 5);
  CHECK(learned < trials * 4 / 5);
}

TEST_CASE("a planted template is learned at its radius, whatever the levels") {
  Random random(3);
  for (int trial = 0; trial < 12; ++trial) {
    const int radius = 1 + trial % 3;
    Tnn planted = random_tnn({2 * radius + 1, 2 * radius + 1}, trial < 6 ? 3 : 1000, 1, random);
    planted.coding = codings[trial % 2];
    planted.bias = trial % 4 == 0 ? 2 : 0;
    // Unsigned states are all positive, so only a template that sums to 1 gives both answers.
    planted.at({0, 0}) += 1 - std::accumulate(planted.weights.begin(), planted.weights.end(), mpq_class(0));
    const int maximum = std::array{1, 255, 255, 65535}[trial % 4];
    const Pairs pairs = planted_pair(planted, gray_noise({37, 29}, maximum, maximum + 1, random));
    const TnnOptions options{5, planted.coding, planted.bias != 0, {StepSearch::none}};
    CHECK(learn_and_check(pairs, options).tnn.value().radius() == radius);
  }
}

TEST_CASE("several steps come back, with a bias too") {
  Random random(4);
  for (const auto& [steps, bias] : {std::pair{2, 0}, {2, 1}, {3, 0}}) {
    Tnn planted = random_tnn({3, 3}, 4, 3, random);
    planted.steps = steps;
    planted.bias = bias;
    const Pairs pairs = planted_pair(planted, gray_noise({40, 40}, 255, 256, random));
    CHECK(learn_and_check(pairs, {.bias = bias != 0}).tnn.value().steps == steps);
  }
}

TEST_CASE("annealing alone finds a small template of two steps") {
  Random random(5);
  const Tnn planted{.size = {3, 3}, .weights = {0, 1, 0, -1, 1, 2, 0, 1, -1}, .steps = 2};
  const Pairs pairs = planted_pair(planted, gray_noise({32, 32}, 255, 256, random));
  CHECK(learn_and_check(pairs, {.multi_step = {StepSearch::annealing}}).tnn.value().steps == 2);
}

TEST_CASE("a template with no root falls back to one step") {
  Random random(6);
  const Pairs pairs = planted_pair(random_tnn({9, 9}, 9, 1, random), gray_noise({40, 40}, 255, 256, random));
  const TnnLearning learning = learn_and_check(pairs, {.multi_step = {.effort = 0}});
  CHECK(learning.tnn.value().radius() == 4);
  REQUIRE(learning.not_found.size() == 2);
  CHECK(learning.not_found[0].steps == 4);
  CHECK(learning.not_found[1].steps == 2);
}

TEST_CASE("the plainest kind of conflict is named") {
  const auto last_kind = [](const Pairs& pairs, Coding coding) {
    const TnnLearning learning = learn_and_check(pairs, {1, coding});
    REQUIRE(!learning.tnn);
    return learning.conflicts.back().kind;
  };
  CHECK(last_kind(pair_from_text("#..#..", "#....."), codings[0]) == Conflict::Kind::equal_windows);
  CHECK(last_kind(pair_from_text("#.#.", "...."), codings[0]) == Conflict::Kind::opposite_windows);
  CHECK(last_kind(pair_from_text("#...", "#..."), codings[1]) == Conflict::Kind::zero_window);
  CHECK(last_kind(elementary_pair(0x69), codings[0]) == Conflict::Kind::weighted_sum);
}

TEST_CASE("a margin leaves out the edge and nothing else") {
  Random random(7);
  for (const Size size : {Size{70, 20}, Size{200, 1}}) {
    Pairs pairs = planted_pair(random_tnn({3, 3}, 5, 1, random), TnnImage(noise_image(size, 0.5, random)));
    const auto flip = [&](int x) {
      pairs[0].output.set(x, size.height / 2, !pairs[0].output.at(x, size.height / 2));
    };
    flip(1);
    flip(size.width - 2);
    CHECK(!learn_and_check(pairs, {.max_radius = 1, .margin = 1}).tnn);
    CHECK(learn_tnn(pairs, {.max_radius = 1, .margin = 2}).tnn);
    CHECK(pixels_inside_margin(pairs, 2) == (size.height == 1 ? 196 : 66 * 16));
    CHECK(without_margin(BitPlane(size, true), 2).count() == pixels_inside_margin(pairs, 2));
  }
}

TEST_CASE("the radius stops rising once the window holds the whole torus") {
  CHECK(learn_and_check(pair_from_text("#.#.", "...."), {}).conflicts.size() == 2);
}

}  // namespace cellc

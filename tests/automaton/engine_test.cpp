#include "runtime/automaton/engine.hpp"

#include <tbb/global_control.h>

#include <bit>

#include "runtime/automaton/flood.hpp"
#include "runtime/automaton/opened_loop.hpp"
#include "runtime/grid/test_images.hpp"
#include "runtime/support/error.hpp"
#include "tests/automaton/plain_graph.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

const std::vector<Boundary> all_boundaries = {Boundary::off(), Boundary::on(), Boundary::wrap(),
                                              Boundary::copy()};
const std::vector<Offset> four_neighbours = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
const std::vector<Offset> eight_neighbours = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0},
                                              {1, 0},   {-1, 1}, {0, 1},  {1, 1}};

/// Planes 0 and 1 are its inputs.
struct TestGraph : PlaneGraph {
  explicit TestGraph(Boundary edge) {
    boundary = edge;
    for (int i = 0; i < 2; ++i) {
      inputs.push_back({"input"});
      add({.operation = node::Input{i}, .edge = edge == Boundary::on()});
    }
  }

  PlaneId variable(bool edge) {
    return add({.operation = node::Variable{}, .edge = edge && boundary.is_fixed(), .name = "cells"});
  }

  PlaneId table(std::vector<Tap> taps, std::uint64_t rows) {
    const auto function = TruthTable::of(static_cast<int>(taps.size()),
                                         [&](std::size_t row) { return (rows >> row & 1U) != 0; });
    return add_local(std::move(taps), function);
  }

  PlaneId count(PlaneId plane, const std::vector<Offset>& offsets, Range accepted) {
    std::vector<Tap> taps;
    taps.reserve(offsets.size());
    for (const Offset offset : offsets) taps.push_back({plane, offset});
    return add_local(taps, SumTest{std::vector<std::int64_t>(taps.size(), 1), {accepted}});
  }

  PlaneId life(PlaneId cells) {
    return table(
        {{count(cells, eight_neighbours, {3, 3})}, {count(cells, eight_neighbours, {2, 2})}, {cells}}, 0xEA);
  }

  PlaneId fixed_point(PlaneId variable, PlaneId body, bool least) {
    return add({.operation = node::FixedPoint{variable, body, least}, .edge = nodes[variable].edge});
  }

  /// Each part becomes an output, and the last is returned.
  PlaneId loop(const std::vector<node::Carried>& carried, std::optional<std::int64_t> passes) {
    const PlaneId whole = add({.operation = node::Loop{carried, passes}});
    for (int i = 0; i < std::ssize(carried); ++i) {
      output(add({.operation = node::Part{whole, i}, .edge = nodes[carried[i].variable].edge}));
    }
    return outputs.back().plane;
  }

  void output(PlaneId plane) { outputs.push_back({"output", plane}); }

  BitPlane run(const BitPlane& first, const BitPlane& second) const {
    return std::get<BitPlane>(run_automaton(*this, {first, second}).back());
  }

  void check_against_plain_run(const BitPlane& first, const BitPlane& second) const {
    const std::vector<BitPlane> expected = run_plainly(*this, {first, second});
    const std::vector<Plane> actual = run_automaton(*this, {first, second});
    REQUIRE(actual.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) REQUIRE((std::get<BitPlane>(actual[i]) == expected[i]));
  }
};

template <typename Item>
Item one_of(const std::vector<Item>& items, Random& random) {
  return items[random.below(static_cast<int>(items.size()))];
}

Offset random_offset(Random& random) {
  const int reach = one_of<int>({0, 1, 1, 1, 1, 2, 5, 32}, random);
  return {random.between(-reach, reach), random.between(-reach, reach)};
}

/// Widths on both sides of a word, and of a vector.
Size random_size(Random& random) {
  const int width = one_of<int>({1, 2, 3, 7, 31, 63, 64, 65, 128, 130, 511, 512, 1024, 1030}, random);
  return {width, random.between(1, width > 200 ? 6 : 20)};
}

/// Adds a table or a sum that reads some of `planes`, and puts it among them.
void add_random_local(TestGraph& graph, std::vector<PlaneId>& planes, Random& random) {
  std::vector<Tap> taps;
  const bool is_box = random.chance(0.2);
  for (int i = is_box ? 0 : random.below(9); i > 0; --i)
    taps.push_back({one_of(planes, random), random_offset(random)});
  for (int i = 0; is_box && i < 15; ++i) taps.push_back({planes.back(), {i % 5 - 2, i / 5 - 1}});
  if (!is_box && random.chance(0.6)) {
    const auto table =
        TruthTable::of(static_cast<int>(taps.size()), [&](std::size_t) { return random.chance(0.5); });
    planes.push_back(graph.add_local(taps, table));
  } else {
    SumTest test;
    for (std::size_t i = 0; i < taps.size(); ++i)
      test.weights.push_back(is_box && i != 7 ? 1 : random.between(-3, 5));
    for (std::int64_t low = random.between(-3, 4); low < 20;
         low = test.accepted.back().high + random.between(2, 9)) {
      test.accepted.push_back({low, low + random.below(12)});
    }
    planes.push_back(graph.add_local(taps, test));
  }
  if (graph.boundary.is_fixed() && random.chance(0.1)) graph.nodes.back().edge = random.chance(0.5);
}

/// Thresholds with positive weights on the variable are monotone in it.
PlaneId add_random_fixed_point(TestGraph& graph, const std::vector<PlaneId>& planes, Random& random) {
  const bool least = random.chance(0.5);
  std::vector<PlaneId> rising = {graph.variable(random.chance(0.5))};
  for (int i = random.between(1, 2); i > 0; --i) {
    std::vector<Tap> taps = {{one_of(planes, random), random_offset(random)}};
    for (int j = random.between(1, 5); j > 0; --j)
      taps.push_back({one_of(rising, random), random_offset(random)});
    const auto total = std::ssize(taps);
    const std::int64_t needed = random.between(1, 2);
    rising.push_back(graph.add_local(
        taps, SumTest{std::vector<std::int64_t>(total, 1), {{least ? needed : total + 1 - needed, total}}}));
  }
  const PlaneId body =
      graph.table({{rising.back()}, {one_of(planes, random)}, {one_of(planes, random)}}, least ? 0xAC : 0xCA);
  return graph.fixed_point(rising[0], body, least);
}

PlaneId add_random_loop(TestGraph& graph, std::vector<PlaneId> planes, int depth, Random& random) {
  std::vector<node::Carried> carried(random.between(1, 2));
  for (node::Carried& each : carried) each.entry = one_of(planes, random);
  for (node::Carried& each : carried)
    planes.push_back(each.variable = graph.variable(graph.nodes[each.entry].edge));
  for (int i = random.below(3); i > 0; --i) add_random_local(graph, planes, random);
  if (random.chance(0.15)) planes.push_back(add_random_fixed_point(graph, planes, random));
  if (depth == 0 && random.chance(0.15)) {
    const std::size_t outputs = graph.outputs.size();
    planes.push_back(add_random_loop(graph, planes, 1, random));
    graph.outputs.resize(outputs);
  }
  for (node::Carried& each : carried) each.next = random.chance(0.6) ? planes.back() : one_of(planes, random);
  return graph.loop(carried, random.below(depth == 0 ? 12 : 3));
}

TestGraph life_for(std::optional<std::int64_t> passes, Boundary boundary) {
  TestGraph graph(boundary);
  const PlaneId cells = graph.variable(boundary == Boundary::on());
  graph.loop({{cells, 0, graph.life(cells)}}, passes);
  return graph;
}

/// The cells of input 0 that those of input 1 reach.
TestGraph reconstruction(const std::vector<Offset>& neighbours, Boundary boundary) {
  TestGraph graph(boundary);
  const PlaneId reached = graph.variable(false);
  const PlaneId body = graph.table({{0}, {1}, {graph.count(reached, neighbours, {1, 8})}}, 0xA8);
  graph.output(graph.fixed_point(reached, body, true));
  return graph;
}

BitPlane with_cells(Size size, Offset corner, std::string_view picture) {
  BitPlane plane(size);
  const BitPlane cells = plane_from_text(picture);
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x)
      plane.set((corner.dx + x) % size.width, (corner.dy + y) % size.height, cells.at(x, y));
  }
  return plane;
}

constexpr std::string_view glider = ".#./..#/###";

TEST_CASE("random graphs give what a plain run gives") {
  int seed = 0;
  on_each_vector_target([&] {
    for (const int last = seed + 100; seed < last; ++seed) {
      CAPTURE(seed);
      Random random(seed);
      TestGraph graph(one_of(all_boundaries, random));
      std::vector<PlaneId> planes = {0, 1};
      for (int i = random.between(1, 5); i > 0; --i) {
        const int kind = random.below(6);
        if (kind == 0) planes.push_back(add_random_fixed_point(graph, planes, random));
        if (kind == 1) planes.push_back(add_random_loop(graph, planes, 0, random));
        if (kind > 1) add_random_local(graph, planes, random);
      }
      graph.output(one_of(planes, random));
      graph.output(planes.back());
      const Size size = random_size(random);
      const BitPlane first = noise_image(size, 0.5, random);
      graph.check_against_plain_run(first, noise_image(size, random.uniform(), random));
    }
  });
}

/// `make_table` gives a function of the cell, and then of its eight neighbours.
template <typename MakeTable>
void check_rules_on_the_box(Random& random, MakeTable make_table) {
  on_each_vector_target([&] {
    for (const Boundary boundary : all_boundaries) {
      for (const Size size : {Size{513, 1}, Size{575, 2}, Size{576, 2}, Size{1024, 5}, Size{1100, 27}}) {
        TestGraph graph(boundary);
        std::vector<Tap> taps = {{0}};
        for (const Offset offset : eight_neighbours) taps.push_back({0, offset});
        graph.output(graph.add_local(taps, make_table()));
        // From thin at one end to dense at the other, so that every count occurs.
        BitPlane cells(size);
        for (int i = 0; i < size.cells(); ++i)
          cells.set(i % size.width, i / size.width, random.chance((i % size.width + 20) % 100 / 99.0));
        graph.check_against_plain_run(cells, cells);
      }
    }
  });
}

TEST_CASE("any rule on a cell and its count of neighbours gives what a plain run gives") {
  Random random(4);
  check_rules_on_the_box(random, [&] {
    const std::uint64_t lowest_cases = random.bits() >> (44 + 4 * random.below(4));
    const std::uint64_t cases = lowest_cases & ~std::uint64_t{0} << 4 * random.below(3);
    return TruthTable::of(
        9, [&](std::size_t row) { return (cases >> (2 * std::popcount(row) + row % 2) & 1U) != 0; });
  });
}

TEST_CASE("any rule on the box round a cell gives what a plain run gives") {
  Random random(6);
  check_rules_on_the_box(random,
                         [&] { return TruthTable::of(9, [&](std::size_t) { return random.chance(0.5); }); });
}

TEST_CASE("an opened loop can be taken on in parts") {
  const BitPlane start = with_cells({10, 10}, {0, 0}, glider);
  const TestGraph graph = life_for(100, Boundary::wrap());
  const OpenedLoop opened = open_loop(graph, last_loop(graph).value(), 4);
  std::vector<Plane> position = {start, start, run_automaton(opened.entry, {start, start}).at(0)};
  for (int i = 0; i < 3; ++i) {
    CHECK(to_bits(run_automaton(opened.finish, position).at(0)) == with_cells({10, 10}, {i, i}, glider));
    position.back() = run_automaton(opened.advance, position).at(0);
  }
  CHECK(!last_loop(reconstruction(four_neighbours, Boundary::off())));
}

TEST_CASE("a lone front takes every turning of a maze") {
  Random random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const Size size{130, 40};
    BitPlane open = noise_image(size, 0.12, random);
    for (int line = 0; line < 90; ++line) {
      const Offset start{random.below(size.width), random.below(size.height)};
      const Offset step = line % 3 == 0 ? Offset{1, 0} : Offset{0, 1};
      for (Offset at = start; at.dx < size.width && at.dy < size.height && random.chance(0.94);
           at = at + step)
        open.set(at.dx, at.dy, true);
    }
    const Offset seed{random.between(60, 68), 20};
    open.set(seed.dx, seed.dy, true);
    const std::vector<Offset>& neighbours = trial % 2 == 0 ? four_neighbours : eight_neighbours;
    BitPlane expected(size);
    for (std::vector<Offset> stack = {seed}; !stack.empty();) {
      const Offset at = stack.back();
      stack.pop_back();
      if (at.dx < 0 || at.dy < 0 || at.dx >= size.width || at.dy >= size.height) continue;
      if (!open.at(at.dx, at.dy) || expected.at(at.dx, at.dy)) continue;
      expected.set(at.dx, at.dy, true);
      for (const Offset step : neighbours) stack.push_back(at + step);
    }
    // The flood alone, since the passes after it would mend what it missed.
    BitPlane reached = with_cells(size, seed, "#");
    std::vector<bitwise::Move> moves;
    moves.reserve(neighbours.size());
    for (const Offset from : neighbours) moves.push_back({from, &open});
    bitwise::flood(reached, moves);
    CHECK(reached == expected);
  }
}

TEST_CASE("several passes to a sweep give the same as one at a time") {
  Random random(1);
  for (const Boundary boundary : all_boundaries) {
    const BitPlane soup = noise_image({70, 600}, 0.35, random);
    life_for(11, boundary).check_against_plain_run(soup, soup);
  }
}

TEST_CASE("many passes in a window give the same as one at a time") {
  Random random(7);
  for (const Boundary boundary : all_boundaries) {
    for (const Size size : {Size{520, 35}, Size{8200, 700}}) {
      const BitPlane soup = noise_image(size, 0.35, random);
      BitPlane expected = soup;
      for (int pass = 0; pass < 21; ++pass) expected = life_for(1, boundary).run(expected, soup);
      CHECK((life_for(21, boundary).run(soup, soup) == expected));
    }
  }
}

TEST_CASE("a glider crosses the edges of a large, quiet torus") {
  const Size size{1000, 777};
  const BitPlane start = with_cells(size, {900, 700}, glider);
  CHECK((life_for(800, Boundary::wrap()).run(start, start) == with_cells(size, {100, 123}, glider)));
}

TEST_CASE("a counted loop skips whole turns of a cycle") {
  const BitPlane start = with_cells({10, 10}, {0, 0}, glider);
  CHECK(life_for(1'000'000'000'012, Boundary::wrap()).run(start, start) ==
        with_cells({10, 10}, {3, 3}, glider));
}

TEST_CASE("a loop that cycles for ever is refused with its period") {
  const auto message = [](const BitPlane& start) {
    return message_of<Refusal>([&] { life_for(std::nullopt, Boundary::wrap()).run(start, start); });
  };
  const std::string text = "the loop on 'cells' never becomes stable: it cycles with period ";
  CHECK(message(with_cells({5, 5}, {1, 2}, "###")) == text + "2");
  CHECK(message(with_cells({900, 900}, {1, 2}, "###")) == text + "2");
  CHECK(message(with_cells({9, 7}, {0, 0}, glider)) == text + "252");
  CHECK(message(with_cells({300, 300}, {0, 0}, glider)) == text + "1200");
  CHECK(message(with_cells({9, 7}, {0, 0}, "##/#.")) == "nothing was thrown");
}

TEST_CASE("a flood stops where a plain run stops") {
  Random random(2);
  const std::vector<Offset> leaps = {{3, 0}, {-1, 2}, {0, -1}, {-20, 1}};
  for (const Boundary boundary : all_boundaries) {
    for (const auto& neighbours : {four_neighbours, eight_neighbours, leaps}) {
      const Size size{random.between(100, 200), 12};
      const BitPlane open = noise_image(size, neighbours.size() == 8 ? 0.42 : 0.6, random);
      reconstruction(neighbours, boundary).check_against_plain_run(open, noise_image(size, 0.01, random));
    }
  }
}

TEST_CASE("a flood follows a corridor to its end, and no further than a wall") {
  const Size size{1100, 1001};
  BitPlane corridor = serpentine_image(size);
  corridor.invert();
  const BitPlane seed = with_cells(size, {1, 1}, "#");
  const TestGraph graph = reconstruction(four_neighbours, Boundary::off());
  on_each_vector_target([&] { CHECK((graph.run(corridor, seed) == corridor)); });
  corridor.set(500, 901, false);
  const BitPlane reached = graph.run(corridor, seed);
  CHECK(reached.at(500, 899));
  CHECK(reached.at(499, 901) != reached.at(501, 901));
  CHECK(!reached.at(500, 903));
}

TEST_CASE("the number of threads changes no cell") {
  Random random(3);
  const BitPlane soup = noise_image({2100, 2000}, 0.6, random);
  const BitPlane seeds = noise_image(soup.size(), 1e-5, random);
  for (const TestGraph& graph : {life_for(20, Boundary::copy()), life_for(20, Boundary::wrap()),
                                 reconstruction(four_neighbours, Boundary::off())}) {
    const auto run_on = [&](std::size_t threads) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
      return graph.run(soup, seeds);
    };
    const BitPlane alone = run_on(1);
    CHECK(alone.count() > 1000);
    CHECK((run_on(2) == alone));
    CHECK((run_on(5) == alone));
  }
}

TEST_CASE("a hand-written block is run by the caller, and its gray output reads as on above zero") {
  TestGraph graph(Boundary::off());
  const PlaneId block = graph.add({.operation = node::External{7, {1}}});
  const PlaneId part = graph.add({.operation = node::Part{block, 0}});
  graph.output(part);
  graph.output(graph.table({{part, {1, 0}}}, 0b10));
  GrayPlane gray({3, 1}, -0.5F);
  gray.set(1, 0, 0.25F);
  const std::vector<Plane> inputs = {plane_from_text("..."), plane_from_text("#.#")};
  const std::vector<Plane> outputs =
      run_automaton(graph, inputs, [&](int number, const std::vector<Plane>& reads) {
        CHECK(number == 7);
        CHECK((reads == std::vector{inputs[1]}));
        return std::vector<Plane>{gray};
      });
  CHECK((outputs == std::vector<Plane>{gray, plane_from_text("#..")}));
}

}  // namespace
}  // namespace cellc

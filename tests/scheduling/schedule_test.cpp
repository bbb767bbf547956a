#include "compiler/presentation/template_table.hpp"
#include "tests/scheduling/compile_support.hpp"

namespace cellc {
namespace {

std::string schedule_of(const std::string& text) {
  return schedule_listing(checked_network(text));
}

}  // namespace

TEST_CASE("the hole finder has the templates of the literature, and its notes") {
  const Network network = checked_network(
      "input image\nreached = propagate(from: outside, through: not image, along: vonneumann)\n"
      "output holes = not image and not reached\n");
  const Layer& reached = network.layer("reached");
  CHECK(reached.feedback.at(0).matrix == Matrix({{0, 1, 0}, {1, 1, 1}, {0, 1, 0}}));
  CHECK(reached.control.at(0).matrix.at({}) == -4);
  CHECK(reached.bias == -1);
  CHECK(reached.boundary == Boundary::on());
  CHECK(reached.notes == Notes{{"margin", 1.0}, {"robustness", 0.1}, {"source", "test.ca:2"}});
  CHECK(schedule_listing(network) == "  settle reached, holes\n");
}

TEST_CASE("a propagation joins a stage that only feeds it, and waits for one that could starve it") {
  const std::string first = "input a, b\np = propagate(from: a, along: {e})\n";
  CHECK(schedule_of(first + "output q = propagate(from: b, through: p, along: {s})\n") == "  settle p, q\n");
  CHECK(schedule_of(first + "output q = propagate(from: b, through: not p, along: {s})\n") ==
        "  settle p\n  settle q\n");
  CHECK(schedule_of(first + "shrink q = not p and (b or q.n)\noutput q\n") == "  settle p, q\n");
}

TEST_CASE("a propagation in a loop starts afresh on each pass") {
  CHECK(schedule_of("input a, b\nrepeat 3 {\n  p = propagate(from: a.n, through: b, along: {e})\n  a = p xor "
                    "b\n}\noutput a\n")
            .starts_with("  load a_state <- a\n  repeat 3\n    load p <- -1\n    settle p, "));
}

TEST_CASE("a fixed point is propagation if it is monotone as a whole, however it is spelled") {
  CHECK(schedule_of(
            "input a\nshrink p = a and (count(p, {n, w, s}) == 2 or count(p, {n, w, s}) == 3)\noutput p\n") ==
        "  settle p\n");
  CHECK(schedule_of("input a\ngrow p = a or not (not p.n and not p.w)\noutput p\n") == "  settle p\n");
  CHECK(schedule_of("input a\ngrow p = a or (p.n xor p.w) or p.n and p.w or p\noutput p\n") ==
        "  settle p\n");
}

TEST_CASE("the complement of a propagation is one layer that shrinks") {
  const Network network = checked_network(
      "input x\noutput y = not propagate(from: outside, through: not x, along: vonneumann)\n");
  REQUIRE(network.layers.size() == 1);
  CHECK(std::get<double>(network.layers[0].initial) == 1);
}

TEST_CASE("a sum with too many values to list is still right") {
  std::string sum = "x";
  for (int i = 1; i < 25; ++i)
    sum += fmt::format(" + {} * x[{}, {}]", 1000 + i * i * 7, i % 5 - 2, i / 5 - 2);
  CHECK(checked_network("input x\noutput y = " + sum + " in 20001..33000\n").layers.size() == 3);
}

TEST_CASE("a hand-written layer is read as it is if it saturates, and else through a comparator") {
  const std::string reader = "output y = h.n and not h\n";
  const Network latch = checked_network("input x\nlayer h { A = 2; B(x) = [1 2 1]; I = 0.5 }\n" + reader);
  CHECK(latch.layers.size() == 2);
  CHECK_FALSE(noted_margin(latch.layer("h")));
  CHECK(schedule_of("input x\nlayer h { B(x) = [0.1 0.3 0.1] }\n" + reader) ==
        "  settle h\n  settle h_sign, y\n");
}

TEST_CASE("a hand-written layer with a boundary of its own is read through a copy") {
  CHECK(checked_network("input x\nlayer h { A = 2; B(x) = 3; boundary = 0 }\noutput y = h.n and not h\n")
            .layers.size() == 3);
}

TEST_CASE("a hand-written layer is loaded with a computed start, and on each pass of a loop") {
  CHECK(schedule_of("input x\np = x and x.n\nlayer h { A = [1 2 1]; I = 0.5; initial = p }\noutput h\n") ==
        "  settle p\n  load h <- p\n  settle h\n");
  CHECK(schedule_of(
            "input x\nrepeat 2 {\n  layer h { A = 2; B(x) = [1 0 1]; I = 0.5 }\n  x = h\n}\noutput x\n") ==
        "  load x_state <- x\n  repeat 2\n    load h <- -1\n    settle h\n    load x_state <- h\n");
}

TEST_CASE("a block that wants another boundary on a plane gets a copy only if others read that edge") {
  const auto layers_with_wrapped_block = [](const std::string& other) {
    Rule rule =
        rule_from_text("input x\nlayer h { A = 1; B(x) = [1 1 1] }\noutput h\noutput y = " + other + "\n");
    rule.hand_written.at(0).inputs.at(0).boundary = Boundary::wrap();
    const Network network = compile(rule);
    CHECK(runs_like(rule, network));
    return network.layers.size();
  };
  CHECK(layers_with_wrapped_block("not x") == 2);
  CHECK(layers_with_wrapped_block("x.e") == 3);
}

TEST_CASE("a discrete-time block is refused by name") {
  Rule rule = rule_from_text("input x\nlayer h { A = 1; B(x) = 1 }\noutput h\n");
  rule.hand_written.at(0).discrete_time = true;
  CHECK_CONTAINS(message_of<InputError>([&] { compile(rule); }),
                 "error: a discrete-time network cannot be part of a compiled one");
}

}  // namespace cellc

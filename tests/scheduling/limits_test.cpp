#include "compiler/scheduling/compile_table.hpp"
#include "tests/scheduling/compile_support.hpp"

namespace cellc {
namespace {

std::size_t layers_within(const std::string& text, const CompileOptions& options) {
  const Network network = checked_network(text, options);
  CHECK_MESSAGE(keeps_to(network, options), text);
  return network.layers.size();
}

std::string refusal_of(const std::string& text, const CompileOptions& options) {
  return message_of<Refusal>([&] { compile(rule_from_text(text), options); });
}

/// Seen only where the west cell is off.
SeenTable half_seen_table() {
  SeenTable table{{{-1, 0}, {0, 0}, {1, 0}}};
  for (const bool centre : {false, true}) {
    for (const bool east : {false, true}) table.rows.push_back({{false, centre, east}, centre != east});
  }
  return table;
}

}  // namespace

TEST_CASE("by default no template is wider than the rule's widest read") {
  const std::string twice = "input x\noutput y = any(any(x, {n, c, s}), {n, c, s})\n";
  CHECK(keeps_to(checked_network(twice), {.max_radius = 1}));
  CHECK(layers_within("boundary wrap\n" + twice, {}) == 2);
  CHECK(layers_within("boundary wrap\n" + twice, {.max_radius = 2}) == 1);
}

TEST_CASE("a wide dilation or erosion becomes a chain of narrow ones, and other far reads are relayed") {
  for (const std::string head : {"boundary off\ninput x\n", "boundary on\ninput x\n",
                                 "boundary wrap\ninput x\n", "boundary copy\ninput x\n"}) {
    CHECK(layers_within(head + "output y = any(x, square(4))\n", {.max_radius = 1}) == 4);
    CHECK(layers_within(head + "output y = all(x, diamond(3))\n", {.max_radius = 1}) == 3);
    CHECK(layers_within(head + "output y = x[3, -1] and not x\n", {.max_radius = 1}) == 3);
    layers_within(head + "output y = x and not any(x, disk(3))  xor all(x, moore(2))\n", {.max_radius = 1});
    layers_within(head + "output y = count(x, square(2)) > 12\n", {.max_radius = 1});
  }
}

TEST_CASE("limits on weights, reads and robustness are met with more layers") {
  const std::string life = "input x\noutput y = rule(x, \"B3/S23\")\n";
  CHECK(layers_within(life, {.max_weight = 1}) <= 5);
  CHECK(layers_within(life, {.min_robustness = 0.06}) <= 5);
  CHECK(layers_within("input a, b, c, d\noutput y = a and b and c and d\n", {.max_reads = 2}) == 3);
  layers_within("input a, b, c\noutput y = a xor b xor c\n", {.max_reads = 2});
  layers_within("input a, b\noutput y = propagate(from: a, through: b, along: moore)\n",
                {.min_robustness = 0.2});
}

TEST_CASE("a limit that cannot be met is refused with the best that was reached") {
  const std::string start = "test.ca:2: no network was found within the limits: the best for ";
  const std::string both = "input a, b\noutput y = a and b.n\n";
  CHECK(refusal_of(both, {.min_robustness = 0.4}) ==
        start + "'y' has a robustness of 0.25 (--min-robustness 0.4)");
  CHECK(refusal_of(both, {.max_radius = 0}) == start + "'y' has a radius of 1 (--max-radius 0)");
  CHECK(refusal_of(both, {.max_reads = 1}) == start + "'y' has a layer that reads 2 planes (--max-reads 1)");
  CHECK(refusal_of("input x\nlayer y { A = 5; B(x) = 1 }\noutput y\n", {.max_weight = 3}) ==
        start + "the hand-written layer 'y' has a weight of 5 (--max-weight 3)");
  CHECK_CONTAINS(refusal_of("input x\noutput y = count(x, square(5)) in 34..58\n", {.min_robustness = 0.1}),
                 start + "'y' has a robustness of 0.004");
}

TEST_CASE("weights that no layer could tell apart are refused") {
  std::string sum = "x";
  for (int i = 1; i < 24; ++i) sum += fmt::format(" + {} * x[{}, {}]", 1 << i, i % 5, i / 5);
  CHECK_CONTAINS(refusal_of("input x\noutput y = " + sum + " > 5592405\n", {}),
                 "test.ca:2: the weights in 'y' are too far apart for any layer: its robustness would be ");
}

TEST_CASE("a table's network is right on the rows that were seen, and has no sum of zero on the others") {
  const Network network = compile_table(half_seen_table());
  CHECK(network.layers.size() == 2);
  CHECK(is_proved_minimal(network));
  for (const Layer& layer : network.layers) CHECK(least_margin(network, layer).value() > 0);
  for (const SeenRow& row : half_seen_table().rows) {
    BitPlane cells({3, 1});
    for (int x = 0; x < 3; ++x) cells.set(x, 0, row.cells[x]);
    CHECK(to_bits(simulate(network, {cells}).outputs.front()).at(1, 0) == row.on);
  }
  CHECK_CONTAINS(message_of<Refusal>([] { compile_table(half_seen_table(), {.min_robustness = 0.5}); }),
                 "no network was found within the limits: the best for the cases seen has a robustness of ");
}

TEST_CASE("a table of noise is refused") {
  SeenTable table;
  for (int i = 0; i < 49; ++i) table.offsets.push_back({i % 7 - 3, i / 7 - 3});
  Random random(6);
  table.rows.resize(8000, {std::vector<bool>(49)});
  for (SeenRow& row : table.rows) {
    std::ranges::generate(row.cells, [&] { return random.chance(0.5); });
    row.on = random.chance(0.5);
  }
  CHECK(message_of<Refusal>([&] { compile_table(table, {.effort = 0}); }) ==
        "no network of up to 128 layers was found for the cases seen");
}

}  // namespace cellc

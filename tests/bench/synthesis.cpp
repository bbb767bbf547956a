// Layer counts and compile times for families of rules: the table in docs/synthesis.md.
//
//     bench_synthesis [FAMILY [COUNT [SEED]]]
//
// FAMILY is the name of a row, or "all". A finite family is gone through whole if COUNT is at least its size.
// With no SEED the rules are fresh ones. Times are CPU time, from a rule's text to its network.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <random>
#include <set>

#include "compiler/scheduling/compile.hpp"
#include "runtime/network/analysis.hpp"
#include "runtime/support/text.hpp"
#include "tests/synthesis/rule_families.hpp"

namespace cellc {
namespace {

struct Family {
  std::string name;
  int size = 0;  ///< 0 if it is too large to list.
  int usual_count = 0;
  std::function<Rule(unsigned code, Random& random)> member;
  CompileOptions options;
  /// When the family is gone through whole, how many of its rules this one stands for.
  std::function<int(unsigned code)> multiplicity = [](unsigned) { return 1; };
};

/// Negating the result, the centre or all the neighbours leaves the fewest layers as they are. The least code
/// of each class stands for the class.
int life_like_class_size(unsigned code) {
  unsigned reversed = 0;
  for (unsigned bit = 0; bit < 18; ++bit) reversed |= (code >> bit & 1U) << (17 - bit);
  std::set<unsigned> members;
  for (const unsigned turned : {code, reversed}) {
    const unsigned swapped = turned >> 9U | (turned & 511U) << 9U;
    members.insert({turned, swapped, turned ^ 0x3FFFFU, swapped ^ 0x3FFFFU});
  }
  return *members.begin() == code ? static_cast<int>(members.size()) : 0;
}

std::vector<Family> families() {
  const auto map = [](unsigned, Random& random) { return one_step_of(random_map_string(random)); };
  return {
      {"elementary", 256, 256, [](unsigned code, Random&) { return one_step_of(fmt::format("W{}", code)); }},
      {"four-planes", 1 << 16, 1000,
       [](unsigned code, Random&) { return rule_from_text(four_plane_text(code)); }},
      {"life-like",
       1 << 18,
       1000,
       [](unsigned code, Random&) { return one_step_of(life_like_string(code)); },
       {},
       life_like_class_size},
      {"larger-than-life", 0, 100,
       [](unsigned, Random& random) { return one_step_of(random_larger_than_life_string(random)); }},
      {"hensel", 0, 20, [](unsigned, Random& random) { return one_step_of(random_hensel_string(random)); }},
      {"map", 0, 20, map},
      {"map-effort-0", 0, 20, map, {.effort = 0}},
      {"map-effort-2", 0, 10, map, {.effort = 2}},
      {"map-robustness-0.01", 0, 10, map, {.min_robustness = 0.01}},
      {"map-robustness-0.02", 0, 10, map, {.min_robustness = 0.02}},
  };
}

void measure(const Family& family, int count, std::uint64_t seed) {
  const bool is_whole = family.size > 0 && count >= family.size;
  if (is_whole) count = family.size;
  Random random(seed);
  std::map<std::size_t, int> rules_by_layers;
  std::vector<double> weakest;
  int minimal = 0;
  double total_time = 0;
  double worst_time = 0;
  for (int i = 0; i < count; ++i) {
    const int times = is_whole ? family.multiplicity(i) : 1;
    if (times == 0) continue;
    const std::clock_t start = std::clock();
    const Network network =
        compile(family.member(is_whole ? i : random.below(family.size), random), family.options);
    const double milliseconds = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    total_time += times * milliseconds;
    worst_time = std::max(worst_time, milliseconds);
    rules_by_layers[network.layers.size()] += times;
    minimal += find_note<bool>(network.notes, "minimal").value() ? times : 0;
    weakest.push_back(1);
    for (const Layer& layer : network.layers)
      weakest.back() = std::min(weakest.back(), robustness(layer, noted_margin(layer).value()));
  }

  std::vector<std::string> counts;
  double total_layers = 0;
  for (const auto& [layers, rules] : rules_by_layers) {
    counts.push_back(fmt::format("{} take {}", rules, layers));
    total_layers += static_cast<double>(layers) * rules;
  }
  std::ranges::sort(weakest);
  fmt::print("| {} | {}{} | {} | {:.2f} | {} | {:.2f}% | {:.1f} | {:.1f} |\n", family.name,
             is_whole ? "all " : "", count, join(counts, ", "), total_layers / count, minimal,
             100 * weakest[weakest.size() / 2], total_time / count, worst_time);
  std::fflush(stdout);
}

}  // namespace
}  // namespace cellc

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string chosen = arguments.empty() ? "all" : arguments[0];
  const std::uint64_t seed = arguments.size() > 2 ? std::stoull(arguments[2]) : std::random_device()();
  fmt::print(
      "Seed {}\n\n| Family | Rules | Layers | Mean | Proved minimal | Median robustness | Mean ms | Worst ms "
      "|\n",
      seed);
  fmt::print("|---|---|---|---|---|---|---|---|\n");
  bool is_known = false;
  for (const cellc::Family& family : cellc::families()) {
    if (chosen != "all" && chosen != family.name) continue;
    is_known = true;
    cellc::measure(family, arguments.size() > 1 ? std::max(1, std::stoi(arguments[1])) : family.usual_count,
                   seed);
  }
  if (!is_known) throw std::invalid_argument("no family is called '" + chosen + "'");
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_synthesis: %s\n", error.what());
  return 2;
}

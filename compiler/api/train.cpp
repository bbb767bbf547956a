#include "compiler/api/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/explanation/reading.hpp"
#include "compiler/explanation/rule_printer.hpp"
#include "compiler/presentation/tnn_text.hpp"
#include "compiler/scheduling/compile_table.hpp"
#include "runtime/simulation/simulate.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"
#include "runtime/tnn/polyhedron.hpp"
#include "runtime/tnn/seen_windows.hpp"

namespace cellc {
namespace {

using Pairs = std::span<const TrainingPair>;

void require_trainable(Pairs pairs, int margin) {
  if (pairs.empty()) throw InputError("training needs at least one pair");
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].input.size() == pairs[i].output.size()) continue;
    throw InputError(fmt::format("the input of pair {} is {}, and its output is {}", i + 1,
                                 to_string(pairs[i].input.size()), to_string(pairs[i].output.size())));
  }
  if (margin < 0 || pixels_inside_margin(pairs, margin) == 0)
    throw InputError(fmt::format("--margin {} leaves no pixel to learn from", margin));
}

void require_max_radius(int max_radius, int lowest, int highest, std::string_view model) {
  if (max_radius < lowest || max_radius > highest) {
    throw InputError(
        fmt::format("--max-radius for a {} is from {} to {}, not {}", model, lowest, highest, max_radius));
  }
}

bool are_binary(Pairs pairs) {
  return std::ranges::all_of(pairs, [](const TrainingPair& pair) { return pair.input.bits() != nullptr; });
}

struct EdgeReading {
  Boundary boundary;
  std::vector<SeenWindow> windows;
};

/// The smallest radius at which the output is a function of the window, and each boundary under which it is.
struct ConsistentWindows {
  int radius = 0;
  std::vector<EdgeReading> readings;  ///< Empty if there is no such radius.
  Contradiction contradiction{};      ///< In that case, one at the largest radius.
};

ConsistentWindows find_consistent_windows(Pairs pairs, const CnnOptions& options) {
  const std::vector<Boundary> boundaries =
      options.boundary ? std::vector{*options.boundary}
                       : std::vector{Boundary::off(), Boundary::wrap(), Boundary::on(), Boundary::copy()};
  ConsistentWindows found;
  for (int radius = 0; radius <= options.max_radius && found.readings.empty(); ++radius) {
    found.radius = radius;
    for (const Boundary boundary : boundaries) {
      auto seen = seen_windows(pairs, radius, boundary, options.margin);
      if (auto* windows = std::get_if<std::vector<SeenWindow>>(&seen)) {
        const auto is_same = [&](const EdgeReading& reading) { return reading.windows == *windows; };
        if (std::ranges::none_of(found.readings, is_same)) {
          found.readings.push_back({boundary, std::move(*windows)});
        }
      } else if (boundary == boundaries.front()) {
        found.contradiction = std::get<Contradiction>(seen);
      }
    }
  }
  return found;
}

/// On pairs of one row, the other rows of a window say nothing new. Likewise for one column. The farthest
/// cells come first.
std::vector<int> telling_cells(Pairs pairs, int radius) {
  Size largest;
  for (const TrainingPair& pair : pairs)
    largest = {std::max(largest.width, pair.output.width()), std::max(largest.height, pair.output.height())};
  const int side = 2 * radius + 1;
  std::vector<int> cells;
  for (int cell = 0; cell < side * side; ++cell) {
    if ((largest.width > 1 || cell % side == radius) && (largest.height > 1 || cell / side == radius))
      cells.push_back(cell);
  }
  const auto distance = [&](int cell) {
    return std::abs(cell % side - radius) + std::abs(cell / side - radius);
  };
  std::ranges::stable_sort(cells, [&](int a, int b) { return distance(a) > distance(b); });
  return cells;
}

SeenTable table_of(Pairs pairs, const std::vector<SeenWindow>& windows, int radius, Boundary boundary) {
  const int side = 2 * radius + 1;
  const WindowBits mask = deciding_cells(windows, telling_cells(pairs, radius));
  SeenTable table{.boundary = boundary};
  std::vector<int> bits;
  for (int bit = 0; bit < side * side; ++bit) {
    if ((mask >> bit & 1U) == 0) continue;
    bits.push_back(bit);
    table.offsets.push_back({bit % side - radius, bit / side - radius});
  }
  const std::vector<SeenWindow> distinct = masked_windows(windows, mask).value();
  for (const SeenWindow& window : distinct) {
    SeenRow& row = table.rows.emplace_back(SeenRow{.on = window.on});
    for (const int bit : bits) row.cells.push_back((window.cells >> bit & 1U) != 0);
  }
  return table;
}

Network compile_seen(const SeenTable& table, int radius, const CnnOptions& options) {
  try {
    return compile_table(table, options.compile);
  } catch (const Refusal& refusal) {
    if (radius < 2) throw;
    const std::string edges = fmt::format("; if only their edges break the rule, try --margin {}", radius);
    throw Refusal(fmt::format("{}\nhelp: the pairs show {} of a table of {}, and more pairs may narrow it{}",
                              refusal.what(), counted(std::ssize(table.rows), "row"),
                              counted(std::ssize(table.offsets), "cell"),
                              options.margin < radius ? edges : ""));
  }
}

std::int64_t count_wrong(const Network& network, Pairs pairs, int margin) {
  std::int64_t wrong = 0;
  for (const TrainingPair& pair : pairs) {
    wrong +=
        wrong_pixels(to_bits(simulate(network, {*pair.input.bits()}).outputs.front()), pair, margin).count();
  }
  return wrong;
}

/// In a sparse table a wrong boundary contradicts nothing, yet spoils the rule. So the pixels away from the
/// edge teach the rule, and the boundary is the one under which that rule does best.
const EdgeReading& likeliest_reading(Pairs pairs, const ConsistentWindows& found, const CnnOptions& options) {
  if (found.readings.size() == 1) return found.readings.front();
  const auto inner = std::get<std::vector<SeenWindow>>(
      seen_windows(pairs, found.radius, Boundary::off(), std::max(found.radius, options.margin)));
  if (inner.empty()) return found.readings.front();
  Network network =
      compile_seen(table_of(pairs, inner, found.radius, Boundary::off()), found.radius, options);
  std::vector<std::int64_t> errors;
  for (const EdgeReading& reading : found.readings) {
    network.inputs.front().boundary = reading.boundary;
    errors.push_back(count_wrong(network, pairs, options.margin));
  }
  return found.readings[std::ranges::min_element(errors) - errors.begin()];
}

/// Most programs do not wrap round, so an output is often right but for its edge. A margin that takes much of
/// the pairs away would work for that reason alone.
std::optional<int> working_margin(Pairs pairs, const TnnOptions& failed) {
  for (int radius = 1; radius <= failed.max_radius; ++radius) {
    if (2 * pixels_inside_margin(pairs, radius) <= pixels_inside_margin(pairs, 0)) break;
    if (radius > failed.margin && finds_one_step_fit({pairs, radius, failed.coding, failed.bias, radius}))
      return radius;
  }
  return std::nullopt;
}

std::vector<Remedy> find_remedies(Pairs pairs, const TnnOptions& failed, const Conflict& conflict) {
  const Progress progress("looking for options that would work");
  const Coding other =
      failed.coding == Coding::signed_levels ? Coding::unsigned_levels : Coding::signed_levels;
  const auto radius_with = [&](Coding coding, bool bias) {
    return working_radius(
        pairs, {.max_radius = failed.max_radius, .coding = coding, .bias = bias, .margin = failed.margin});
  };
  std::vector<Remedy> remedies;
  // No coding tells equal windows apart. And a bias can turn either coding into the other, so it fails only
  // if both do.
  if (conflict.kind != Conflict::Kind::equal_windows && !failed.bias) {
    const auto with_bias = radius_with(failed.coding, true);
    const auto recoded = with_bias ? radius_with(other, false) : std::nullopt;
    if (recoded) remedies.push_back({fmt::format("--coding {}", to_string(other)), *recoded});
    if (with_bias) remedies.push_back({"--bias", *with_bias});
  }
  if (const auto margin = working_margin(pairs, failed))
    remedies.push_back({fmt::format("--margin {}", *margin), *margin});
  if (are_binary(pairs)) {
    const auto found = find_consistent_windows(
        pairs, {.max_radius = std::min(failed.max_radius, max_window_radius), .margin = failed.margin});
    // Every table of nine cells has a network. A wider one may be noise.
    if (!found.readings.empty()) remedies.push_back({"--model cnn", found.radius, found.radius <= 1});
  }
  return remedies;
}

}  // namespace

TnnTraining train_tnn(Pairs pairs, const TnnOptions& options) {
  require_trainable(pairs, options.margin);
  require_max_radius(options.max_radius, 1, max_training_radius, "TNN");
  TnnTraining training{learn_tnn(pairs, options)};
  if (!training.tnn) training.remedies = find_remedies(pairs, options, training.conflicts.back());
  return training;
}

std::string polyhedron_file(Pairs pairs, const TnnOptions& options, const TnnTraining& training) {
  if (!training.tnn) throw Refusal("the polyhedron is empty");
  const WeightSpace space(pairs, training.locality(), options.coding, options.bias, options.margin);
  return format_ine(space, irredundant_inequalities(space));
}

CnnTraining train_cnn(Pairs pairs, const CnnOptions& options) {
  require_trainable(pairs, options.margin);
  require_max_radius(options.max_radius, 0, max_window_radius, "CNN");
  if (!are_binary(pairs)) throw InputError("a CNN is learned from binary pairs, and an input is gray");
  const ConsistentWindows found = find_consistent_windows(pairs, options);
  if (found.readings.empty()) {
    throw Refusal(fmt::format(
        "no rule of radius {} or less gives these pairs{}: {} is on and {} is off, with equal windows",
        options.max_radius, options.boundary ? "" : ", under any boundary",
        pixel_name(found.contradiction[0], pairs.size()), pixel_name(found.contradiction[1], pairs.size())));
  }
  const EdgeReading& reading = likeliest_reading(pairs, found, options);
  const SeenTable table = table_of(pairs, reading.windows, found.radius, reading.boundary);
  Network network = compile_seen(table, found.radius, options);
  if (count_wrong(network, pairs, options.margin) != 0)
    throw std::logic_error("a learned network fails on its examples");
  std::string rule = print_rule(read_network(network, {.boundary = reading.boundary}).graph);
  return {std::move(network),
          std::move(rule),
          found.radius,
          reading.boundary,
          static_cast<int>(table.offsets.size()),
          std::ssize(table.rows)};
}

}  // namespace cellc

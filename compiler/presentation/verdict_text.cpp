#include "compiler/presentation/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

constexpr Size largest_drawing{64, 48};

std::string simulated_images(const Verification& result) {
  return fmt::format(
      "{} up to {}{}", counted(result.images, "image"), to_string(result.largest),
      result.examples == 0 ? "" : fmt::format(", with {}", counted(result.examples, "example")));
}

}  // namespace

std::string verdict_claim(const Verification& result) {
  if (result.counterexample) return result.counterexample->fault;
  if (result.verdict == Verdict::tested)
    return "simulation agrees with the rule on " + simulated_images(result);
  return fmt::format("the network computes the rule on every image of every size{}",
                     result.unanswered > 0 ? " on which the rule ends" : "");
}

std::vector<std::string> verdict_remarks(const Verification& result) {
  std::vector<std::string> remarks;
  if (result.counterexample) return remarks;
  if (result.verdict == Verdict::proved)
    remarks.push_back(fmt::format("Simulation agrees on {}.", simulated_images(result)));
  if (result.lacks_only_timing) {
    remarks.emplace_back(
        "The logic is proved: the network computes the rule if each layer waits for those that it reads.");
  }
  if (result.passes_simulated) {
    remarks.push_back(
        fmt::format("For the generated images, loops were cut to {} passes.", *result.passes_simulated));
  }
  if (result.settled_in_turn)
    remarks.emplace_back("For most generated images, the layers of deep stages settled in turn.");
  if (result.unanswered > 0) {
    remarks.push_back(
        fmt::format("On {}, a loop of the rule did not end.", counted(result.unanswered, "more image")));
  }
  return remarks;
}

std::vector<std::string> rows_of_cells(const Plane& plane) {
  const GrayPlane values = to_gray(plane);
  std::vector<std::string> rows(values.height());
  for (int y = 0; y < values.height(); ++y) {
    for (int x = 0; x < values.width(); ++x)
      rows[y] += std::abs(values.at(x, y)) < 0.95 ? '?' : values.at(x, y) > 0 ? '#' : '.';
  }
  return rows;
}

std::string draw_counterexample(const Counterexample& found, const std::vector<std::string>& names) {
  const Size size = size_of(found.expected);
  if (size.width > largest_drawing.width || size.height > largest_drawing.height) {
    return "It is too large to draw; --counterexample FOLDER writes it.\n";
  }
  std::vector<std::string> lines(size.height + 1);
  const auto add = [&](const std::string& heading, const Plane& plane) {
    std::vector<std::string> rows = rows_of_cells(plane);
    rows.insert(rows.begin(), heading);
    const std::size_t width = std::max<std::size_t>(heading.size(), size.width);
    for (std::size_t y = 0; y < lines.size(); ++y) lines[y] += fmt::format("  {:<{}} ", rows[y], width);
  };
  for (std::size_t i = 0; i < names.size(); ++i)
    add(names.size() == 1 ? "input" : "input " + names[i], found.inputs[i]);
  add("expected", found.expected);
  if (found.got) add("got", *found.got);
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

}  // namespace cellc

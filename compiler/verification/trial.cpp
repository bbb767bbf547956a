#include "compiler/verification/trial.hpp"

#include <fmt/core.h>

#include <cmath>

#include "compiler/verification/trial_images.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// Two integrations of one analog layer differ by less.
constexpr float gray_tolerance = 0.05F;

struct WrongCells {
  std::int64_t count = 0;
  std::int64_t unsaturated = 0;
  Offset first;
};

WrongCells wrong_cells(const Plane& expected, const Plane& got) {
  WrongCells wrong;
  if (expected == got) return wrong;
  const GrayPlane wanted = to_gray(expected);
  const GrayPlane values = to_gray(got);
  for (int y = 0; y < wanted.height(); ++y) {
    for (int x = 0; x < wanted.width(); ++x) {
      if (std::abs(wanted.at(x, y) - values.at(x, y)) <= gray_tolerance) continue;
      if (wrong.count++ == 0) wrong.first = {x, y};
      if (std::abs(values.at(x, y)) < 1 - gray_tolerance) ++wrong.unsaturated;
    }
  }
  return wrong;
}

class Shrinker {
 public:
  Shrinker(const TrialPair& pair, Counterexample found)
      : pair_(pair), best_(std::move(found)), trials_left_(best_.got ? 800 : 40) {}

  Counterexample shrink() {
    if (best_.inputs.empty()) return best_;
    focus();
    for (bool has_shrunk = true; has_shrunk;) {
      has_shrunk = trim_sides();
      has_shrunk = clear_cells() || has_shrunk;
    }
    return best_;
  }

 private:
  Size size() const { return size_of(best_.inputs[0]); }

  bool attempt(std::vector<Plane> inputs) {
    const std::int64_t cells = size_of(inputs[0]).cells();
    if (trials_left_ <= 0 || cells > cells_left_) return false;
    --trials_left_;
    cells_left_ -= cells;
    std::optional<Counterexample> smaller = pair_.find_fault({best_.origin, std::move(inputs)});
    if (!smaller || (best_.got && !smaller->got)) return false;
    best_ = std::move(*smaller);
    return true;
  }

  bool attempt_part(Offset corner, Size part) {
    if (part.width < 1 || part.height < 1) return false;
    std::vector<Plane> inputs;
    for (const Plane& input : best_.inputs) inputs.push_back(cut_out(input, corner, part));
    return attempt(std::move(inputs));
  }

  /// Most faults show within a few cells of a wrong one.
  void focus() {
    if (!best_.got) return;
    const Offset centre = wrong_cells(best_.expected, *best_.got).first;
    for (int reach = 1; reach < std::max(size().width, size().height) / 2; reach *= 2) {
      const Offset corner{std::max(0, centre.dx - reach), std::max(0, centre.dy - reach)};
      const Size part{std::min(size().width, centre.dx + reach + 1) - corner.dx,
                      std::min(size().height, centre.dy + reach + 1) - corner.dy};
      if (attempt_part(corner, part)) return;
    }
  }

  bool trim_sides() {
    const Size before = size();
    for (int cut = std::max(before.width, before.height) / 2; cut > 0;) {
      const auto [width, height] = size();
      const bool is_cut =
          attempt_part({0, 0}, {width - cut, height}) || attempt_part({cut, 0}, {width - cut, height}) ||
          attempt_part({0, 0}, {width, height - cut}) || attempt_part({0, cut}, {width, height - cut});
      if (!is_cut) cut /= 2;
    }
    return size() != before;
  }

  bool clear_cells() {
    bool is_cleared = false;
    for (int block = (std::max(size().width, size().height) + 1) / 2; block > 0; block /= 2) {
      for (std::size_t input = 0; input < best_.inputs.size(); ++input) {
        for (int y = 0; y < size().height && trials_left_ > 0 && cells_left_ >= size().cells(); y += block) {
          for (int x = 0; x < size().width; x += block)
            is_cleared = clear_block(input, {x, y}, block) || is_cleared;
        }
      }
    }
    return is_cleared;
  }

  bool clear_block(std::size_t input, Offset corner, int block) {
    std::vector<Plane> inputs = best_.inputs;
    auto* bits = std::get_if<BitPlane>(&inputs[input]);
    if (bits == nullptr) return false;
    for (int y = corner.dy; y < std::min(corner.dy + block, bits->height()); ++y) {
      for (int x = corner.dx; x < std::min(corner.dx + block, bits->width()); ++x) bits->set(x, y, false);
    }
    return inputs[input] != best_.inputs[input] && attempt(std::move(inputs));
  }

  const TrialPair& pair_;
  Counterexample best_;
  int trials_left_;
  std::int64_t cells_left_ = 4'000'000;
};

}  // namespace

std::optional<std::vector<Plane>> TrialPair::expected(const std::vector<Plane>& inputs) const {
  try {
    return run_rule(rule, inputs);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

std::optional<Counterexample> TrialPair::find_fault(const TrialImage& image,
                                                    const std::vector<Plane>& expected,
                                                    const SimulationOptions& options) const {
  std::vector<Plane> got;
  try {
    got = simulate(network, image.inputs, options).outputs;
  } catch (const Refusal& refusal) {
    return Counterexample{image.inputs,  rule.graph.outputs[0].name, expected[0], std::nullopt, image.origin,
                          refusal.what()};
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const WrongCells wrong = wrong_cells(expected[i], got[i]);
    if (wrong.count == 0) continue;
    const std::string& name = rule.graph.outputs[i].name;
    const std::string fault =
        fmt::format("{} of '{}' {} {}", counted(wrong.count, "cell"), name, wrong.count == 1 ? "is" : "are",
                    wrong.unsaturated == wrong.count ? "not saturated" : "wrong");
    return Counterexample{image.inputs, name, expected[i], got[i], image.origin, fault};
  }
  return std::nullopt;
}

std::optional<Counterexample> TrialPair::find_fault(const TrialImage& image) const {
  const std::optional<std::vector<Plane>> wanted = expected(image.inputs);
  return wanted ? find_fault(image, *wanted, accurate()) : std::nullopt;
}

Counterexample shrink(const TrialPair& pair, Counterexample found) {
  return Shrinker(pair, std::move(found)).shrink();
}

}  // namespace cellc

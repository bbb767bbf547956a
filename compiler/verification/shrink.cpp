#include "compiler/verification/shrink.hpp"

#include "compiler/verification/budget.hpp"

namespace cellc {
namespace {

/// `plane` without `gap.dx` columns, or `gap.dy` rows, from `first` on.
Plane without_lines(const Plane& plane, int first, Offset gap) {
  return std::visit(
      [&]<typename Cells>(const Cells& cells) -> Plane {
        Cells rest(Size{cells.width() - gap.dx, cells.height() - gap.dy});
        for (int y = 0; y < rest.height(); ++y) {
          for (int x = 0; x < rest.width(); ++x)
            rest.set(x, y, cells.at(x < first ? x : x + gap.dx, y < first ? y : y + gap.dy));
        }
        return rest;
      },
      plane);
}

class Shrinker {
 public:
  Shrinker(const TrialPair& pair, Counterexample found)
      : pair_(pair),
        best_(std::move(found)),
        trials_left_(best_.got ? 800 : 40),
        budget_(pair.network, pair.steps) {}

  Counterexample shrink() {
    focus();
    for (bool has_shrunk = true; has_shrunk;) {
      has_shrunk = trim_sides();
      has_shrunk = drop_inner_lines() || has_shrunk;
      has_shrunk = clear_cells() || has_shrunk;
    }
    return best_;
  }

 private:
  Size size() const { return size_of(best_.inputs[0]); }

  bool attempt(std::vector<Plane> inputs) {
    if (trials_left_ <= 0 || !budget_.take(size_of(inputs[0]))) return false;
    --trials_left_;
    Outcome outcome = pair_.run({best_.origin, std::move(inputs)});
    auto* smaller = std::get_if<Counterexample>(&outcome);
    if (smaller == nullptr || (best_.got && !smaller->got)) return false;
    best_ = std::move(*smaller);
    return true;
  }

  bool attempt_part(Offset corner, Size part) {
    if (part.width < 1 || part.height < 1) return false;
    std::vector<Plane> inputs;
    inputs.reserve(best_.inputs.size());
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

  /// Four rows are one whole turn of a winding corridor.
  bool drop_inner_lines() {
    const Size before = size();
    for (const Offset gap : {Offset{0, 4}, Offset{0, 1}, Offset{1, 0}}) {
      for (int line = 1; line + gap.radius() < (gap.dx > 0 ? size().width : size().height);) {
        std::vector<Plane> inputs;
        inputs.reserve(best_.inputs.size());
        for (const Plane& input : best_.inputs) inputs.push_back(without_lines(input, line, gap));
        if (!attempt(std::move(inputs))) ++line;
      }
    }
    return size() != before;
  }

  bool clear_cells() {
    bool is_cleared = false;
    for (int block = (std::max(size().width, size().height) + 1) / 2; block > 0; block /= 2) {
      for (std::size_t input = 0; input < best_.inputs.size(); ++input) {
        for (int y = 0; y < size().height && trials_left_ > 0 && budget_.allows(size()); y += block) {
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
  SimulationBudget budget_;
};

}  // namespace

Counterexample shrink(const TrialPair& pair, Counterexample found) {
  return Shrinker(pair, std::move(found)).shrink();
}

}  // namespace cellc

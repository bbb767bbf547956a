// All cells of a grid are alike but for their distance to the four edges. So one cell, with those distances
// unknown, stands for every cell of every grid from 1x1 up. Under `wrap` there are no edges: a torus, however
// small, is a periodic image on the endless plane, and what holds for any image there holds for it.
//
// A plane that both sides of a claim read need not be looked into. Leaving it free only allows more, so a
// proof that way stands, and costs the same at the end of a long pipeline as at its start. If it fails, we
// look deeper.

#include "compiler/verification/window.hpp"

#include <limits>
#include <map>
#include <set>

#include "compiler/verification/diagram.hpp"
#include "compiler/verification/outward_reads.hpp"

namespace cellc::prover {
namespace {

constexpr int deepest_nesting = 4000;
constexpr int conflicts_of_a_quick_search = 2'000;
constexpr int conflicts_of_a_thorough_search = 100'000;

class Window {
 public:
  Window(const Terms& terms, const std::set<int>& closed, std::size_t most_elements,
         const OutwardReads* outward = nullptr)
      : terms_(terms), closed_(closed), outward_(outward), circuit_(most_elements) {}

  const Circuit& circuit() const { return circuit_; }
  bool has_fixed_points() const { return !unfoldings_.empty(); }

  Literal exception_to(const CellClaim& claim, int unfoldings) {
    const Literal left = cell(claim.left, {});
    const Literal right = cell(claim.right, {});
    Literal goal = claim.relation == CellClaim::Relation::equals ? circuit_.differ(left, right)
                                                                 : circuit_.both(left, !right);
    // A fixed point's body reads only earlier ones, so going down meets each after all that read it.
    while (!to_unfold_.empty()) {
      const int node = to_unfold_.rbegin()->first;
      const std::vector<Offset> places = std::move(to_unfold_.extract(node).mapped());
      if (unfoldings_[node]++ >= unfoldings) continue;
      for (const Offset at : places) {
        const Literal body = cell(terms_.nodes[node].unfolded, at);
        const Literal is_broken =
            circuit_.both(is_on_grid(at), circuit_.differ(cell(Literal::of(node), at), body));
        goal = circuit_.both(goal, !is_broken);
      }
    }
    return goal;
  }

  /// A place for each variable: first where the edges are, and then the cells, row by row.
  std::vector<int> reading_order() const {
    std::map<std::tuple<int, int, int>, int> places;
    for (int variable = 0; variable < circuit_.variable_count(); ++variable)
      places[{std::numeric_limits<int>::min(), 0, variable}] = variable;
    for (const auto& [place, value] : cells_) {
      const int variable = circuit_.elements()[value.node()].variable;
      if (places.erase({std::numeric_limits<int>::min(), 0, variable}) > 0)
        places[{place.second.dy, place.second.dx, variable}] = variable;
    }
    std::vector<int> levels(places.size());
    int level = 0;
    for (const auto& [place, variable] : places) levels[variable] = level++;
    return levels;
  }

  Suspect draw(const Assignment& assignment) const {
    const auto is_on = [&](Literal variable) {
      return assignment[circuit_.elements()[variable.node()].variable];
    };
    std::array<int, 4> reach{};
    for (const auto& [place, value] : cells_) {
      const std::array<int, 4> distances{place.second.dx, -place.second.dx, place.second.dy,
                                         -place.second.dy};
      for (std::size_t side = 0; side < 4; ++side) reach[side] = std::max(reach[side], distances[side]);
    }
    for (std::size_t side = 0; side < 4 && terms_.boundary.kind != Boundary::Kind::wrap; ++side) {
      const std::vector<Literal>& goes_on = sides_[side].goes_on;
      reach[side] = static_cast<int>(std::ranges::find_if_not(goes_on, is_on) - goes_on.begin());
    }

    const Size size{reach[0] + reach[1] + 1, reach[2] + reach[3] + 1};
    Suspect images(terms_.input_count, BitPlane(size));
    for (const auto& [place, value] : cells_) {
      const std::optional<Literal> input = terms_.nodes[place.first].input;
      const int x = place.second.dx + reach[1];
      const int y = place.second.dy + reach[3];
      if (!input || x < 0 || x >= size.width || y < 0 || y >= size.height) continue;
      images[input->node() - Terms::first_input].set(x, y, is_on(value) != input->is_negated());
    }
    return images;
  }

 private:
  /// The grid on one side of the cell in hand.
  struct Side {
    std::vector<Literal> goes_on;                           ///< Entry k: it does not end after k cells.
    std::vector<Literal> reaches{Literal::constant(true)};  ///< Entry k: it has at least k cells.
  };

  /// `axis` is 0 across and 1 down.
  Literal reaches(int axis, int distance) {
    if (terms_.boundary.kind == Boundary::Kind::wrap) return Literal::constant(true);
    Side& side = sides_[2 * axis + (distance < 0 ? 1 : 0)];
    while (std::ssize(side.reaches) <= std::abs(distance)) {
      side.goes_on.push_back(circuit_.add_variable());
      side.reaches.push_back(circuit_.both(side.reaches.back(), side.goes_on.back()));
    }
    return side.reaches[std::abs(distance)];
  }

  Literal is_on_grid(Offset at) {
    const Literal across = reaches(0, at.dx);
    return circuit_.both(across, reaches(1, at.dy));
  }

  /// The plane's cell, which means nothing unless it is on the grid.
  Literal cell(Literal plane, Offset at) {
    if (plane.is_constant()) return plane;
    const std::pair place{plane.node(), at};
    auto known = cells_.find(place);
    if (known == cells_.end()) known = cells_.emplace(place, new_cell(plane.node(), at)).first;
    return known->second ^ plane.is_negated();
  }

  Literal new_cell(int node, Offset at) {
    const Term& term = terms_.nodes[node];
    if (term.kind == Term::Kind::free || closed_.contains(node)) return circuit_.add_variable();
    if (term.kind == Term::Kind::least) {
      to_unfold_[node].push_back(at);
      return circuit_.add_variable();
    }
    reads_made_ += term.reads.size();
    if (++nesting_ > deepest_nesting || reads_made_ > circuit_.most_elements()) throw QuestionTooLarge{};
    std::vector<Literal> inputs;
    inputs.reserve(term.reads.size());
    for (const TermRead& read : term.reads) inputs.push_back(value_of(read, at));
    --nesting_;
    return circuit_.apply(term.function, inputs);
  }

  Literal value_of(const TermRead& read, Offset from) {
    if (read.offset == Offset{}) return cell(read.plane, from);
    const Offset at = from + read.offset;
    if (outward_ != nullptr && outward_->ignores_edge(read, at)) return cell(read.plane, at);
    if (terms_.boundary.kind == Boundary::Kind::copy)
      return nearest_cell(read.plane.node(), at) ^ read.plane.is_negated();
    const Literal inside = cell(read.plane, at);
    return circuit_.choose(is_on_grid(at), inside, Literal::constant(read.edge));
  }

  Literal nearest_cell(int node, Offset at) {
    const auto known = nearest_cells_.find({node, at});
    if (known != nearest_cells_.end()) return known->second;
    const auto inwards = [](int place) { return place > 0 ? place - 1 : place + 1; };
    Literal value = cell(Literal::of(node), at);
    if (at.dy != 0) {
      const Literal nearer = nearest_cell(node, {at.dx, inwards(at.dy)});
      value = circuit_.choose(reaches(1, at.dy), value, nearer);
    }
    if (at.dx != 0) {
      const Literal nearer = nearest_cell(node, {inwards(at.dx), at.dy});
      value = circuit_.choose(reaches(0, at.dx), value, nearer);
    }
    return nearest_cells_[{node, at}] = value;
  }

  const Terms& terms_;
  const std::set<int>& closed_;
  const OutwardReads* outward_;
  Circuit circuit_;
  std::array<Side, 4> sides_;  ///< East, west, south, north.
  std::map<std::pair<int, Offset>, Literal> cells_;
  std::map<std::pair<int, Offset>, Literal> nearest_cells_;
  std::map<int, std::vector<Offset>> to_unfold_;
  std::map<int, int> unfoldings_;
  std::size_t reads_made_ = 0;
  int nesting_ = 0;
};

/// The last terms that both sides read, and that are no deeper than `depth`.
std::set<int> shared_terms(const Terms& terms, const CellClaim& claim, int depth) {
  constexpr unsigned both_sides = 3;
  std::map<int, unsigned> readers;
  readers[claim.left.node()] |= claim.right.is_constant() ? both_sides : 1U;
  readers[claim.right.node()] |= claim.left.is_constant() ? both_sides : 2U;
  std::set<int> shared;
  while (!readers.empty()) {
    const auto [node, sides] = *readers.rbegin();
    readers.erase(node);
    const Term& term = terms.nodes[node];
    if (node == 0 || term.kind == Term::Kind::free) continue;
    if (sides == both_sides && term.depth <= depth) {
      shared.insert(node);
      continue;
    }
    readers[term.body.node()] |= sides;
    for (const TermRead& read : term.reads) readers[read.plane.node()] |= sides;
  }
  return shared;
}

int depth_of(const Terms& terms, const CellClaim& claim) {
  const int left = terms.nodes[claim.left.node()].depth;
  const int right = terms.nodes[claim.right.node()].depth;
  return claim.left.is_constant() || claim.right.is_constant() ? std::max(left, right)
                                                               : std::min(left, right);
}

bool holds_by_diagram(const Terms& terms, const std::set<int>& closed, const CellClaim& claim,
                      std::size_t most_elements) {
  const OutwardReads outward(terms, closed, {claim.left.node(), claim.right.node()});
  Window window(terms, closed, most_elements, &outward);
  const Literal goal = window.exception_to(claim, 0);
  return is_empty_diagram(window.circuit(), goal, window.reading_order());
}

}  // namespace

std::variant<Impossible, Undecided, Suspect> find_exception(const Terms& terms, const CellClaim& claim,
                                                            Effort effort, bool& diagrams_pay) {
  const bool is_quick = effort == Effort::quick;
  const std::size_t most_elements = is_quick ? 30'000 : 2'000'000;

  try {
    for (int opened = 1, unfoldings = 1; !is_quick || opened <= 2; opened *= 2) {
      const std::set<int> closed = shared_terms(terms, claim, depth_of(terms, claim) - opened);
      Window window(terms, closed, most_elements);
      const Literal goal = window.exception_to(claim, unfoldings);
      Satisfaction answer = satisfy(window.circuit(), goal, conflicts_of_a_quick_search);
      if (!is_quick && std::holds_alternative<Undecided>(answer)) {
        diagrams_pay = diagrams_pay && holds_by_diagram(terms, closed, claim, most_elements);
        if (diagrams_pay) return Impossible{};
        answer = satisfy(window.circuit(), goal, conflicts_of_a_thorough_search);
      }
      if (std::holds_alternative<Impossible>(answer)) return Impossible{};
      if (std::holds_alternative<Undecided>(answer)) break;
      if (closed.empty() && (is_quick || !window.has_fixed_points() || ++unfoldings > 3)) {
        return window.draw(std::get<Assignment>(answer));
      }
    }
  } catch (const QuestionTooLarge&) {
    return Undecided{};
  }
  return Undecided{};
}

}  // namespace cellc::prover

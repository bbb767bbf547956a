#include "compiler/verification/outward_reads.hpp"

namespace cellc::prover {

OutwardReads::OutwardReads(const Terms& terms, const std::set<int>& closed, std::set<int> roots)
    : is_fixed_(terms.boundary.is_fixed()) {
  const auto is_open = [&](int node) {
    return terms.nodes[node].kind == Term::Kind::local && !closed.contains(node);
  };
  std::vector<int> open;
  while (!roots.empty()) {
    const int node = roots.extract(std::prev(roots.end())).value();
    habits_.try_emplace(node);
    if (node == 0 || !is_open(node)) continue;
    open.push_back(node);
    for (const TermRead& read : terms.nodes[node].reads) {
      roots.insert(read.plane.node());
      // A free plane goes on with the value that the first read of it expects.
      if (read.offset != Offset{} && !is_open(read.plane.node()))
        habits_.try_emplace(read.plane.node(), Habit{.edge = read.edge != read.plane.is_negated()});
    }
  }

  std::ranges::reverse(open);
  for (const int node : open) {
    Habit& habit = habits_[node];
    std::vector<bool> edges;
    for (const TermRead& read : terms.nodes[node].reads) {
      Habit seen{read.offset, read.offset, read.edge != read.plane.is_negated()};
      if (read.offset == Offset{}) seen = habits_[read.plane.node()];
      habit.least = {std::min(habit.least.dx, seen.least.dx), std::min(habit.least.dy, seen.least.dy)};
      habit.most = {std::max(habit.most.dx, seen.most.dx), std::max(habit.most.dy, seen.most.dy)};
      edges.push_back(seen.edge != read.plane.is_negated());
    }
    habit.edge = evaluate(terms.nodes[node].function, edges);
  }
}

bool OutwardReads::ignores_edge(const TermRead& read, Offset at) const {
  const auto found = habits_.find(read.plane.node());
  if (found == habits_.end()) return false;
  const Habit& habit = found->second;
  const auto leads_out = [](int place, int least, int most) {
    return place == 0 || (place > 0 ? least : most) == 0;
  };
  return leads_out(at.dx, habit.least.dx, habit.most.dx) && leads_out(at.dy, habit.least.dy, habit.most.dy) &&
         (!is_fixed_ || read.edge == (habit.edge != read.plane.is_negated()));
}

}  // namespace cellc::prover

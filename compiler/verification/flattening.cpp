#include "compiler/verification/flattening.hpp"

#include <map>
#include <set>

namespace cellc::prover {
namespace {

constexpr std::size_t most_flat_cells = 12;

/// A read, with the sign of its plane taken out.
struct PlainRead {
  int node = 0;
  Offset offset;
  bool edge = false;

  auto operator<=>(const PlainRead&) const = default;
};

PlainRead without_sign(const Terms& terms, const TermRead& read) {
  const bool meets_edge = read.offset != Offset{} && terms.boundary.is_fixed();
  return {read.plane.node(), read.offset, meets_edge && read.edge != read.plane.is_negated()};
}

struct Cut {
  std::set<PlainRead> cells;
  std::vector<int> opened;  ///< The terms between the cells and the local term, the latest first.
};

/// Opens the latest gate again and again, and keeps the cut that had the fewest cells.
Cut narrowest_cut(const Terms& terms, const Term& local) {
  Cut cut;
  const auto add_reads_of = [&](const Term& term) {
    for (const TermRead& read : term.reads) cut.cells.insert(without_sign(terms, read));
  };
  const auto is_gate = [&](const PlainRead& read) {
    const Term& term = terms.nodes[read.node];
    return read.offset == Offset{} && term.kind == Term::Kind::local && !term.reads.empty() &&
           term.reads.size() <= most_flat_cells;
  };
  add_reads_of(local);
  Cut best = cut;
  while (cut.cells.size() <= best.cells.size() + most_flat_cells && cut.opened.size() < local.reads.size()) {
    const auto gate = std::find_if(cut.cells.rbegin(), cut.cells.rend(), is_gate);
    if (gate == cut.cells.rend()) break;
    cut.opened.push_back(gate->node);
    cut.cells.erase(*gate);
    add_reads_of(terms.nodes[cut.opened.back()]);
    if (cut.cells.size() < best.cells.size()) best = cut;
  }
  return best;
}

}  // namespace

void flatten(const Terms& terms, Term& local) {
  Cut cut = narrowest_cut(terms, local);
  if (cut.opened.empty() || cut.cells.size() > most_flat_cells) return;

  const auto variables = static_cast<int>(cut.cells.size());
  std::map<PlainRead, TruthTable> tables;
  std::vector<TermRead> reads;
  for (const PlainRead& cell : cut.cells) {
    tables[cell] =
        TruthTable::of(variables, [&](std::size_t row) { return (row >> reads.size() & 1U) != 0; });
    reads.push_back({Literal::of(cell.node), cell.offset, cell.edge});
  }
  const auto table_of = [&](const Term& term) {
    std::vector<const TruthTable*> sources;
    sources.reserve(term.reads.size());
    for (const TermRead& read : term.reads) sources.push_back(&tables.at(without_sign(terms, read)));
    std::vector<bool> values(sources.size());
    return TruthTable::of(variables, [&](std::size_t row) {
      for (std::size_t i = 0; i < sources.size(); ++i)
        values[i] = sources[i]->at(row) != term.reads[i].plane.is_negated();
      return evaluate(term.function, values);
    });
  };
  std::ranges::reverse(cut.opened);
  for (const int node : cut.opened) tables[{node}] = table_of(terms.nodes[node]);
  local.function = table_of(local);
  local.reads = std::move(reads);
}

}  // namespace cellc::prover

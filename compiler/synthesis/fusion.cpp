// How a user parted a rule into planes says little about its best gates. So the cone of planes that feed only
// one formula is flattened into a single function, whose gates are searched afresh. But a user's structure
// can also be better than anything a search finds, so it is costed too, after taking out each plane that its
// readers can do without, and the fewer gates win.

#include "compiler/synthesis/fusion.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "runtime/support/progress.hpp"

namespace cellc::synthesis {
namespace {

/// Fusion can make weights grow without end. It does not go below this robustness, unless the gates that it
/// replaces are about as weak.
constexpr double fair_robustness = 5e-4;
constexpr std::size_t most_readers_to_fuse = 8;
constexpr std::size_t most_rows_to_eliminate = 2048;
/// More gates than this are searched for only in tables that annealing can cope with.
constexpr int few_gates = 2;
constexpr std::size_t most_rows_to_anneal = 2048;
constexpr std::size_t rows_searched_through = 20;
constexpr int gates_searched_through = 4;
/// The rows and taps that may be composed in all, so that time grows no faster than the rule.
constexpr std::int64_t work_for_any_rule = 20'000'000;
constexpr std::int64_t work_per_net = 200;

/// Of some nets together.
struct Cost {
  int gates = 0;
  double robustness = 1;

  void add(const Solution& solution) {
    gates += solution.size();
    robustness = std::min(robustness, solution.robustness());
  }

  bool is_fair_beside(const Cost& old) const {
    return robustness >= std::min(fair_robustness, old.robustness / 4);
  }
};

class Fuser {
 public:
  Fuser(Netlist& netlist, Solver& solver)
      : netlist_(netlist),
        solver_(solver),
        readers_(netlist.size()),
        work_left_(work_for_any_rule + work_per_net * netlist.size()) {
    Usage usage = find_usage(netlist);
    pinned_ = std::move(usage.pinned);
    for (NetId id = 0; id < netlist.size(); ++id) {
      readers_[id] = {usage.readers[id].begin(), usage.readers[id].end()};
      pin_operands_if_dissolved(id);
    }
  }

  void run() {
    for_each_root([&](NetId root, const Formula& flat) { take_if_easy(root, flat); });
    // A plane that is read at many cells would swell its readers' tables, so it is better dissolved than
    // taken in.
    for (NetId id = 0; id < netlist_.size(); ++id) {
      if (work_left_ >= 0 && is_inner(id) && is_read_beyond_cell(id)) dissolve(id);
    }
    eliminate_all();
    for_each_root(
        [&](NetId root, const Formula& flat) { take_if_better(root, flat, solver_.options().effort); });
    for (NetId id = 0; id < netlist_.size(); ++id) {
      if (!is_inner(id) || readers_[id].size() > 1) continue;
      if (const std::optional<Formula> flat = flatten(id)) take_if_better(id, *flat, 0);
    }
    eliminate_all();
    for (NetId id = 0; id < netlist_.size(); ++id) {
      if (work_left_ >= 0 && is_inner(id)) dissolve(id);
    }
  }

  void flatten_all() {
    for_each_root([&](NetId root, const Formula& flat) { replace(root, flat); });
  }

 private:
  bool is_needed(NetId id) const { return pinned_[id] || !readers_[id].empty(); }
  /// A formula that only other formulas need.
  bool is_inner(NetId id) const {
    return netlist_[id].formula() != nullptr && !netlist_[id].dissolved && !pinned_[id] &&
           !readers_[id].empty();
  }
  const Formula& formula_of(NetId id) const { return *netlist_[id].formula(); }

  /// Gives the net a new formula. Returns the formulas that are then no longer needed.
  std::vector<NetId> replace(NetId id, Formula formula) {
    std::vector<NetId> freed = release(id);
    netlist_[id].source = std::move(formula);
    for (std::vector<NetId> left{id}; !left.empty();) {
      const NetId reader = left.back();
      left.pop_back();
      for (const NetId operand : operands_of(netlist_[reader])) {
        if (!is_needed(operand) && netlist_[operand].formula() != nullptr) left.push_back(operand);
        readers_[operand].insert(reader);
      }
    }
    std::erase_if(freed, [&](NetId other) { return is_needed(other); });
    return freed;
  }

  std::vector<NetId> release(NetId id) {
    std::vector<NetId> freed{id};
    for (std::size_t i = 0; i < freed.size(); ++i) {
      for (const NetId operand : operands_of(netlist_[freed[i]])) {
        readers_[operand].erase(freed[i]);
        if (!is_needed(operand) && netlist_[operand].formula() != nullptr) freed.push_back(operand);
      }
    }
    return freed;
  }

  /// The formulas that only `root` needs, rising, and last `root`.
  std::vector<NetId> cone_of(NetId root) {
    std::vector<NetId> cone{root};
    std::map<NetId, std::size_t> readers_inside;
    for (std::size_t i = 0; i < cone.size(); ++i) {
      for (const NetId operand : operands_of(netlist_[cone[i]])) {
        --work_left_;
        if (is_inner(operand) && ++readers_inside[operand] == readers_[operand].size())
          cone.push_back(operand);
      }
    }
    std::ranges::sort(cone);
    return cone;
  }

  /// The reader's formula with these in the place of the nets that they stand for, at each tap where that is
  /// exact.
  std::optional<Formula> with_parts(NetId reader, const std::map<NetId, Formula>& formulas,
                                    std::size_t max_rows) {
    check_interrupt();
    if (work_left_ < 0) return std::nullopt;
    std::map<Tap, Formula> parts;
    for (const Tap& tap : formula_of(reader).taps()) {
      work_left_ -= 10;
      const auto known = formulas.find(tap.plane);
      if (known == formulas.end()) continue;
      std::optional<Formula> part =
          read_through(netlist_, known->second, netlist_[tap.plane].boundary, tap.offset);
      if (part) parts.emplace(tap, std::move(*part));
    }
    if (parts.empty()) return formula_of(reader);
    std::optional<Formula> whole = compose(formula_of(reader), parts, max_rows);
    if (!whole) return std::nullopt;
    work_left_ -= std::ssize(whole->table) * std::ssize(parts);
    return without_own_cell(netlist_[reader], std::move(*whole));
  }

  /// The offsets at which formulas read the net.
  std::set<Offset> reads_of(NetId id) {
    std::set<Offset> offsets;
    for (const NetId reader : readers_[id]) {
      for (const Tap& tap : formula_of(reader).taps()) {
        --work_left_;
        if (tap.plane == id) offsets.insert(tap.offset);
      }
    }
    return offsets;
  }

  bool is_read_beyond_cell(NetId id) { return reads_of(id) != std::set{Offset{}}; }

  /// Whether this formula for the net can stand in for every read of it.
  bool can_vanish(NetId id, const Formula& formula) {
    const std::set<Offset> offsets = reads_of(id);
    return std::ranges::all_of(offsets, [&](Offset offset) {
      return read_through(netlist_, formula, netlist_[id].boundary, offset).has_value();
    });
  }

  /// The root's whole cone as one formula. Nothing if that is too large, or as it was.
  std::optional<Formula> flatten(NetId root) {
    if (work_left_ < 0) return std::nullopt;
    std::map<NetId, Formula> flat;
    for (const NetId id : cone_of(root)) {
      std::optional<Formula> formula = with_parts(id, flat, most_rows);
      if (formula && (id == root || can_vanish(id, *formula))) flat.emplace(id, std::move(*formula));
    }
    if (!flat.contains(root) || flat[root] == formula_of(root)) return std::nullopt;
    return std::move(flat[root]);
  }

  /// Visits, last first, the formulas that can be flattened and are not taken in when a later one is.
  template <typename Visit>
  void for_each_root(Visit visit) {
    std::vector<bool> is_covered(netlist_.size());
    for (NetId id = netlist_.size() - 1; id >= 0; --id) {
      if (netlist_[id].formula() == nullptr || !is_needed(id) || is_covered[id]) continue;
      const std::optional<Formula> flat = flatten(id);
      if (!flat) continue;
      Formula old = formula_of(id);
      for (const NetId freed : replace(id, *flat)) is_covered[freed] = true;
      replace(id, std::move(old));
      visit(id, *flat);
    }
  }

  /// There is no need to cost the structure if the flat formula takes two gates, or if it is so small that
  /// the search meets every cascade that the structure could give.
  void take_if_easy(NetId root, const Formula& flat) {
    const std::vector<NetId> cone = cone_of(root);
    const bool is_cascade =
        std::ranges::none_of(cone.begin(), cone.end() - 1, [&](NetId id) { return is_read_beyond_cell(id); });
    const bool is_small = is_cascade && flat.table.size() <= rows_searched_through;
    const std::optional<Solution> solution =
        solver_.solve(netlist_[root], flat, 0, is_small ? gates_searched_through : few_gates);
    if (!solution || solution->robustness() < fair_robustness) return;
    Formula old = formula_of(root);
    if (replace(root, flat).empty() && solution->size() > 1) replace(root, std::move(old));
  }

  void add_cost_of(NetId id, Cost& cost) {
    if (netlist_[id].dissolved) return;
    if (const std::optional<Solution> solution = solver_.solve(netlist_[id], formula_of(id), 0))
      cost.add(*solution);
  }

  void take_if_better(NetId root, const Formula& flat, int effort) {
    Formula structured = formula_of(root);
    Cost old;
    add_cost_of(root, old);
    for (const NetId freed : replace(root, flat)) add_cost_of(freed, old);
    const int max_gates =
        flat.table.size() > most_rows_to_anneal ? std::min(old.gates, few_gates) : old.gates;
    work_left_ -= 100 * std::ssize(flat.table);
    if (const std::optional<Solution> solution = solver_.solve(netlist_[root], flat, effort, max_gates)) {
      const Cost cost{solution->size(), solution->robustness()};
      const bool wins_a_tie = cost.robustness > old.robustness || cost.gates == solution->lower_bound;
      if ((cost.gates < old.gates || wins_a_tie) && cost.is_fair_beside(old)) return;
    }
    replace(root, std::move(structured));
  }

  void eliminate_all() {
    for (bool changed = true; changed;) {
      changed = false;
      for (NetId id = 0; id < netlist_.size(); ++id) {
        if (is_inner(id) && readers_[id].size() <= most_readers_to_fuse && eliminate(id)) changed = true;
      }
    }
  }

  /// Takes the net into all its readers, if they then need no more gates than before.
  bool eliminate(NetId id) {
    if (work_left_ < 0 || !can_vanish(id, formula_of(id))) return false;
    Cost old;
    Cost cost;
    std::map<NetId, Formula> fused;
    for (const NetId reader : readers_[id]) {
      std::optional<Formula> formula = with_parts(reader, {{id, formula_of(id)}}, most_rows_to_eliminate);
      if (!formula) return false;
      fused.emplace(reader, std::move(*formula));
    }
    add_cost_of(id, old);
    for (const auto& [reader, formula] : fused) add_cost_of(reader, old);
    int readers_left = static_cast<int>(fused.size());
    for (const auto& [reader, formula] : fused) {
      const int max_gates = std::min(old.gates - 1 - cost.gates - --readers_left, few_gates);
      work_left_ -= 10 * std::ssize(formula.table);
      const std::optional<Solution> solution = solver_.solve(netlist_[reader], formula, 0, max_gates);
      if (!solution) return false;
      cost.add(*solution);
    }
    if (!cost.is_fair_beside(old)) return false;
    for (auto& entry : std::views::reverse(fused)) {
      if (is_needed(entry.first)) replace(entry.first, std::move(entry.second));
    }
    return true;
  }

  /// Lets gates read a net that is a linear function of others through those. Nets must come in rising order.
  void dissolve(NetId id) {
    const bool beyond_edge = is_read_beyond_cell(id);
    std::optional<AffineForm> form = solver_.implications().affine_form(id, beyond_edge);
    if (!form) return;
    const auto holds_only_on_grid = [&](const Term& term) {
      return dissolved_on_grid_.contains(term.tap.plane);
    };
    if (beyond_edge && std::ranges::any_of(form->terms, holds_only_on_grid)) return;

    Cost old;
    Cost cost;
    add_cost_of(id, old);
    for (const NetId reader : readers_[id]) add_cost_of(reader, old);
    netlist_[id].dissolved = std::move(form);
    const bool is_solved = std::ranges::all_of(readers_[id], [&](NetId reader) {
      const std::optional<Solution> solution = solver_.solve(netlist_[reader], formula_of(reader), 0);
      if (solution) cost.add(*solution);
      return solution.has_value();
    });
    if (!is_solved || cost.gates >= old.gates || !cost.is_fair_beside(old)) netlist_[id].dissolved.reset();
    if (netlist_[id].dissolved && !beyond_edge) dissolved_on_grid_.insert(id);
    pin_operands_if_dissolved(id);
  }

  /// A dissolved net's form names its operands, so they must stay as they are.
  void pin_operands_if_dissolved(NetId id) {
    if (!netlist_[id].dissolved) return;
    for (const NetId operand : operands_of(netlist_[id])) pinned_[operand] = true;
  }

  Netlist& netlist_;
  Solver& solver_;
  std::vector<std::set<NetId>> readers_;
  std::vector<bool> pinned_;
  std::set<NetId> dissolved_on_grid_;  ///< Their forms may fail beyond the edge.
  std::int64_t work_left_;
};

/// What an output, a loop or a hand-written layer may take in the place of net `id`.
Level past_copies(const Netlist& netlist, NetId id) {
  for (;;) {
    const Formula* formula = netlist[id].formula();
    if (formula != nullptr && formula->is_constant()) return formula->table.front() != 0;
    if (formula == nullptr || !formula->is_literal() || formula->is_negated() || formula->radius() > 0)
      return id;
    if (netlist[formula->tap().plane].dissolved) return id;
    id = formula->tap().plane;
  }
}

void skip_copies(Netlist& netlist) {
  const auto skip = [&](NetId& id, NetId first_allowed) {
    const Level level = past_copies(netlist, id);
    const auto* original = std::get_if<NetId>(&level);
    if (original != nullptr && *original >= first_allowed) id = *original;
  };
  for (CircuitOutput& output : netlist.outputs)
    skip(output.signal, static_cast<NetId>(netlist.inputs.size()));
  for (Net& net : netlist.nets) {
    if (auto* block = std::get_if<net::Block>(&net.source)) {
      for (NetId& read : block->reads) skip(read, 0);
    } else if (auto* loop = std::get_if<net::Loop>(&net.source)) {
      for (action::Carried& carried : loop->carried) {
        for (Level* level : {&carried.entry, &carried.next}) {
          if (const auto* id = std::get_if<NetId>(level)) *level = past_copies(netlist, *id);
        }
      }
    }
  }
}

}  // namespace

void fuse(Netlist& netlist, Solver& solver) {
  skip_copies(netlist);
  Fuser(netlist, solver).run();
  skip_copies(netlist);
}

void flatten_cones(Netlist& netlist, Solver& solver) {
  Fuser(netlist, solver).flatten_all();
}

}  // namespace cellc::synthesis

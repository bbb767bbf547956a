// Fixed points are compared by Park's induction. If P is the least fixed point of a monotone F, and
// F(P and X) implies X, then every iterate of F lies within X, and so does P. The step is a claim about one
// cell, in which P may be taken to equal F(P); that is how "reached implies not image" becomes known without
// being told.
//
// Where F reads only neighbours to one side, induction from that edge gives the other bound: a plane that is
// on only where those neighbours would turn it on lies within P. So a shadow may be grown, or cut out.

#include "compiler/verification/plane_algebra.hpp"

#include <bit>
#include <map>
#include <set>

#include "compiler/verification/flattening.hpp"
#include "runtime/support/progress.hpp"

namespace cellc::prover {
namespace {

constexpr int most_terms = 4'000'000;
constexpr std::size_t most_lookalikes_tried = 12;
constexpr std::size_t most_suspects = 32;
/// After so many thorough searches have run out, the proof is surely lost, and the rest are quick.
constexpr int most_searches_given_up = 3;

TruthTable and_table() {
  return TruthTable::of(2, [](std::size_t row) { return row == 3; });
}

/// Whether there are offsets, and some order of the rows or of the columns puts them all before the cell.
bool lie_to_one_side(const std::vector<Offset>& offsets) {
  std::set<bool> by_columns;
  std::set<bool> by_rows;
  for (const Offset offset : offsets) {
    by_columns.insert(offset < Offset{});
    by_rows.insert(Offset{offset.dy, offset.dx} < Offset{});
  }
  return by_columns.size() == 1 || by_rows.size() == 1;
}

}  // namespace

PlaneAlgebra::PlaneAlgebra(Boundary boundary, int input_count, int radius)
    : terms_{boundary, input_count}, grid_(boundary, radius) {
  merged(add({.sample = grid_.blank()}));
  unknown();
  terms_.nodes.back().reads_iterate = true;
  for (int i = 0; i < input_count; ++i) {
    unknown();
    terms_.nodes.back().input = input(i);
  }
}

Literal PlaneAlgebra::add(Term term) {
  check_interrupt();
  if (size() >= most_terms) throw QuestionTooLarge{};
  terms_.nodes.push_back(std::move(term));
  return Literal::of(size() - 1);
}

Literal PlaneAlgebra::unknown(Literal stands_for) {
  std::optional<Literal> input = term(stands_for).input;
  if (input) input = *input ^ stands_for.is_negated();
  return merged(add({.kind = Term::Kind::free, .input = input, .sample = grid_.noise()}));
}

Literal PlaneAlgebra::add_local(std::vector<TermRead> reads, const LocalFunction& function) {
  Term local{.reads = std::move(reads), .function = function};
  flatten(terms_, local);
  if (local.reads.size() <= 1 && (local.reads.empty() || local.reads[0].offset == Offset{})) {
    const bool if_off = evaluate(local.function, std::vector<bool>(local.reads.size(), false));
    const bool if_on = evaluate(local.function, std::vector<bool>(local.reads.size(), true));
    return if_on == if_off ? Literal::constant(if_on) : local.reads[0].plane ^ if_off;
  }
  std::vector<const Sample*> sources;
  for (const TermRead& read : local.reads) {
    const Term& source = term(read.plane);
    local.depth = std::max(local.depth, source.depth + (read.offset == Offset{} ? 0 : 1));
    local.reads_iterate = local.reads_iterate || source.reads_iterate;
    sources.push_back(&source.sample);
  }
  local.sample = grid_.evaluate(local, sources);
  return add(std::move(local));
}

Literal PlaneAlgebra::local(std::vector<TermRead> reads, const LocalFunction& function) {
  const int first_new = size();
  const Literal plane = add_local(std::move(reads), function);
  return plane.node() < first_new ? plane : merged(plane);
}

Literal PlaneAlgebra::both(Literal first, Literal second) {
  return local({{first}, {second}}, and_table());
}

Literal PlaneAlgebra::merged(Literal plane) {
  const bool negate = (term(plane).sample[0] & 1U) != 0;
  std::uint64_t hash = 0;
  for (const std::uint64_t word : sample_of(plane ^ negate)) hash = mix_bits(hash ^ word) + 1;

  const std::vector<Literal> others = lookalikes_[hash];
  const bool is_fixed_point = is_least(plane);
  for (std::size_t i = 0; i < others.size() && term(plane).kind != Term::Kind::free; ++i) {
    // The oldest is the simplest, and the newest are the likeliest.
    const Literal other = others[(others.size() - i) % others.size()] ^ negate;
    const bool are_fixed_points = is_fixed_point && is_least(other);
    if (i >= most_lookalikes_tried && !are_fixed_points) continue;
    if (is_fixed_point ? equal(plane, other, are_fixed_points ? Effort::thorough : Effort::quick)
                       : holds({plane, CellClaim::Relation::equals, other}, Effort::quick)) {
      return other;
    }
  }
  lookalikes_[hash].push_back(plane ^ negate);
  return plane;
}

std::vector<int> PlaneAlgebra::between_iterate_and(Literal body) const {
  std::set<int> found;
  for (std::vector<Literal> pending{body}; !pending.empty();) {
    const Literal plane = pending.back();
    pending.pop_back();
    if (!term(plane).reads_iterate || plane.node() == Terms::iterate || !found.insert(plane.node()).second)
      continue;
    for (const TermRead& read : term(plane).reads) pending.push_back(read.plane);
  }
  return {found.begin(), found.end()};
}

Literal PlaneAlgebra::substitute(Literal body, Literal value, Literal own_cell, bool merge) {
  std::map<int, Literal> copies{{Terms::iterate, value}};
  const auto copy_of = [&](Literal plane) {
    const auto copy = copies.find(plane.node());
    return copy == copies.end() ? plane : copy->second ^ plane.is_negated();
  };
  for (const int node : between_iterate_and(body)) {
    std::vector<TermRead> reads = terms_.nodes[node].reads;
    for (TermRead& read : reads) {
      const bool is_own_cell = read.plane.node() == Terms::iterate && read.offset == Offset{};
      read.plane = is_own_cell ? own_cell ^ read.plane.is_negated() : copy_of(read.plane);
    }
    const LocalFunction& function = terms_.nodes[node].function;
    copies[node] = merge ? local(std::move(reads), function) : add_local(std::move(reads), function);
  }
  return copy_of(body);
}

Sample PlaneAlgebra::sample_of(Literal plane) const {
  Sample sample = term(plane).sample;
  for (std::uint64_t& word : sample) word ^= -std::uint64_t{plane.is_negated()};
  return sample;
}

Sample PlaneAlgebra::least_sample(Literal body) const {
  const std::vector<int> nodes = between_iterate_and(body);
  std::map<int, Sample> samples{{Terms::iterate, grid_.blank()}};
  const auto present = [&](Literal plane) {
    return samples.contains(plane.node()) ? &samples[plane.node()] : &term(plane).sample;
  };
  for (;;) {
    for (const int node : nodes) {
      std::vector<const Sample*> sources;
      for (const TermRead& read : terms_.nodes[node].reads) sources.push_back(present(read.plane));
      samples[node] = grid_.evaluate(terms_.nodes[node], sources);
    }
    Sample grown = *present(body);
    for (std::size_t i = 0; i < grown.size(); ++i) {
      grown[i] = samples[Terms::iterate][i] | (grown[i] ^ -std::uint64_t{body.is_negated()});
    }
    if (grown == samples[Terms::iterate]) return grown;
    samples[Terms::iterate] = std::move(grown);
  }
}

Literal PlaneAlgebra::least(Literal body) {
  for (const FixedPoint& known : fixed_points_) {
    if (known.body == body) return known.value;
  }
  Sample sample = least_sample(body);
  // Some are done after a step or two, and a compiler may have seen that.
  Literal value = Literal::constant(false);
  bool is_done = false;
  for (int step = 0; step < 3 && !is_done; ++step) {
    const Literal next = substitute(body, value);
    is_done = sample_of(value) == sample && holds({next, CellClaim::Relation::implies, value}, Effort::quick);
    if (!is_done) value = next;
  }
  if (!is_done) {
    value = add(
        {.kind = Term::Kind::least, .body = body, .depth = term(body).depth, .sample = std::move(sample)});
    const Literal unfolded = unmerged_step(body, value);
    terms_.nodes[value.node()].unfolded = unfolded;
    value = merged(value);
  }
  fixed_points_.push_back({body, value});
  return value;
}

bool PlaneAlgebra::look_equal(Literal first, Literal second) const {
  return sample_of(first) == sample_of(second);
}

void PlaneAlgebra::suspect_difference(Literal first, Literal second) {
  const Sample left = sample_of(first);
  const Sample right = sample_of(second);
  std::uint64_t differing = 0;
  for (std::size_t i = 0; i < left.size(); ++i) differing |= left[i] ^ right[i];
  if (differing == 0 || suspects_.size() >= most_suspects) return;
  Suspect& suspect = suspects_.emplace_back();
  for (int i = 0; i < terms_.input_count; ++i)
    suspect.push_back(grid_.image(term(input(i)).sample, std::countr_zero(differing)));
}

bool PlaneAlgebra::holds(const CellClaim& claim, Effort effort) {
  if (claim.left == claim.right) return true;
  const Sample left = sample_of(claim.left);
  const Sample right = sample_of(claim.right);
  for (std::size_t i = 0; i < left.size(); ++i) {
    if ((claim.relation == CellClaim::Relation::equals ? left[i] ^ right[i] : left[i] & ~right[i]) != 0)
      return false;
  }
  if (searches_given_up_ >= most_searches_given_up) effort = Effort::quick;
  auto found = find_exception(terms_, claim, effort, diagrams_pay_);
  if (effort == Effort::thorough) {
    if (std::holds_alternative<Undecided>(found)) ++searches_given_up_;
    if (auto* suspect = std::get_if<Suspect>(&found)) {
      if (suspects_.size() >= most_suspects) suspects_.erase(suspects_.begin());
      suspects_.push_back(std::move(*suspect));
    }
  }
  return std::holds_alternative<Impossible>(found);
}

bool PlaneAlgebra::is_bounded_by(Literal least, Literal bound, Effort effort) {
  const Literal within = add_local({{least}, {bound}}, and_table());
  return holds({unmerged_step(term(least).body, within), CellClaim::Relation::implies, bound}, effort);
}

bool PlaneAlgebra::reads_one_side(Literal body) const {
  std::vector<Offset> offsets;
  for (const int node : between_iterate_and(body)) {
    for (const TermRead& read : terms_.nodes[node].reads) {
      if (read.offset == Offset{} || !term(read.plane).reads_iterate) continue;
      if (read.plane.node() != Terms::iterate) return false;
      offsets.push_back(read.offset);
    }
  }
  return terms_.boundary.is_fixed() && lie_to_one_side(offsets);
}

bool PlaneAlgebra::reaches_from_one_side(Literal least, Literal plane, Effort effort) {
  if (!is_least(least) || !reads_one_side(term(least).body)) return false;
  const Literal fed = substitute(term(least).body, plane, Literal::constant(false), false);
  return holds({plane, CellClaim::Relation::implies, fed}, effort);
}

bool PlaneAlgebra::implies(Literal first, Literal second, Effort effort) {
  if (first == second) return true;
  if (is_least(first)) return is_bounded_by(first, second, effort);
  if (is_least(!second)) return is_bounded_by(!second, !first, effort);
  return holds({first, CellClaim::Relation::implies, second}, effort) ||
         reaches_from_one_side(second, first, effort) || reaches_from_one_side(!first, !second, effort);
}

bool PlaneAlgebra::equal(Literal first, Literal second, Effort effort) {
  if (first == second) return true;
  if (!look_equal(first, second)) return false;
  if (is_least(first) && is_least(second)) {
    // Bodies that agree on the planes' common part make both inductions go through.
    const Literal common = add_local({{first}, {second}}, and_table());
    const Literal first_step = unmerged_step(term(first).body, common);
    const Literal second_step = unmerged_step(term(second).body, common);
    if (holds({first_step, CellClaim::Relation::equals, second_step}, effort)) return true;
  }
  if (term(first).kind == Term::Kind::least || term(second).kind == Term::Kind::least) {
    return implies(first, second, effort) && implies(second, first, effort);
  }
  return holds({first, CellClaim::Relation::equals, second}, effort);
}

bool PlaneAlgebra::equal(Literal first, Literal second) {
  return equal(first, second, Effort::thorough);
}

bool PlaneAlgebra::implies(Literal first, Literal second) {
  return implies(first, second, Effort::thorough);
}

}  // namespace cellc::prover

#include "runtime/automaton/iteration.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/automaton/translation.hpp"
#include "runtime/support/limits.hpp"

namespace cellc::bitwise {
namespace {

/// A changed word costs a sparse pass about as much as this many words cost a sweep.
constexpr std::int64_t sparse_cost = 256;
/// Each needs a plane of its own.
constexpr std::size_t most_stages = 32;
constexpr std::int64_t most_sweeps_unchecked = 32;
constexpr std::int64_t most_box_passes_unchecked = 256;

/// The words in which two planes differ; it stops soon after it has more than `most`.
std::vector<Change> find_changes(const BitPlane& before, const BitPlane& after, std::int64_t most) {
  std::vector<Change> changes;
  const int words = after.words_per_row();
  for (int y = 0; y < after.height() && std::ssize(changes) <= most; ++y) {
    if (std::memcmp(before.row(y), after.row(y), words * sizeof(Word)) == 0) continue;
    for (int column = 0; column < words; ++column) {
      const Word cells = before.row(y)[column] ^ after.row(y)[column];
      if (cells != 0) changes.push_back({column, y, cells});
    }
  }
  return changes;
}

std::int64_t count_changes(std::span<const std::vector<Change>> changes) {
  std::int64_t count = 0;
  for (const std::vector<Change>& words : changes) count += std::ssize(words);
  return count;
}

void make_planes(std::vector<BitPlane>& planes, std::size_t count, Size size) {
  require_memory(static_cast<double>(size.cells()) / 4 * static_cast<double>(count), "this loop");
  while (planes.size() < count) planes.emplace_back(size);
}

}  // namespace

Iteration::Iteration(const PlaneGraph& graph, std::span<const PlaneId> body,
                     std::vector<node::Carried> carried, Size size)
    : graph_(graph),
      body_(body),
      carried_(std::move(carried)),
      size_(size),
      words_(std::int64_t{BitPlane::words_for(size.width)} * size.height),
      one_pass_(unroll(1), size) {}

Formula Iteration::unroll(int passes) const {
  Translator translator(graph_, body_);
  std::vector<Signal> next(carried_.size());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; pass > 0 && i < next.size(); ++i)
      translator.define(carried_[i].variable, next[i]);
    for (const PlaneId id : body_) translator.translate(id);
    for (std::size_t i = 0; i < next.size(); ++i) next[i] = translator.read(carried_[i].next);
  }
  return std::move(translator).finish(std::move(next));
}

void Iteration::point_at(const std::vector<BitPlane>& state, PlaneTable& sources) const {
  for (std::size_t i = 0; i < state.size(); ++i) sources[carried_[i].variable] = &state[i];
}

void Iteration::sweep(const StripProgram& program, std::vector<BitPlane>& state, PlaneTable& sources) {
  state.swap(before_);
  point_at(before_, sources);
  program.run(sources, state);
}

std::int64_t Iteration::advance_dense(std::vector<BitPlane>& state, PlaneTable& sources, std::int64_t most) {
  if (const auto& rule = one_pass_.box_rule(); rule && rule->source == carried_[0].variable) {
    const auto passes = static_cast<int>(std::min(most, most_box_passes_unchecked));
    repeat_box_rule(*rule, passes, state[0], before_[0]);
    return passes;
  }
  const int depth = words_ < 1024 ? 1 : one_pass_.passes_to_a_sweep();
  const std::int64_t sweeps = std::min(most / depth, most_sweeps_unchecked);
  if (sweeps > 0 && depth > 1 && !several_passes_) several_passes_.emplace(unroll(depth), size_);
  for (std::int64_t i = 0; i < sweeps; ++i) sweep(depth > 1 ? *several_passes_ : one_pass_, state, sources);
  return sweeps * depth;
}

bool Iteration::prepare_sparse() {
  if (stages_) return sparse_.has_value();
  Translator stored(graph_, body_);
  Translator direct(graph_, body_);
  std::vector<Signal> outputs;
  std::vector<Signal> stage_values;
  stages_.emplace();
  for (const PlaneId id : body_) {
    stored.translate(id);
    direct.translate(id);
    if (!stored.is_shifted(id) || is_free(graph_, id)) continue;
    stages_->push_back(id);
    outputs.push_back(stored.read(id));
    stage_values.push_back(direct.read(id));
    stored.define(id, stored.circuit().load(id, graph_.nodes[id].edge));
  }
  if (stages_->size() > most_stages) return false;
  std::vector<int> targets = *stages_;
  for (const node::Carried& carried : carried_) {
    targets.push_back(carried.variable);
    outputs.push_back(stored.read(carried.next));
  }
  sparse_.emplace(std::move(stored).finish(std::move(outputs)), std::move(targets), std::ssize(carried_),
                  size_);
  stage_program_.emplace(std::move(direct).finish(std::move(stage_values)), size_);
  make_planes(stage_planes_, stages_->size(), size_);
  return true;
}

Advance Iteration::advance_sparse(std::vector<BitPlane>& state, PlaneTable& sources,
                                  std::vector<std::vector<Change>> changes, std::int64_t most) {
  // The stages start as the last pass saw them, since `changes` counts from there.
  if (!stage_planes_.empty()) stage_program_->run(sources, stage_planes_);
  point_at(state, sources);
  std::vector<BitPlane*> planes;
  for (std::size_t i = 0; i < stage_planes_.size(); ++i)
    sources[(*stages_)[i]] = planes.emplace_back(&stage_planes_[i]);
  for (BitPlane& plane : state) planes.push_back(&plane);
  changes.insert(changes.begin(), stage_planes_.size(), {});

  // Return now and then, so that the caller can look for a cycle, but rarely enough to repay the sweep.
  Advance done;
  for (std::int64_t work = 0; work < words_ / 2 && done.passes < most && !done.stable; ++done.passes) {
    work += sparse_->run(sources, planes, changes);
    const std::int64_t changed = count_changes(std::span(changes).last(state.size()));
    done.stable = changed == 0;
    if (changed > 2 * words_ / sparse_cost) work = words_;
  }
  return done;
}

Advance Iteration::advance(std::vector<BitPlane>& state, PlaneTable& sources, std::int64_t most,
                           std::int64_t most_swept) {
  make_planes(before_, state.size(), size_);
  sweep(one_pass_, state, sources);
  const std::int64_t few = words_ / sparse_cost;
  std::vector<std::vector<Change>> changes;
  changes.reserve(state.size());
  for (std::size_t i = 0; i < state.size(); ++i) changes.push_back(find_changes(before_[i], state[i], few));
  const std::int64_t changed = count_changes(changes);
  if (changed == 0 || most == 1) return {1, changed == 0};
  if (changed > few || !prepare_sparse())
    return {1 + advance_dense(state, sources, std::min(most, most_swept) - 1)};
  const Advance sparse = advance_sparse(state, sources, std::move(changes), most - 1);
  return {1 + sparse.passes, sparse.stable};
}

}  // namespace cellc::bitwise

#include "tests/automaton/plain_graph.hpp"

#include <map>

namespace cellc {
namespace {

using Known = std::map<PlaneId, std::vector<BitPlane>>;

class PlainRun {
 public:
  PlainRun(const PlaneGraph& graph, const std::vector<BitPlane>& inputs)
      : graph_(graph), inputs_(inputs), size_(inputs[0].size()) {}

  const BitPlane& plane(PlaneId id, Known& known) const { return parts(id, known)[0]; }

 private:
  const std::vector<BitPlane>& parts(PlaneId id, Known& known) const {
    if (!known.contains(id)) known[id] = work_out(graph_.nodes[id].operation, known);
    return known[id];
  }

  std::vector<BitPlane> work_out(const Operation& operation, Known& known) const {
    if (const auto* input = std::get_if<node::Input>(&operation)) return {inputs_[input->index]};
    if (const auto* part = std::get_if<node::Part>(&operation))
      return {parts(part->whole, known)[part->index]};
    if (const auto* local = std::get_if<node::Local>(&operation)) return {apply(*local, known)};
    if (const auto* fixed = std::get_if<node::FixedPoint>(&operation)) {
      return iterate({.carried = {{fixed->variable, 0, fixed->body}}}, {BitPlane(size_, !fixed->least)},
                     known);
    }
    const auto& loop = std::get<node::Loop>(operation);
    std::vector<BitPlane> state;
    state.reserve(loop.carried.size());
    for (const node::Carried& carried : loop.carried) state.push_back(plane(carried.entry, known));
    return iterate(loop, state, known);
  }

  std::vector<BitPlane> iterate(const node::Loop& loop, std::vector<BitPlane> state, Known& known) const {
    for (std::int64_t pass = 0; pass != loop.passes; ++pass) {
      Known inside = known;
      for (std::size_t i = 0; i < state.size(); ++i) inside[loop.carried[i].variable] = {state[i]};
      std::vector<BitPlane> next;
      next.reserve(loop.carried.size());
      for (const node::Carried& carried : loop.carried) next.push_back(plane(carried.next, inside));
      if (next == state) break;
      state = next;
      // What comes before the loop's variables cannot depend on them.
      known.insert(inside.begin(), inside.lower_bound(loop.carried[0].variable));
    }
    return state;
  }

  BitPlane apply(const node::Local& local, Known& known) const {
    const auto* table = std::get_if<TruthTable>(&local.function);
    std::vector<std::int64_t> sums(size_.cells());
    for (std::size_t i = 0; i < local.taps.size(); ++i) {
      const std::int64_t weight = table != nullptr ? 1 << i : std::get<SumTest>(local.function).weights[i];
      add_tap(local.taps[i], plane(local.taps[i].plane, known), weight, sums.data());
    }
    const auto* test = std::get_if<SumTest>(&local.function);
    BitPlane result(size_);
    const std::int64_t* sum = sums.data();
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x, ++sum) {
        if (table != nullptr ? table->at(*sum) : test->accepts(*sum)) result.set(x, y, true);
      }
    }
    return result;
  }

  void add_tap(Tap tap, const BitPlane& cells, std::int64_t weight, std::int64_t* sum) const {
    const bool edge = graph_.nodes[tap.plane].edge;
    for (int y = 0; y < size_.height; ++y) {
      const int from_y = graph_.boundary.resolve(y + tap.offset.dy, size_.height);
      const BitPlane::Word* row = from_y < 0 ? nullptr : cells.row(from_y);
      for (int x = 0; x < size_.width; ++x, ++sum) {
        int from = x + tap.offset.dx;
        if (from < 0 || from >= size_.width) from = graph_.boundary.resolve(from, size_.width);
        if (row == nullptr || from < 0 ? edge : (row[from / 64] >> (from % 64) & 1U) != 0) *sum += weight;
      }
    }
  }

  const PlaneGraph& graph_;
  const std::vector<BitPlane>& inputs_;
  Size size_;
};

}  // namespace

std::vector<BitPlane> run_plainly(const PlaneGraph& graph, const std::vector<BitPlane>& inputs) {
  const PlainRun run(graph, inputs);
  Known known;
  std::vector<BitPlane> outputs;
  outputs.reserve(graph.outputs.size());
  for (const GraphOutput& output : graph.outputs) outputs.push_back(run.plane(output.plane, known));
  return outputs;
}

}  // namespace cellc

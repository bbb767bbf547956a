#include "compiler/verification/evaluator.hpp"

#include "runtime/support/overloaded.hpp"

namespace cellc::prover {

Subject::Subject(Reading read, std::vector<Subject> hand_written)
    : reading(std::move(read)), blocks(std::move(hand_written)) {
  PlaneGraph& graph = reading.graph;
  const std::size_t output_count = graph.outputs.size();
  for (std::size_t i = 0; i < reading.obligations.size(); ++i) {
    obligations_at.emplace(reading.obligations[i].plane, i);
    graph.outputs.push_back({"", reading.obligations[i].plane});
  }
  // A network runs a loop even if no output needs it.
  const bool is_network = !reading.obligations.empty() || !reading.open_loops.empty();
  for (PlaneId id = 0; id < std::ssize(graph.nodes) && is_network; ++id) {
    if (std::holds_alternative<node::Loop>(graph.nodes[id].operation)) graph.outputs.push_back({"", id});
  }
  scopes = find_scopes(graph);
  graph.outputs.resize(output_count);
}

std::vector<Literal> Evaluator::evaluate(const Subject& subject, const std::vector<Literal>& inputs) {
  const PlaneGraph& graph = subject.reading.graph;
  Frame frame{&subject, inputs, std::vector<Literal>(graph.nodes.size())};
  evaluate_scope(frame, subject.scopes.top);
  std::vector<Literal> outputs;
  outputs.reserve(graph.outputs.size());
  for (const GraphOutput& output : graph.outputs) outputs.push_back(frame.planes[output.plane]);
  return outputs;
}

void Evaluator::evaluate_scope(Frame& frame, const std::vector<PlaneId>& scope) {
  for (const PlaneId id : scope) {
    std::visit(
        Overloaded{
            [&](const node::Input& input) { assign(frame, id, frame.inputs[input.index]); },
            [&](const node::Local& local) { assign(frame, id, evaluate_local(frame, local)); },
            [&](const node::FixedPoint& point) { assign(frame, id, evaluate_fixed_point(frame, id, point)); },
            [&](const node::Part& part) { assign(frame, id, evaluate_part(frame, part)); },
            [&](const node::Loop&) { frame.results[id] = evaluate_loop(frame, id); },
            [&](const node::External& external) { frame.results[id] = evaluate_external(frame, external); },
            [](const node::Variable&) {},
        },
        frame.subject->reading.graph.nodes[id].operation);
  }
}

void Evaluator::assign(Frame& frame, PlaneId id, Literal value) {
  frame.planes[id] = value;
  const auto [first, last] = frame.subject->obligations_at.equal_range(id);
  for (auto entry = first; entry != last; ++entry) {
    duties_.push_back({value, &frame.subject->reading.obligations[entry->second]});
  }
}

Literal Evaluator::evaluate_local(const Frame& frame, const node::Local& local) {
  std::vector<TermRead> reads;
  reads.reserve(local.taps.size());
  for (const Tap& tap : local.taps) {
    reads.push_back(
        {frame.planes[tap.plane], tap.offset, frame.subject->reading.graph.nodes[tap.plane].edge});
  }
  return algebra_.local(std::move(reads), local.function);
}

// The greatest fixed point of F is the complement of the least one of "not F(not p)".
Literal Evaluator::evaluate_fixed_point(Frame& frame, PlaneId id, const node::FixedPoint& fixed_point) {
  const bool negate = !fixed_point.least;
  assign(frame, fixed_point.variable, PlaneAlgebra::iterate() ^ negate);
  evaluate_scope(frame, frame.subject->scopes.inside[id]);
  return algebra_.least(frame.planes[fixed_point.body] ^ negate) ^ negate;
}

/// The outputs of a block that has a meaning, and otherwise its inputs.
Evaluator::State Evaluator::evaluate_external(const Frame& frame, const node::External& external) {
  State reads;
  for (const PlaneId plane : external.reads) reads.push_back(frame.planes[plane]);
  return frame.subject->blocks.empty() ? reads : evaluate(frame.subject->blocks[external.block], reads);
}

Literal Evaluator::evaluate_part(const Frame& frame, const node::Part& part) {
  const Reading& reading = frame.subject->reading;
  const State& results = frame.results.at(part.whole);
  const auto* external = std::get_if<node::External>(&reading.graph.nodes[part.whole].operation);
  if (external == nullptr || !frame.subject->blocks.empty()) return results[part.index];
  const auto [entry, is_new] =
      opaque_planes_.try_emplace({reading.blocks[external->block], results, part.index});
  if (is_new) entry->second = algebra_.unknown();
  return entry->second;
}

}  // namespace cellc::prover

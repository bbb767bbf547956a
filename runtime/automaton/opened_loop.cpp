#include "runtime/automaton/opened_loop.hpp"

#include <algorithm>

namespace cellc {

std::optional<PlaneId> last_loop(const PlaneGraph& graph) {
  const std::vector<PlaneId> top = find_scopes(graph).top;
  const auto found = std::find_if(top.rbegin(), top.rend(), [&](PlaneId id) {
    return std::holds_alternative<node::Loop>(graph.nodes[id].operation);
  });
  return found == top.rend() ? std::nullopt : std::optional(*found);
}

OpenedLoop open_loop(const PlaneGraph& graph, PlaneId loop, std::int64_t passes) {
  const auto& whole = std::get<node::Loop>(graph.nodes[loop].operation);
  // The names are none that a rule file can hold.
  const auto name_of = [](const char* role, int index) { return role + (" " + std::to_string(index)); };
  const int first_input = static_cast<int>(graph.inputs.size());
  const int variables = static_cast<int>(whole.carried.size());

  OpenedLoop opened{.entry = graph, .finish = graph};
  opened.entry.outputs.clear();
  std::vector<std::optional<PlaneId>> state(variables);
  for (PlaneId id = loop + 1; id < std::ssize(graph.nodes); ++id) {
    const auto* part = std::get_if<node::Part>(&graph.nodes[id].operation);
    if (part == nullptr || part->whole != loop) continue;
    opened.finish.nodes[id].operation = node::Input{first_input + part->index};
    state[part->index] = id;
  }
  node::Loop shorter{whole.carried, passes};
  for (int i = 0; i < variables; ++i) {
    opened.entry.outputs.push_back({name_of("state", i), whole.carried[i].entry});
    opened.finish.inputs.push_back({name_of("state", i)});
    const Node input{node::Input{first_input + i}, graph.nodes[whole.carried[i].variable].edge};
    shorter.carried[i].entry = state[i] ? *state[i] : opened.finish.add(input);
  }
  opened.finish.nodes[loop] = {node::Local{}};

  opened.advance = opened.finish;
  opened.advance.outputs.clear();
  const PlaneId new_loop = opened.advance.add({.operation = shorter, .span = graph.nodes[loop].span});
  for (int i = 0; i < variables; ++i) {
    const Node part{node::Part{new_loop, i}, graph.nodes[whole.carried[i].variable].edge};
    opened.advance.outputs.push_back({name_of("next", i), opened.advance.add(part)});
  }
  return opened;
}

}  // namespace cellc

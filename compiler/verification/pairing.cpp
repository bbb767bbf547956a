#include "compiler/verification/pairing.hpp"

#include <fmt/core.h>

#include "runtime/support/error.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

template <typename Port>
std::string port_list(const std::vector<Port>& ports, std::string_view noun) {
  return fmt::format("{} ({})", counted(std::ssize(ports), noun), join(names_of(ports), ", "));
}

template <typename Wanted, typename Port>
std::vector<Port> in_order_of(const std::vector<Wanted>& wanted, const std::vector<Port>& ports,
                              std::string_view noun, bool may_have_more) {
  std::vector<Port> left = ports;
  std::vector<std::optional<Port>> by_name;
  for (const Wanted& one : wanted) {
    const auto same = std::ranges::find_if(left, [&](const Port& port) { return port.name == one.name; });
    by_name.push_back(same == left.end() ? std::nullopt : std::optional(*same));
    if (same != left.end()) left.erase(same);
  }
  const bool all_are_named = ports.size() - left.size() == wanted.size();
  if (ports.size() != wanted.size() && !(may_have_more && all_are_named)) {
    throw InputError(fmt::format("the rule has {}, but the network has {}", port_list(wanted, noun),
                                 port_list(ports, noun)));
  }
  std::vector<Port> ordered;
  ordered.reserve(wanted.size());
  auto next = left.begin();
  for (const std::optional<Port>& port : by_name) ordered.push_back(port ? *port : *next++);
  return ordered;
}

}  // namespace

Network paired_with(const PlaneGraph& rule, Network network) {
  network.inputs = in_order_of(rule.inputs, network.inputs, "input", false);
  network.outputs = in_order_of(rule.outputs, network.outputs, "output", true);
  return network;
}

}  // namespace cellc

#include "runtime/network/network.hpp"

namespace cellc {
namespace {

template <typename Named>
std::optional<int> index_by_name(const std::vector<Named>& items, std::string_view name) {
  for (int i = 0; i < std::ssize(items); ++i) {
    if (items[i].name == name) return i;
  }
  return std::nullopt;
}

void collect_steps(const std::vector<Step>& steps, std::vector<const Step*>& found) {
  for (const Step& step : steps) {
    found.push_back(&step);
    if (const auto* counted = std::get_if<step::Repeat>(&step.action)) collect_steps(counted->steps, found);
    if (const auto* open = std::get_if<step::UntilStable>(&step.action)) collect_steps(open->steps, found);
  }
}

}  // namespace

double Layer::self_weight() const {
  for (const Coupling& coupling : feedback) {
    if (coupling.source == name) return coupling.matrix.at({});
  }
  return 0;
}

int Layer::radius() const {
  int farthest = 0;
  for (const Coupling& coupling : feedback) farthest = std::max(farthest, coupling.matrix.radius());
  for (const Coupling& coupling : control) farthest = std::max(farthest, coupling.matrix.radius());
  return farthest;
}

std::optional<int> Network::find_input(std::string_view name) const {
  return index_by_name(inputs, name);
}

std::optional<int> Network::find_layer(std::string_view name) const {
  return index_by_name(layers, name);
}

const Layer& Network::layer(std::string_view name) const {
  return layers[find_layer(name).value()];
}

Boundary Network::boundary_of(std::string_view input_or_layer) const {
  const std::optional<int> input = find_input(input_or_layer);
  return input ? inputs[*input].boundary : layer(input_or_layer).boundary;
}

std::vector<const Step*> all_steps(const std::vector<Step>& schedule) {
  std::vector<const Step*> found;
  collect_steps(schedule, found);
  return found;
}

}  // namespace cellc

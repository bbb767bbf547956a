#include "runtime/network/renaming.hpp"

namespace cellc {
namespace {

struct Renamer {
  const std::function<std::string(const std::string&)>& new_name;

  void operator()(std::string& name) const { name = new_name(name); }
  void operator()(double& /*number*/) const {}
  void operator()(Coupling& coupling) const { all(coupling.source); }
  void operator()(NetworkInput& input) const { all(input.name); }
  void operator()(NetworkOutput& output) const { all(output.layer); }
  void operator()(Layer& layer) const { all(layer.name, layer.initial, layer.feedback, layer.control); }
  void operator()(Step& step) const { all(step.action); }
  void operator()(step::Settle& stage) const { all(stage.layers); }
  void operator()(step::Assignment& assignment) const { all(assignment.layer, assignment.source); }
  void operator()(step::Load& load) const { all(load.assignments); }
  void operator()(step::Repeat& loop) const { all(loop.steps); }
  void operator()(step::UntilStable& loop) const { all(loop.layers, loop.steps); }
  void operator()(step::FreeRun& run) const { all(run.layers, run.clock); }

  template <typename... Kinds>
  void operator()(std::variant<Kinds...>& value) const {
    std::visit(*this, value);
  }
  template <typename Item>
  void operator()(std::vector<Item>& items) const {
    for (Item& item : items) all(item);
  }
  template <typename... Parts>
  void all(Parts&... parts) const {
    ((*this)(parts), ...);
  }
};

}  // namespace

void rename_planes(Network& network, const std::function<std::string(const std::string&)>& new_name) {
  Renamer{new_name}.all(network.inputs, network.layers, network.schedule, network.outputs);
}

}  // namespace cellc

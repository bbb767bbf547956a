#include "compiler/lowering/hand_written.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/lowering/fixed_point.hpp"
#include "compiler/lowering/modules.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

Matrix template_from(const Operand& operand) {
  if (std::holds_alternative<const syntax::Weights*>(operand.value)) return Matrix(operand.as_matrix());
  if (!operand.is_number()) throw operand.is_not("a matrix or a number");
  return Matrix::of({{{}, operand.as_number()}});
}

void add_coupling(std::vector<Coupling>& couplings, const std::string& source, const Operand& weights,
                  const syntax::Word& key) {
  if (std::ranges::any_of(couplings, [&](const Coupling& old) { return old.source == source; })) {
    throw Mistake(key.span, fmt::format("this layer already has '{}({})'", key.text, source));
  }
  couplings.push_back({source, template_from(weights)});
}

/// The layer of the block that `source` names.
const syntax::Name* own_layer(const syntax::Expression& source, const Network& network) {
  const auto* name = std::get_if<syntax::Name>(&source.form);
  return name != nullptr && network.find_layer(name->text) ? name : nullptr;
}

void require_known_key(const syntax::Setting& setting, std::set<std::string>& seen) {
  const std::string& key = setting.key.text;
  const SourceSpan& span = setting.key.span;
  const std::vector<std::string> keys{"A", "B", "I", "R", "C", "initial", "boundary"};
  if (!std::ranges::contains(keys, key)) {
    const std::string help =
        key == "z" || key == "Z" || key == "bias" ? "did you mean 'I'?" : suggest_name(key, keys);
    throw Mistake(span, fmt::format("a layer has no '{}'", key),
                  help.empty() ? "it has A, B, I, R, C, initial and boundary" : help);
  }
  if (key == "B" && !setting.source)
    throw Mistake(span, "'B' must say which plane it reads", "write 'B(image) = ...'");
  if (key == "A" || key == "B") return;
  if (setting.source) throw Mistake(setting.source->span, fmt::format("'{}' reads no plane", key));
  if (!seen.insert(key).second) throw Mistake(span, fmt::format("this layer already has '{}'", key));
}

}  // namespace

std::vector<Value> HandWritten::add_layers(const syntax::Layers& group, const Scope& scope) {
  const SourceSpan span = group.layers[0].name.span;
  Block block;
  step::Settle settle;
  for (const syntax::Layer& written : group.layers) {
    const std::string& name = written.name.text;
    block.network.layers.push_back({.name = name, .boundary = builder_.graph().boundary});
    block.network.outputs.push_back({name, name});
    settle.layers.push_back(name);
    builder_.charge(group.layers.size() / 8 + 64);
  }
  block.network.schedule.push_back({std::move(settle)});

  for (std::size_t i = 0; i < group.layers.size(); ++i) {
    std::set<std::string> seen;
    for (const syntax::Setting& setting : group.layers[i].settings) {
      try {
        require_known_key(setting, seen);
        apply(setting, block.network.layers[i], block, scope);
      } catch (const Mistake& mistake) {
        scope.report(mistake.diagnostic);
      }
    }
  }
  builder_.set_span(span);
  return add_block(std::move(block));
}

void HandWritten::apply(const syntax::Setting& setting, Layer& layer, Block& block, const Scope& scope) {
  const std::string& key = setting.key.text;
  const Operand given = scope.evaluate(setting.value);
  if (given.is_spoilt()) return;
  const syntax::Name* own = setting.source ? own_layer(*setting.source, block.network) : nullptr;
  if (key == "A") {
    if (setting.source && own == nullptr) {
      throw Mistake(setting.source->span, "'A' reads only this layer and those that are coupled with it",
                    "read a finished plane with 'B', or put both layers in 'coupled { ... }'");
    }
    add_coupling(layer.feedback, own != nullptr ? own->text : layer.name, given, setting.key);
    builder_.charge(layer.feedback.back().matrix.weights().size());
  } else if (key == "B") {
    if (own != nullptr && !scope.is_defined(own->text)) {
      throw Mistake(setting.source->span,
                    fmt::format("'B' cannot read '{}', which is still moving", own->text),
                    fmt::format("write 'A({})'", own->text));
    }
    const Operand source = scope.evaluate(*setting.source);
    if (source.is_spoilt()) return;
    add_coupling(layer.control, input_for(source, block), given, setting.key);
    builder_.charge(layer.control.back().matrix.weights().size());
  } else if (key == "I") {
    layer.bias = given.as_number();
  } else if (key == "R" || key == "C") {
    if (given.as_number() <= 0) throw Mistake(given.span, fmt::format("'{}' must be above zero", key));
    (key == "R" ? layer.resistance : layer.capacitance) = given.as_number();
  } else if (key == "boundary") {
    layer.boundary = boundary_from(given);
  } else if (const std::optional<bool> on = given.as_switch(builder_)) {
    layer.initial = *on ? 1.0 : -1.0;
  } else if (std::holds_alternative<value::Bits>(given.value) ||
             std::holds_alternative<value::GrayInput>(given.value)) {
    layer.initial = input_for(given, block);
  } else {
    if (!given.is_number()) throw given.is_not("'on', 'off', a number or a plane");
    layer.initial = given.as_number();
  }
}

Value HandWritten::add_template(const syntax::Call& call, const std::vector<Operand>& operands) {
  const SourceSpan span = builder_.span();
  if (operands.empty() || call.labels[0]) {
    throw Mistake(span, "'template' needs the name of a file",
                  "it is called as 'template(\"HOLE.tem\", image)'");
  }
  const std::string& file = operands[0].as_text();
  Block block;
  TemplateSettings settings{.from_rule_file = true};
  for (std::size_t i = 1; i < operands.size(); ++i) {
    const std::optional<syntax::Word>& label = call.labels[i];
    const Operand& given = operands[i];
    if (!label) {
      block.reads.push_back(plane_read(given));
    } else if (label->text == "boundary") {
      settings.boundary = boundary_from(given);
    } else if (label->text != "initial") {
      throw Mistake(label->span, fmt::format("'template' has no argument called '{}'", label->text),
                    "it takes 'initial' and 'boundary'");
    } else if (const std::optional<bool> on = given.as_switch(builder_)) {
      settings.initial = *on ? "on" : "off";
    } else if (std::holds_alternative<value::Integer>(given.value)) {
      if (std::abs(given.as_constant()) > 1) throw given.is_not("'on', 'off', 0 or a plane");
      settings.initial = given.as_constant() == 0 ? "zero" : given.as_constant() > 0 ? "on" : "off";
    } else {
      const PlaneId initial = plane_read(given);
      settings.initial = !block.reads.empty() && initial == block.reads[0] ? "input" : "image";
      if (settings.initial == "image") block.reads.push_back(initial);
    }
  }
  if (!options_.read_template) throw Mistake(span, "template files cannot be read here");
  try {
    block.network = options_.read_template(path_beside(span, file), settings);
  } catch (const InputError& error) {
    throw Mistake(operands[0].span, error.what());
  }
  if (block.network.discrete_time) {
    throw Mistake(operands[0].span,
                  fmt::format("'{}' runs in discrete time, and a rule's layers do not", file),
                  "run it by itself, or write its step as a rule inside 'repeat'");
  }
  if (block.network.inputs.size() != block.reads.size()) {
    throw Mistake(span, fmt::format("'{}' reads {}, but is given {}", file,
                                    counted(std::ssize(block.network.inputs), "plane"), block.reads.size()));
  }
  builder_.charge(1000 * block.network.layers.size());
  return make_several(add_block(std::move(block)));
}

PlaneId HandWritten::plane_read(const Operand& operand) {
  const auto* gray = std::get_if<value::GrayInput>(&operand.value);
  const PlaneId plane = gray != nullptr ? gray->plane : builder_.node_of(operand.as_plane());
  require_settled(plane, "a hand-written layer", builder_);
  return plane;
}

std::string HandWritten::input_for(const Operand& operand, Block& block) {
  const PlaneId plane = plane_read(operand);
  Network& network = block.network;
  const auto known = std::ranges::find(block.reads, plane);
  if (known != block.reads.end()) return network.inputs[known - block.reads.begin()].name;

  const std::string stem = builder_.node(plane).name.empty() ? "plane" : builder_.node(plane).name;
  std::string name = stem;
  for (std::size_t n = block.reads.size() + 1; network.find_input(name) || network.find_layer(name); ++n) {
    name = fmt::format("{}_{}", stem, n);
  }
  const bool is_gray = builder_.is_analog(plane) || std::holds_alternative<value::GrayInput>(operand.value);
  network.inputs.push_back({name, is_gray ? PlaneKind::gray : PlaneKind::binary, true_boundary(plane)});
  block.reads.push_back(plane);
  return name;
}

Boundary HandWritten::boundary_from(const Operand& operand) const {
  if (const auto* boundary = std::get_if<Boundary>(&operand.value)) return *boundary;
  if (const std::optional<bool> on = operand.as_switch(builder_))
    return *on ? Boundary::on() : Boundary::off();
  if (!operand.is_number()) throw operand.is_not("'off', 'on', 'wrap', 'copy' or a number");
  return Boundary::fixed(operand.as_number());
}

/// One layer reads another with that one's own boundary, which may be more than a bit.
Boundary HandWritten::true_boundary(PlaneId plane) const {
  if (!builder_.is_analog(plane)) return builder_.graph().boundary_of(plane);
  const auto& part = std::get<node::Part>(builder_.node(plane).operation);
  const Network& network = networks_[std::get<node::External>(builder_.node(part.whole).operation).block];
  return network.boundary_of(network.outputs[part.index].layer);
}

std::vector<Value> HandWritten::add_block(Block block) {
  if (block.reads.empty() && !diagnostics_.has_errors()) {
    throw Mistake(builder_.span(), "this reads no plane, so it has nothing to work on",
                  "give it 'B(image) = ...' or 'initial = image'");
  }
  const PlaneId whole =
      builder_.add(node::External{static_cast<int>(networks_.size()), std::move(block.reads)});
  const Network& network = networks_.emplace_back(std::move(block.network));
  std::vector<Value> planes;
  for (int i = 0; i < std::ssize(network.outputs); ++i) {
    const Boundary own = network.boundary_of(network.outputs[i].layer);
    const bool edge = (own.is_fixed() ? own : builder_.graph().boundary).value > 0;
    planes.emplace_back(value::Bits{{builder_.add(node::Part{whole, i}, edge)}});
  }
  return planes;
}

std::vector<Network> HandWritten::finish(PlaneGraph& graph) {
  std::vector<Network> used;
  for (Node& node : graph.nodes) {
    auto* external = std::get_if<node::External>(&node.operation);
    if (external == nullptr) continue;
    used.push_back(std::move(networks_[external->block]));
    external->block = static_cast<int>(used.size()) - 1;
  }
  return used;
}

}  // namespace cellc

#pragma once

#include <functional>
#include <vector>

#include "compiler/lowering/lower.hpp"
#include "compiler/lowering/value.hpp"
#include "compiler/syntax/diagnostics.hpp"

namespace cellc {

/// Turns hand-written layers into small networks, and into the `External` nodes that stand for them.
class HandWritten {
 public:
  /// What the settings need of the evaluator, at the place where they stand.
  struct Scope {
    std::function<Operand(const syntax::Expression&)> evaluate;
    std::function<bool(const std::string&)> is_defined;
    std::function<void(const Diagnostic&)> report;
  };

  HandWritten(const LowerOptions& options, GraphBuilder& builder, const Diagnostics& diagnostics)
      : options_(options), builder_(builder), diagnostics_(diagnostics) {}

  /// The plane of each layer. Mistakes in settings are reported.
  std::vector<Value> add_layers(const syntax::Layers& group, const Scope& scope);

  /// `template("file", inputs..., initial: ..., boundary: ...)`.
  Value add_template(const syntax::Call& call, const std::vector<Operand>& operands);

  /// The blocks that `graph` still uses, numbered afresh.
  std::vector<Network> finish(PlaneGraph& graph);

 private:
  struct Block {
    Network network;
    std::vector<PlaneId> reads;
  };

  void apply(const syntax::Setting& setting, Layer& layer, Block& block, const Scope& scope);
  PlaneId plane_read(const Operand& operand);
  std::string input_for(const Operand& operand, Block& block);
  Boundary boundary_from(const Operand& operand) const;
  Boundary true_boundary(PlaneId plane) const;
  std::vector<Value> add_block(Block block);

  const LowerOptions& options_;
  GraphBuilder& builder_;
  const Diagnostics& diagnostics_;
  std::vector<Network> networks_;
};

}  // namespace cellc

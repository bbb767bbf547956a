#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// One weight of A or B that is not zero.
struct WiredTerm {
  int plane = 0;
  Offset offset;
  double weight = 0;
};

/// A network by number instead of by name. Its planes are the layers, and then the inputs.
class Wiring {
 public:
  /// Keeps a reference to `network`, which must be valid.
  explicit Wiring(const Network& network);

  const Network& network() const { return network_; }
  int layer_count() const { return static_cast<int>(terms_.size()); }
  const Layer& layer(int index) const { return network_.layers[index]; }

  int plane(const std::string& name) const { return planes_.at(name); }
  std::vector<int> planes(const std::vector<std::string>& names) const;
  std::string quoted_names(const std::vector<int>& layers) const;
  Boundary boundary(int plane) const;

  /// All of a layer's weights but its own A(0,0).
  const std::vector<WiredTerm>& terms(int layer) const { return terms_[layer]; }
  /// Whether a layer's cells read their neighbours in the same layer.
  bool reads_itself(int layer) const {
    return std::ranges::any_of(terms_[layer], [&](const WiredTerm& term) { return term.plane == layer; });
  }
  /// A(0,0) - 1/R. Above zero a cell remembers its output; below zero it can rest unsaturated.
  double excess_feedback(int layer) const { return excess_feedback_[layer]; }

 private:
  const Network& network_;
  std::unordered_map<std::string, int> planes_;
  std::vector<std::vector<WiredTerm>> terms_;
  std::vector<double> excess_feedback_;
};

/// `layers` parted into groups in which each one reads every other, directly or not. A group comes after all
/// that it reads.
std::vector<std::vector<int>> feedback_groups(const Wiring& wiring, const std::vector<int>& layers);

}  // namespace cellc

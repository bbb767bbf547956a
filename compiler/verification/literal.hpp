#pragma once

#include <compare>

namespace cellc::prover {

/// A node of some graph, or its complement. Node 0 is the constant off.
class Literal {
 public:
  Literal() = default;

  static Literal of(int node) { return Literal(2 * node); }
  static Literal constant(bool on) { return Literal(on ? 1 : 0); }

  int node() const { return code_ / 2; }
  int code() const { return code_; }
  bool is_negated() const { return code_ % 2 != 0; }
  bool is_constant() const { return node() == 0; }

  Literal operator!() const { return *this ^ true; }
  Literal operator^(bool negate) const { return Literal(code_ ^ (negate ? 1 : 0)); }
  auto operator<=>(const Literal&) const = default;

 private:
  explicit Literal(int code) : code_(code) {}

  int code_ = 0;
};

}  // namespace cellc::prover

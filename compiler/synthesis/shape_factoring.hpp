#pragma once

#include <set>
#include <vector>

#include "runtime/grid/geometry.hpp"

namespace cellc::synthesis {

using Shape = std::set<Offset>;

/// A shape as a copy of `core` at each of `steps`, and some cells more.
struct Factoring {
  Shape steps;
  Shape core;
  Shape rest;
};

/// The ways to factor `whole` by a square, a diamond, a row and a column of this radius, in that order. For
/// `any` and `all`, each is exact at the edge under every boundary.
std::vector<Factoring> factorings_of(const Shape& whole, int radius);

}  // namespace cellc::synthesis

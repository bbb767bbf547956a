#pragma once

namespace cellc {

/// One visitor for `std::visit`, made of a lambda for each alternative.
template <typename... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace cellc

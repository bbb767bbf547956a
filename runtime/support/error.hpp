#pragma once

#include <stdexcept>

namespace cellc {

/// Bad input or usage. The command ends with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A well-founded no: the network never settles, or no such network exists. The command ends with status 1.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cellc

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/tnn/tnn.hpp"

namespace cellc {

struct TnnExplanation {
  /// All steps and the comparison as one test: a cell is on where one step of this gives zero or more. Its
  /// weights are whole. Nothing if it would be wider than any template may be.
  std::optional<Tnn> test;
  /// The text of a rule file that does what the TNN does to binary images, if the language can say it.
  std::optional<std::string> rule;
  std::vector<std::string> notes;
};

TnnExplanation explain(const Tnn& tnn);

}  // namespace cellc

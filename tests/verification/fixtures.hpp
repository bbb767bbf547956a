#pragma once

#include <string>

#include "compiler/api/program.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/scheduling/compile.hpp"
#include "compiler/verification/verify.hpp"
#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

inline Rule rule_from(const std::string& text) {
  return lower_rule({"rule.ca", text});
}

inline Rule library_rule(const std::string& name, const ProgramOptions& options = {}) {
  return rule_of(load_program(source_folder() / "rules" / name, options), "a test");
}

inline std::string reasons_of(const Verification& result) {
  return join(result.reasons, "\n");
}

inline Matrix own_cell(double weight) {
  return Matrix::of({{{}, weight}});
}

/// One layer, which reads itself through `feedback` and the input "image" through `control`.
inline Network one_layer(const std::vector<std::vector<double>>& feedback,
                         const std::vector<std::vector<double>>& control, double bias,
                         StateSource initial = -1.0) {
  return {.inputs = {{"image"}},
          .layers = {{.name = "result",
                      .bias = bias,
                      .initial = std::move(initial),
                      .feedback = {{"result", Matrix(feedback)}},
                      .control = {{"image", Matrix(control)}}}},
          .schedule = {{step::Settle{{"result"}}}},
          .outputs = {{"result", "result"}}};
}

/// The paper's template (8), or its redesign.
inline Network corner_detector(bool is_redesigned) {
  const std::vector<std::vector<double>> control{
      {-0.25, -0.25, -0.25}, {-0.25, 2, -0.25}, {-0.25, -0.25, -0.25}};
  return is_redesigned ? one_layer({{1}}, control, -1.75) : one_layer({{2}}, control, -3, "image");
}

}  // namespace cellc

#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "runtime/network/network.hpp"

namespace cellc {

/// The lines round a loop's body.
struct LoopText {
  std::string before;
  std::string after;
};

/// How one scripting language says each step. A text may be several lines, or none. `depth` counts the loops
/// round a loop, for languages in which each needs variables of its own.
struct ScriptDialect {
  std::function<std::string(const step::Settle&)> settle;
  std::function<std::string(const step::Load&)> load;
  std::function<LoopText(const step::Repeat&, int depth)> repeat;
  std::function<LoopText(const step::UntilStable&, int depth)> until_stable;
  std::function<std::string(const step::FreeRun&)> free_run;  ///< Needed only if the schedule has one.
  std::string empty_body;
  std::string indent = "  ";
};

/// `schedule` as statements, each line ended and indented `depth` times or more.
std::string write_script(const std::vector<Step>& schedule, const ScriptDialect& dialect, int depth = 0);

template <typename Kind>
bool has_step(const Network& network) {
  const std::vector<const Step*> steps = all_steps(network.schedule);
  return std::ranges::any_of(steps,
                             [](const Step* step) { return std::holds_alternative<Kind>(step->action); });
}

/// A number as it is, and a plane's name between `before` and `after`.
std::string source_text(const StateSource& source, std::string_view before = {}, std::string_view after = {});

}  // namespace cellc

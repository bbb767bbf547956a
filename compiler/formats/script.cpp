#include "compiler/formats/script.hpp"

#include <fmt/core.h>

#include "compiler/formats/spelling.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

std::string write_script(const std::vector<Step>& schedule, const ScriptDialect& dialect, int depth) {
  std::string script;
  const auto say = [&](std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      if (line.empty()) continue;
      for (int level = 0; level < depth; ++level) script += dialect.indent;
      script.append(line).push_back('\n');
    }
  };
  const auto say_loop = [&](const LoopText& loop, const std::vector<Step>& body) {
    say(loop.before);
    script += write_script(body, dialect, depth + 1);
    say(loop.after);
  };
  for (const Step& step : schedule) {
    std::visit(
        Overloaded{
            [&](const step::Settle& settle) { say(dialect.settle(settle)); },
            [&](const step::Load& load) { say(load.assignments.empty() ? "" : dialect.load(load)); },
            [&](const step::Repeat& loop) { say_loop(dialect.repeat(loop, depth), loop.steps); },
            [&](const step::UntilStable& loop) { say_loop(dialect.until_stable(loop, depth), loop.steps); },
            [&](const step::FreeRun& run) { say(dialect.free_run(run)); },
        },
        step.action);
  }
  if (script.empty()) say(dialect.empty_body);
  return script;
}

std::string source_text(const StateSource& source, std::string_view before, std::string_view after) {
  const auto* name = std::get_if<std::string>(&source);
  return name != nullptr ? fmt::format("{}{}{}", before, *name, after)
                         : number_text(std::get<double>(source));
}

}  // namespace cellc

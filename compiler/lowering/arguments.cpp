#include "compiler/lowering/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/syntax/diagnostics.hpp"
#include "runtime/support/text.hpp"

namespace cellc {

std::vector<std::optional<Operand>> bind_arguments(const syntax::Call& call, const SourceSpan& span,
                                                   const std::vector<Operand>& operands,
                                                   const std::vector<ParameterName>& parameters) {
  const auto usage = [&] {
    return fmt::format("it is called as '{}({})'", call.function, join(names_of(parameters), ", "));
  };
  std::vector<std::optional<Operand>> bound(parameters.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<syntax::Word>& label = call.labels[i];
    std::size_t place = i;
    if (label) {
      const auto has_label = [&](const ParameterName& parameter) { return parameter.name == label->text; };
      place = std::ranges::find_if(parameters, has_label) - parameters.begin();
      if (place == parameters.size()) {
        const std::string help = suggest_name(label->text, names_of(parameters));
        throw Mistake(label->span,
                      fmt::format("'{}' has no argument called '{}'", call.function, label->text),
                      help.empty() ? usage() : help);
      }
      if (bound[place])
        throw Mistake(label->span, fmt::format("the argument '{}' is given twice", label->text));
    } else if (i > 0 && call.labels[i - 1]) {
      throw Mistake(operands[i].span, "an argument without a name cannot follow one with a name", usage());
    } else if (place >= parameters.size()) {
      throw Mistake(operands[i].span,
                    fmt::format("'{}' takes {}, but is given {}", call.function,
                                counted(std::ssize(parameters), "argument"), operands.size()),
                    usage());
    }
    bound[place] = operands[i];
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (bound[i] || !parameters[i].required) continue;
    throw Mistake(span, fmt::format("'{}' needs its argument '{}'", call.function, parameters[i].name),
                  usage());
  }
  return bound;
}

}  // namespace cellc

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/lowering/rule.hpp"

namespace cellc {

/// What a rule file says about a template file that it uses, in place of that file's own settings.
struct TemplateSettings {
  std::optional<std::string> initial;  ///< "input", "on", "off", "zero", or "image" for an input of its own.
  std::optional<Boundary> boundary;
  bool from_rule_file = false;  ///< So that a missing setting is asked for in the words of the rule language.
};

struct LowerOptions {
  std::map<std::string, std::int64_t> settings;  ///< Values for the file's `param`s.
  std::optional<Boundary> boundary;              ///< In place of the file's.
  /// Where `import` looks, after the folder of the importing file.
  std::vector<std::filesystem::path> library;
  /// Reads another simulator's template file.
  std::function<Network(const std::filesystem::path&, const TemplateSettings&)> read_template;
};

/// Parses and lowers a rule file, whose `name` is its path. A `SourceError` holds every mistake in it.
Rule lower_rule(SourceFile source, const LowerOptions& options = {});

/// Throws an `InputError` unless `boundary` is off, on, wrap or copy.
void require_rule_boundary(Boundary boundary);

}  // namespace cellc

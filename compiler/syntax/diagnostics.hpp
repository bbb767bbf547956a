#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "runtime/support/diagnostic.hpp"

namespace cellc {

/// Gathers the mistakes in a rule file and its imports, so that all are reported at once.
class Diagnostics {
 public:
  /// Keeps one of each. After very many errors it gives up, as `stop` does.
  void add(Diagnostic diagnostic);
  void error(const SourceSpan& span, std::string message, std::string help = {});
  void warn(const SourceSpan& span, std::string message, std::string help = {});

  /// For an error that leaves no way to go on: throws a `SourceError` of it and all before it.
  [[noreturn]] void stop(const SourceSpan& span, std::string message, std::string help = {});

  bool has_errors() const { return errors_ > 0; }

  /// The warnings. If there was an error, throws a `SourceError` instead. Both are in the order of the text.
  std::vector<Diagnostic> finish();

 private:
  std::vector<Diagnostic> in_order();

  std::vector<Diagnostic> found_;
  std::set<std::tuple<const SourceFile*, std::size_t, std::string, std::vector<std::string>>> seen_;
  int errors_ = 0;
  int warnings_ = 0;
};

/// "did you mean 'x'?", or nothing.
std::string suggest_name(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace cellc

#include "compiler/syntax/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/text.hpp"

namespace cellc {
namespace {

// Beyond these the file is probably no rule at all, or a generated one, and more would only take time.
constexpr int most_errors = 500;
constexpr int most_warnings = 100;

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.severity == Severity::warning && warnings_ == most_warnings) return;
  if (diagnostic.severity == Severity::error && ++errors_ > most_errors)
    stop({}, "too many errors; giving up");
  const SourceSpan& span = diagnostic.span;
  if (!seen_.emplace(span.file.get(), span.begin, diagnostic.message, diagnostic.notes).second) return;
  if (diagnostic.severity == Severity::warning) ++warnings_;
  found_.push_back(std::move(diagnostic));
}

void Diagnostics::error(const SourceSpan& span, std::string message, std::string help) {
  add({Severity::error, span, std::move(message), {}, std::move(help)});
}

void Diagnostics::warn(const SourceSpan& span, std::string message, std::string help) {
  add({Severity::warning, span, std::move(message), {}, std::move(help)});
}

void Diagnostics::stop(const SourceSpan& span, std::string message, std::string help) {
  found_.push_back({Severity::error, span, std::move(message), {}, std::move(help)});
  throw SourceError(in_order());
}

std::vector<Diagnostic> Diagnostics::finish() {
  if (has_errors()) throw SourceError(in_order());
  return in_order();
}

std::vector<Diagnostic> Diagnostics::in_order() {
  const auto place = [](const Diagnostic& diagnostic) {
    const SourceSpan& span = diagnostic.span;
    return std::tuple(!span.file, span.file ? std::string_view(span.file->name) : "", span.begin);
  };
  std::ranges::stable_sort(found_,
                           [&](const Diagnostic& a, const Diagnostic& b) { return place(a) < place(b); });
  return std::move(found_);
}

std::string suggest_name(std::string_view name, const std::vector<std::string>& candidates) {
  const std::optional<std::string> meant = closest_name(name, candidates);
  return meant ? fmt::format("did you mean '{}'?", *meant) : "";
}

}  // namespace cellc

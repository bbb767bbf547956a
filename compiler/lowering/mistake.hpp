#pragma once

#include <exception>
#include <string>
#include <utility>

#include "runtime/support/diagnostic.hpp"

namespace cellc {

/// An error that spoils one expression or statement. The evaluator records it and goes on.
struct Mistake : std::exception {
  Mistake(const SourceSpan& span, std::string message, std::string help = {})
      : diagnostic{.span = span, .message = std::move(message), .help = std::move(help)} {}
  explicit Mistake(Diagnostic whole) : diagnostic(std::move(whole)) {}

  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  Diagnostic diagnostic;
};

}  // namespace cellc

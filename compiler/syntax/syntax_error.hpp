#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/syntax/tokens.hpp"

namespace cellc::syntax {

/// Where the parser gave up on a statement. Both places are indices of tokens.
struct Stumble {
  std::size_t statement = 0;
  std::size_t token = 0;
  std::string expected;  ///< As in "a value" or "')'".
};

/// Says what was probably meant, where the tokens around show that.
Diagnostic explain_stumble(const Stumble& stumble, const std::vector<Token>& tokens,
                           const std::shared_ptr<const SourceFile>& source);

/// Adds the names that the statement may have been meant to set.
void add_lost_names(const Stumble& stumble, const std::vector<Token>& tokens, std::set<std::string>& names);

}  // namespace cellc::syntax

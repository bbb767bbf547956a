#pragma once

#include <filesystem>
#include <string_view>

#include "compiler/notation/notated_rule.hpp"

namespace cellc {

/// The rule that the header of the pattern file at `pattern` names; Life if it names none. A name that is no
/// rule string is that of a .rule file, which lies beside the pattern or, as in Golly's own collection, in a
/// folder "Rules" beside a folder that holds the pattern.
NotatedRule read_rule_of_pattern(std::string_view header_rule, const std::filesystem::path& pattern);

}  // namespace cellc

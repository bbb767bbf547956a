#pragma once

#include <string>
#include <vector>

namespace cellc {

/// A heading over lines of ASCII text, all of one length.
struct TextColumn {
  std::string heading;
  std::vector<std::string> lines;
};

/// The columns side by side and indented, in as many bands as keep the text within 100 characters.
std::string side_by_side(const std::vector<TextColumn>& columns);

}  // namespace cellc

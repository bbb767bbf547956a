#pragma once

#include <string_view>
#include <vector>

namespace cellc {

/// One of the project's parsers. `inputs/<name>/` holds its seeds, and every input that once broke it.
struct FuzzedParser {
  std::string_view name;
  /// Parses any bytes. Where the format can be written too, what was read must survive the round trip.
  void (*parse)(std::string_view bytes);

  /// False if the parser refused `bytes` with a message. Any other failure throws.
  bool accepts(std::string_view bytes) const;
};

const std::vector<FuzzedParser>& fuzzed_parsers();

}  // namespace cellc

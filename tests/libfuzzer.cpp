// libFuzzer's way into the parser that the variable CELLC_PARSER names.

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/parsers.hpp"

namespace {

const cellc::FuzzedParser& chosen_parser() {
  const char* name = std::getenv("CELLC_PARSER");
  for (const cellc::FuzzedParser& parser : cellc::fuzzed_parsers()) {
    if (name != nullptr && parser.name == name) return parser;
  }
  throw std::invalid_argument("CELLC_PARSER must name a folder of tests/fuzz/inputs");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const cellc::FuzzedParser& parser = chosen_parser();
  parser.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}

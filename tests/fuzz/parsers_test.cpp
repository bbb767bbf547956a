// The quick share of fuzzing: every kept input, and seeded damage to each. scripts/fuzz does the long runs.

#include "tests/fuzz/parsers.hpp"

#include <array>
#include <map>

#include "runtime/support/files.hpp"
#include "runtime/support/random.hpp"
#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

std::map<std::string, std::string> kept_inputs(const FuzzedParser& parser) {
  std::map<std::string, std::string> inputs;
  for (const auto& entry :
       std::filesystem::directory_iterator(source_folder() / "tests/fuzz/inputs" / parser.name)) {
    inputs[entry.path().filename()] = read_file(entry.path());
  }
  return inputs;
}

std::string damaged(std::string bytes, Random& random) {
  constexpr std::array<std::string_view, 12> awkward{
      "-1", "0", "99999999999999999999", "2147483648", "1e999", "nan", "\n", "\r", "\xff", "[", "\"", "{"};
  for (int edits = random.between(1, 3); edits > 0 && !bytes.empty(); --edits) {
    const int size = static_cast<int>(bytes.size());
    const int at = random.below(size);
    switch (random.below(5)) {
      case 0:
        bytes[at] = static_cast<char>(random.below(256));
        break;
      case 1:
        bytes.erase(at, random.between(1, 8));
        break;
      case 2:
        bytes.insert(at, bytes.substr(random.below(size), random.between(1, 24)));
        break;
      case 3:
        bytes.replace(at, random.below(2), awkward[random.below(awkward.size())]);
        break;
      default:
        bytes.resize(random.chance(0.2) ? at : size);
    }
  }
  return bytes;
}

TEST_CASE("each parser reads its seeds, and meets damage with a message") {
  for (const FuzzedParser& parser : fuzzed_parsers()) {
    Random random(1);
    int refused = 0;
    for (const auto& input : kept_inputs(parser)) {
      INFO(std::string(parser.name), "/", input.first);
      const bool accepted = parser.accepts(input.second);
      if (!input.first.starts_with("seed")) continue;
      CHECK(accepted);
      for (int trial = 0; trial < 1000; ++trial) {
        const std::string bytes = damaged(input.second, random);
        INFO(printable(bytes));
        CHECK_NOTHROW(refused += parser.accepts(bytes) ? 0 : 1);
      }
    }
    CHECK_MESSAGE(refused > 0, std::string(parser.name));
  }
}

}  // namespace
}  // namespace cellc

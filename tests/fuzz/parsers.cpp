#include "tests/fuzz/parsers.hpp"

#include <sys/resource.h>

#include <stdexcept>

#include "compiler/formats/template_file.hpp"
#include "compiler/lowering/lower.hpp"
#include "compiler/lowering/lower_notation.hpp"
#include "compiler/notation/golly_rule.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/grid/netpbm.hpp"
#include "runtime/grid/npy.hpp"
#include "runtime/grid/pattern_file.hpp"
#include "runtime/grid/rle.hpp"
#include "runtime/network/network_file.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/files.hpp"
#include "runtime/tnn/tnn_file.hpp"

namespace cellc {
namespace {

/// A few bytes can ask for a huge grid. The parsers must refuse what is over this limit.
[[gnu::constructor]] void limit_memory() {
  constexpr rlimit bytes{200'000'000, 200'000'000};
  setrlimit(RLIMIT_RSS, &bytes);
}

/// Reads back what was written. A refusal here is the writer's fault, so it must not pass for a message.
template <typename Rewrite>
void require_round_trip(const std::string& written, Rewrite rewrite) {
  try {
    if (rewrite(written) == written) return;
  } catch (const InputError& error) {
    throw std::logic_error(std::string("what was written is refused: ") + error.what());
  }
  throw std::logic_error("what was written reads back as something else");
}

void require_storable(const Network& network) {
  require_round_trip(format_network(network), [](const std::string& text) {
    return format_network(parse_network(text, "again.json"));
  });
}

SourceFile fuzzed_source(std::string_view bytes, const std::string& name) {
  return {name, clean_text(bytes, name)};
}

void fuzz_rule_file(std::string_view bytes) {
  LowerOptions options;
  options.read_template = [](const auto& path, const auto& settings) {
    return read_template(path, settings);
  };
  lower_rule(fuzzed_source(bytes, "fuzz.ca"), options);
}

void fuzz_rule_string(std::string_view bytes) {
  lower_notation(parse_rule_string(bytes), 2, Boundary::off());
}

void fuzz_golly_rule(std::string_view bytes) {
  lower_notation(parse_golly_rule(fuzzed_source(bytes, "fuzz.rule")), 2, Boundary::off());
}

void fuzz_network(std::string_view bytes) {
  require_storable(parse_network(bytes, "fuzz.json"));
}

void fuzz_tnn(std::string_view bytes) {
  require_round_trip(format_tnn(parse_tnn(bytes, "fuzz.json")),
                     [](const std::string& text) { return format_tnn(parse_tnn(text, "again.json")); });
}

/// The first word picks the format, so the seeds decide which parser this is.
void fuzz_template(std::string_view bytes) {
  const auto any_file = [](const std::string&) {
    return "%Setting: Boundary:0\nfeedback 0 1 0 1 2 1 0 1 0 control 0 0 0 0 4 0 0 0 0";
  };
  require_storable(parse_template(bytes, "fuzz.tem", {}, any_file));
}

void fuzz_cnnsim(std::string_view bytes) {
  require_storable(parse_template(bytes, "fuzz", {.initial = "zero"}));
}

void fuzz_netpbm(std::string_view bytes) {
  if (!is_netpbm(bytes)) throw InputError("it is some other format");
  const auto rewrite = [](std::string_view file) {
    return encode_pbm(to_bits(to_plane(parse_netpbm(file, "fuzz.pnm"), PlaneKind::binary).plane));
  };
  require_round_trip(rewrite(bytes), rewrite);
}

void fuzz_npy(std::string_view bytes) {
  if (!bytes.starts_with(npy_magic)) throw InputError("it is some other format");
  const auto rewrite = [](std::string_view file) { return encode_npy(parse_npy(file, "fuzz.npy")); };
  require_round_trip(rewrite(bytes), rewrite);
}

/// RLE, or lists of cells: as with templates, the seeds decide.
void fuzz_pattern(std::string_view bytes) {
  const Pattern pattern = parse_pattern(bytes, "fuzz");
  if (constexpr int quick_to_write = 1 << 16; pattern.size().cells() > quick_to_write) return;
  require_round_trip(encode_rle(pattern.states, "", pattern.corner), [](const std::string& text) {
    const Pattern again = parse_pattern(text, "again.rle");
    return encode_rle(again.states, "", again.corner);
  });
}

}  // namespace

bool FuzzedParser::accepts(std::string_view bytes) const {
  try {
    parse(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const std::vector<FuzzedParser>& fuzzed_parsers() {
  static const std::vector<FuzzedParser> parsers{
      {"rule_file", fuzz_rule_file},
      {"rule_string", fuzz_rule_string},
      {"golly_rule", fuzz_golly_rule},
      {"network", fuzz_network},
      {"tnn", fuzz_tnn},
      {"tem", fuzz_template},
      {"step_list", fuzz_template},
      {"cnnsim", fuzz_cnnsim},
      {"netpbm", fuzz_netpbm},
      {"npy", fuzz_npy},
      {"rle", fuzz_pattern},
      {"cell_list", fuzz_pattern},
  };
  return parsers;
}

}  // namespace cellc

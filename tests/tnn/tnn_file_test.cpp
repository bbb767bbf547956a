#include "runtime/tnn/tnn_file.hpp"

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {
namespace {

Tnn tnn_with(const std::string& keys) {
  return parse_tnn(R"({"format": "cellc-tnn", "version": 1, )" + keys + "}", "t.json");
}

std::string fault_in(const std::string& keys) {
  return message_of<InputError>([&] { tnn_with(keys); });
}

}  // namespace

TEST_CASE("a TNN file holds exact rationals, and comes back as it was written") {
  const Tnn tnn = tnn_with(
      R"("steps": 2, "coding": "unsigned", "bias": "-.5", "template": [["14/32", -3, "0.10", " +010 ", "1 / 3"]])");
  CHECK(tnn == Tnn{{5, 1}, {{7, 16}, -3, {1, 10}, 10, {1, 3}}, {-1, 2}, 2, Coding::unsigned_levels});
  CHECK(parse_tnn(format_tnn(tnn), "t.json") == tnn);
  CHECK_FALSE(format_tnn(Tnn{}).contains("bias"));
}

TEST_CASE("a fault in a TNN file names its key") {
  const auto entry = [](const std::string& text) {
    return fault_in(R"("steps": 1, "template": [[)" + text + "]]");
  };
  CHECK(entry(R"("1/0")") ==
        R"(t.json: template[0][0]: "1/0" is not a number such as "-3", "7/16" or "0.25")");
  for (const char* bad :
       {R"("")", R"("0x10")", R"("1/-2")", R"("1.5/2")", R"(".")", R"("1 2")", R"("--1")"}) {
    CHECK_CONTAINS(entry(bad), "is not a number");
  }
  CHECK_CONTAINS(entry("0.1"), "template[0][0]: must be a whole number, or an exact one in quotes");
  CHECK_CONTAINS(entry('"' + std::string(10'001, '1') + '"'), "longer than the limit of 10000 characters");
  CHECK_CONTAINS(entry("1, 2"), "template[0]: has 2 columns; a side must be odd");
  CHECK_CONTAINS(entry("1], [1, 2, 3], [1"), "template[1]: has 3 columns, but the first row has 1");
  std::string wide = "0";
  for (int i = 0; i < 66; ++i) wide += ",0";
  CHECK_CONTAINS(entry(wide), "a radius of 33 is over the limit of 32");
  CHECK_CONTAINS(fault_in(R"("steps": 1, "template": [])"), "template: has 0 rows");
  CHECK_CONTAINS(fault_in(R"("steps": 0, "template": [[1]])"), "steps: must be from 1 to 1000");
  CHECK_CONTAINS(fault_in(R"("template": [[1]])"), R"(the key "steps" is missing)");
  CHECK_CONTAINS(fault_in(R"("steps": 1, "template": [[1]], "coding": "gray")"),
                 R"(coding: must be "signed" or)");
  CHECK_CONTAINS(fault_in(R"("steps": 1, "template": [[1]], "bais": 1)"), "bais: unknown key");
}

}  // namespace cellc

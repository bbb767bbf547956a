#include <fmt/core.h>

#include "runtime/support/random.hpp"
#include "tests/synthesis/rule_families.hpp"
#include "tests/verification/fixtures.hpp"

namespace cellc {
namespace {

void check_proved(const Rule& rule, const CompileOptions& options) {
  const Verification result = verify(rule, compile(rule, options));
  CHECK_MESSAGE(result.verdict == Verdict::proved, reasons_of(result));
  CHECK(result.examples == std::ssize(rule.examples));
  CHECK(result.images >= 15 + result.examples);
}

}  // namespace

TEST_CASE("each rule of the library is proved, unless it has hand-written layers") {
  int rules = 0;
  for (const auto& file : std::filesystem::directory_iterator(source_folder() / "rules")) {
    if (file.path().extension() != ".ca") continue;
    const std::string name = file.path().filename().string();
    INFO(name);
    ++rules;
    const Rule rule = library_rule(name);
    if (rule.hand_written.empty()) {
      check_proved(rule, {});
      check_proved(rule, {.target = Target::single_layer});
    } else {
      const Verification result = verify(rule, compile(rule));
      CHECK(result.verdict == Verdict::tested);
      CHECK_FALSE(result.reasons.empty());
    }
  }
  CHECK(rules >= 30);
}

TEST_CASE("rules too wide or too irregular to enumerate are proved under each boundary") {
  Random random(3);
  for (const std::string& expression : {fmt::format("rule(a, \"{}\")", random_map_string(random)),
                                        std::string(R"(match(a, "10110/01101/11000/00111/10101"))"),
                                        std::string(R"(rule(a, "R5,C0,M1,S34..58,B34..45,NM"))")}) {
    for (const char* boundary : {"off", "on", "wrap", "copy"}) {
      INFO(expression, " under ", std::string(boundary));
      check_proved(rule_from(fmt::format("boundary {}\ninput a\noutput b = {}", boundary, expression)),
                   {.effort = 0});
    }
  }
}

TEST_CASE("a wide count that single templates add up in binary is proved") {
  for (const char* boundary : {"off", "on", "wrap", "copy"}) {
    INFO(std::string(boundary));
    const std::string text =
        fmt::format("boundary {}\ninput a\noutput b = count(a, disk(3)) in 12..17", boundary);
    check_proved(rule_from(text), {.target = Target::single_layer});
  }
}

TEST_CASE("the hand-made radon network passes for the projection rule, as tested") {
  const Verification result = verify(library_rule("projection.ca"), compile(library_rule("radon.ca")));
  CHECK(result.verdict == Verdict::tested);
  CHECK_CONTAINS(reasons_of(result), "has feedback that does not push one way only");
  CHECK(result.images > 60);
}

TEST_CASE("a cascade is tested up to its stated size, and its logic is proved") {
  const Rule rule = library_rule("holed_objects.ca");
  Network network = compile(rule, {.target = Target::free_running, .effort = 0, .max_size = Size{48, 40}});
  const Verification result = verify(rule, network);
  CHECK(result.verdict == Verdict::tested);
  CHECK(result.lacks_only_timing);
  CHECK(result.largest == Size{48, 40});
  CHECK_CONTAINS(reasons_of(result), "the network claims to be right only up to 48x40");

  Network boastful = compile(rule, {.target = Target::free_running, .effort = 0, .max_size = Size{12, 12}});
  CHECK(verify(rule, boastful).verdict == Verdict::tested);
  boastful.max_size = Size{48, 48};
  const Verification broken = verify(rule, boastful);
  CHECK(broken.verdict == Verdict::refuted);
  CHECK_FALSE(broken.lacks_only_timing);
}

TEST_CASE("a free run is only ever tested, and is refuted if its clock is too quick") {
  const Rule rule = library_rule("life.ca", {.settings = {{"steps", 5}}});
  Network network = compile(rule, {.target = Target::free_running});
  const Verification result = verify(rule, network);
  CHECK(result.verdict == Verdict::tested);
  CHECK_FALSE(result.lacks_only_timing);
  CHECK_CONTAINS(reasons_of(result), "runs with no controller, so its result rests on timing");

  for (Layer& layer : network.layers) layer.capacitance = layer.capacitance > 1 ? 0.3 : 1;
  CHECK(verify(rule, network).verdict == Verdict::refuted);
}

}  // namespace cellc

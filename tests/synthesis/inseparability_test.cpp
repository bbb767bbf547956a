#include "compiler/synthesis/inseparability.hpp"

#include "tests/harness/harness.hpp"
#include "tests/synthesis/rule_families.hpp"

namespace cellc::synthesis {
namespace {

/// What a rule of one input gives at the centre of a witness's case.
bool result_on(const Rule& rule, const Inseparability& witness, const WitnessCase& one) {
  BitPlane cells({11, 11});
  for (std::size_t i = 0; i < one.cells.size(); ++i) {
    cells.set(5 + witness.cells[i].offset.dx, 5 + witness.cells[i].offset.dy, one.cells[i]);
  }
  return to_bits(run_rule(rule, {cells}).front()).at(5, 5);
}

void check_witness(const Rule& rule) {
  const std::vector<Inseparability> found = find_inseparable(rule);
  REQUIRE(found.size() == 1);
  const Inseparability& witness = found.front();
  REQUIRE_FALSE(witness.on.empty());
  std::vector<std::int64_t> balance(witness.cells.size() + 1);
  for (const bool on : {true, false}) {
    for (const WitnessCase& one : on ? witness.on : witness.off) {
      CHECK(result_on(rule, witness, one) == on);
      const std::int64_t times = on ? one.times : -one.times;
      for (std::size_t i = 0; i < one.cells.size(); ++i) balance[i] += one.cells[i] ? times : 0;
      balance.back() += times;
    }
  }
  CHECK(balance == std::vector<std::int64_t>(balance.size()));
}

}  // namespace

TEST_CASE("a witness's cases are the rule's own, and each cell is on equally often on both sides") {
  for (const char* name : {"B3/S23", "B36/S23", "W110", "B2-a/S12", "R5,C0,M1,S34..58,B34..45,NM"}) {
    CAPTURE(std::string(name));
    check_witness(one_step_of(name));
  }
  check_witness(rule_from_text("input x\noutput y = x.n and not x.s or x.e and x.w\n"));
  check_witness(rule_from_text("input x\noutput y = sum(x, [1 2 1; 2 -4 2; 1 2 1]) in 3..5\n"));
}

TEST_CASE("a rule of one layer has no witness") {
  CHECK(find_inseparable(rule_from_text("input x\noutput y = x and count(x, moore) < 5\n")).empty());
}

}  // namespace cellc::synthesis

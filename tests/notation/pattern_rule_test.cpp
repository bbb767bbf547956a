#include "compiler/notation/pattern_rule.hpp"

#include "runtime/support/files.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

TEST_CASE("a pattern's header holds a rule string, or names a .rule file near the pattern") {
  const ScratchFolder folder;
  const std::filesystem::path pattern = folder / "Patterns/Guns/gun.rle";
  std::filesystem::create_directories(pattern.parent_path());
  std::filesystem::create_directories(folder / "Rules");
  const std::string table = "\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none";
  write_file(folder / "Rules/Still.rule", "@RULE Far" + table);

  CHECK(read_rule_of_pattern("", pattern).name == "B3/S23");
  CHECK(read_rule_of_pattern("B3_S23-a", pattern).name == "B3/S23-a");
  CHECK(read_rule_of_pattern("Still", pattern).name == "Far");
  CHECK(read_rule_of_pattern("Still:T30,20", pattern).grid.value().size == Size{30, 20});
  write_file(pattern.parent_path() / "Still.rule", "@RULE Near" + table);
  CHECK(read_rule_of_pattern("Still", pattern).name == "Near");
  CHECK(message_of<InputError>([&] { read_rule_of_pattern("HPP", pattern); }) ==
        "the rule 'HPP': no notation has this form, and a rule that has only a name needs its .rule file");
}

}  // namespace cellc

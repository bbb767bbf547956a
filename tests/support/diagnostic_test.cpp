#include "runtime/support/diagnostic.hpp"

#include "runtime/support/text.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

TEST_CASE("a diagnostic has a place, a caret and a cause") {
  const auto file = std::make_shared<SourceFile>(SourceFile{"a.ca", "input x\n\té = imgae\n"});
  CHECK(render({.span = {file, 14, 19}, .message = "unknown", .notes = {"so"}, .help = "mend it"}) ==
        "a.ca:2:6: error: unknown\n"
        "  2 |  é = imgae\n"
        "    |      ^~~~~\n"
        "note: so\n"
        "help: mend it");
}

TEST_CASE("printable text cannot command a terminal") {
  CHECK(printable("a\x1b[2J\xc2\x9b\xff é\n") == "a\\x1b[2J\\xc2\\x9b\\xff é\n");
}

TEST_CASE("only a likely misspelling gets a suggestion") {
  CHECK(closest_name("imgae", {"marker", "image"}) == "image");
  CHECK_FALSE(closest_name("x", {"y", "image"}));
}

}  // namespace cellc

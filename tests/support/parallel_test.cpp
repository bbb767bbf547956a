#include "runtime/support/parallel.hpp"

#include <atomic>

#include "runtime/support/error.hpp"
#include "tests/harness/harness.hpp"

namespace cellc {

TEST_CASE("jobs side by side both run to their end, and the first one's failure counts") {
  std::atomic<int> done = 0;
  const auto count_and_fail = [&](const std::string& message) {
    share_among_threads(1000, 1e4, [&](int begin, int end) { done += end - begin; });
    throw InputError(message);
  };
  CHECK(message_of<InputError>([&] {
          run_side_by_side([&] { count_and_fail("first"); }, [&] { count_and_fail("second"); });
        }) == "first");
  CHECK(done == 2000);
}

}  // namespace cellc

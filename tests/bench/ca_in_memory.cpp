// Times the ca engine without its files. It prints the best time in seconds, and writes the first output.
//
//   bench_ca_in_memory THREADS RULE STEPS OUT IMAGE...
//
// RULE is a rule file, for which STEPS is 0, or a rule string, which runs on a torus. THREADS 0 means all.
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <string>
#include <vector>

#include "compiler/api/program.hpp"
#include "runtime/grid/picture_file.hpp"
#include "runtime/support/allocator.hpp"
#include "runtime/support/files.hpp"
#include "tests/bench/stopwatch.hpp"

int main(int count, char** words) {
  cellc::tune_allocator_for_planes();
  using namespace cellc;
  const std::vector<std::string> arguments(words + 1, words + count);
  std::optional<tbb::global_control> limit;
  if (arguments.at(0) != "0")
    limit.emplace(tbb::global_control::max_allowed_parallelism, std::stoi(arguments[0]));
  const std::int64_t steps = std::stoll(arguments.at(2));
  const Program program =
      steps == 0 ? load_program(arguments[1])
                 : program_from_rule_string(arguments[1], {.boundary = Boundary::wrap(), .steps = steps});
  std::vector<Plane> inputs;
  for (std::size_t i = 4; i < arguments.size(); ++i)
    inputs.push_back(to_plane(read_picture(arguments[i]), PlaneKind::binary).plane);

  std::vector<Plane> outputs;
  fmt::print("{}\n", best_seconds([&] { outputs = run_rule(rule_of(program, "the ca engine"), inputs); }));
  write_file(arguments.at(3), encode_plane(outputs.front(), arguments[3]));
}

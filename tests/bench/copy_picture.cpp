// Times reading a picture as bits and writing it again. It prints the best time in seconds.
//
//   bench_copy_picture IN OUT
#include <fmt/core.h>

#include <string>
#include <vector>

#include "runtime/grid/picture_file.hpp"
#include "runtime/support/allocator.hpp"
#include "runtime/support/files.hpp"
#include "tests/bench/stopwatch.hpp"

int main(int count, char** words) {
  using namespace cellc;
  tune_allocator_for_planes();
  const std::vector<std::string> paths(words + 1, words + count);
  const auto copy = [&] {
    const Plane plane = to_plane(read_picture(paths.at(0)), PlaneKind::binary).plane;
    write_file(paths.at(1), encode_plane(plane, paths[1]));
  };
  fmt::print("{}\n", best_seconds(copy));
}

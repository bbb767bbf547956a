// Times Leptonica's seed fill without its files. It prints the best time in seconds, and writes the result.
//
//   bench_leptonica_fill OUT IMAGE           the holes, with 4-connected background
//   bench_leptonica_fill OUT IMAGE MARKER    the 8-connected objects that hold a cell of the marker
#include <fmt/core.h>
#include <leptonica/allheaders.h>

#include "runtime/support/allocator.hpp"
#include "tests/bench/stopwatch.hpp"

int main(int count, char** arguments) {
  cellc::tune_allocator_for_planes();
  if (count != 3 && count != 4) return 2;
  PIX* image = pixRead(arguments[2]);
  PIX* marker = count == 4 ? pixRead(arguments[3]) : nullptr;
  PIX* result = nullptr;
  fmt::print("{}\n", best_seconds([&] {
               pixDestroy(&result);
               result = marker != nullptr ? pixSeedfillBinary(nullptr, marker, image, 8)
                                          : pixHolesByFilling(image, 4);
             }));
  return pixWrite(arguments[1], result, IFF_PNM);
}

// Loaded ahead of any program that uses Highway, this makes it run as on a processor with AVX2 and nothing
// better.

#include <hwy/targets.h>

namespace {

[[gnu::constructor]] void hide_better_targets() {
  hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets have lower bits.
}

}  // namespace

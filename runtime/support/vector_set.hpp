#pragma once

#include <array>
#include <string_view>
#include <type_traits>

namespace cellc {

/// The instructions that kernels are compiled for, from worst to best.
enum class VectorSet { portable, sse4, avx2, avx512 };
constexpr std::array<std::string_view, 4> vector_set_names = {"portable", "sse4", "avx2", "avx512"};

/// The set in use: the processor's best, or a lesser one that the variable CELLC_VECTORS names.
VectorSet vector_set();
/// For tests, which try every set up to the processor's best. No kernel may be running.
void use_vector_set(VectorSet set);

/// The best of a kernel's versions that may run. One that was not compiled is null.
template <typename Kernel>
Kernel* choose_kernel(Kernel* portable, const std::array<std::type_identity_t<Kernel>*, 3>& better) {
  for (auto set = static_cast<int>(vector_set()); set > 0; --set) {
    if (better[set - 1] != nullptr) return better[set - 1];
  }
  return portable;
}

}  // namespace cellc

/// Takes the place of HWY_DYNAMIC_DISPATCH. That one needs libhwy.so, and Debian's spends 5 ms on calibrating
/// a timer when it is loaded: longer than most small jobs.
#define CELLC_DISPATCH(kernel)                         \
  ::cellc::choose_kernel(&HWY_STATIC_DISPATCH(kernel), \
                         {HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_AVX3(kernel)})

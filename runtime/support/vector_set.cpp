#include "runtime/support/vector_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/support/error.hpp"

namespace cellc {
namespace {

/// Each set needs the features that Highway compiles it with.
VectorSet best_of_processor() {
#ifdef __x86_64__
  const bool sse4 =
      __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (sse4 && avx2) return avx512 ? VectorSet::avx512 : VectorSet::avx2;
  if (sse4) return VectorSet::sse4;
#endif
  return VectorSet::portable;
}

VectorSet best_allowed() {
  const char* name = std::getenv("CELLC_VECTORS");
  if (name == nullptr || *name == '\0') return best_of_processor();
  const auto* named = std::ranges::find(vector_set_names, name);
  if (named == vector_set_names.end()) {
    throw InputError(
        fmt::format("CELLC_VECTORS is '{}', and must be one of {}", name, fmt::join(vector_set_names, ", ")));
  }
  return std::min(best_of_processor(), static_cast<VectorSet>(named - vector_set_names.begin()));
}

VectorSet& set_in_use() {
  static VectorSet set = best_allowed();
  return set;
}

}  // namespace

VectorSet vector_set() {
  return set_in_use();
}

void use_vector_set(VectorSet set) {
  set_in_use() = set;
}

}  // namespace cellc

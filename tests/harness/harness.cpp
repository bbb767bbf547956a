#include "tests/harness/harness.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <stdexcept>

namespace cellc {

doctest::String toString(const BitPlane& plane) {
  return ("\n" + to_text(plane)).c_str();
}

std::filesystem::path source_folder() {
  return CELLC_SOURCE_DIR;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "cellc-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void on_each_vector_target(const std::function<void()>& test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const std::string target_name = hwy::TargetName(target);
    CAPTURE(target_name);
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace cellc

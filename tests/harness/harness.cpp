#include "tests/harness/harness.hpp"

#include <cstdlib>
#include <stdexcept>

#include "runtime/support/vector_set.hpp"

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
  static const auto best = static_cast<int>(vector_set());
  for (int set = 0; set <= best; ++set) {
    const std::string vectors(vector_set_names[set]);
    CAPTURE(vectors);
    use_vector_set(static_cast<VectorSet>(set));
    test();
  }
}

}  // namespace cellc

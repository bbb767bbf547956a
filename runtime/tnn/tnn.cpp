#include "runtime/tnn/tnn.hpp"

namespace cellc {

std::string_view to_string(Coding coding) {
  return coding == Coding::signed_levels ? "signed" : "unsigned";
}

std::optional<Coding> parse_coding(std::string_view text) {
  for (const Coding coding : {Coding::signed_levels, Coding::unsigned_levels}) {
    if (text == to_string(coding)) return coding;
  }
  return std::nullopt;
}

Tnn Tnn::of_zeros(int radius, Coding coding) {
  const Size size{2 * radius + 1, 2 * radius + 1};
  return {.size = size, .weights = std::vector<mpq_class>(size.cells()), .coding = coding};
}

mpq_class& Tnn::at(Offset offset) {
  return weights[(offset.dy + size.height / 2) * size.width + offset.dx + size.width / 2];
}

}  // namespace cellc

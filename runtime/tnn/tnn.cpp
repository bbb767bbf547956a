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

}  // namespace cellc

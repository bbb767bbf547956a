#pragma once

// Rules of the families by which synthesis is judged, as a user would give them.

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "compiler/lowering/lower.hpp"
#include "compiler/lowering/lower_notation.hpp"
#include "compiler/notation/rule_string.hpp"
#include "runtime/support/base64.hpp"
#include "runtime/support/random.hpp"

namespace cellc {

inline Rule rule_from_text(const std::string& text) {
  return lower_rule({"test.ca", text});
}

inline Rule one_step_of(const std::string& rule_string) {
  return lower_notation(parse_rule_string(rule_string), std::nullopt, Boundary::off());
}

/// Bit i of `table` is the result where a, b, c and d spell i. It is written as a sum of products.
inline std::string four_plane_text(unsigned table) {
  std::string text = "input a, b, c, d\noutput f = off";
  for (unsigned row = 0; row < 16; ++row) {
    if ((table >> row & 1U) == 0) continue;
    const auto sense = [&](unsigned bit) { return (row >> bit & 1U) != 0 ? "" : "not "; };
    text += fmt::format(" or {}a and {}b and {}c and {}d", sense(0), sense(1), sense(2), sense(3));
  }
  return text + "\n";
}

/// The low nine bits of `code` are the births, and the next nine the survivals.
inline std::string life_like_string(unsigned code) {
  std::string text = "B";
  for (unsigned bit = 0; bit < 18; ++bit) {
    if (bit == 9) text += "/S";
    if ((code >> bit & 1U) != 0) text += std::to_string(bit % 9);
  }
  return text;
}

inline std::string random_map_string(Random& random) {
  std::string text = "MAP";
  for (int i = 0; i < 85; ++i) text += base64_digits[random.below(64)];
  return text + base64_digits[std::size_t{16} * random.below(4)];
}

/// Each of the 102 classes of neighbourhood is on with a chance of a half.
inline std::string random_hensel_string(Random& random) {
  std::string text;
  for (const char* part : {"B", "/S"}) {
    text += part;
    int count = 0;
    for (const std::string_view letters :
         {"", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""}) {
      std::string chosen;
      for (const char letter : letters) chosen += random.chance(0.5) ? std::string(1, letter) : "";
      if (letters.empty() ? random.chance(0.5) : !chosen.empty()) text += std::to_string(count) + chosen;
      ++count;
    }
  }
  return text;
}

/// Like Bosco's rule: the births lie within the survivals, or overlap them.
inline std::string random_larger_than_life_string(Random& random) {
  const int survives_from = random.between(10, 60);
  const int born_from = survives_from + random.between(-5, 15);
  const int middle = random.below(2);
  const int survives_to = survives_from + random.between(10, 40);
  return fmt::format("R5,C0,M{},S{}..{},B{}..{},NM", middle, survives_from, survives_to, born_from,
                     born_from + random.between(5, 25));
}

}  // namespace cellc

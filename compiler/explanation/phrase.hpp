#pragma once

#include <string>
#include <vector>

#include "runtime/grid/geometry.hpp"
#include "runtime/logic/sum_test.hpp"

namespace cellc::printing {

/// From the loosest to the tightest.
enum class Binding { disjunction, parity, conjunction, negation, comparison, atom };

/// A piece of the rule language.
struct Phrase {
  std::string text;
  Binding binding = Binding::atom;

  /// In brackets, if it binds more loosely than `place` needs.
  std::string as(Binding place) const { return binding < place ? "(" + text + ")" : text; }
  bool operator==(const Phrase&) const = default;
};

Phrase constant_phrase(bool on);
Phrase negated(const Phrase& phrase);
Phrase all_of_phrases(const std::vector<Phrase>& phrases);
Phrase any_of_phrases(const std::vector<Phrase>& phrases);
/// The first, unless the second is shorter.
Phrase shorter(Phrase first, Phrase second);

Phrase shifted(const Phrase& plane, Offset offset);
/// By name if it has one, as in "moore" or "disk(3)".
std::string neighbourhood_text(std::vector<Offset> offsets);
/// Says that `number`, which lies within `possible`, is in one of the rising ranges.
Phrase membership(const std::string& number, const std::vector<Range>& accepted, Range possible);

}  // namespace cellc::printing

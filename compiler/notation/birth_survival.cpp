#include "compiler/notation/birth_survival.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <span>

#include "compiler/notation/neighbourhoods.hpp"
#include "compiler/notation/symmetry.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/ranges.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

/// A letter after a count stands for these neighbours, turned and reflected in every way.
struct LetterClass {
  char letter;
  std::string_view neighbours;
};

// Counts above half the ring take the letters of their complements.
constexpr std::array<LetterClass, 31> hensel_classes{{
    {'c', "ne"},        {'e', "n"},         {'a', "n ne"},      {'c', "ne se"},     {'e', "n e"},
    {'i', "n s"},       {'k', "n se"},      {'n', "ne sw"},     {'a', "n ne e"},    {'c', "ne sw se"},
    {'e', "n e s"},     {'i', "nw n ne"},   {'j', "n ne w"},    {'k', "n e sw"},    {'n', "n ne se"},
    {'q', "n ne sw"},   {'r', "n ne s"},    {'y', "n sw se"},   {'a', "n ne e se"}, {'c', "nw ne sw se"},
    {'e', "n w e s"},   {'i', "n ne s se"}, {'j', "n ne w s"},  {'k', "n ne w se"}, {'n', "nw n ne se"},
    {'q', "n ne e sw"}, {'r', "n ne e s"},  {'t', "nw n ne s"}, {'w', "n ne w sw"}, {'y', "n ne sw se"},
    {'z', "n ne sw s"},
}};

// Ortho, meta and para, as on a benzene ring.
constexpr std::array<LetterClass, 6> hexagonal_classes{{
    {'o', "n e"},
    {'m', "n se"},
    {'p', "n s"},
    {'o', "n e se"},
    {'m', "n e s"},
    {'p', "n se w"},
}};

/// The sets of live neighbours for which a cell is on in the next step.
using NeighbourSets = std::bitset<256>;

struct Lattice {
  std::vector<Offset> ring;
  RingSymmetry symmetry;
  std::span<const LetterClass> classes;

  int size() const { return static_cast<int>(ring.size()); }

  NeighbourSets with_count(int count) const {
    NeighbourSets sets;
    for (unsigned set = 0; set < 1U << size(); ++set) sets[set] = std::popcount(set) == count;
    return sets;
  }

  NeighbourSets with_letter(int count, char letter) const {
    for (const LetterClass& known : classes) {
      if (known.letter != letter) continue;
      unsigned example = 0;
      for (const Offset& cell : compass_offsets(known.neighbours)) {
        example |= 1U << position_of(ring, cell);
      }
      if (2 * count > size()) example ^= (1U << size()) - 1;
      if (std::popcount(example) != count) continue;
      const unsigned kind = symmetry.representative(example);
      NeighbourSets sets = with_count(count);
      for (unsigned set = 0; set < sets.size(); ++set)
        sets[set] = sets[set] && symmetry.representative(set) == kind;
      return sets;
    }
    throw InputError(fmt::format("no arrangement of {} is called '{}'", counted(count, "neighbour"), letter));
  }
};

/// Takes the suffix off `text`.
Lattice take_lattice(std::string_view& text) {
  const char suffix = text.empty() ? ' ' : text.back();
  if (suffix == 'v' || suffix == 'h') text.remove_suffix(1);
  if (suffix == 'v') return {compass_offsets("n e s w"), {4, 4, true}, {}};
  if (suffix == 'h') return {compass_offsets("n e se s w nw"), {6, 6, true}, hexagonal_classes};
  if (suffix == 'l') throw InputError("triangular grids are not supported");
  return {compass_offsets("n ne e se s sw w nw"), {8, 4, true}, hensel_classes};
}

NeighbourSets read_half(std::string_view text, const Lattice& lattice) {
  NeighbourSets sets;
  while (!text.empty()) {
    const int count = text[0] - '0';
    if (count < 0 || count > 9) throw InputError(fmt::format("expected a count, but found '{}'", text[0]));
    if (count > lattice.size())
      throw InputError(fmt::format("a cell has {} neighbours, not {}", lattice.size(), count));
    const bool all_but = text.substr(1).starts_with('-');
    text.remove_prefix(all_but ? 2 : 1);
    NeighbourSets lettered;
    for (; !text.empty() && text[0] >= 'a' && text[0] <= 'z'; text.remove_prefix(1)) {
      lettered |= lattice.with_letter(count, text[0]);
    }
    sets |= all_but || lettered.none() ? lattice.with_count(count) & ~lettered : lettered;
  }
  return sets;
}

/// Nothing if the arrangement matters too.
std::optional<std::vector<Range>> as_counts(const NeighbourSets& sets, const Lattice& lattice) {
  std::vector<Range> counts;
  for (int count = 0; count <= lattice.size(); ++count) {
    const NeighbourSets all = lattice.with_count(count);
    if ((sets & all).none()) continue;
    if ((sets & all) != all) return std::nullopt;
    if (counts.empty() || counts.back().high + 1 < count) counts.push_back({count, count});
    counts.back().high = count;
  }
  return counts;
}

/// Birth, then survival, without their letters. Bare digits come survival first.
std::pair<std::string_view, std::string_view> split_halves(std::string_view text) {
  std::vector<std::string_view> halves = split(text, '/');
  if (halves.size() == 3) {
    const std::optional<std::int64_t> states =
        parse_integer(halves[2].substr(halves[2].find_first_of("cg") == 0 ? 1 : 0));
    if (states) require_two_states(*states, "Generations");
    if (states) halves.pop_back();
  }
  if (halves.size() > 2) throw InputError("it has more than two parts");
  if (halves.size() == 1) {
    if (text.find_first_of("bs") != 0)
      throw InputError("it says neither birth nor survival; write it as in B3/S23");
    const std::size_t second = std::min(text.find_first_of("bs", 1), text.size());
    halves = {text.substr(0, second), text.substr(second)};
  }
  if (!halves[0].starts_with('b') && !halves[1].starts_with('s')) std::swap(halves[0], halves[1]);
  if (halves[0].starts_with('s') || halves[1].starts_with('b'))
    throw InputError("it gives the same half twice");
  return {halves[0].substr(halves[0].starts_with('b') ? 1 : 0),
          halves[1].substr(halves[1].starts_with('s') ? 1 : 0)};
}

}  // namespace

void require_two_states(std::int64_t states, std::string_view family) {
  if (states == 2) return;
  throw InputError(fmt::format("this is a {} rule with {}, and cellc takes two-state rules", family,
                               counted(states, "state")));
}

NotatedRule parse_birth_survival(std::string_view text) {
  const Lattice lattice = take_lattice(text);
  const auto halves = split_halves(text);
  const NeighbourSets birth = read_half(halves.first, lattice);
  const NeighbourSets survival = read_half(halves.second, lattice);

  const std::optional<std::vector<Range>> birth_counts = as_counts(birth, lattice);
  const std::optional<std::vector<Range>> survival_counts = as_counts(survival, lattice);
  if (birth_counts && survival_counts)
    return {.step = CountingStep{lattice.ring, *birth_counts, *survival_counts}};
  std::vector<Offset> cells = lattice.ring;
  cells.insert(cells.begin(), Offset{});
  return {.step = TableStep{cells, TruthTable::of(lattice.size() + 1, [&](std::size_t row) {
                              return (row % 2 == 1 ? survival : birth)[row / 2];
                            })}};
}

}  // namespace cellc

// Programs grow from patterns, in which '$' and a letter stand for a random piece of that kind. Two things
// make every program valid: the body of a fixed point comes from patterns that are monotone, and a loop that
// runs until stable only ever adds to a plane, or only ever takes from it.
#include "tests/harness/random_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

namespace cellc {
namespace {

using Patterns = std::vector<std::string>;

// P: a plane. p: a plane's name. D: a direction. N: a neighbourhood. I: an integer. K: a small constant.
const Patterns simple_planes{"$p", "$p", "$p", "$p$D", "$p$D", "(not $p)", "$p$D$D"};
const Patterns rare_planes{"on", "off", "on$D"};
const Patterns compound_planes{
    "($P and $P)",
    "($P or $P)",
    "($P xor $P)",
    "(not $P)",
    "($P and $P or $P)",
    "($P xor $P and not $P)",
    "(if $P then $P else $P)",
    "$P$D",
    "any($P, $N)",
    "all($P, $N)",
    "($I $R $K)",
    "($I $R $I)",
    "($I in {$K, $K})",
    "($I in 1..$K)",
    "($I in {0, 2..$K})",
    "match($P, \"$m/$m/$m\"$T)",
    "match($P, \"$m\", mirror: on)",
    "rule($P, \"$B\")",
};
const Patterns edge_planes{"outside", "outside$D", "($P or outside$D)", "any(outside, $N)",
                           "(not outside)$D"};
const Patterns propagations{"propagate(from: $P, through: $P, along: $N)",
                            "propagate(from: $P and $P, along: $N)"};
const Patterns edge_propagations{"propagate(from: outside, through: $P, along: $N)",
                                 "propagate(from: $P and $P or outside, through: $P, along: $N)"};
const Patterns simple_integers{"count($p, $N)", "count($p, $N)", "($p + $p$D)", "sum($p, [$w $w $w])"};
const Patterns compound_integers{
    "count($P, $N)",
    "count($P, $N)",
    "sum($P, [$w $w $w; $w $w $w; $w $w $w])",
    "sum($P, [$w; $w; $w])",
    "($I + $P)",
    "($I - $I)",
    "($K * $P + $P)",
    "($P * $I)",
    "(3 + -$I)",
    "$I$D",
    "(if $P then $I else $K)",
};

// M: a plane that can only gain from the unknown, U. The last few are monotone, but not by their build.
const Patterns simple_gains{"$U$D", "$U$D", "any($U, $N)", "all($U, $N)", "$U", "$U$D$D"};
const Patterns compound_gains{
    "($M and $P)",
    "($M or $P)",
    "($M and $M)",
    "($M or $M)",
    "any($M, $N)",
    "all($M, $N)",
    "$M$D",
    "(count($M, $N) >= $K)",
    "(not count(not $M, $N) > $K)",
    "(sum($M, [1 0 2]) + $P > $K)",
    "(if $P then $M else $M)",
    "(($U.n xor $U.e) or $U.n and $U.e)",
    "(count($U, {n, w, s}) == 2 or count($U, {n, w, s}) == 3)",
};
const Patterns fixed_point_bodies{"$P and $P or $M", "$P and ($P or $M)", "$P and $P or $P and $M", "$M"};

const Patterns near_directions{".n", ".ne", ".e", ".se", ".s", ".sw", ".w", ".nw", "[1, 0]", "[0, -1]"};
const Patterns far_directions{"[2, 0]", "[-2, 1]", "[0, 3]", "[-1, -2]"};
const Patterns near_neighbourhoods{"moore",     "vonneumann",  "vonneumann", "hex",
                                   "square(1)", "diamond(1)",  "{e}",        "{n, w}",
                                   "{n, e, c}", "-{se, s, w}", "{ne, sw}"};
const Patterns wide_neighbourhoods{"vonneumann(2)", "disk(2)", "moore(2)", "{w, [2, 0], [-1, 2]}"};

const std::map<char, Patterns> fixed_choices{
    {'R', {"==", "!=", "<", "<=", ">", ">="}},
    {'w', {"0", "0", "1", "1", "2", "-1", "-2", "3"}},
    {'m', {"...", "1..", ".1.", "..0", "0.1", ".0.", "11.", "..."}},
    {'T', {"", "", ", rotate: 4", ", rotate: 8", ", mirror: on", ", rotate: 4, mirror: on"}},
    {'B', {"B3/S23", "B36/S125", "B2/S", "B013/S24", "B1/S1234"}},
};

class ProgramWriter {
 public:
  ProgramWriter(Random& random, const RandomProgramOptions& options) : random_(random), options_(options) {}

  std::string write() {
    const std::string boundary =
        options_.boundary ? to_string(*options_.boundary) : pick({"off", "on", "wrap", "copy"});
    has_outside_ = boundary == "off" || boundary == "on";
    line("boundary " + boundary);
    if (random_.chance(0.3)) {
      line(fill("param k = $K", 0));
      constants_.emplace_back("k");
    }
    for (int count = random_.below(3); count > 0; --count) define_function();
    const bool two_inputs = random_.chance(0.5);
    line(two_inputs ? "input a, b" : "input a");
    names_.planes = two_inputs ? Patterns{"a", "b"} : Patterns{"a"};
    for (int count = random_.between(1, options_.statements); count > 0; --count) statement();

    const Patterns& planes = names_.planes;
    line("output " + planes.back());
    if (planes.size() > 1 && random_.chance(0.4)) line("output " + pick({planes.begin(), planes.end() - 1}));
    if (random_.chance(0.4)) line("output last = " + fill("$P", options_.depth));
    return text_;
  }

 private:
  struct Names {
    Patterns planes;
    Patterns integers;
    Patterns neighbourhoods;
  };

  std::string pick(const Patterns& choices) {
    return choices[random_.below(static_cast<int>(choices.size()))];
  }
  std::string new_name(char letter) { return letter + std::to_string(++names_made_); }
  void line(const std::string& text) { text_ += std::string(2 * indent_, ' ') + text + "\n"; }

  std::string fill(const std::string& pattern, int depth) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      text +=
          pattern[i] == '$' ? fill(pattern_for(pattern[++i], depth), depth - 1) : std::string(1, pattern[i]);
    }
    return text;
  }

  std::string pattern_for(char kind, int depth) {
    const bool simple = depth <= 0 || random_.chance(0.2);
    const bool wide = options_.wide && random_.chance(0.06);
    switch (kind) {
      case 'P':
        return simple ? pick(random_.chance(0.03) ? rare_planes : simple_planes) : compound_plane();
      case 'p':
        return random_.chance(0.4) ? names_.planes.back() : pick(names_.planes);
      case 'I':
        return name_or(names_.integers, simple ? simple_integers : compound_integers);
      case 'N':
        return name_or(names_.neighbourhoods, wide ? wide_neighbourhoods : near_neighbourhoods);
      case 'D':
        return pick(wide ? far_directions : near_directions);
      case 'K':
        return pick(constants_);
      case 'M':
        return pick(simple ? simple_gains : compound_gains);
      case 'U':
        return unknown_;
      default:
        return pick(fixed_choices.at(kind));
    }
  }

  std::string name_or(const Patterns& names, const Patterns& patterns) {
    return pick(!names.empty() && random_.chance(0.4) ? names : patterns);
  }

  std::string compound_plane() {
    if (!calls_.empty() && random_.chance(0.25)) return pick(calls_);
    if (has_outside_ && random_.chance(0.08)) return pick(edge_planes);
    if (!options_.fixed_points || !random_.chance(0.12)) return pick(compound_planes);
    return pick(has_outside_ && random_.chance(0.5) ? edge_propagations : propagations);
  }

  void statement() {
    const int kind = random_.below(10);
    if (kind < 3 && options_.loops && indent_ < 2) {
      loop();
      return;
    }
    const std::string name = new_name('p');
    if (kind == 3) {
      const std::string integer = new_name('i');
      line(integer + " = " + fill("$I", options_.depth - 1));
      names_.integers.push_back(integer);
    }
    if (kind >= 8 && options_.fixed_points) {
      unknown_ = name;
      const std::string start = pick({"grow ", "shrink "}) + name + " = ";
      line(start + fill(pick(fixed_point_bodies), options_.depth - 1));
    } else {
      line(name + " = " + fill("$P", options_.depth));
    }
    names_.planes.push_back(name);
  }

  void loop() {
    const bool until_stable = random_.chance(0.35);
    const std::map<std::string, std::string> outer_trends = trends_;
    const Names before = names_;
    line(until_stable ? "repeat until stable {" : fill("repeat $K {", 0));
    ++indent_;
    if (until_stable) {
      for (const std::string& name : before.planes) trends_.emplace(name, pick({" and ", " or "}));
    }
    for (int count = random_.between(1, 2); count > 0; --count) {
      if (random_.chance(0.4)) statement();
      const std::string first = random_.chance(0.6) ? before.planes.back() : pick(before.planes);
      const std::string second = pick(before.planes);
      const std::string value = next_value(first);
      line(first == second ? fmt::format("{} = {}", first, value)
                           : fmt::format("{}, {} = {}, {}", first, second, value, next_value(second)));
    }
    --indent_;
    line("}");
    names_ = before;
    trends_ = outer_trends;
  }

  std::string next_value(const std::string& name) {
    const std::string value = fill("$P", options_.depth - random_.below(2));
    return trends_.contains(name) ? name + trends_[name] + value : value;
  }

  void define_function() {
    const std::string name = new_name('f');
    names_ = {{"y", "x"}, {}, {"N"}};
    const std::string header =
        "def " + name + fill("(x, y, N = " + pick(near_neighbourhoods) + ", j = $K)", 0);
    constants_.emplace_back("j");
    if (random_.chance(0.5)) {
      line(header + " = " + fill("$P", options_.depth));
    } else {
      line(header + " {");
      ++indent_;
      statement();
      line(fill("return $P", 1));
      --indent_;
      line("}");
    }
    constants_.pop_back();
    names_ = {};
    for (const char* arguments : {"($p, $P)", "($P, $p, $N)", "($p, j: $K, y: $p)"})
      calls_.push_back(name + arguments);
  }

  Random& random_;
  const RandomProgramOptions& options_;
  std::string text_;
  int indent_ = 0;
  int names_made_ = 0;
  bool has_outside_ = false;
  Names names_;
  Patterns constants_{"0", "1", "1", "2", "2", "2", "3", "3", "4"};
  Patterns calls_;
  std::string unknown_;
  /// " and " or " or ", for the planes of a loop that must settle.
  std::map<std::string, std::string> trends_;
};

}  // namespace

std::string random_program(Random& random, const RandomProgramOptions& options) {
  return ProgramWriter(random, options).write();
}

}  // namespace cellc

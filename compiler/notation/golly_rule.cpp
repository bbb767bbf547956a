#include "compiler/notation/golly_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "compiler/notation/neighbourhoods.hpp"
#include "compiler/notation/symmetry.hpp"
#include "compiler/syntax/rule_text.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using GollyWords = std::vector<std::string_view>;

/// The words of a line, without its comment. Punctuation only parts them.
GollyWords golly_words(std::string_view line) {
  constexpr std::string_view punctuation = " \t,:={}";
  line = line.substr(0, line.find('#'));
  GollyWords words;
  for (std::size_t at = line.find_first_not_of(punctuation); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(punctuation, at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(punctuation, end);
  }
  return words;
}

/// One @ section of a file. All its words are views of the file's text, so each can be pointed at.
struct GollySection {
  std::shared_ptr<const SourceFile> file;
  std::string_view title;
  std::vector<GollyWords> lines;

  [[noreturn]] void fail(std::string_view word, const std::string& message,
                         const std::string& help = {}) const {
    const std::size_t begin = word.data() - file->text.data();
    throw SourceError({file, begin, begin + word.size()}, message, help);
  }

  /// Removes the line "key: value", and returns the value.
  std::string_view take_setting(std::string_view key) {
    const auto line = std::ranges::find_if(lines, [&](const GollyWords& words) { return words[0] == key; });
    if (line == lines.end()) fail(title, fmt::format("this section lacks '{}'", key));
    if (line->size() != 2) fail(line->front(), fmt::format("'{}' takes one value", key));
    const std::string_view value = line->back();
    lines.erase(line);
    return value;
  }

  std::int64_t number(std::string_view word, std::int64_t low, std::int64_t high) const {
    const std::optional<std::int64_t> value = parse_integer(word);
    if (value && *value >= low && *value <= high) return *value;
    fail(word, fmt::format("expected a number from {} to {}, but found '{}'", low, high, word));
  }

  void take_two_states(std::string_view key) {
    const std::string_view word = take_setting(key);
    if (number(word, 2, 256) == 2) return;
    fail(word, fmt::format("this rule has {} states, and cellc takes two-state rules", word),
         "a .ca file can hold more states, with a plane for each; see brians_brain.ca");
  }
};

/// A table's columns after the centre, and the symmetries that it may name.
struct TableLayout {
  std::string_view name;
  std::string_view ring;
  std::vector<std::string> symmetries;
};

TableLayout take_layout(GollySection& section) {
  const std::vector<TableLayout> layouts{
      {"moore",
       "n ne e se s sw w nw",
       {"rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"}},
      {"vonneumann", "n e s w", {"rotate4", "rotate4reflect", "reflect_horizontal"}},
      {"hexagonal", "n e se s w nw", {"rotate2", "rotate3", "rotate6", "rotate6reflect"}},
      {"onedimensional", "w e", {"reflect"}},
  };
  const std::string_view name = section.take_setting("neighborhood");
  for (const TableLayout& layout : layouts) {
    if (layout.name == lower_case(name)) return layout;
  }
  section.fail(name, fmt::format("the neighbourhood '{}' is not supported", name),
               "Moore, vonNeumann, hexagonal and oneDimensional are");
}

RingSymmetry take_symmetry(GollySection& section, const TableLayout& layout, int cells) {
  const std::string_view name = section.take_setting("symmetries");
  if (name == "none") return {cells};
  const bool fits = std::ranges::contains(layout.symmetries, name);
  if (name == "permute" || (fits && name == "reflect")) return {.cells = cells, .permutes = true};
  if (!fits) {
    section.fail(name, fmt::format("this neighbourhood has no symmetry '{}'", name),
                 fmt::format("it has none, {} and permute", join(layout.symmetries, ", ")));
  }
  constexpr std::string_view rotate = "rotate";
  return {cells, name.starts_with(rotate) ? name[rotate.size()] - '0' : 1, name.contains("reflect")};
}

/// Fills in a table from its transitions. A row's bit 0 is the centre, and the rest are the ring.
class TableReader {
 public:
  TableReader(const GollySection& section, RingSymmetry symmetry)
      : section_(section), columns_(symmetry.cells + 2) {
    for (unsigned row = 0; row < 2U << symmetry.cells; ++row)
      kind_of_.push_back(symmetry.representative(row / 2) * 2 + row % 2);
    next_of_kind_.resize(kind_of_.size());
  }

  void declare(const GollyWords& words) {
    if (words.size() < 3)
      section_.fail(words[0], "a variable needs a name and values", "write 'var a={0,1}'");
    std::vector<bool> values;
    for (std::size_t i = 2; i < words.size(); ++i) {
      for (const bool value : values_of(words[i])) {
        if (!std::ranges::contains(values, value)) values.push_back(value);
      }
    }
    variables_[words[1]] = values;
  }

  void add_transition(GollyWords words) {
    const std::string_view whole = words[0];
    if (words.size() == 1) {
      words.clear();
      for (std::size_t i = 0; i < whole.size(); ++i) words.push_back(whole.substr(i, 1));
    }
    if (words.size() != columns_) {
      section_.fail(whole, fmt::format("a transition has {} entries here, but this one has {}", columns_,
                                       words.size()));
    }
    // A variable takes one value in all its columns. So, trivially, does a state.
    std::map<std::string_view, unsigned> columns_of;
    for (std::size_t i = 0; i + 1 < columns_; ++i) columns_of[words[i]] |= 1U << i;
    const std::string_view result = words.back();
    const std::vector<bool> results = values_of(result);
    if (results.size() > 1 && !columns_of.contains(result)) {
      section_.fail(result, fmt::format("the new state '{}' must also stand among the old ones", result));
    }
    for (const bool next : results) {
      std::vector<unsigned> rows{0};
      for (const auto& [word, columns] : columns_of) {
        spread(rows, columns, word == result ? std::vector<bool>{next} : values_of(word));
      }
      for (const unsigned row : rows) {
        if (!next_of_kind_[kind_of_[row]]) next_of_kind_[kind_of_[row]] = next;
      }
    }
  }

  /// With no match, the cell stays as it is.
  bool next(std::size_t row) const { return next_of_kind_[kind_of_[row]].value_or(row % 2 == 1); }

 private:
  static void spread(std::vector<unsigned>& rows, unsigned columns, const std::vector<bool>& values) {
    const std::size_t count = rows.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (values.size() > 1) rows.push_back(rows[i] | columns);
      if (values.size() == 1 && values[0]) rows[i] |= columns;
    }
  }

  std::vector<bool> values_of(std::string_view word) const {
    if (const auto variable = variables_.find(word); variable != variables_.end()) return variable->second;
    if (!parse_integer(word))
      section_.fail(word, fmt::format("'{}' is neither a state nor a variable", word));
    return {section_.number(word, 0, 1) == 1};
  }

  const GollySection& section_;
  std::size_t columns_;
  std::vector<unsigned> kind_of_;
  std::vector<std::optional<bool>> next_of_kind_;
  std::map<std::string_view, std::vector<bool>> variables_;
};

TableStep read_golly_table(GollySection section) {
  section.take_two_states("n_states");
  const TableLayout layout = take_layout(section);
  const std::vector<Offset> cells = compass_offsets(fmt::format("c {}", layout.ring));
  const int count = static_cast<int>(cells.size());
  TableReader reader(section, take_symmetry(section, layout, count - 1));
  for (const GollyWords& words : section.lines) {
    words[0] == "var" ? reader.declare(words) : reader.add_transition(words);
  }
  return {cells, TruthTable::of(count, [&](std::size_t row) { return reader.next(row); })};
}

TableStep read_golly_tree(GollySection section) {
  section.take_two_states("num_states");
  const std::string_view neighbours = section.take_setting("num_neighbors");
  if (neighbours != "4" && neighbours != "8") section.fail(neighbours, "a tree has 4 or 8 neighbours");
  const std::vector<Offset> cells =
      compass_offsets(neighbours == "4" ? "n w e s c" : "nw ne sw se n w e s c");
  const std::string_view promised = section.take_setting("num_nodes");
  if (parse_integer(promised) != std::ssize(section.lines)) {
    section.fail(promised, fmt::format("the tree has {}, not {}", counted(std::ssize(section.lines), "node"),
                                       promised));
  }

  // At level 1 the children are states; above it they are nodes of the level below. The root comes last.
  struct TreeNode {
    std::int64_t level;
    std::array<std::int64_t, 2> children;
  };
  std::vector<TreeNode> nodes;
  for (const GollyWords& words : section.lines) {
    if (words.size() != 3) section.fail(words[0], "a node has a level and two children");
    TreeNode node{section.number(words[0], 1, nodes.empty() ? 1 : std::ssize(cells)), {}};
    for (std::size_t i = 0; i < 2; ++i) {
      node.children[i] = section.number(words[i + 1], 0, node.level == 1 ? 1 : std::ssize(nodes) - 1);
      if (node.level == 1 || nodes[node.children[i]].level == node.level - 1) continue;
      section.fail(words[i + 1], "a child must be one level below its parent");
    }
    nodes.push_back(node);
  }
  if (nodes.empty() || nodes.back().level != std::ssize(cells)) {
    section.fail(section.title, fmt::format("the tree's last node must be of level {}", cells.size()));
  }
  return {cells, TruthTable::of(static_cast<int>(cells.size()), [&](std::size_t row) {
            std::int64_t at = std::ssize(nodes) - 1;
            for (std::size_t i = 0; i < cells.size(); ++i) at = nodes[at].children[row >> i & 1U];
            return at == 1;
          })};
}

}  // namespace

NotatedRule parse_golly_rule(SourceFile source) {
  std::string name = std::filesystem::path(source.name).stem().string();
  GollySection section{accept_rule_text(std::move(source))};
  for (const std::string_view line : split(section.file->text, '\n')) {
    GollyWords words = golly_words(line);
    if (words.empty()) continue;
    if (!section.title.empty()) {
      if (words[0].starts_with('@')) break;
      section.lines.push_back(std::move(words));
    } else if (words[0] == "@RULE" && words.size() > 1) {
      name = words[1];
    } else if (words[0] == "@TABLE" || words[0] == "@TREE") {
      section.title = words[0];
    }
  }
  if (section.title.empty())
    throw SourceError({section.file, 0, 0}, "this file has neither @TABLE nor @TREE");
  return {name, section.title == "@TABLE" ? read_golly_table(section) : read_golly_tree(section)};
}

}  // namespace cellc

// People speak of neighbourhoods, not cells. So cells that a function treats alike are grouped, the function
// is taken as one of their counts, and that is minimised and factored.

#include "compiler/explanation/function_writer.hpp"

#include <fmt/core.h>

#include <map>

#include "compiler/explanation/count_cover.hpp"
#include "compiler/explanation/small_weights.hpp"
#include "runtime/support/text.hpp"

namespace cellc::printing {
namespace {

constexpr std::size_t most_tabled_variables = 14;
constexpr std::size_t most_count_cases = std::size_t{1} << 20U;
constexpr std::size_t most_cases_beside_a_sum = std::size_t{1} << 14U;

struct CellGroup {
  Phrase plane;
  std::vector<Offset> offsets;
  std::vector<std::size_t> variables;
};

bool is_irrelevant(const LocalFunction& function, std::size_t variable) {
  const auto* table = std::get_if<TruthTable>(&function);
  if (table == nullptr) return std::get<SumTest>(function).weights[variable] == 0;
  for (std::size_t row = 0; row < table->rows(); ++row) {
    if (table->at(row) != table->at(row ^ (std::size_t{1} << variable))) return false;
  }
  return true;
}

bool may_swap(const LocalFunction& function, std::size_t first, std::size_t second) {
  const auto* table = std::get_if<TruthTable>(&function);
  if (table == nullptr)
    return std::get<SumTest>(function).weights[first] == std::get<SumTest>(function).weights[second];
  const std::size_t pair = (std::size_t{1} << first) | (std::size_t{1} << second);
  for (std::size_t row = 0; row < table->rows(); ++row) {
    if ((row & pair) == (std::size_t{1} << first) && table->at(row) != table->at(row ^ pair)) return false;
  }
  return true;
}

/// Single cells come first, as in "x and count(x, moore) < 5".
std::vector<CellGroup> group_cells(const LocalFunction& function, const std::vector<Cell>& cells) {
  std::vector<CellGroup> groups;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (is_irrelevant(function, i)) continue;
    auto group = std::ranges::find_if(groups, [&](const CellGroup& other) {
      return other.plane == cells[i].plane && may_swap(function, other.variables[0], i) &&
             !std::ranges::contains(other.offsets, cells[i].offset);
    });
    if (group == groups.end()) group = groups.insert(group, {cells[i].plane});
    group->offsets.push_back(cells[i].offset);
    group->variables.push_back(i);
  }
  const auto rank = [](const CellGroup& group) {
    return std::pair(group.offsets.size(), group.offsets[0].radius());
  };
  std::ranges::stable_sort(groups, [&](const CellGroup& a, const CellGroup& b) { return rank(a) < rank(b); });
  return groups;
}

std::optional<CountFunction> as_count_function(const LocalFunction& function, std::size_t variable_count,
                                               const std::vector<CellGroup>& groups, std::size_t most_cases) {
  CountFunction counted;
  std::size_t cases = 1;
  for (const CellGroup& group : groups) {
    counted.group_sizes.push_back(static_cast<int>(group.offsets.size()));
    cases *= group.offsets.size() + 1;
    if (cases > most_cases) return std::nullopt;
  }
  for (std::size_t entry = 0; entry < cases; ++entry) {
    const std::vector<int> counts = counted.counts_at(entry);
    std::vector<bool> variables(variable_count);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (int k = 0; k < counts[i]; ++k) variables[groups[i].variables[k]] = true;
    }
    counted.values.push_back(evaluate(function, variables));
  }
  return counted;
}

Phrase count_condition(const CellGroup& group, const CountSet& set) {
  if (group.offsets.size() == 1) {
    const Phrase cell = shifted(group.plane, group.offsets[0]);
    return set[1] ? cell : negated(cell);
  }
  std::vector<Range> ranges;
  for (std::int64_t count = 0; count < std::ssize(set); ++count) {
    if (!set[count]) continue;
    if (count == 0 || !set[count - 1]) ranges.push_back({count});
    ranges.back().high = count;
  }
  const std::string arguments = fmt::format("({}, {})", group.plane.text, neighbourhood_text(group.offsets));
  const std::int64_t size = std::ssize(group.offsets);
  if (ranges == std::vector<Range>{{1, size}}) return {"any" + arguments};
  if (ranges == std::vector<Range>{{0, 0}}) return negated({"any" + arguments});
  if (ranges == std::vector<Range>{{size, size}}) return {"all" + arguments};
  if (ranges == std::vector<Range>{{0, size - 1}}) return negated({"all" + arguments});
  return membership("count" + arguments, ranges, {0, size});
}

/// Rows of entries, centred, with the first row north.
std::string grid_text(const std::map<Offset, std::string>& entries, const std::string& blank,
                      std::string_view between_entries, std::string_view between_rows) {
  Offset reach;
  for (const auto& [offset, text] : entries)
    reach = {std::max(reach.dx, std::abs(offset.dx)), std::max(reach.dy, std::abs(offset.dy))};
  std::vector<std::string> rows;
  for (int dy = -reach.dy; dy <= reach.dy; ++dy) {
    std::vector<std::string> row;
    for (int dx = -reach.dx; dx <= reach.dx; ++dx)
      row.push_back(entries.contains({dx, dy}) ? entries.at({dx, dy}) : blank);
    rows.push_back(join(row, between_entries));
  }
  return join(rows, between_rows);
}

/// Conditions that fix several cells of a plane both ways make a mask.
Phrase write_box(const std::vector<CellGroup>& groups, const CountBox& box) {
  struct Mask {
    std::map<Offset, std::string> cells;
    std::vector<Phrase> conditions;
  };
  std::vector<Phrase> plain;
  std::vector<Phrase> masked;
  std::map<std::string, Mask> masks;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (allows_all(box[i])) continue;
    plain.push_back(count_condition(groups[i], box[i]));
    Mask& mask = masks[groups[i].plane.text];
    const bool fixes_cells = std::ranges::count(box[i], true) == 1 && (box[i].front() || box[i].back());
    const bool is_new =
        std::ranges::none_of(groups[i].offsets, [&](Offset offset) { return mask.cells.contains(offset); });
    (fixes_cells && is_new ? mask.conditions : masked).push_back(plain.back());
    for (const Offset offset : groups[i].offsets) {
      if (fixes_cells && is_new) mask.cells[offset] = box[i].back() ? "1" : "0";
    }
  }
  for (const auto& [plane, mask] : masks) {
    const Phrase match{fmt::format("match({}, \"{}\")", plane, grid_text(mask.cells, ".", "", "/"))};
    masked.push_back(mask.cells.size() < 4 ? all_of_phrases(mask.conditions)
                                           : shorter(all_of_phrases(mask.conditions), match));
  }
  return shorter(all_of_phrases(plain), all_of_phrases(masked));
}

/// Takes out the condition that most boxes share, for as long as that shortens the text.
Phrase write_boxes(const std::vector<CellGroup>& groups, const std::vector<CountBox>& boxes) {
  std::vector<Phrase> terms;
  std::map<std::pair<std::size_t, CountSet>, int> uses;
  for (const CountBox& box : boxes) {
    terms.push_back(write_box(groups, box));
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!allows_all(box[i])) ++uses[{i, box[i]}];
    }
  }
  const auto commonest =
      std::ranges::max_element(uses, [](const auto& a, const auto& b) { return a.second < b.second; });
  if (commonest == uses.end() || commonest->second < 2) return any_of_phrases(terms);

  const auto& [group, set] = commonest->first;
  std::vector<CountBox> sharing;
  std::vector<CountBox> others;
  for (const CountBox& box : boxes) (box[group] == set ? sharing : others).push_back(box);
  for (CountBox& box : sharing) box[group].assign(set.size(), true);
  const Phrase factored = all_of_phrases({count_condition(groups[group], set), write_boxes(groups, sharing)});
  return shorter(any_of_phrases(terms), any_of_phrases({factored, write_boxes(groups, others)}));
}

/// Says that a case is in none of the boxes. One that names a single group becomes a plain condition.
Phrase write_outside_boxes(const std::vector<CellGroup>& groups, const std::vector<CountBox>& boxes) {
  std::vector<Phrase> conditions;
  std::vector<CountBox> others;
  for (const CountBox& box : boxes) {
    if (std::ranges::count_if(box, allows_all) + 1 != std::ssize(box)) {
      others.push_back(box);
      continue;
    }
    const auto group = std::ranges::find_if_not(box, allows_all) - box.begin();
    CountSet rest = box[group];
    rest.flip();
    conditions.push_back(count_condition(groups[group], rest));
  }
  conditions.push_back(negated(write_boxes(groups, others)));
  return all_of_phrases(conditions);
}

/// The function with the single cell of `group` off, if that cell always turns the result round.
std::optional<CountFunction> without_parity_cell(const CountFunction& function, std::size_t group) {
  if (function.group_sizes[group] != 1) return std::nullopt;
  const std::size_t stride = function.stride(group);
  CountFunction rest = function;
  for (std::size_t entry = 0; entry < function.values.size(); ++entry) {
    if (entry / stride % 2 == 0) continue;
    if (function.values[entry] == function.values[entry - stride]) return std::nullopt;
    rest.values[entry] = function.values[entry - stride];
  }
  return rest;
}

Phrase write_counts(const std::vector<CellGroup>& groups, CountFunction function) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (const std::optional<CountFunction> rest = without_parity_cell(function, i)) {
      const Phrase cell = shifted(groups[i].plane, groups[i].offsets[0]);
      const Phrase others = write_counts(groups, *rest);
      if (others == constant_phrase(false) || others == constant_phrase(true))
        return rest->values[0] ? negated(cell) : cell;
      return {cell.as(Binding::negation) + " xor " + others.as(Binding::parity), Binding::parity};
    }
  }
  Phrase direct = write_boxes(groups, cover(function));
  function.values.flip();
  return shorter(std::move(direct), write_outside_boxes(groups, cover(function)));
}

/// Weights for one plane: as counts, or as a matrix.
Phrase weighted_cells(const Phrase& plane, const std::map<Offset, std::int64_t>& weights) {
  std::map<std::int64_t, std::vector<Offset>, std::greater<>> by_weight;
  std::map<Offset, std::string> entries;
  for (const auto& [offset, weight] : weights) {
    if (weight == 0) continue;
    by_weight[weight].push_back(offset);
    entries[offset] = std::to_string(weight);
  }
  std::string counts;
  for (const auto& [weight, offsets] : by_weight) {
    counts += weight < 0 ? " - " : " + ";
    if (std::abs(weight) != 1) counts += fmt::format("{} * ", std::abs(weight));
    counts += offsets.size() == 1 ? shifted(plane, offsets[0]).as(Binding::atom)
                                  : fmt::format("count({}, {})", plane.text, neighbourhood_text(offsets));
  }
  return shorter({counts}, {fmt::format(" + sum({}, [{}])", plane.text, grid_text(entries, "0", " ", "; "))});
}

Phrase write_sum(const SumTest& test, const std::vector<Cell>& cells) {
  std::map<std::string, std::pair<Phrase, std::map<Offset, std::int64_t>>> planes;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    auto& [plane, weights] = planes[cells[i].plane.text];
    plane = cells[i].plane;
    weights[cells[i].offset] += test.weights[i];
  }
  std::string terms;
  for (const auto& [text, plane] : planes) terms += weighted_cells(plane.first, plane.second).text;
  if (terms.empty()) return constant_phrase(test.accepts(0));
  return membership((terms[1] == '-' ? "-" : "") + terms.substr(3), test.accepted, test.possible());
}

}  // namespace

std::optional<TruthTable> small_table(const LocalFunction& function) {
  const auto* test = std::get_if<SumTest>(&function);
  const std::size_t size =
      test != nullptr ? test->weights.size() : std::get<TruthTable>(function).variables();
  if (size > most_tabled_variables) return std::nullopt;
  if (test == nullptr) return std::get<TruthTable>(function);
  return TruthTable::of(static_cast<int>(size), [&](std::size_t row) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < size; ++i) sum += (row >> i & 1U) != 0 ? test->weights[i] : 0;
    return test->accepts(sum);
  });
}

Phrase write_function(const LocalFunction& function, const std::vector<Cell>& cells) {
  const auto* test = std::get_if<SumTest>(&function);
  const std::optional<TruthTable> table = small_table(function);
  const LocalFunction plain = table ? LocalFunction(*table) : function;
  const std::vector<CellGroup> groups = group_cells(plain, cells);
  const std::size_t most_cases = test != nullptr
                                     ? most_cases_beside_a_sum
                                     : std::max(most_count_cases, std::get<TruthTable>(function).rows());
  const std::optional<CountFunction> counted = as_count_function(plain, cells.size(), groups, most_cases);
  if (!counted) return write_sum(with_small_weights(*test), cells);

  Phrase logic = write_counts(groups, *counted);
  if (test == nullptr) return logic;
  // Logic reads more easily than arithmetic, so it may be somewhat longer.
  Phrase sum = write_sum(with_small_weights(*test), cells);
  return logic.text.size() > 2 * sum.text.size() + 10 ? sum : logic;
}

}  // namespace cellc::printing

#include "compiler/lowering/examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/lowering/mistake.hpp"
#include "compiler/syntax/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

using WordRow = std::vector<syntax::Word>;

/// The words of each line that has any. Arrows are there only for the eye. Until the pictures begin, '#'
/// starts a comment.
std::vector<WordRow> words_by_line(const SourceSpan& span) {
  const std::string_view text = std::string_view(span.file->text).substr(0, span.end);
  std::vector<WordRow> lines(1);
  for (std::size_t at = span.begin; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(" \t\n", at), text.size());
    const std::string_view word = text.substr(at, end - at);
    if (lines.size() == 1 && word.starts_with('#')) {
      at = std::min(text.find('\n', at), text.size());
      continue;
    }
    if (!word.empty() && word != "->") lines.back().push_back({std::string(word), {span.file, at, end}});
    if (end < text.size() && text[end] == '\n' && !lines.back().empty()) lines.emplace_back();
    at = end + 1;
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

void require_grid_of_pictures(const std::vector<WordRow>& lines, const SourceSpan& span) {
  if (lines.size() < 2) {
    throw Mistake(span, "this example has no pictures",
                  "write a line of names, and under it their pictures side by side");
  }
  for (std::size_t y = 1; y < lines.size(); ++y) {
    if (lines[y].size() != lines[0].size()) {
      throw Mistake(lines[y][0].span, fmt::format("this line has {}, but the example names {}",
                                                  counted(std::ssize(lines[y]), "picture"), lines[0].size()));
    }
    for (const syntax::Word& row : lines[y]) {
      if (row.text.size() == lines[1][0].text.size()) continue;
      throw Mistake(row.span, fmt::format("this row is {} wide, but the example's first is {} wide",
                                          row.text.size(), lines[1][0].text.size()));
    }
  }
}

GrayPlane read_picture(const std::vector<WordRow>& lines, std::size_t column, PlaneKind kind) {
  const bool is_gray = kind == PlaneKind::gray;
  GrayPlane picture({static_cast<int>(lines[1][0].text.size()), static_cast<int>(lines.size()) - 1});
  for (int y = 0; y < picture.height(); ++y) {
    const syntax::Word& row = lines[y + 1][column];
    if (const std::size_t x = row.text.find_first_not_of(is_gray ? ".#0123456789" : ".#");
        x != std::string::npos) {
      throw Mistake({row.span.file, row.span.begin + x, row.span.begin + x + 1},
                    fmt::format("a picture cannot hold '{}'", row.text[x]),
                    is_gray ? "draw with '.', '#' and the digits from 0 (off) to 9 (on)"
                            : "draw with '.' (off) and '#' (on)");
    }
    for (int x = 0; x < picture.width(); ++x) {
      const int level = row.text[x] == '.' ? 0 : row.text[x] == '#' ? 9 : row.text[x] - '0';
      picture.set(x, y, static_cast<float>(2 * level - 9) / 9);
    }
  }
  return picture;
}

}  // namespace

Example read_example(const SourceSpan& pictures, const std::vector<GraphInput>& inputs,
                     const std::vector<std::string>& outputs) {
  const std::vector<WordRow> lines = words_by_line(pictures);
  require_grid_of_pictures(lines, pictures);

  // A name that is both is an input the first time, and an output the second.
  std::vector<std::string> names;
  names.reserve(inputs.size() + outputs.size());
  for (const GraphInput& input : inputs) names.push_back(input.name);
  names.append_range(outputs);
  std::vector<std::optional<std::size_t>> columns(names.size());
  for (std::size_t column = 0; column < lines[0].size(); ++column) {
    const syntax::Word& name = lines[0][column];
    std::size_t i = 0;
    while (i < names.size() && (names[i] != name.text || columns[i])) ++i;
    if (i < names.size()) {
      columns[i] = column;
    } else if (std::ranges::contains(names, name.text)) {
      throw Mistake(name.span, fmt::format("this example already shows '{}'", name.text));
    } else {
      throw Mistake(name.span, fmt::format("'{}' is neither an input nor an output", name.text),
                    suggest_name(name.text, names));
    }
  }

  Example example{.span = {pictures.file, lines[0].front().span.begin, lines[0].back().span.end}};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!columns[i]) throw Mistake(example.span, fmt::format("this example lacks the input '{}'", names[i]));
    const GrayPlane picture = read_picture(lines, *columns[i], inputs[i].kind);
    example.inputs.push_back(inputs[i].kind == PlaneKind::gray ? Plane(picture) : Plane(to_bits(picture)));
  }
  if (lines[0].size() == inputs.size()) throw Mistake(example.span, "this example shows no output");
  for (std::size_t i = inputs.size(); i < names.size(); ++i) {
    example.outputs.emplace_back();
    if (columns[i]) example.outputs.back() = to_bits(read_picture(lines, *columns[i], PlaneKind::binary));
  }
  return example;
}

}  // namespace cellc

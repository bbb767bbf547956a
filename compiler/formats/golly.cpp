// Once no chain of reads leaves the 3x3 block, the rule is a table, which the `ca` engine fills in. Every
// kind of place on a grid occurs on those up to 3x3, so trying all their images shows whether the edge
// follows the table too.

#include "compiler/formats/golly.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <utility>

#include "compiler/formats/spelling.hpp"
#include "runtime/automaton/engine.hpp"
#include "runtime/support/base64.hpp"
#include "runtime/support/error.hpp"

namespace cellc {
namespace {

constexpr int neighbourhoods = 512;

/// In a MAP index the north-west cell is the highest bit.
int map_bit(Offset offset) {
  return 1 << (4 - 3 * offset.dy - offset.dx);
}

[[noreturn]] void refuse_golly(std::string_view reason) {
  throw Refusal(fmt::format("Golly takes one step of a 3x3 rule on one plane, but {}", reason));
}

/// If the output is a loop that starts from the input, makes one pass of it the output, and says so.
std::optional<std::string> keep_one_pass(PlaneGraph& graph) {
  const auto* part = std::get_if<node::Part>(&graph.nodes[graph.outputs.front().plane].operation);
  auto* loop = part == nullptr ? nullptr : std::get_if<node::Loop>(&graph.nodes[part->whole].operation);
  if (loop == nullptr || loop->carried.size() != 1 ||
      !std::holds_alternative<node::Input>(graph.nodes[loop->carried.front().entry].operation)) {
    return std::nullopt;
  }
  const std::optional<std::int64_t> passes = std::exchange(loop->passes, 1);
  return fmt::format("this is one pass of the loop: run it {}",
                     passes ? fmt::format("to generation {}", *passes) : "until nothing changes");
}

void require_within_block(const PlaneGraph& graph) {
  std::set<Tap> seen;
  std::vector<Tap> open{{graph.outputs.front().plane, {}}};
  bool in_loop = false;
  while (!open.empty()) {
    const Tap tap = open.back();
    open.pop_back();
    if (!seen.insert(tap).second) continue;
    if (tap.offset.radius() > 1) refuse_golly("this reads cells that are farther away");
    const Operation& operation = graph.nodes[tap.plane].operation;
    if (std::holds_alternative<node::FixedPoint>(operation)) refuse_golly("this propagates");
    if (std::holds_alternative<node::External>(operation)) refuse_golly("this has hand-written layers");
    if (std::holds_alternative<node::Input>(operation) && in_loop) {
      refuse_golly("this loop also reads the image that it started from");
    }
    if (const auto* local = std::get_if<node::Local>(&operation)) {
      for (const Tap& read : local->taps) open.push_back({read.plane, tap.offset + read.offset});
    }
    if (const auto* part = std::get_if<node::Part>(&operation)) open.push_back({part->whole, tap.offset});
    if (const auto* loop = std::get_if<node::Loop>(&operation)) {
      if (seen.size() != 2 || loop->passes != 1 || loop->carried.size() != 1 ||
          !std::holds_alternative<node::Input>(graph.nodes[loop->carried.front().entry].operation)) {
        refuse_golly("this has a loop that is not simply such a step on the input");
      }
      in_loop = true;
      open.push_back({loop->carried.front().next, tap.offset});
    }
  }
}

BitPlane image_numbered(Size size, int number) {
  BitPlane image(size);
  for (int i = 0; i < size.cells(); ++i) image.set(i % size.width, i / size.width, (number >> i & 1) != 0);
  return image;
}

int map_index(const BitPlane& image, int x, int y, Boundary boundary) {
  int index = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int column = boundary.resolve(x + dx, image.width());
      const int row = boundary.resolve(y + dy, image.height());
      if (column >= 0 && row >= 0 && image.at(column, row)) index |= map_bit({dx, dy});
    }
  }
  return index;
}

TruthTable map_table(const PlaneGraph& graph) {
  const auto step = [&](const BitPlane& image) { return to_bits(run_automaton(graph, {image}).front()); };
  TruthTable table(9);
  for (int number = 0; number < neighbourhoods; ++number) {
    const BitPlane image = image_numbered({3, 3}, number);
    table.set(map_index(image, 1, 1, graph.boundary), step(image).at(1, 1));
  }
  for (int shape = 0; shape < 9; ++shape) {
    const Size size{shape % 3 + 1, shape / 3 + 1};
    for (int number = 0; number < 1 << size.cells(); ++number) {
      const BitPlane image = image_numbered(size, number);
      const BitPlane result = step(image);
      for (int i = 0; i < size.cells(); ++i) {
        const int x = i % size.width;
        const int y = i / size.width;
        if (result.at(x, y) != table.at(map_index(image, x, y, graph.boundary))) {
          refuse_golly("this follows another rule along the edge");
        }
      }
    }
  }
  return table;
}

std::string map_string(const TruthTable& table) {
  std::string bytes(neighbourhoods / 8, '\0');
  for (int i = 0; i < neighbourhoods; ++i)
    bytes[i / 8] = static_cast<char>(2 * bytes[i / 8] + (table.at(i) ? 1 : 0));
  const std::string digits = base64_of(bytes);
  return "MAP" + digits.substr(0, digits.find('='));
}

/// A cell that no line matches keeps its state, so only the changes are listed.
std::string golly_transitions(const TruthTable& table) {
  constexpr std::array<Offset, 9> order{
      {{0, 0}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
  std::string text;
  for (int index = 0; index < neighbourhoods; ++index) {
    // Golly wants at least one line.
    if (index > 0 && table.at(index) == ((index & map_bit({})) != 0)) continue;
    for (const Offset offset : order) text += (index & map_bit(offset)) != 0 ? "1," : "0,";
    text += table.at(index) ? "1\n" : "0\n";
  }
  return text;
}

}  // namespace

Exported export_golly(const PlaneGraph& given, const ExportOptions& options) {
  if (given.inputs.size() != 1 || given.outputs.size() != 1)
    refuse_golly("this has several inputs or outputs");
  PlaneGraph graph = given;
  const std::optional<std::string> passes = keep_one_pass(graph);
  require_within_block(graph);
  if (graph.boundary != Boundary::off() && graph.boundary != Boundary::wrap()) {
    throw Refusal(fmt::format(
        "Golly's grids are off beyond the edge, or wrap, but this boundary is '{}': choose one of "
        "those with --boundary",
        to_string(graph.boundary)));
  }
  const TruthTable table = map_table(graph);

  // Golly finds a rule by the name of its file.
  std::string name = options.path.stem().string();
  if (name.find_first_of(" \t\r\n") != std::string::npos) name = plain_name(name);
  Exported exported{.notes = {map_string(table)}};
  exported.notes.push_back(fmt::format(
      "run it with: bgolly -a RuleLoader -s {} -m STEPS -o end.rle start.rle  (whose header says rule = {})",
      shell_word((options.path.has_parent_path() ? options.path.parent_path() : ".") / ""), name));
  exported.notes.push_back(graph.boundary.is_fixed() ? "for a bounded grid, add :PWIDTH,HEIGHT to the rule"
                                                     : "for the torus, add :TWIDTH,HEIGHT to the rule");
  if (passes) exported.notes.push_back(*passes);
  if (table.at(0)) {
    exported.notes.emplace_back(
        "an empty neighbourhood turns a cell on, and Golly only emulates such rules: its patterns will "
        "differ");
  }
  exported.files.push_back(
      {options.path, fmt::format(R"(@RULE {}

The same rule as a string:
{}

@TABLE
n_states:2
neighborhood:Moore
symmetries:none
# C,N,NE,E,SE,S,SW,W,NW,C'
{})",
                                 name, exported.notes.front(), golly_transitions(table))});
  return exported;
}

}  // namespace cellc

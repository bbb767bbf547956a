// In a graph each node states its edge value, but in the language that follows from the expression. So the
// printer keeps track of the edge value that each text has, and where a read needs the other one it writes
// "or outside" or "and not outside".

#include "compiler/explanation/rule_printer.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/explanation/function_writer.hpp"
#include "compiler/explanation/loop_pruning.hpp"
#include "compiler/explanation/propagation_writer.hpp"
#include "runtime/support/error.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/overloaded.hpp"
#include "runtime/support/progress.hpp"
#include "runtime/support/text.hpp"

namespace cellc::printing {
namespace {

constexpr std::size_t longest_inlined_text = 48;

class NamePool {
 public:
  /// A name that the language takes, that is new, and that is `wish` if it can be.
  std::string take(std::string wish) {
    constexpr std::string_view reserved =
        " on off not and xor or if then else in input output grow shrink repeat until stable def return"
        " param import boundary layer coupled example moore vonneumann hex square diamond disk outside"
        " any all count sum match rule propagate template wrap copy ";
    for (char& letter : wish) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
    if (wish == "input") wish = "image";
    if (wish == "output") wish = "result";
    if (wish.empty() || std::isdigit(static_cast<unsigned char>(wish[0])) != 0) wish = "plane" + wish;
    if (reserved.contains(" " + wish + " ")) wish += "_";
    std::string name = wish;
    while (!taken_.insert(name).second) name = wish + std::to_string(++repeats_[wish] + 1);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

struct Written {
  Phrase phrase;
  bool edge = false;     ///< What the language makes of the text.
  bool is_name = false;  ///< Of a plane that nothing else stands for.
};

Phrase with_edge_value(const Phrase& phrase, bool edge) {
  const Phrase outside{"outside"};
  return edge ? any_of_phrases({phrase, outside}) : all_of_phrases({phrase, negated(outside)});
}

class RulePrinter {
 public:
  explicit RulePrinter(const PlaneGraph& graph)
      : graph_(graph), scopes_(find_scopes(graph)), written_(graph.nodes.size()), uses_(graph.nodes.size()) {}

  std::string whole_rule() {
    if (graph_.boundary != Boundary::off()) text_ = fmt::format("boundary {}\n", to_string(graph_.boundary));
    std::vector<std::string> declared;
    for (const GraphInput& input : graph_.inputs) {
      inputs_.push_back(names_.take(input.name));
      declared.push_back(inputs_.back() + (input.kind == PlaneKind::gray ? ": gray" : ""));
    }
    if (!declared.empty()) text_ += "input " + join(declared, ", ") + "\n";
    count_uses();
    for (const GraphOutput& output : graph_.outputs) {
      const bool is_input_name = std::ranges::contains(inputs_, output.name);
      output_names_.push_back(is_input_name ? output.name : names_.take(output.name));
      if (!is_input_name) output_name_of_.emplace(output.plane, output_names_.back());
    }

    write_scope(scopes_.top);
    for (std::size_t i = declared_outputs_; i < output_names_.size(); ++i) {
      write_output(output_names_[i], graph_.outputs[i].plane);
    }
    return text_;
  }

  Phrase in_named_planes(PlaneId id, bool expand) {
    const Node& node = graph_.nodes[id];
    const auto* local = std::get_if<node::Local>(&node.operation);
    if (local == nullptr || (!expand && !node.name.empty())) return {NamePool().take(node.name)};
    if (local->taps.empty() && node.edge && !evaluate(local->function, {})) return {"outside"};
    std::vector<Cell> cells;
    cells.reserve(local->taps.size());
    for (const Tap& tap : local->taps) cells.push_back({in_named_planes(tap.plane, false), tap.offset});
    return write_function(local->function, cells);
  }

 private:
  void count_uses() {
    for (const GraphOutput& output : graph_.outputs) ++uses_[output.plane];
    for (auto id = static_cast<PlaneId>(graph_.nodes.size()) - 1; id >= 0; --id) {
      if (uses_[id] == 0) continue;
      for (const PlaneId operand : operands_of(graph_.nodes[id].operation)) ++uses_[operand];
    }
  }

  void add_line(const std::string& line) { text_ += indent_ + line + "\n"; }

  void write_scope(const std::vector<PlaneId>& scope) {
    for (const PlaneId id : scope) {
      check_interrupt();
      std::visit(Overloaded{
                     [&](const node::Input& input) {
                       written_[id] = {{inputs_[input.index]}, graph_.boundary == Boundary::on(), true};
                     },
                     [&](const node::Local& local) { define(id, write_local(local)); },
                     [&](const node::FixedPoint& point) { write_fixed_point(id, point); },
                     [&](const node::Loop& loop) { write_loop(id, loop); },
                     [&](const node::External& external) { write_external(id, external); },
                     [&](const node::Part& part) { write_part(id, part); },
                     [](const node::Variable&) {},
                 },
                 graph_.nodes[id].operation);
    }
  }

  /// Gives the plane a statement of its own, unless it is better said where it is used.
  void define(PlaneId id, Written value) {
    const bool is_output = output_name_of_.contains(id);
    const bool is_word = value.phrase.text.find_first_of(" .[") == std::string::npos;
    const bool is_brief =
        graph_.nodes[id].name.empty() && uses_[id] == 1 && value.phrase.text.size() <= longest_inlined_text;
    if (!is_output && (is_word || is_brief || updates_.contains(id))) {
      written_[id] = std::move(value);
      return;
    }
    const std::string name = name_for(id);
    // Outputs may pair by position, so they keep their order.
    const bool is_next = declared_outputs_ < output_names_.size() && name == output_names_[declared_outputs_];
    add_line(fmt::format("{}{} = {}", is_next ? "output " : "", name, value.phrase.text));
    if (is_next) ++declared_outputs_;
    written_[id] = {{name}, value.edge, true};
  }

  std::string name_for(PlaneId id) {
    return output_name_of_.contains(id) ? output_name_of_[id] : names_.take(graph_.nodes[id].name);
  }

  /// The cells of a local node, and the edge value that the text of each has.
  std::pair<std::vector<Cell>, std::vector<bool>> cells_of(const node::Local& local) const {
    std::set<PlaneId> amended;
    for (const Tap& tap : local.taps) {
      if (tap.offset != Offset{} && graph_.boundary.is_fixed() &&
          written_[tap.plane].edge != graph_.nodes[tap.plane].edge) {
        amended.insert(tap.plane);
      }
    }
    std::vector<Cell> cells;
    std::vector<bool> edges;
    for (const Tap& tap : local.taps) {
      const Written& source = written_[tap.plane];
      edges.push_back(source.edge != amended.contains(tap.plane));
      cells.push_back(
          {amended.contains(tap.plane) ? with_edge_value(source.phrase, edges.back()) : source.phrase,
           tap.offset});
    }
    return {cells, edges};
  }

  Written write_local(const node::Local& local) const {
    const auto [cells, edges] = cells_of(local);
    Written value{write_function(local.function, cells), evaluate(local.function, edges)};
    if (value.phrase.text.size() > limits::rule_file_bytes)
      throw Refusal("the rule would be too long for a rule file");
    return value;
  }

  std::optional<Phrase> as_propagation(PlaneId id, const node::FixedPoint& point) const {
    if (scopes_.inside[id] != std::vector{point.body}) return std::nullopt;
    const auto& body = std::get<node::Local>(graph_.nodes[point.body].operation);
    const bool is_fixed = graph_.boundary.is_fixed();
    SimpleFixedPoint simple{body.function,
                            cells_of(body).first,
                            {},
                            point.least,
                            is_fixed ? graph_.nodes[id].edge : !point.least};
    for (const Tap& tap : body.taps) simple.is_iterate.push_back(tap.plane == point.variable);
    return write_propagation(simple);
  }

  void write_fixed_point(PlaneId id, const node::FixedPoint& point) {
    const bool edge = graph_.nodes[id].edge;
    written_[point.variable] = {{}, edge};
    if (const std::optional<Phrase> call = as_propagation(id, point)) return define(id, {*call, edge});

    const std::string name = name_for(id);
    written_[id] = written_[point.variable] = {{name}, edge, true};
    for (const PlaneId inner : scopes_.inside[id])
      written_[inner] = write_local(std::get<node::Local>(graph_.nodes[inner].operation));
    Phrase body = written_[point.body].phrase;
    const bool has_right_edge = edge != point.least && written_[point.body].edge == edge;
    if (graph_.boundary.is_fixed() && !has_right_edge) body = with_edge_value(body, edge);
    add_line(fmt::format("{} {} = {}", point.least ? "grow" : "shrink", name, body.text));
  }

  void write_loop(PlaneId id, const node::Loop& loop) {
    std::vector<std::string> variables;
    for (const node::Carried& carried : loop.carried) {
      if (uses_[carried.next] == 1) updates_.insert(carried.next);
      Written entry = written_[carried.entry];
      // A plane that nothing else reads can be updated in place.
      const bool is_own =
          entry.is_name && uses_[carried.entry] == 1 && indent_.empty() && !is_alias(carried.entry);
      variables.push_back(is_own ? entry.phrase.text
                                 : name_for_variable(id, static_cast<int>(variables.size())));
      if (!is_own) add_line(fmt::format("{} = {}", variables.back(), entry.phrase.text));
      written_[carried.variable] = {{variables.back()}, entry.edge, true};
    }
    add_line(loop.passes ? fmt::format("repeat {} {{", *loop.passes) : "repeat until stable {");
    indent_ += "  ";
    write_scope(scopes_.inside[id]);
    std::vector<std::string> values;
    values.reserve(loop.carried.size());
    for (const node::Carried& carried : loop.carried) values.push_back(written_[carried.next].phrase.text);
    add_line(join(variables, ", ") + " = " + join(values, ", "));
    indent_.resize(indent_.size() - 2);
    add_line("}");
  }

  /// That of the output which the variable becomes, if there is one.
  std::string name_for_variable(PlaneId loop, int index) {
    for (const auto& [plane, name] : output_name_of_) {
      const auto* part = std::get_if<node::Part>(&graph_.nodes[plane].operation);
      if (part != nullptr && part->whole == loop && part->index == index) return name;
    }
    return names_.take(
        graph_.nodes[std::get<node::Loop>(graph_.nodes[loop].operation).carried[index].variable].name);
  }

  /// Whether another node may have the same name in the text.
  bool is_alias(PlaneId id) const {
    return std::ranges::count_if(written_, [&](const Written& other) {
             return other.phrase.text.contains(written_[id].phrase.text);
           }) > 1;
  }

  void write_external(PlaneId id, const node::External& external) {
    std::vector<std::string> reads;
    reads.reserve(external.reads.size());
    for (const PlaneId plane : external.reads) reads.push_back(written_[plane].phrase.text);
    written_[id] = {{fmt::format("hand_written_{}({})", external.block + 1, join(reads, ", "))}};
  }

  void write_part(PlaneId id, const node::Part& part) {
    if (const auto* loop = std::get_if<node::Loop>(&graph_.nodes[part.whole].operation)) {
      written_[id] = written_[loop->carried[part.index].variable];
    } else {
      const std::string result = part.index == 0 ? "" : fmt::format(".result_{}", part.index + 1);
      define(id, {{written_[part.whole].phrase.text + result}, graph_.nodes[id].edge});
    }
  }

  void write_output(const std::string& name, PlaneId plane) {
    const std::string& value = written_[plane].phrase.text;
    if (value == name) return add_line("output " + name);
    const bool is_input_name = std::ranges::contains(inputs_, name);
    add_line(fmt::format("output {} = {}", is_input_name ? names_.take(name) : name, value));
  }

  const PlaneGraph& graph_;
  Scopes scopes_;
  std::vector<Written> written_;
  std::vector<int> uses_;
  NamePool names_;
  std::vector<std::string> inputs_;
  std::map<PlaneId, std::string> output_name_of_;
  std::vector<std::string> output_names_;
  std::size_t declared_outputs_ = 0;
  std::set<PlaneId> updates_;  ///< Planes that only become a loop's variable.
  std::string text_;
  std::string indent_;
};

}  // namespace
}  // namespace cellc::printing

namespace cellc {

std::string print_rule(const PlaneGraph& graph) {
  return printing::RulePrinter(printing::without_idle_variables(graph)).whole_rule();
}

std::string print_plane(const PlaneGraph& graph, PlaneId plane) {
  return printing::RulePrinter(graph).in_named_planes(plane, true).text;
}

}  // namespace cellc

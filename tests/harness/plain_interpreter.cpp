#include "tests/harness/plain_interpreter.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/syntax/parser.hpp"
#include "tests/harness/plain_field.hpp"

namespace cellc::plain {
namespace {

using Rows = std::vector<std::vector<double>>;
using Value = std::variant<Field, Offsets, std::string, Rows>;
using Values = std::vector<Value>;
using Names = std::map<std::string, Value>;

constexpr int most_passes = 10'000;

const std::map<std::string, Offset> compass{{"c", {0, 0}},   {"n", {0, -1}}, {"ne", {1, -1}},
                                            {"e", {1, 0}},   {"se", {1, 1}}, {"s", {0, 1}},
                                            {"sw", {-1, 1}}, {"w", {-1, 0}}, {"nw", {-1, -1}}};

const std::map<std::string, Combination> relations{{"==", std::equal_to()}, {"!=", std::not_equal_to()},
                                                   {"<", std::less()},      {"<=", std::less_equal()},
                                                   {">", std::greater()},   {">=", std::greater_equal()}};

const std::map<std::string, std::vector<std::string>> labelled_builtins{
    {"propagate", {"from", "through", "along"}}, {"match", {"plane", "mask", "rotate", "mirror"}}};

const Field& field(const Value& value) {
  return std::get<Field>(value);
}
const Offsets& offsets(const Value& value) {
  return std::get<Offsets>(value);
}
int constant_of(const Value& value) {
  return static_cast<int>(field(value).edge);
}

Field fold(const Values& operands, const Combination& combination) {
  Field result = field(operands[0]);
  for (std::size_t i = 1; i < operands.size(); ++i) result = combine(result, field(operands[i]), combination);
  return result;
}

class Interpreter {
 public:
  Interpreter(const syntax::Block& file, const std::vector<Plane>& inputs)
      : file_(file), inputs_(inputs), grid_{size_of(inputs.at(0)), Boundary::off()} {}

  std::vector<Plane> run() {
    for (const syntax::Statement& statement : file_) {
      const auto* choice = std::get_if<syntax::BoundaryChoice>(&statement.form);
      if (choice != nullptr) grid_.boundary = parse_boundary(choice->kind.text).value();
      if (const auto* it = std::get_if<syntax::Definition>(&statement.form)) functions_[it->name.text] = it;
      if (const auto* it = std::get_if<syntax::Param>(&statement.form))
        top_.names[it->name.text] = value_of(it->value);
    }
    execute(file_);
    std::vector<Plane> outputs;
    for (const std::string& name : outputs_) {
      BitPlane plane(grid_.size);
      const Field& cells = field(top_.names.at(name));
      for (int i = 0; i < grid_.size.cells(); ++i)
        plane.set(i % plane.width(), i / plane.width(), cells.cells[i] == 1);
      outputs.emplace_back(plane);
    }
    return outputs;
  }

 private:
  struct Frame {
    Names names;
    std::map<std::string, std::int64_t> kept_edges;  ///< Of the planes that a loop is updating.
    Values result;
  };

  // Statements.

  void execute(const syntax::Block& block) {
    for (const syntax::Statement& statement : block)
      std::visit([&](const auto& form) { this->run(form); }, statement.form);
  }

  template <typename Declaration>
  void run(const Declaration& /*declaration*/) {}

  void run(const syntax::Inputs& declared) {
    for (const syntax::Input& input : declared.inputs) {
      const BitPlane plane = to_bits(inputs_.at(inputs_taken_++));
      Field cells = grid_.constant(grid_.boundary == Boundary::on() ? 1 : 0);
      for (int i = 0; i < grid_.size.cells(); ++i)
        cells.cells[i] = plane.at(i % plane.width(), i / plane.width()) ? 1 : 0;
      assign(input.name.text, cells);
    }
  }

  void run(const syntax::Assignment& assignment) {
    const Values values = values_of(assignment.values);
    for (std::size_t i = 0; i < assignment.names.size(); ++i) {
      if (!values.empty()) assign(assignment.names[i].text, values[i]);
      if (assignment.is_output) outputs_.push_back(assignment.names[i].text);
    }
  }

  void run(const syntax::FixedPoint& fixed_point) {
    Field last;
    Field next = grid_.constant(fixed_point.least ? 0 : 1);
    while (next != last) {
      frame_->names[fixed_point.name.text] = last = next;
      next = field(value_of(fixed_point.body));
      next.has_outside = false;
    }
    assign(fixed_point.name.text, last);
  }

  void run(const syntax::Repeat& repeat) {
    const int passes = repeat.passes ? constant_of(value_of(*repeat.passes)) : most_passes;
    const auto outer_edges = frame_->kept_edges;
    keep_edges(repeat.body);
    bool stable = false;
    for (int pass = 0; pass < passes && !stable; ++pass) {
      const Names before = frame_->names;
      execute(repeat.body);
      std::erase_if(frame_->names, [&](const auto& entry) { return !before.contains(entry.first); });
      stable = !repeat.passes && frame_->names == before;
    }
    if (!repeat.passes && !stable) throw Refusal("a loop never becomes stable");
    frame_->kept_edges = outer_edges;
  }

  void run(const syntax::Return& result) { frame_->result = values_of(result.values); }

  void keep_edges(const syntax::Block& block) {
    const auto keep = [&](const syntax::Word& name) {
      if (!frame_->names.contains(name.text)) return;
      Field& plane = std::get<Field>(frame_->names[name.text]);
      plane.has_outside = false;
      frame_->kept_edges[name.text] = plane.edge;
    };
    for (const syntax::Statement& statement : block) {
      if (const auto* it = std::get_if<syntax::Repeat>(&statement.form)) keep_edges(it->body);
      if (const auto* it = std::get_if<syntax::FixedPoint>(&statement.form)) keep(it->name);
      if (const auto* it = std::get_if<syntax::Assignment>(&statement.form))
        std::ranges::for_each(it->names, keep);
    }
  }

  void assign(const std::string& name, Value value) {
    if (frame_->kept_edges.contains(name)) value = Field{field(value).cells, frame_->kept_edges[name]};
    frame_->names[name] = value;
  }

  // Expressions.

  Value value_of(const syntax::Expression& expression) {
    const Values operands = values_of(expression.operands);
    return std::visit([&](const auto& form) -> Value { return this->apply(form, operands); },
                      expression.form);
  }

  /// A call of one of the file's functions may give several.
  Values values_of(const std::vector<syntax::Expression>& expressions) {
    Values values;
    for (const syntax::Expression& expression : expressions) {
      const auto* call = std::get_if<syntax::Call>(&expression.form);
      const bool is_own = call != nullptr && functions_.contains(call->function);
      const Values more =
          is_own ? call_own(*call, values_of(expression.operands)) : Values{value_of(expression)};
      values.append_range(more);
    }
    return values;
  }

  Value apply(const syntax::Name& name, const Values& /*operands*/) const {
    if (frame_->names.contains(name.text)) return frame_->names.at(name.text);
    if (top_.names.contains(name.text)) return top_.names.at(name.text);
    if (name.text == "outside") return Field{grid_.constant(0).cells, 1, true};
    return named_neighbourhood(name.text, 1);
  }

  Value apply(const syntax::Direction& word, const Values& operands) const {
    return compass.contains(word.text) ? Offsets{compass.at(word.text)}
                                       : apply(syntax::Name{word.text}, operands);
  }

  Value apply(const syntax::Switch& literal, const Values& /*operands*/) const {
    return grid_.constant(literal.on ? 1 : 0);
  }
  Value apply(const syntax::Integer& literal, const Values& /*operands*/) const {
    return grid_.constant(literal.value);
  }
  static Value apply(const syntax::Decimal& /*literal*/, const Values& /*operands*/) { return {}; }
  static Value apply(const syntax::Text& literal, const Values& /*operands*/) { return literal.text; }
  static Value apply(const syntax::Weights& literal, const Values& /*operands*/) { return literal.rows; }
  static Value apply(const syntax::Sum& /*form*/, const Values& operands) {
    return fold(operands, std::plus());
  }
  static Value apply(const syntax::Product& /*form*/, const Values& operands) {
    return fold(operands, std::multiplies());
  }
  static Value apply(const syntax::Comparison& form, const Values& operands) {
    return fold(operands, relations.at(form.relation));
  }

  Value apply(const syntax::Not& /*form*/, const Values& operands) const {
    return combine(grid_.constant(1), field(operands[0]), std::minus());
  }

  static Value apply(const syntax::Coordinates& /*form*/, const Values& operands) {
    return Offsets{{constant_of(operands[0]), constant_of(operands[1])}};
  }

  static Value apply(const syntax::Neighbourhood& /*form*/, const Values& operands) {
    std::set<Offset> all;
    for (const Value& member : operands) all.insert(offsets(member).begin(), offsets(member).end());
    return Offsets(all.begin(), all.end());
  }

  Value apply(const syntax::Shift& /*form*/, const Values& operands) const {
    Field result = field(operands[0]);
    for (std::size_t i = 1; i < operands.size(); ++i) result = grid_.shifted(result, offsets(operands[i])[0]);
    return result;
  }

  Value apply(const syntax::Negate& /*form*/, const Values& operands) const {
    if (std::holds_alternative<Field>(operands[0]))
      return combine(grid_.constant(0), field(operands[0]), std::minus());
    Offsets reflected;
    for (const Offset& offset : offsets(operands[0])) reflected.push_back({-offset.dx, -offset.dy});
    return reflected;
  }

  Value apply(const syntax::Membership& membership, const Values& operands) const {
    Field found = grid_.constant(0);
    std::size_t next = 1;
    for (const bool is_range : membership.is_range) {
      const int low = constant_of(operands[next++]);
      const int high = is_range ? constant_of(operands[next++]) : low;
      found = combine(found, field(operands[0]),
                      [&](auto so_far, auto k) { return so_far || (low <= k && k <= high); });
    }
    return found;
  }

  Value apply(const syntax::Conditional& /*form*/, const Values& operands) const {
    Field result = field(operands.back());
    for (std::size_t i = operands.size() - 1; i > 0; i -= 2) {
      const Field change = combine(field(operands[i - 1]), result, std::minus());
      result = combine(result, combine(field(operands[i - 2]), change, std::multiplies()), std::plus());
    }
    return result;
  }

  static Value apply(syntax::Connective connective, const Values& operands) {
    if (connective == syntax::Connective::conjunction) return fold(operands, std::logical_and());
    if (connective == syntax::Connective::parity) return fold(operands, std::not_equal_to());
    Field result = fold(operands, std::logical_or());
    result.has_outside =
        std::ranges::any_of(operands, [](const Value& one) { return field(one).has_outside; });
    return result;
  }

  Value apply(const syntax::Call& call, const Values& operands) {
    const std::string& name = call.function;
    if (functions_.contains(name)) return call_own(call, operands).at(0);
    if (labelled_builtins.contains(name)) {
      Names given = bind(call, operands, labelled_builtins.at(name));
      given.insert(
          {{"through", grid_.constant(1)}, {"rotate", grid_.constant(1)}, {"mirror", grid_.constant(0)}});
      if (name == "propagate")
        return grid_.propagate(field(given["from"]), field(given["through"]), offsets(given["along"]));
      return grid_.match(field(given["plane"]), std::get<std::string>(given["mask"]),
                         constant_of(given["rotate"]), constant_of(given["mirror"]) == 1);
    }
    if (operands.size() == 1) return named_neighbourhood(name, constant_of(operands[0]));
    if (name == "sum") return grid_.sum(field(operands[0]), std::get<Rows>(operands[1]));
    if (name == "rule") return grid_.life_step(field(operands[0]), std::get<std::string>(operands[1]));
    Field count = grid_.count(field(operands[0]), offsets(operands[1]));
    if (name == "count") return count;
    return combine(count, grid_.constant(name == "any" ? 1 : std::ssize(offsets(operands[1]))),
                   std::greater_equal());
  }

  static Names bind(const syntax::Call& call, const Values& operands,
                    const std::vector<std::string>& parameters) {
    Names names;
    for (std::size_t i = 0; i < operands.size(); ++i)
      names[call.labels[i] ? call.labels[i]->text : parameters[i]] = operands[i];
    return names;
  }

  Values call_own(const syntax::Call& call, const Values& operands) {
    const syntax::Definition& function = *functions_.at(call.function);
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const syntax::Parameter& parameter : function.parameters) parameters.push_back(parameter.name.text);
    Frame frame{bind(call, operands, parameters)};
    Frame* const caller = std::exchange(frame_, &frame);
    for (const syntax::Parameter& parameter : function.parameters) {
      if (!frame.names.contains(parameter.name.text))
        assign(parameter.name.text, value_of(*parameter.fallback));
    }
    execute(function.body);
    frame_ = caller;
    return frame.result;
  }

  const syntax::Block& file_;
  const std::vector<Plane>& inputs_;
  std::size_t inputs_taken_ = 0;
  Grid grid_;
  Frame top_;
  Frame* frame_ = &top_;
  std::map<std::string, const syntax::Definition*> functions_;
  std::vector<std::string> outputs_;
};

}  // namespace
}  // namespace cellc::plain

namespace cellc {

std::vector<Plane> interpret(const std::string& program, const std::vector<Plane>& inputs) {
  Diagnostics diagnostics;
  const syntax::File file =
      syntax::parse(std::make_shared<SourceFile>(SourceFile{"plain.ca", program}), diagnostics);
  diagnostics.finish();
  return plain::Interpreter(file.statements, inputs).run();
}

}  // namespace cellc

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "runtime/support/diagnostic.hpp"

/// A rule file as it was written. No name is resolved and no type is known.
namespace cellc::syntax {

struct Word {
  std::string text;
  SourceSpan span;
};

// The forms of an expression. A comment lists the form's operands.

struct Name {
  std::string text;
};

struct Switch {
  bool on = false;
};

struct Integer {
  std::int64_t value = 0;
};

struct Decimal {
  double value = 0;
};

struct Text {
  std::string text;
};

struct Weights {
  std::vector<std::vector<double>> rows;
};

/// A word after '.' or in braces, the only places where compass words are directions.
struct Direction {
  std::string text;
  bool in_braces = false;
};

struct Coordinates {};    ///< dx, dy.
struct Neighbourhood {};  ///< Directions and coordinates.
struct Shift {};          ///< What is shifted, then directions and coordinates in turn.
struct Not {};            ///< One.
struct Negate {};         ///< One.
struct Sum {};            ///< Two or more; those that are subtracted are negated.
struct Product {};        ///< Two or more.
struct Conditional {};    ///< A condition and its value, any number of times, then the value otherwise.

/// Two or more.
enum class Connective { conjunction, parity, disjunction };

/// The integer, then each member, or both its ends if it is a range.
struct Membership {
  std::vector<bool> is_range;
};

/// Left, right.
struct Comparison {
  std::string relation;
};

/// The arguments.
struct Call {
  std::string function;
  std::vector<std::optional<Word>> labels;  ///< One for each argument.
};

struct Expression {
  std::variant<Name, Switch, Integer, Decimal, Text, Weights, Direction, Coordinates, Neighbourhood, Shift,
               Not, Negate, Sum, Product, Membership, Conditional, Connective, Comparison, Call>
      form;
  std::vector<Expression> operands;
  SourceSpan span;
};

struct Statement;
using Block = std::vector<Statement>;

struct Input {
  Word name;
  std::optional<Word> kind;
};

struct Inputs {
  std::vector<Input> inputs;
};

struct Assignment {
  std::vector<Word> names;
  std::vector<Expression> values;  ///< None in `output name`.
  bool is_output = false;
};

struct FixedPoint {
  Word name;
  Expression body;
  bool least = true;
};

struct Repeat {
  std::optional<Expression> passes;  ///< Nothing: until stable.
  Block body;
};

struct Parameter {
  Word name;
  std::optional<Expression> fallback;
};

struct Definition {
  Word name;
  std::vector<Parameter> parameters;
  Block body;  ///< For `def f(x) = e`, one `Return`.
};

struct Return {
  std::vector<Expression> values;
};

struct Param {
  Word name;
  Expression value;
};

struct Import {
  Word path;
};

struct BoundaryChoice {
  Word kind;
};

/// `key = value`, or `key(source) = value`.
struct Setting {
  Word key;
  std::optional<Expression> source;
  Expression value;
};

struct Layer {
  Word name;
  std::vector<Setting> settings;
};

/// One layer, or several that are coupled.
struct Layers {
  std::vector<Layer> layers;
};

struct Example {
  SourceSpan pictures;  ///< What stands between the braces.
};

struct Statement {
  std::variant<Inputs, Assignment, FixedPoint, Repeat, Definition, Return, Param, Import, BoundaryChoice,
               Layers, Example>
      form;
  SourceSpan span;
};

struct File {
  Block statements;  ///< Without those that could not be read.
  /// The names that unreadable statements may have set, so that their uses are not reported too.
  std::set<std::string> lost_names;
  bool is_whole = true;  ///< Every statement could be read.
};

}  // namespace cellc::syntax

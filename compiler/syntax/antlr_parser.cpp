// The only file that sees ANTLR.
#include <algorithm>
#include <unordered_map>

#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/syntax_error.hpp"
#include "compiler/syntax/tokens.hpp"
#include "runtime/support/text.hpp"

// These come last because they undefine EOF.
#include <CellLexer.h>
#include <CellParser.h>

namespace cellc::syntax {
namespace {

using Lexer = cellc_grammar::CellLexer;
using Grammar = cellc_grammar::CellParser;
using Context = antlr4::ParserRuleContext;
using Terminal = antlr4::tree::TerminalNode;

struct TokenClass {
  Token::Kind kind;
  std::size_t type;
  const char* description;
};

constexpr TokenClass token_classes[] = {
    {Token::Kind::name, Lexer::NAME, "a name"},
    {Token::Kind::integer, Lexer::INTEGER, "a number"},
    {Token::Kind::decimal, Lexer::DECIMAL, "a number"},
    {Token::Kind::string, Lexer::STRING, "a string in double quotes"},
    {Token::Kind::example, Lexer::EXAMPLE, "an example"},
    {Token::Kind::line_end, Lexer::LINE_END, "the end of the statement"},
    {Token::Kind::stray, Lexer::STRAY, ""},
    {Token::Kind::end, antlr4::Token::EOF, "the end of the file"},
};

std::vector<Token> lex(const std::string& text) {
  // With one character for each byte, places are byte offsets, and comments may be in any encoding.
  std::string ascii = text;
  for (char& byte : ascii) byte = static_cast<char>(std::min<unsigned char>(byte, 0x7F));
  antlr4::ANTLRInputStream input(ascii);
  Lexer lexer(&input);
  lexer.removeErrorListeners();

  std::vector<Token> tokens;
  while (tokens.empty() || tokens.back().kind != Token::Kind::end) {
    const std::unique_ptr<antlr4::Token> lexed = lexer.nextToken();
    Token token{Token::Kind::symbol};
    for (const TokenClass& known : token_classes) {
      if (known.type == lexed->getType()) token.kind = known.kind;
    }
    token.begin = static_cast<std::uint32_t>(lexed->getStartIndex());
    token.end = static_cast<std::uint32_t>(lexed->getStopIndex() + 1);
    token.text = std::string_view(text).substr(token.begin, token.end - token.begin);
    tokens.push_back(token);
  }
  return tokens;
}

/// The same tokens at the same indices, as the parser wants them.
std::vector<std::unique_ptr<antlr4::Token>> for_parser(const std::vector<Token>& tokens,
                                                       const antlr4::dfa::Vocabulary& vocabulary) {
  std::unordered_map<std::string, std::size_t> symbols;
  for (std::size_t type = 1; type <= vocabulary.getMaxTokenType(); ++type) {
    const std::string quoted = vocabulary.getLiteralName(type);
    if (!quoted.empty()) symbols[quoted.substr(1, quoted.size() - 2)] = type;
  }
  std::vector<std::unique_ptr<antlr4::Token>> converted;
  converted.reserve(tokens.size());
  for (const Token& token : tokens) {
    std::size_t type = token.kind == Token::Kind::symbol ? symbols.at(std::string(token.text)) : 0;
    for (const TokenClass& known : token_classes) {
      if (known.kind == token.kind) type = known.type;
    }
    converted.push_back(std::make_unique<antlr4::CommonToken>(type));
  }
  return converted;
}

std::string expectation(antlr4::Parser& parser, const antlr4::RecognitionException& error) {
  const std::vector<ssize_t> types = error.getExpectedTokens().toList();
  const std::size_t rule = error.getCtx()->getRuleIndex();
  if (rule == Grammar::RuleShift) return "a direction";
  if (types.size() == 1) {
    for (const TokenClass& known : token_classes) {
      if (known.type == static_cast<std::size_t>(types[0])) return known.description;
    }
    const std::string symbol = parser.getVocabulary().getLiteralName(types[0]);
    if (rule == Grammar::RuleNeighbourhood) return "a direction or [dx, dy]";
    return rule == Grammar::RuleBlock && symbol == "'}'" ? "a statement" : symbol;
  }
  switch (rule) {
    case Grammar::RuleStatement:
      return "a statement";
    case Grammar::RuleDefinition:
      return "'=' or '{'";
    case Grammar::RuleBoundary:
      return "'off', 'on', 'wrap' or 'copy'";
    case Grammar::RulePlace:
      return "a direction or [dx, dy]";
    case Grammar::RuleRow:
      return "a number";
    default:
      return "a value";
  }
}

/// Gives up on a statement at its first mistake, and goes on with the next. Guessing at missing tokens, as
/// ANTLR would, leads to errors that the user did not make.
class SkipStatement : public antlr4::DefaultErrorStrategy {
 public:
  SkipStatement(const std::vector<Token>& tokens, std::function<void(const Stumble&)> report)
      : tokens_(tokens), report_(std::move(report)) {}

  void sync(antlr4::Parser* /*parser*/) override {}

  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw antlr4::InputMismatchException(parser);
  }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    if (parser->getContext()->getRuleIndex() != Grammar::RuleStatement) return;
    const Stumble stumble{parser->getContext()->start->getTokenIndex(),
                          error.getOffendingToken()->getTokenIndex(), expectation(*parser, error)};
    report_(stumble);
    const std::size_t next = std::max(end_of_statement(tokens_, stumble.statement), stumble.token) + 1;
    parser->getTokenStream()->seek(std::min(next, tokens_.size() - 1));
  }

  void recover(antlr4::Parser* parser, std::exception_ptr error) override {
    if (parser->getContext()->getRuleIndex() != Grammar::RuleStatement) std::rethrow_exception(error);
  }

 private:
  const std::vector<Token>& tokens_;
  std::function<void(const Stumble&)> report_;
};

/// Copies ANTLR's contexts into the syntax tree, with one `build` for each rule of the grammar.
class TreeBuilder {
 public:
  TreeBuilder(const std::vector<Token>& tokens, const std::shared_ptr<const SourceFile>& source,
              Diagnostics& diagnostics)
      : tokens_(tokens), source_(source), diagnostics_(diagnostics) {}

  void append(Grammar::StatementContext* node, Block& block) {
    if (node->exception) return;
    const Token& first = token(node->start);
    block.push_back({form_of(node), {source_, first.begin, first.end}});
  }

 private:
  using StatementForm = decltype(Statement::form);
  using Form = decltype(Expression::form);

  const Token& token(antlr4::Token* lexed) const { return tokens_[lexed->getTokenIndex()]; }
  SourceSpan span(Context* node) const { return {source_, token(node->start).begin, token(node->stop).end}; }

  Word word(antlr4::Token* lexed) const { return word(token(lexed)); }

  Word word(const Token& found) const {
    const std::size_t quote = found.kind == Token::Kind::string ? 1 : 0;
    return {std::string(found.text.substr(quote, found.text.size() - 2 * quote)),
            {source_, found.begin, found.end}};
  }

  Word build(Terminal* node) const { return word(node->getSymbol()); }

  template <typename Node>
  auto build_all(const std::vector<Node*>& nodes) {
    std::vector<decltype(build(nodes[0]))> built;
    built.reserve(nodes.size());
    for (Node* node : nodes) built.push_back(build(node));
    return built;
  }

  template <typename Node>
  auto build_optional(Node* node) {
    return node != nullptr ? std::optional(build(node)) : std::nullopt;
  }

  StatementForm form_of(Grammar::StatementContext* node) {
    if (auto* it = node->assignment()) return Assignment{build_all(it->names()->NAME()), build(it->values())};
    if (auto* it = node->inputs()) return Inputs{build_all(it->input())};
    if (auto* it = node->outputs())
      return Assignment{build_all(it->names()->NAME()), build(it->values()), true};
    if (auto* it = node->fixedPoint()) {
      return FixedPoint{build(it->NAME()), build(it->expression()), token(it->start).is("grow")};
    }
    if (auto* it = node->repeat()) return Repeat{build_optional(it->expression()), build(it->block())};
    if (auto* it = node->definition()) return build(it);
    if (auto* it = node->result()) return Return{build(it->values())};
    if (auto* it = node->param()) return Param{build(it->NAME()), build(it->expression())};
    if (auto* it = node->importFile()) return Import{build(it->STRING())};
    if (auto* it = node->boundary()) return BoundaryChoice{word(it->stop)};
    if (auto* it = node->layer()) return Layers{{build(it)}};
    if (auto* it = node->coupled()) return Layers{build_all(it->layer())};
    const Token& example = token(node->start);
    return Example{{source_, example.begin + example.text.find('{') + 1, example.end - 1}};
  }

  Block build(Grammar::BlockContext* node) {
    Block block;
    for (Grammar::StatementContext* statement : node->statement()) append(statement, block);
    return block;
  }

  std::vector<Expression> build(Grammar::ValuesContext* node) {
    return node != nullptr ? build_all(node->expression()) : std::vector<Expression>();
  }

  Definition build(Grammar::DefinitionContext* node) {
    Definition definition{build(node->NAME()), build_all(node->parameter()), {}};
    if (node->block() != nullptr) definition.body = build(node->block());
    if (node->values() != nullptr)
      definition.body.push_back({Return{build(node->values())}, span(node->values())});
    return definition;
  }

  Input build(Grammar::InputContext* node) { return {build(node->NAME(0)), build_optional(node->NAME(1))}; }
  Layer build(Grammar::LayerContext* node) { return {build(node->NAME()), build_all(node->setting())}; }

  Parameter build(Grammar::ParameterContext* node) {
    return {build(node->NAME()), build_optional(node->expression())};
  }

  Setting build(Grammar::SettingContext* node) {
    return {build(node->NAME()), build_optional(node->source), build(node->value)};
  }

  /// A chain of one is just its operand.
  Expression chain(Form form, std::vector<Expression> operands, Context* node) {
    if (operands.size() == 1) return std::move(operands[0]);
    return {std::move(form), std::move(operands), span(node)};
  }

  static Expression wrap(Form form, Expression operand, const SourceSpan& whole) {
    Expression wrapped{std::move(form), {}, whole};
    wrapped.operands.push_back(std::move(operand));
    return wrapped;
  }

  /// Pairs of `not` or '-' cancel. One pair stays, since it still asks for a type.
  Expression prefixed(const Form& form, Expression operand, Context* node, Context* rest) {
    const std::size_t count = rest->start->getTokenIndex() - node->start->getTokenIndex();
    if (count > 0 && count % 2 == 0) operand = wrap(form, std::move(operand), span(node));
    return count > 0 ? wrap(form, std::move(operand), span(node)) : std::move(operand);
  }

  Expression build(Grammar::ExpressionContext* node) {
    std::vector<Expression> operands = build_all(node->expression());
    operands.push_back(build(node->disjunction()));
    return chain(Conditional{}, std::move(operands), node);
  }

  Expression build(Grammar::DisjunctionContext* node) {
    return chain(Connective::disjunction, build_all(node->parity()), node);
  }

  Expression build(Grammar::ParityContext* node) {
    return chain(Connective::parity, build_all(node->conjunction()), node);
  }

  Expression build(Grammar::ConjunctionContext* node) {
    return chain(Connective::conjunction, build_all(node->negation()), node);
  }

  Expression build(Grammar::NegationContext* node) {
    return prefixed(Not{}, build(node->comparison()), node, node->comparison());
  }

  Expression build(Grammar::ComparisonContext* node) {
    std::vector<Expression> operands = build_all(node->sum());
    if (node->relation != nullptr)
      return {Comparison{word(node->relation).text}, std::move(operands), span(node)};
    if (node->members() == nullptr) return std::move(operands[0]);
    Membership membership;
    const auto add_member = [&](const std::vector<Grammar::SumContext*>& ends) {
      for (Grammar::SumContext* end : ends) operands.push_back(build(end));
      if (!ends.empty()) membership.is_range.push_back(ends.size() == 2);
    };
    add_member(node->members()->sum());
    for (Grammar::MemberContext* member : node->members()->member()) add_member(member->sum());
    return {std::move(membership), std::move(operands), span(node)};
  }

  Expression build(Grammar::SumContext* node) {
    std::vector<Expression> terms;
    for (Grammar::ProductContext* term : node->product()) {
      const bool subtracted = !terms.empty() && tokens_[term->start->getTokenIndex() - 1].is("-");
      terms.push_back(subtracted ? wrap(Negate{}, build(term), span(term)) : build(term));
    }
    return chain(Sum{}, std::move(terms), node);
  }

  Expression build(Grammar::ProductContext* node) {
    return chain(Product{}, build_all(node->factor()), node);
  }

  Expression build(Grammar::FactorContext* node) {
    std::vector<Expression> operands;
    operands.push_back(build(node->primary()));
    for (Grammar::ShiftContext* shift : node->shift()) operands.push_back(place(shift, false));
    Expression shifted = chain(Shift{}, std::move(operands), node);
    if (node->stop != node->primary()->stop) shifted.span.begin = token(node->primary()->start).begin;
    return prefixed(Negate{}, std::move(shifted), node, node->primary());
  }

  template <typename Node>
  Expression place(Node* node, bool in_braces) {
    if (node->NAME() == nullptr)
      return {Coordinates{}, build_all(node->coordinates()->expression()), span(node)};
    Word direction = build(node->NAME());
    return {Direction{std::move(direction.text), in_braces}, {}, direction.span};
  }

  Expression build(Grammar::PlaceContext* node) { return place(node, true); }

  Expression build(Grammar::PrimaryContext* node) {
    if (node->children.size() == 1 && node->start == node->stop)
      return {literal(node->start), {}, span(node)};
    if (auto* it = node->expression()) return build(it);
    if (auto* it = node->neighbourhood()) return {Neighbourhood{}, build_all(it->place()), span(node)};
    if (auto* it = node->matrix()) return {Weights{build_all(it->row())}, {}, span(node)};
    Call call{word(node->start).text, {}};
    std::vector<Expression> arguments;
    for (Grammar::ArgumentContext* argument : node->arguments()->argument()) {
      call.labels.push_back(build_optional(argument->NAME()));
      arguments.push_back(build(argument->expression()));
    }
    return {std::move(call), std::move(arguments), span(node)};
  }

  std::vector<double> build(Grammar::RowContext* node) {
    std::vector<double> row;
    for (std::size_t at = node->start->getTokenIndex(); at <= node->stop->getTokenIndex(); ++at) {
      if (tokens_[at].kind == Token::Kind::symbol) continue;
      row.push_back((tokens_[at - 1].is("-") ? -1 : 1) * number(parse_number, word(tokens_[at])));
    }
    return row;
  }

  template <typename Number>
  Number number(std::optional<Number> (*parse_text)(std::string_view), const Word& digits) {
    const std::optional<Number> value = parse_text(digits.text);
    if (!value) diagnostics_.error(digits.span, "this number is out of range");
    return value.value_or(1);
  }

  Form literal(antlr4::Token* lexed) {
    Word found = word(lexed);
    switch (token(lexed).kind) {
      case Token::Kind::name:
        return Name{std::move(found.text)};
      case Token::Kind::string:
        return Text{std::move(found.text)};
      case Token::Kind::integer:
        return Integer{number(parse_integer, found)};
      case Token::Kind::decimal:
        return Decimal{number(parse_number, found)};
      default:
        return Switch{found.text == "on"};
    }
  }

  const std::vector<Token>& tokens_;
  const std::shared_ptr<const SourceFile>& source_;
  Diagnostics& diagnostics_;
};

}  // namespace

File parse(const std::shared_ptr<const SourceFile>& source, Diagnostics& diagnostics) {
  const std::vector<Token> tokens = arrange_tokens(lex(source->text), source, diagnostics);
  Grammar parser(nullptr);
  antlr4::ListTokenSource token_source(for_parser(tokens, parser.getVocabulary()));
  antlr4::CommonTokenStream stream(&token_source);
  stream.fill();
  parser.setTokenStream(&stream);
  parser.removeErrorListeners();
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);

  File file;
  parser.setErrorHandler(std::make_shared<SkipStatement>(tokens, [&](const Stumble& stumble) {
    diagnostics.add(explain_stumble(stumble, tokens, source));
    add_lost_names(stumble, tokens, file.lost_names);
    file.is_whole = false;
  }));

  // One statement at a time, so that ANTLR's bulky tree never holds more than one.
  TreeBuilder builder(tokens, source, diagnostics);
  while (stream.LA(1) != antlr4::Token::EOF) {
    builder.append(parser.statement(), file.statements);
    parser.getTreeTracker().reset();
  }
  return file;
}

}  // namespace cellc::syntax

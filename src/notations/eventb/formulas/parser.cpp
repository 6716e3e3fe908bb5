#include "notations/eventb/formulas/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "notations/eventb/formulas/operators.hpp"
#include "notations/eventb/formulas/tokens.hpp"
#include "support/nesting.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

constexpr int deepest_brackets = 200;
constexpr int deepest_tree = 1000;

Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

bool is_infix(const FormulaToken& token) {
  const Level level = operator_of(token.op).level;
  return token.kind == FormulaToken::Kind::operation && level >= Level::implication && level <= Level::power &&
         level != Level::negation && level != Level::binder;
}

void require_sort(const Formula& formula, bool predicate) {
  if (is_predicate(formula->op) == predicate) return;
  const std::string text = quoted_text(to_text(formula));
  if (predicate) {
    throw FormulaError{formula->offset, text + " is an expression, where a predicate is needed",
                       "compare it with something, as in x = TRUE"};
  }
  throw FormulaError{formula->offset, text + " is a predicate, where an expression is needed",
                     "bool(P) is the value of a predicate"};
}

Type type_written(const Formula& formula) {
  const Node& node = *formula;
  switch (node.op) {
    case Op::integers: return Type::integer();
    case Op::booleans: return Type::boolean();
    case Op::identifier: return Type::carrier(node.name);
    case Op::power_set: return Type::set_of(type_written(node[0]));
    case Op::product: return Type::pair_of(type_written(node[0]), type_written(node[1]));
    case Op::relations: return Type::relation(type_written(node[0]), type_written(node[1]));
    default:
      throw FormulaError{node.offset, quoted_text(to_text(formula)) + " is not a type",
                         "use ℤ, BOOL, carrier sets, ℙ and ×"};
  }
}

// Precedence climbing over predicates and expressions at once, since a bracket may open either.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, const Scope& scope) : tokens_(formula_tokens(text, scope)) {}

  Formula whole() {
    Formula formula = parse(Level::quantifier);
    expect_end();
    return formula;
  }

  Assignment assignment() {
    Assignment result;
    const std::uint32_t start = peek().offset;
    for (bool more = true; more; more = accept(",")) result.targets.push_back({name("a variable")});
    if (result.targets.size() == 1 && accept("(")) {
      result.is_pointwise = true;
      result.values = {changed_at_a_point(build({Op::identifier, {}, result.targets[0].name, {}, {}, start}))};
    } else if (accept(":∣")) {
      result.kind = Assignment::Kind::becomes_such_that;
      result.values = {parse(Level::quantifier)};
    } else {
      if (accept(":∈")) {
        result.kind = Assignment::Kind::becomes_member;
      } else if (!accept("≔")) {
        fail("≔, :∈ or :∣", "in ASCII these are :=, :: and :|");
      }
      result.values = list();
      if (result.kind == Assignment::Kind::becomes_member && result.targets.size() > 1)
        throw FormulaError{start, ":∈ assigns one variable", "use :∣ for several"};
      if (result.values.size() != result.targets.size())
        throw FormulaError{start, "the numbers of variables and of values differ"};
    }
    expect_end();
    for (const Formula& value : result.values) require_sort(value, result.kind == Assignment::Kind::becomes_such_that);
    return result;
  }

 private:
  [[nodiscard]] const FormulaToken& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    ++next_;
    return true;
  }

  [[noreturn]] void fail(std::string_view wanted, const std::string& way_out = {}) const {
    const std::string found =
        peek().kind == FormulaToken::Kind::end ? "the formula ends" : "found " + quoted_text(peek().text);
    throw FormulaError{peek().offset, fmt::format("expected {}, but {}", wanted, found), way_out};
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("'{}'", text));
  }

  void expect_end() const {
    if (peek().kind != FormulaToken::Kind::end) fail("an operator or the end of the formula");
  }

  std::string name(std::string_view wanted) {
    if (peek().kind != FormulaToken::Kind::name) fail(wanted);
    return tokens_[next_++].text;
  }

  Formula build(Node node) {
    int depth = 0;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      require_sort(node[i], operand_pattern(node.op, i) == ".");
      depth = std::max(depth, depths_[node[i].get()]);
    }
    if (depth >= deepest_tree)
      throw FormulaError{node.offset, fmt::format("the formula is more than {} operators deep", deepest_tree),
                         "split it"};
    Formula formula = std::make_shared<Node>(std::move(node));
    depths_[formula.get()] = depth + 1;
    return formula;
  }

  Formula build(Op op, std::vector<Formula> operands, std::uint32_t offset) {
    return build({op, {}, {}, std::move(operands), {}, offset});
  }

  Formula changed_at_a_point(const Formula& function) {
    const Formula point = parse(Level::quantifier);
    expect(")");
    expect("≔");
    const Formula pair = build(Op::maplet, {point, parse(Level::quantifier)}, point->offset);
    return build(Op::overriding, {function, build(Op::extension, {pair}, point->offset)}, function->offset);
  }

  std::vector<Formula> list() {
    std::vector<Formula> items;
    for (bool more = true; more; more = accept(",")) items.push_back(parse(Level::quantifier));
    return items;
  }

  Formula parse(Level loosest) {
    const Nesting nesting(nesting_, deepest_brackets,
                          [&] { throw FormulaError{peek().offset, nested_past(deepest_brackets), "split it"}; });
    Formula left = prefixed(loosest);
    const FormulaToken* previous = nullptr;
    while (is_infix(peek()) && operator_of(peek().op).level >= loosest) {
      const FormulaToken& token = tokens_[next_++];
      const Level level = operator_of(token.op).level;
      if (previous != nullptr && operator_of(previous->op).level == level && !can_follow(previous->op, token.op) &&
          (previous->op != Op::set_difference || token.op != Op::set_difference)) {
        throw FormulaError{
            token.offset, fmt::format("'{}' cannot follow '{}' without brackets", token.text, previous->text),
            level == Level::relation ? "join two comparisons with ∧" : "add them to say which comes first"};
      }
      std::vector<Formula> operands{left, parse(tighter(level))};
      while (level == Level::junction && accept(token.text)) operands.push_back(parse(tighter(level)));
      left = build(token.op, std::move(operands), left->offset);
      previous = &token;
    }
    return left;
  }

  Formula prefixed(Level loosest) {
    const FormulaToken& token = peek();
    if (accept("¬")) return build(Op::negation, {parse(Level::negation)}, token.offset);
    if (accept("−")) return build(Op::minus, {parse(std::max(loosest, Level::product))}, token.offset);
    if (accept("∀") || accept("∃")) {
      std::vector<Symbol> bound = declarations();
      return build({token.op, {}, {}, {parse(Level::quantifier)}, std::move(bound), token.offset});
    }
    if (accept("λ")) return lambda(token.offset);
    if (accept("⋃") || accept("⋂")) {
      return declares() ? explicit_binder(token.op, token.offset)
                        : implicit_binder(token.op, parse(Level::maplet), token.offset);
    }
    return postfixed(primary());
  }

  Formula postfixed(Formula formula) {
    while (true) {
      const std::uint32_t start = formula->offset;
      if (accept("∼")) {
        formula = build(Op::converse, {formula}, start);
      } else if (accept("(")) {
        formula = build(Op::apply, {formula, parse(Level::quantifier)}, start);
        if (peek().text == ",") {
          throw FormulaError{peek().offset, "a function takes one argument",
                             "write f(x ↦ y); if this is an operator of the Theory plug-in, those are not supported"};
        }
        expect(")");
      } else if (accept("[")) {
        formula = build(Op::image, {formula, parse(Level::quantifier)}, start);
        expect("]");
      } else {
        return formula;
      }
    }
  }

  Formula primary() {
    const FormulaToken& token = peek();
    if (accept("(")) {
      Formula inner = parse(Level::quantifier);
      expect(")");
      return inner;
    }
    if (accept("{"))
      return accept("}") ? typed_atom({Op::empty_set, {}, {}, {}, {}, token.offset}) : braces(token.offset);
    const Level level = operator_of(token.op).level;
    if (token.kind == FormulaToken::Kind::mark || token.kind == FormulaToken::Kind::end || level < Level::call)
      fail("an expression or a predicate");
    ++next_;
    if (level == Level::atom)
      return typed_atom(
          {token.op, {}, token.kind == FormulaToken::Kind::operation ? "" : token.text, {}, {}, token.offset});
    expect("(");
    std::vector<Formula> operands = token.op == Op::partition ? list() : std::vector{parse(Level::quantifier)};
    expect(")");
    return build(token.op, std::move(operands), token.offset);
  }

  Type annotation() { return accept("⦂") ? type_written(parse(Level::arrow)) : Type(); }

  Formula typed_atom(Node node) {
    if (!is_predicate(node.op)) node.type = annotation();
    return build(std::move(node));
  }

  Formula braces(std::uint32_t start) {
    Formula set;
    if (declares()) {
      set = explicit_binder(Op::comprehension, start);
    } else {
      std::vector<Formula> items = list();
      set = items.size() == 1 && peek().text == "∣" ? implicit_binder(Op::comprehension, items[0], start)
                                                    : build(Op::extension, std::move(items), start);
    }
    expect("}");
    return set;
  }

  // Whether a list of bound identifiers and its dot come next.
  bool declares() {
    const std::size_t start = next_;
    while (peek().kind == FormulaToken::Kind::name) {
      ++next_;
      annotation();
      if (!accept(",")) break;
    }
    const bool found = next_ > start && peek().text == "·";
    next_ = start;
    return found;
  }

  static void declare(Symbol symbol, std::uint32_t offset, std::vector<Symbol>& bound) {
    if (std::ranges::count(bound, symbol.name, &Symbol::name) > 0)
      throw FormulaError{offset, quoted_text(symbol.name) + " is bound twice", "rename one"};
    bound.push_back(std::move(symbol));
  }

  std::vector<Symbol> declarations() {
    std::vector<Symbol> bound;
    for (bool more = true; more; more = accept(",")) {
      const std::uint32_t offset = peek().offset;
      declare({name("an identifier to bind"), annotation()}, offset, bound);
    }
    expect("·");
    return bound;
  }

  Formula explicit_binder(Op op, std::uint32_t start) {
    std::vector<Symbol> bound = declarations();
    const Formula predicate = parse(Level::quantifier);
    expect("∣");
    return build({op, {}, {}, {predicate, parse(Level::maplet)}, std::move(bound), start});
  }

  Formula implicit_binder(Op op, const Formula& expression, std::uint32_t start) {
    expect("∣");
    require_sort(expression, false);
    std::vector<Symbol> bound = free_identifiers(expression);
    if (bound.empty())
      throw FormulaError{start, "the expression before ∣ has no identifier to bind", "write {x·P ∣ E}"};
    return build({op, {}, {}, {parse(Level::quantifier), expression}, std::move(bound), start});
  }

  Formula lambda(std::uint32_t start) {
    const Formula pattern = parse(Level::maplet);
    std::vector<Symbol> bound;
    for_each_node(pattern, [&](const Formula& part) {
      if (part->op == Op::identifier) {
        declare({part->name, part->type}, part->offset, bound);
      } else if (part->op != Op::maplet) {
        throw FormulaError{part->offset, "λ binds identifiers, joined by ↦"};
      }
    });
    expect("·");
    const Formula predicate = parse(Level::quantifier);
    expect("∣");
    const Formula pair = build(Op::maplet, {pattern, parse(Level::maplet)}, start);
    return build({Op::lambda, {}, {}, {predicate, pair}, std::move(bound), start});
  }

  std::vector<FormulaToken> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
  std::unordered_map<const Node*, int> depths_;
};

}  // namespace

Formula parse_formula(std::string_view text, const Scope& scope) { return FormulaParser(text, scope).whole(); }

Formula parse_predicate(std::string_view text, const Scope& scope) {
  Formula formula = parse_formula(text, scope);
  require_sort(formula, true);
  return formula;
}

Formula parse_expression(std::string_view text, const Scope& scope) {
  Formula formula = parse_formula(text, scope);
  require_sort(formula, false);
  return formula;
}

Assignment parse_assignment(std::string_view text, const Scope& scope) {
  return FormulaParser(text, scope).assignment();
}

}  // namespace hanrei::eventb

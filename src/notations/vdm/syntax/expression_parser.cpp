#include <charconv>
#include <unordered_map>

#include "notations/vdm/syntax/parser.hpp"

namespace hanrei::vdm {
namespace {

// How tightly operators bind, from the loosest.
enum Level : std::uint8_t {
  equivalence = 1,
  implication,
  disjunction,
  conjunction,
  relation,
  sum,
  product,
  inversion,
  domain,
  codomain
};

std::optional<Kind> unary_operator(std::string_view text) {
  static const std::unordered_map<std::string_view, Kind> operators{
      {"+", Kind::plus},          {"-", Kind::minus},   {"abs", Kind::abs},         {"floor", Kind::floor},
      {"not", Kind::logical_not}, {"card", Kind::card}, {"power", Kind::power},     {"dunion", Kind::dunion},
      {"dinter", Kind::dinter},   {"hd", Kind::hd},     {"tl", Kind::tl},           {"len", Kind::len},
      {"elems", Kind::elems},     {"inds", Kind::inds}, {"reverse", Kind::reverse}, {"conc", Kind::conc},
      {"dom", Kind::dom},         {"rng", Kind::rng},   {"merge", Kind::merge},     {"inverse", Kind::inverse}};
  const auto found = operators.find(text);
  return found == operators.end() ? std::nullopt : std::optional(found->second);
}

std::string decimal_digits(std::string_view literal) {
  if (literal.size() < 3 || (literal[1] != 'x' && literal[1] != 'X'))
    return std::string(literal.substr(std::min(literal.find_first_not_of('0'), literal.size() - 1)));
  std::uint64_t number = 0;
  const auto read = std::from_chars(&literal[2], std::to_address(literal.end()), number, 16);
  return read.ec == std::errc() ? std::to_string(number) : "";
}

}  // namespace

std::optional<std::pair<Kind, int>> Parser::binary_operator() {
  static const std::unordered_map<std::string_view, std::pair<Kind, int>> operators{
      {"<=>", {Kind::equivalent, equivalence}},
      {"=>", {Kind::implies, implication}},
      {"or", {Kind::logical_or, disjunction}},
      {"and", {Kind::logical_and, conjunction}},
      {"<", {Kind::less, relation}},
      {"<=", {Kind::less_equal, relation}},
      {">", {Kind::greater, relation}},
      {">=", {Kind::greater_equal, relation}},
      {"=", {Kind::equal, relation}},
      {"<>", {Kind::not_equal, relation}},
      {"subset", {Kind::subset, relation}},
      {"psubset", {Kind::psubset, relation}},
      {"+", {Kind::add, sum}},
      {"-", {Kind::subtract, sum}},
      {"union", {Kind::set_union, sum}},
      {"\\", {Kind::difference, sum}},
      {"munion", {Kind::munion, sum}},
      {"++", {Kind::override, sum}},
      {"^", {Kind::concatenate, sum}},
      {"*", {Kind::multiply, product}},
      {"/", {Kind::divide, product}},
      {"rem", {Kind::rem, product}},
      {"mod", {Kind::mod, product}},
      {"div", {Kind::div, product}},
      {"inter", {Kind::inter, product}},
      {"<:", {Kind::domain_to, domain}},
      {"<-:", {Kind::domain_by, domain}},
      {":>", {Kind::range_to, codomain}},
      {":->", {Kind::range_by, codomain}}};
  if (at("in") && at("set", 1)) return std::pair(Kind::in_set, relation);
  if (at("not") && at("in", 1) && at("set", 2)) return std::pair(Kind::not_in_set, relation);
  const auto found = operators.find(peek().text);
  return found == operators.end() ? std::nullopt : std::optional(found->second);
}

Node* Parser::expression(int level) {
  const Nesting nesting = deeper();
  Node* left = unary();
  for (auto found = binary_operator(); found && found->second >= level; found = binary_operator()) {
    const auto [kind, own] = *found;
    left = open_after(kind, left);
    next_ += kind == Kind::not_in_set ? 3 : (kind == Kind::in_set ? 2 : 1);
    const bool groups_right = own == implication || own == relation || own == domain;
    left->parts.push_back(expression(groups_right ? own : own + 1));
    close(left);
  }
  return left;
}

Node* Parser::unary() {
  const std::optional<Kind> kind = peek().kind == TokenKind::symbol ? unary_operator(peek().text) : std::nullopt;
  if (kind) {
    const Nesting nesting = deeper();
    Node* node = open(*kind);
    take();
    node->parts = {kind == Kind::logical_not ? expression(relation)
                                             : (kind == Kind::inverse ? expression(inversion) : unary())};
    return close(node);
  }
  Node* left = application();
  if (!at("comp") && !at("**")) return left;
  const Nesting nesting = deeper();
  Node* node = open_after(at("comp") ? Kind::compose : Kind::iterate, left);
  take();
  node->parts.push_back(unary());
  return close(node);
}

Node* Parser::application() {
  Node* node = primary();
  while (true) {
    if (at("(")) {
      node = open_after(Kind::apply, node);
      node->position = node->parts[0]->position;
      arguments(node);
    } else if (at("[") && (node->kind == Kind::name || node->kind == Kind::field)) {
      node = open_after(Kind::instantiate, node);
      node->position = node->parts[0]->position;
      take();
      do {
        node->types.push_back(type());
      } while (accept(","));
      expect("]");
    } else if (accept(".#")) {
      node = open_after(Kind::select, node);
      node->number = small_number();
    } else if (accept(".")) {
      Node* field = name_node();
      field->kind = Kind::field;
      field->begin = node->begin;
      field->parts = {node};
      node = field;
    } else {
      return node;
    }
    close(node);
  }
}

void Parser::arguments(Node* node) {
  expect("(");
  if (accept(")")) return;
  node->parts.push_back(expression());
  if (node->kind == Kind::apply && accept(",", "...")) {
    node->kind = Kind::subsequence;
    expect(",");
    node->parts.push_back(expression());
  } else {
    while (accept(",")) node->parts.push_back(expression());
  }
  expect(")");
}

void Parser::expressions_until(std::string_view closer, Node* node) {
  while (accept(",")) node->parts.push_back(expression());
  expect(closer);
}

bool Parser::at_expression() const {
  if (peek().kind != TokenKind::symbol) return peek().kind != TokenKind::end;
  return unary_operator(peek().text) ||
         at_any(
             {"(",        "[",   "{",   "#",         "true",          "false",     "nil",          "undefined", "self",
              "threadid", "let", "def", "if",        "cases",         "forall",    "exists",       "exists1",   "iota",
              "lambda",   "mu",  "new", "isofclass", "isofbaseclass", "sameclass", "samebaseclass"});
}

Node* Parser::primary() {
  if (peek().kind == TokenKind::name) return named_expression();
  if (Node* node = literal()) return node;
  if (at("(")) {
    const int begin = take().begin;
    Node* node = expression();
    expect(")");
    node->bracketed = true;
    node->begin = begin;
    return close(node);
  }
  if (at("{")) return braces();
  if (at("[")) return brackets();
  if (at("let") || at("def")) return let(Body::expression);
  if (at("if")) return conditional(Body::expression);
  if (at("cases")) return cases(Body::expression);
  if (at("#")) return history();
  if (Node* node = unfinished_body()) return node;
  return keyword_expression();
}

Node* Parser::literal() {
  const std::string_view text = peek().text;
  const auto made = [&](Kind kind, std::string value) {
    Node* node = open(kind);
    node->text = std::move(value);
    take();
    return close(node);
  };
  switch (peek().kind) {
    case TokenKind::integer:
      if (decimal_digits(text).empty()) throw unexpected("a hexadecimal number of at most 16 digits");
      return made(Kind::integer, decimal_digits(text));
    case TokenKind::real: return made(Kind::real, std::string(text));
    case TokenKind::character: return made(Kind::character, unescaped(text));
    case TokenKind::string: return made(Kind::string, unescaped(text));
    case TokenKind::quote: return made(Kind::quote, std::string(text.substr(1, text.size() - 2)));
    default: break;
  }
  if (at("true") || at("false")) return made(Kind::boolean, std::string(text));
  return at("nil") ? made(Kind::nil, "") : nullptr;
}

Node* Parser::name_node() {
  if (peek().kind != TokenKind::name) throw unexpected("a name");
  Node* node = open(Kind::name);
  std::string_view text = take().text;
  if (const std::size_t tick = text.find('`'); tick != std::string_view::npos) {
    node->qualifier = text.substr(0, tick);
    text.remove_prefix(tick + 1);
  }
  node->text = text.empty() ? node->qualifier : text;  // A`(x) calls a constructor
  return close(node);
}

Node* Parser::named_expression() {
  const Token& token = peek();
  const std::string_view text = token.text;
  if (!at("(", 1) || !(text.starts_with("mk_") || text.starts_with("is_") || text == "narrow_" || text == "pre_")) {
    Node* node = name_node();
    if (accept("~")) node->kind = Kind::old_name;
    return close(node);
  }
  Node* node = open(text == "narrow_" ? Kind::narrow : Kind::is_type);
  if (text == "is_" || text == "narrow_") {
    next_ += 2;
    node->parts = {expression()};
    expect(",");
    node->types = {type()};
    expect(")");
    return close(node);
  }
  take();
  if (text == "mk_" || text == "pre_" || text == "mk_token") {
    node->kind = text == "mk_" ? Kind::tuple : (text == "pre_" ? Kind::precondition_of : Kind::token);
  } else {
    if (text.starts_with("mk_")) node->kind = Kind::record;
    node->types = {type_named(text.substr(3), token.position)};
  }
  arguments(node);
  const std::size_t count = node->parts.size();
  if ((node->kind == Kind::tuple && count < 2) || (node->kind == Kind::precondition_of && count == 0))
    throw InputError(spec_.place(token.position), std::string(text) + " needs more arguments");
  if ((node->kind == Kind::token || node->kind == Kind::is_type) && count != 1)
    throw InputError(spec_.place(token.position), std::string(text) + " takes one argument");
  return close(node);
}

Node* Parser::keyword_expression() {
  static const std::unordered_map<std::string_view, Kind> binders{{"forall", Kind::forall},
                                                                  {"exists", Kind::exists},
                                                                  {"exists1", Kind::exists1},
                                                                  {"iota", Kind::iota},
                                                                  {"lambda", Kind::lambda}};
  if (const auto binder = binders.find(peek().text); binder != binders.end()) {
    Node* node = open(binder->second);
    take();
    if (node->kind != Kind::lambda || !at("&")) node->binds = binds();
    expect("&", "after the binds");
    node->parts = {expression()};
    return close(node);
  }
  if (at_any({"undefined", "self", "threadid"})) {
    Node* node = open(at("self") ? Kind::self : (at("threadid") ? Kind::thread_id : Kind::undefined));
    take();
    return close(node);
  }
  if (!at("mu")) return class_expression();
  Node* node = open(Kind::mu);
  take();
  expect("(");
  node->parts = {expression()};
  while (accept(",")) {
    node->labels.push_back(name("the name of a field"));
    expect("|->");
    node->parts.push_back(expression());
  }
  expect(")");
  return close(node);
}

Node* Parser::class_expression() {
  Node* node = open(Kind::create);
  if (accept("new")) {
    node->types = {class_name()};
    arguments(node);
    return close(node);
  }
  if (at("isofclass") || at("isofbaseclass")) {
    node->kind = take().text == "isofclass" ? Kind::is_of_class : Kind::is_of_base_class;
    expect("(");
    node->types = {class_name()};
  } else if (at("sameclass") || at("samebaseclass")) {
    node->kind = take().text == "sameclass" ? Kind::same_class : Kind::same_base_class;
    expect("(");
    node->parts = {expression()};
  } else {
    throw unexpected("an expression");
  }
  expect(",");
  node->parts.push_back(expression());
  expect(")");
  return close(node);
}

Node* Parser::history() {
  Node* node = open(Kind::history);
  take();
  if (!at_any({"act", "fin", "req", "active", "waiting"})) throw unexpected("act, fin, req, active or waiting");
  node->text = take().text;
  expect("(");
  do {
    node->labels.push_back(name_node()->text);
  } while (accept(","));
  expect(")");
  return close(node);
}

Node* Parser::comprehension(Node* node, Kind kind, std::string_view closer) {
  node->kind = kind;
  node->binds = kind == Kind::sequence_comprehension ? std::vector{bind()} : binds();
  node->parts.push_back(accept("&") ? expression() : nullptr);
  expect(closer);
  return close(node);
}

Node* Parser::braces() {
  Node* node = open(Kind::set);
  take();
  if (accept("|->", "}")) node->kind = Kind::map;
  if (node->kind == Kind::map || accept("}")) return close(node);
  node->parts = {expression()};
  if (accept("|")) return comprehension(node, Kind::set_comprehension, "}");
  if (accept("|->")) {
    node->kind = Kind::map;
    node->parts.push_back(expression());
    if (accept("|")) return comprehension(node, Kind::map_comprehension, "}");
    while (accept(",")) {
      node->parts.push_back(expression());
      expect("|->");
      node->parts.push_back(expression());
    }
    expect("}");
  } else if (accept(",", "...")) {
    node->kind = Kind::range;
    expect(",");
    node->parts.push_back(expression());
    expect("}");
  } else {
    expressions_until("}", node);
  }
  return close(node);
}

Node* Parser::brackets() {
  Node* node = open(Kind::sequence);
  take();
  if (accept("]")) return close(node);
  node->parts = {expression()};
  if (accept("|")) return comprehension(node, Kind::sequence_comprehension, "]");
  expressions_until("]", node);
  return close(node);
}

// `def p in set s = e` is `def p = let $e = e in iota $x in set s & $x = $e`.
Definition* Parser::equals_definition() {
  Pattern* bound = pattern();
  if (!at("in")) return value_definition(bound);
  Bind among{.kind = at("set", 1) ? BindKind::set : BindKind::sequence};
  if (!accept("in", "set") && !accept("in", "seq")) throw unexpected("'='");
  among.source = expression(sum);
  Definition* definition = value_definition(bound);
  const Position position = bound->position;
  const auto variable = [&](const char* name) {
    Pattern* made = spec_.make_pattern(PatternKind::name, position);
    Node* use = spec_.make_node(Kind::name, position);
    use->text = made->name = name;
    return std::pair(made, use);
  };
  const auto [value, value_use] = variable("$e");
  const auto [element, element_use] = variable("$x");
  among.patterns = {element};
  Node* search =
      spec_.make_node(Kind::iota, position, {spec_.make_node(Kind::equal, position, {element_use, value_use})});
  search->binds = {among};
  Node* outer = spec_.make_node(Kind::let, position, {search});
  outer->definitions = {spec_.make_definition(DefinitionKind::value, position, "", class_)};
  outer->definitions[0]->pattern = value;
  outer->definitions[0]->body = definition->body;
  outer->height = std::max(definition->body->height, among.source->height) + 2;
  definition->body = outer;
  return definition;
}

}  // namespace hanrei::vdm

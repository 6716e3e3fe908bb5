#include "notations/csp/syntax/expression_parser.hpp"

#include <algorithm>
#include <array>

#include "support/nesting.hpp"
#include "support/text.hpp"
#include "values/value.hpp"

namespace hanrei::csp {
namespace {

constexpr std::size_t deepest_nesting = 10'000;

struct Infix {
  std::string_view mark;
  Op op;
  Binding binding;
  std::string_view close;  // if a set of events comes first
};

constexpr std::array value_operators{Infix{"@@", Op::both, Binding::both},
                                     Infix{".", Op::dot, Binding::dot},
                                     Infix{"or", Op::disjunction, Binding::disjunction},
                                     Infix{"and", Op::conjunction, Binding::conjunction},
                                     Infix{"==", Op::equal, Binding::comparison},
                                     Infix{"!=", Op::unequal, Binding::comparison},
                                     Infix{"<", Op::less, Binding::comparison},
                                     Infix{"<=", Op::at_most, Binding::comparison},
                                     Infix{">", Op::greater, Binding::comparison},
                                     Infix{">=", Op::at_least, Binding::comparison},
                                     Infix{"+", Op::add, Binding::sum},
                                     Infix{"-", Op::subtract, Binding::sum},
                                     Infix{"*", Op::multiply, Binding::product},
                                     Infix{"/", Op::divide, Binding::product},
                                     Infix{"%", Op::modulo, Binding::product},
                                     Infix{"^", Op::concatenate, Binding::concatenation}};

constexpr std::array process_operators{Infix{"\\", Op::hide, Binding::hiding},
                                       Infix{"|\\", Op::project, Binding::hiding},
                                       Infix{"|||", Op::parallel, Binding::interleaving},
                                       Infix{"|~|", Op::internal, Binding::internal},
                                       Infix{"[]", Op::external, Binding::external},
                                       Infix{"[+", Op::external, Binding::external, "+]"},
                                       Infix{"/\\", Op::interrupt, Binding::interrupt},
                                       Infix{"/+", Op::interrupt, Binding::interrupt, "+\\"},
                                       Infix{"[>", Op::timeout, Binding::timeout},
                                       Infix{";", Op::sequential, Binding::sequential}};

const Infix* infix_at(const Tokens& tokens, std::span<const Infix> operators) {
  const auto found = std::ranges::find_if(operators, [&](const Infix& infix) { return tokens.at(infix.mark); });
  return found == operators.end() ? nullptr : &*found;
}

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

Expr process_node(Op op, Span span, Expr events, Expr statements, std::vector<Expr> operands,
                  std::vector<Expr> own = {}) {
  return node(op, span,
              moved(std::move(events), std::move(statements), node(Op::list, span, std::move(operands)),
                    node(Op::list, span, std::move(own))));
}

// A chain of one associative operator is one node, however long.
bool continues_chain(const Expr& left, const Infix& infix) {
  return left.op == infix.op && infix.close.empty() && left[0].op == Op::nothing && left[1].parts.empty() &&
         infix.op != Op::interrupt && infix.op != Op::timeout;
}

void append_dotted(Expr& dot, Expr part) {
  dot.span.end = part.span.end;
  if (part.op != Op::dot) {
    dot.parts.push_back(std::move(part));
    return;
  }
  std::ranges::move(part.parts, std::back_inserter(dot.parts));
}

}  // namespace

void ExpressionParser::deepen() {
  if (++depth_ <= deepest_nesting) return;
  tokens_.sources.fail(tokens_.peek().span, nested_past(deepest_nesting), "give names to some of its parts");
}

Expr ExpressionParser::expression(Binding loosest) {
  const std::size_t outer = depth_;
  deepen();
  Expr left = operand();
  while (!ends_expression() && (extend(left, loosest) || extend_process(left, loosest))) {
  }
  depth_ = outer;
  return left;
}

bool ExpressionParser::ends_expression() const {
  if (within_ == Within::declaration) return tokens_.peek().starts_line && (tokens_.at("(") || tokens_.at("<"));
  if (within_ != Within::sequence || !tokens_.at(">")) return false;
  const Token next = tokens_.peek_second();
  return next.starts_line || (next.form != Token::Form::name && next.form != Token::Form::number);
}

Expr ExpressionParser::enclosed(std::string_view close) {
  Expr inner = inside(Within::brackets, [&] { return expression(); });
  tokens_.expect(close);
  return inner;
}

std::vector<Expr> ExpressionParser::expressions_until(std::string_view close) {
  std::vector<Expr> items;
  if (tokens_.accept(close)) return items;
  do {
    items.push_back(inside(Within::brackets, [&] { return expression(); }));
  } while (tokens_.accept(","));
  tokens_.expect(close);
  return items;
}

bool ExpressionParser::extend(Expr& left, Binding loosest) {
  const Span first = left.span;
  if (tokens_.accept("(")) {
    deepen();
    std::vector<Expr> parts = expressions_until(")");
    parts.insert(parts.begin(), std::move(left));
    left = node(Op::apply, tokens_.since(first), std::move(parts));
    return true;
  }
  const Infix* infix = infix_at(tokens_, value_operators);
  if (infix == nullptr || infix->binding < loosest) return false;
  tokens_.take();
  Expr right = expression(tighter(infix->binding));
  if (infix->op == Op::dot) {
    if (left.op != Op::dot) left = node(Op::dot, first, moved(std::move(left)));
    append_dotted(left, std::move(right));
  } else {
    deepen();
    left = node(infix->op, first, moved(std::move(left), std::move(right)));
  }
  return true;
}

bool ExpressionParser::extend_process(Expr& left, Binding loosest) {
  const Span first = left.span;
  const Expr none = node(Op::list, first);
  const Infix* infix = infix_at(tokens_, process_operators);
  if (tokens_.accept("[[")) {
    Expr pairs = inside(Within::brackets, [&] { return relation(expression(), "<-"); });
    tokens_.expect("]");
    tokens_.expect("]");
    left = process_node(Op::rename, tokens_.since(first), std::move(pairs), none, moved(std::move(left)));
  } else if (loosest <= Binding::prefix && tokens_.accept("&")) {
    left = node(Op::condition, first, moved(std::move(left), expression(Binding::prefix), node(Op::stop, first)));
  } else if (loosest <= Binding::prefix &&
             (tokens_.at("->") || tokens_.at("?") || tokens_.at("!") || tokens_.at("$"))) {
    left = prefix(std::move(left));
  } else if (loosest <= Binding::parallel && (tokens_.at("[|") || tokens_.at("["))) {
    left = bracketed_parallel(std::move(left));
  } else if (infix == nullptr || infix->binding < loosest) {
    return false;
  } else if (tokens_.take(); infix->binding == Binding::hiding) {
    left = process_node(infix->op, first, expression(Binding::dot), none, moved(std::move(left)));
  } else if (continues_chain(left, *infix)) {
    left.span.end = left.parts[2].parts.emplace_back(expression(tighter(infix->binding))).span.end;
    return true;
  } else {
    Expr events = infix->close.empty() ? Expr{} : enclosed(infix->close);
    Expr right = expression(tighter(infix->binding));
    left = process_node(infix->op, first, std::move(events), none, moved(std::move(left), std::move(right)));
  }
  deepen();
  return true;
}

Expr ExpressionParser::bracketed_parallel(Expr left) {
  const Span first = left.span;
  const bool has_interface = tokens_.take().text == "[|";
  Expr events = inside(Within::brackets, [&] { return expression(); });
  Op op = Op::parallel;
  std::vector<Expr> own;
  if (has_interface) {
    op = tokens_.at("|>") ? Op::exception : Op::parallel;
    tokens_.expect(op == Op::exception ? "|>" : "|]");
  } else if (tokens_.accept("||")) {
    op = Op::alphabetised;
    own = moved(std::exchange(events, {}), enclosed("]"));
  } else {
    op = Op::linked;
    own = moved(inside(Within::brackets, [&] { return relation(std::exchange(events, {}), "<->"); }));
    tokens_.expect("]");
  }
  Expr right = expression(tighter(Binding::parallel));
  return process_node(op, first, std::move(events), node(Op::list, first), moved(std::move(left), std::move(right)),
                      std::move(own));
}

Expr ExpressionParser::prefix(Expr channel) {
  const Span first = channel.span;
  Expr fields = node(Op::list, first);
  while (!tokens_.accept("->")) {
    if (!tokens_.at("!") && !tokens_.at("?") && !tokens_.at("$")) tokens_.fail_expecting("'->'");
    const Token mark = tokens_.take();
    Expr subject = expression(Binding::dot);
    if (mark.text == "!") {
      fields.parts.push_back(node(Op::output, mark.span, moved(std::move(subject))));
      continue;
    }
    if (mark.text == "$" && !fields.parts.empty() && fields.parts.back().op != Op::choose)
      tokens_.sources.fail(mark.span, "a field with $ must come before those with ? or !");
    Expr set = tokens_.accept(":") ? expression(Binding::disjunction) : Expr{};
    fields.parts.push_back(
        node(mark.text == "?" ? Op::input : Op::choose, mark.span, moved(std::move(set), std::move(subject))));
    if (tokens_.accept(".")) fields.parts.push_back(node(Op::output, mark.span, moved(expression(Binding::dot))));
  }
  return node(Op::prefix, first, moved(std::move(channel), std::move(fields), expression(Binding::prefix)));
}

Expr ExpressionParser::statements() {
  Expr all = node(Op::list, tokens_.peek().span);
  do {
    Expr first = expression();
    const Span span = first.span;
    const bool generates = tokens_.accept("<-") || tokens_.accept(":");
    all.parts.push_back(generates ? node(Op::generator, span, moved(expression(), std::move(first)))
                                  : std::move(first));
  } while (tokens_.accept(","));
  return all;
}

Expr ExpressionParser::relation(Expr first, std::string_view arrow) {
  const Span span = first.span;
  Expr pairs = node(Op::list, span);
  for (;; first = expression()) {
    tokens_.expect(arrow);
    const Span from = first.span;
    pairs.parts.push_back(node(Op::tuple, from, moved(std::move(first), expression())));
    if (!tokens_.accept(",")) break;
  }
  return node(Op::relation, span, moved(tokens_.accept("|") ? statements() : node(Op::list, span), std::move(pairs)));
}

Expr ExpressionParser::replicated() {
  const Infix* infix = infix_at(tokens_, process_operators);
  const Token mark = tokens_.take();
  const Op op = infix != nullptr    ? infix->op
                : mark.text == "||" ? Op::alphabetised
                : mark.text == "["  ? Op::linked
                                    : Op::parallel;
  Expr events = mark.text == "[|" ? enclosed("|]") : mark.text == "[+" ? enclosed("+]") : Expr{};
  std::vector<Expr> own;
  if (op == Op::linked) {
    own = moved(inside(Within::brackets, [&] { return relation(expression(), "<->"); }));
    tokens_.expect("]");
  }
  Expr over = inside(Within::brackets, [&] { return statements(); });
  tokens_.expect("@");
  if (op == Op::alphabetised) {
    tokens_.expect("[");
    own = moved(enclosed("]"));
  }
  Expr body = expression(op == Op::alphabetised ? tighter(Binding::parallel) : Binding::any);
  return process_node(op, mark.span, std::move(events), std::move(over), moved(std::move(body)), std::move(own));
}

Expr ExpressionParser::collection(Op op, Span open, std::string_view close) {
  Expr items = node(Op::list, open);
  Expr over = node(Op::list, open);
  for (bool more = !tokens_.at(close); more; more = tokens_.accept(",")) {
    Expr& item = items.parts.emplace_back(expression());
    if (op == Op::productions || !tokens_.accept("..")) continue;
    item = node(Op::range, open, moved(std::move(item)));
    if (!tokens_.at(close) && !tokens_.at("|")) item.parts.push_back(expression());
  }
  if (tokens_.accept("|")) over = statements();
  tokens_.expect(close);
  return node(op, tokens_.since(open), moved(std::move(over), std::move(items)));
}

Expr ExpressionParser::map(Span open) {
  Expr entries = node(Op::list, open);
  for (bool more = !tokens_.at("|)"); more; more = tokens_.accept(",")) {
    Expr key = expression();
    const Span span = key.span;
    tokens_.expect("=>");
    entries.parts.push_back(node(Op::tuple, span, moved(std::move(key), expression())));
  }
  tokens_.expect("|)");
  return node(Op::map, tokens_.since(open), moved(node(Op::list, open), std::move(entries)));
}

Expr ExpressionParser::bracketed() {
  const Span open = tokens_.peek().span;
  if (tokens_.at("<") || tokens_.at("<-")) {
    tokens_.take_first_character();
    return inside(Within::sequence, [&] { return collection(Op::sequence, open, ">"); });
  }
  return inside(Within::brackets, [&] {
    if (tokens_.accept("{")) return collection(Op::set, open, "}");
    if (tokens_.accept("{|")) return collection(Op::productions, open, "|}");
    if (tokens_.accept("(|")) return map(open);
    if (!tokens_.accept("(") || tokens_.at(")")) tokens_.fail_expecting("an expression");
    std::vector<Expr> items = expressions_until(")");
    if (items.size() > 1) return node(Op::tuple, tokens_.since(open), std::move(items));
    if (items[0].op != Op::name) items[0].span = tokens_.since(open);
    return std::move(items[0]);
  });
}

Expr ExpressionParser::literal() {
  const Token token = tokens_.take();
  if (token.form == Token::Form::name) return name_node(std::string(token.text), token.span);
  if (token.form == Token::Form::number) {
    const auto number = parse_integer(token.text);
    if (!number || *number > values::Value::largest_integer)
      tokens_.sources.fail(token.span, "this number is too large");
    return {.op = Op::integer, .span = token.span, .number = *number};
  }
  Expr letters = node(Op::list, token.span);
  for (const char32_t letter : unquoted(token))
    letters.parts.push_back({.op = Op::character, .span = token.span, .number = letter});
  if (token.form == Token::Form::string)
    return node(Op::sequence, token.span, moved(node(Op::list, token.span), std::move(letters)));
  if (letters.parts.size() != 1)
    tokens_.sources.fail(token.span, "single quotes hold one character", "put a string between double quotes");
  return std::move(letters.parts[0]);
}

Expr ExpressionParser::keyword_form() {
  const Token word = tokens_.take();
  const Span span = word.span;
  if (word.text == "_") return node(Op::wildcard, span);
  if (word.text == "not") return node(Op::negation, span, moved(expression(Binding::negation)));
  if (word.text == "-") return node(Op::minus, span, moved(expression(Binding::product)));
  if (word.text == "#") return node(Op::length, span, moved(expression(Binding::length)));
  if (word.text == "\\") {
    Expr patterns = node(Op::list, span, expressions_until("@"));
    return node(Op::lambda, span, moved(std::move(patterns), expression()));
  }
  if (word.text == "if") {
    Expr test = enclosed("then");
    Expr chosen = enclosed("else");
    return node(Op::condition, span, moved(std::move(test), std::move(chosen), expression()));
  }
  if (word.text != "let") return {.op = Op::boolean, .span = span, .number = word.text == "true" ? 1 : 0};
  auto declarations = inside(Within::declaration, read_local_declarations_);
  tokens_.expect("within");
  Expr let = node(Op::let, span, moved(expression()));
  let.declarations = std::make_shared<const std::vector<Declaration>>(std::move(declarations));
  return let;
}

Expr ExpressionParser::operand() {
  const Token& next = tokens_.peek();
  if (next.form != Token::Form::mark && next.form != Token::Form::end) return literal();
  if (is_one_of(next.text, {"_", "not", "-", "#", "\\", "if", "let", "true", "false"})) return keyword_form();
  if (is_one_of(next.text, {"[]", "|~|", "|||", ";", "||", "[|", "[+", "["})) return replicated();
  return bracketed();
}

}  // namespace hanrei::csp

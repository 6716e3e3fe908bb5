#include "notations/csp/syntax/expression_parser.hpp"

namespace hanrei::csp {
namespace {

bool starts_constraints(Tokens tokens) {
  tokens.accept("(");
  if (tokens.take().form != Token::Form::name) return false;
  return tokens.peek().form == Token::Form::name && !tokens.peek().starts_line;
}

}  // namespace

Expr ExpressionParser::type_scheme() {
  Expr scheme = node(Op::type_scheme, tokens_.peek().span, moved(Expr{}));
  if (starts_constraints(tokens_)) {
    const bool is_list = tokens_.accept("(");
    do {
      const Token constraint = tokens_.expect_name();
      const Token variable = tokens_.expect_name();
      scheme.parts.emplace_back(name_node(std::string(constraint.text), constraint.span))
          .parts.push_back(name_node(std::string(variable.text), variable.span));
    } while (is_list && tokens_.accept(","));
    if (is_list) tokens_.expect(")");
    tokens_.expect("=>");
  }
  scheme.parts[0] = type();
  return scheme;
}

Expr ExpressionParser::type() {
  deepen();
  const bool is_bracketed = tokens_.at("(");
  const Span first = tokens_.peek().span;
  Expr left = dotted_type();
  if (tokens_.accept("=>")) {
    left = node(Op::dotable_type, first, moved(std::move(left), type()));
  } else if (left.op == Op::name && tokens_.accept("=>*")) {
    left = node(Op::extendable_type, first, moved(std::move(left), type()));
  } else if (tokens_.accept("->")) {
    if (!is_bracketed || left.op != Op::tuple)
      tokens_.sources.fail(first, "the arguments of a function's type need brackets", "write it like (a) -> b");
    left.op = Op::function_type;
    left.parts.push_back(type());
  }
  rise();
  return left;
}

Expr ExpressionParser::dotted_type() {
  Expr dot = node(Op::dot, tokens_.peek().span);
  do {
    dot.parts.push_back(simple_type());
  } while (tokens_.accept("."));
  return dot.parts.size() == 1 ? std::move(dot.parts[0]) : std::move(dot);
}

// A type in brackets is a tuple of one.
Expr ExpressionParser::simple_type() {
  const Token open = tokens_.peek();
  if (open.form == Token::Form::name) return name_node(std::string(tokens_.take().text), open.span);
  Expr made = node(Op::tuple, open.span);
  if (tokens_.accept("{") || tokens_.accept("<")) {
    made = node(open.text == "{" ? Op::set : Op::sequence, open.span, moved(type()));
    tokens_.expect(open.text == "{" ? "}" : ">");
  } else if (tokens_.accept("(|")) {
    made = type();
    if (made.op != Op::dotable_type) tokens_.fail_expecting("'=>'");
    made.op = Op::map;
    tokens_.expect("|)");
  } else {
    if (!tokens_.accept("(")) tokens_.fail_expecting("a type");
    for (bool more = !tokens_.at(")"); more; more = tokens_.accept(",")) made.parts.push_back(type());
    tokens_.expect(")");
  }
  return made;
}

}  // namespace hanrei::csp

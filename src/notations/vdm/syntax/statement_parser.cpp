// Statements and traces, and the forms that they share with expressions.
#include "notations/vdm/syntax/parser.hpp"

namespace hanrei::vdm {

Node* Parser::body(Body kind) {
  if (kind == Body::expression) return expression();
  return kind == Body::statement ? statement() : trace();
}

Node* Parser::let(Body kind) {
  Node* node = open(Kind::let);
  if (take().text == "def") {
    do {
      node->definitions.push_back(equals_definition());
      accept(";");
    } while (!at("in") && !at_section_end());
  } else {
    Bind chosen;
    while (Definition* definition = local_definition(chosen)) {
      node->definitions.push_back(definition);
      if (!accept(",")) break;
    }
    if (chosen.kind != BindKind::none) {
      if (!node->definitions.empty()) throw unexpected("'=' and a value");
      node->kind = Kind::let_be;
      node->binds = {chosen};
      node->parts = {accept("be", "st") ? expression() : nullptr};
    }
  }
  expect("in", "after the definitions");
  node->parts.push_back(body(kind));
  return close(node);
}

// Gives null where a bind stands instead.
Definition* Parser::local_definition(Bind& otherwise) {
  const std::size_t start = next_;
  const auto local_function = [&] {
    const Nesting nesting = deeper();
    next_ = start;
    Definition* function = callable(DefinitionKind::function);
    function->is_local = true;
    return function;
  };
  Pattern* first = pattern();
  const bool is_name = first->kind == PatternKind::name;
  if (is_name && (at("[") || at("("))) return local_function();
  if (!at(":") && !at(",") && !at("in")) return value_definition(first);
  const std::size_t after_pattern = next_;
  Bind found = bind(first);
  if (found.kind == BindKind::type && found.patterns.size() == 1) {
    if (is_name && at(first->name)) return local_function();
    if (at("=")) {
      next_ = after_pattern;
      return value_definition(first);
    }
  }
  otherwise = std::move(found);
  return nullptr;
}

Node* Parser::conditional(Body kind) {
  const Nesting nesting = deeper();
  Node* node = open(Kind::when);
  node->is_statement = kind == Body::statement;
  take();
  node->parts = {expression()};
  expect("then");
  node->parts.push_back(body(kind));
  if (at("elseif")) {
    node->parts.push_back(conditional(kind));
  } else if (at("else") || kind == Body::expression) {
    expect("else", "in a conditional expression");
    node->parts.push_back(body(kind));
  } else {
    node->parts.push_back(nullptr);
  }
  return close(node);
}

Node* Parser::cases(Body kind) {
  Node* node = open(Kind::cases);
  take();
  node->parts = {expression()};
  expect(":");
  do {
    Arm arm;
    if (accept("others")) {
      expect("->");
    } else {
      if (at("->")) throw unexpected("a pattern");
      arm.patterns = patterns_until("->");
    }
    arm.body = body(kind);
    node->arms.push_back(std::move(arm));
  } while (!node->arms.back().patterns.empty() && (accept(",") || at("others")));
  expect("end", "after the cases");
  return close(node);
}

Node* Parser::statement() {
  const Nesting nesting = deeper();
  std::string comment = comment_before();
  Node* node = nullptr;
  if (peek().kind == TokenKind::name || at("self") || at("new")) {
    node = application();
    if (at(":=")) {
      node = open_after(Kind::assign, node);
      node->position = node->parts[0]->position;
      take();
      node->parts.push_back(expression());
      close(node);
    } else if (node->kind != Kind::apply) {
      throw unexpected("':=' for an assignment, or '(' for a call");
    }
  } else {
    node = keyword_statement();
  }
  node->is_statement = true;
  node->comment = std::move(comment);
  return node;
}

Node* Parser::keyword_statement() {
  if (at("(")) return block();
  if (at("let") || at("def")) return let(Body::statement);
  if (at("if")) return conditional(Body::statement);
  if (at("cases")) return cases(Body::statement);
  if (at("for")) return for_loop();
  if (at("[")) return specification();
  if (at("trap") || at("tixe")) return handler();
  if (at("||")) return statement_list(Kind::any_order, ",");
  if (at("atomic")) return statement_list(Kind::atomic, ";");
  if (Node* node = unfinished_body()) return node;
  Node* node = open(Kind::skip);
  if (at("return") || at("exit")) {
    node->kind = take().text == "exit" ? Kind::exit : Kind::give;
    node->parts = {at_expression() && !at(":", 1) ? expression() : nullptr};
  } else if (accept("while")) {
    node->kind = Kind::loop;
    node->parts = {expression()};
    expect("do");
    node->parts.push_back(statement());
  } else if (accept("always")) {
    node->kind = Kind::always;
    node->parts = {statement()};
    expect("in");
    node->parts.push_back(statement());
  } else if (at_any({"start", "startlist", "stop", "stoplist"})) {
    node->kind = take().text.starts_with("start") ? Kind::start : Kind::stop;
    expect("(");
    node->parts = {expression()};
    expect(")");
  } else if (accept("error")) {
    node->kind = Kind::error;
  } else if (!accept("skip")) {
    throw unexpected(at("dcl") ? "a statement (a dcl stands at the start of a block)" : "a statement");
  }
  return close(node);
}

Node* Parser::specification() {
  Node* node = open(Kind::specification);
  take();
  externals();
  node->parts = {accept("pre") ? expression() : nullptr};
  node->parts.push_back(accept("post") ? expression() : nullptr);
  error_clauses();
  expect("]");
  return close(node);
}

Node* Parser::block() {
  Node* node = open(Kind::block);
  take();
  while (at("dcl")) {
    std::string comment = comment_before();
    take();
    do {
      node->definitions.push_back(variable_definition(DefinitionKind::local));
      node->definitions.back()->assignable = true;
      node->definitions.back()->comment = std::exchange(comment, {});
    } while (accept(","));
    expect(";");
    add_comment_after(node->definitions.back()->comment);
  }
  while (!at(")")) {
    node->parts.push_back(statement());
    if (!at(")")) expect(";", "or ')' after a statement");
    add_comment_after(node->parts.back()->comment);
  }
  take();
  return close(node);
}

Node* Parser::statement_list(Kind kind, std::string_view separator) {
  Node* node = open(kind);
  take();
  expect("(");
  do {
    node->parts.push_back(statement());
    if (kind == Kind::atomic && node->parts.back()->kind != Kind::assign)
      throw InputError(spec_.place(node->parts.back()->position), "only assignments can be atomic");
  } while (accept(separator) && !at(")"));
  expect(")");
  return close(node);
}

Node* Parser::for_loop() {
  Node* node = open(Kind::for_set);
  take();
  const bool over_set = accept("all");
  Bind each{.patterns = {pattern()}};
  if (over_set) {
    if (!accept("in", "set")) throw unexpected("'in set'");
    each.kind = BindKind::set;
    each.source = expression();
  } else if (each.patterns[0]->kind == PatternKind::name && accept("=")) {
    node->kind = Kind::for_range;
    node->parts = {expression()};
    expect("to");
    node->parts.push_back(expression());
    node->parts.push_back(accept("by") ? expression() : nullptr);
  } else {
    node->kind = Kind::for_sequence;
    if (accept(":")) node->types = {type()};
    expect("in");
    if (at("set")) throw unexpected("a sequence (a loop over a set starts 'for all')");
    Node* reversed = at("reverse") ? open(Kind::reverse) : nullptr;
    accept("reverse");
    each.kind = BindKind::sequence;
    each.source = expression();
    if (reversed != nullptr) {
      reversed->parts = {each.source};
      each.source = close(reversed);
    }
  }
  node->binds = {each};
  expect("do");
  node->parts.push_back(statement());
  return close(node);
}

Node* Parser::handler() {
  Node* node = open(at("trap") ? Kind::trap : Kind::tixe);
  take();
  const bool several = node->kind == Kind::tixe;
  if (several) expect("{");
  do {
    Arm arm{.bind = pattern_or_bind()};
    expect(several ? "|->" : "with");
    arm.body = statement();
    node->arms.push_back(std::move(arm));
  } while (several && accept(","));
  if (several) expect("}");
  expect("in");
  node->parts = {statement()};
  return close(node);
}

bool Parser::at_trace_name(std::size_t ahead) const {
  return peek(ahead).kind == TokenKind::name && (at(":", ahead + 1) || at("/", ahead + 1));
}

Node* Parser::trace_sequence() {
  Node* node = open(Kind::trace_sequence);
  node->parts = {trace_choice()};
  while (at(";") && !at_trace_name(1)) {
    take();
    if (at_section_end() || at(")")) break;
    node->parts.push_back(trace_choice());
  }
  return close(node);
}

Node* Parser::trace_choice() {
  Node* first = trace();
  if (!at("|")) return first;
  Node* node = open_after(Kind::trace_choice, first);
  while (accept("|")) node->parts.push_back(trace());
  return close(node);
}

Node* Parser::trace() {
  const Nesting nesting = deeper();
  if (at("let")) return let(Body::trace);
  Node* core = nullptr;
  if (accept("(")) {
    core = trace_sequence();
    expect(")");
  } else if (accept("||", "(")) {
    core = open(Kind::trace_interleaved);
    do {
      core->parts.push_back(trace_choice());
    } while (accept(","));
    expect(")");
    close(core);
  } else {
    core = application();
    if (core->kind != Kind::apply) throw unexpected("'(' for a call");
  }
  if (!at_any({"*", "+", "?", "{"})) return core;
  constexpr int most_repeats = 5;
  Node* node = open_after(Kind::trace_repeat, core);
  const std::string_view sign = take().text;
  node->number = sign == "+" ? 1 : 0;
  node->most = sign == "?" ? 1 : most_repeats;
  if (sign == "{") {
    node->number = small_number();
    node->most = accept(",") ? small_number() : node->number;
    expect("}");
  }
  return close(node);
}

}  // namespace hanrei::vdm

#include <fmt/format.h>

#include "notations/vdm/syntax/parser.hpp"

namespace hanrei::vdm {

Definition* Parser::define(DefinitionKind kind) { return spec_.make_definition(kind, peek().position, "", class_); }

Definition* Parser::member(std::string_view section) {
  std::string comment = comment_before();
  Access access = spec_.has_classes ? Access::is_private : Access::is_public;
  bool is_static = false;
  bool is_pure = false;
  bool is_async = false;
  while ((spec_.has_classes && at_any({"public", "protected", "private", "static"})) ||
         (section == "operations" && at_any({"pure", "async"}) && !at(":", 1) && !at("(", 1))) {
    const std::string_view word = take().text;
    if (word == "public") access = Access::is_public;
    if (word == "protected") access = Access::is_protected;
    is_static |= word == "static";
    is_pure |= word == "pure";
    is_async |= word == "async";
  }
  Definition* definition = nullptr;
  if (section == "types") {
    definition = type_definition();
  } else if (section == "values") {
    definition = value_definition(pattern());
  } else if (section == "functions" || section == "operations") {
    definition = callable(section == "functions" ? DefinitionKind::function : DefinitionKind::operation);
  } else if (section == "sync") {
    definition = synchronization();
  } else if (section == "thread") {
    definition = thread_definition();
  } else if (section == "traces") {
    definition = trace_definition();
  } else if (at("inv")) {
    definition = define(DefinitionKind::invariant);
    take();
    definition->body = expression();
  } else {
    definition = variable_definition(DefinitionKind::variable);
  }
  definition->access = access;
  definition->is_static = is_static;
  definition->is_pure = is_pure;
  definition->is_async = is_async;
  definition->comment = std::move(comment);
  return definition;
}

Definition* Parser::type_definition() {
  Definition* definition = define(DefinitionKind::type);
  definition->name = name("the name of a type");
  if (accept("::")) {
    definition->type = record_type(definition->name);
    definition->type->position = definition->position;
  } else {
    expect("=", "or '::' after the name of a type");
    definition->type = type();
  }
  if (definition->type->kind == TypeKind::record && definition->type->name == definition->name)
    definition->type->definition = definition;
  while (true) {
    if (at("inv") && definition->invariant == nullptr) {
      definition->invariant = clause(*definition, Role::invariant, "");
    } else if (at("eq") && definition->equality == nullptr) {
      definition->equality = clause(*definition, Role::equality, "=");
    } else if (at("ord") && definition->order == nullptr) {
      definition->order = clause(*definition, Role::order, "<");
    } else {
      return definition;
    }
  }
}

// `inv p == e`, or with a separator `eq p = q == e`.
Definition* Parser::clause(Definition& type, Role role, std::string_view separator) {
  Definition* function = define(DefinitionKind::function);
  function->name = fmt::format("{}_{}", take().text, type.name);
  function->role = role;
  function->origin = &type;
  function->parameters = {{pattern()}};
  if (!separator.empty()) {
    expect(separator);
    function->parameters[0].push_back(pattern());
  }
  expect("==");
  function->body = expression();
  return function;
}

Definition* Parser::value_definition(Pattern* pattern) {
  Definition* definition = spec_.make_definition(DefinitionKind::value, pattern->position, "", class_);
  definition->pattern = pattern;
  if (accept(":")) definition->type = type();
  expect("=", "and a value");
  definition->body = expression();
  return definition;
}

Definition* Parser::variable_definition(DefinitionKind kind) {
  Definition* definition = define(kind);
  definition->name = name("the name of a variable");
  expect(":", "and the type of the variable");
  definition->type = type();
  if (at("=")) throw unexpected("':=' before the first value of a variable");
  if (accept(":=")) definition->body = expression();
  return definition;
}

Definition* Parser::callable(DefinitionKind kind) {
  Definition* definition = define(kind);
  definition->name = name(kind == DefinitionKind::function ? "the name of a function" : "the name of an operation");
  if (kind == DefinitionKind::function && accept("[")) {
    do {
      expect("@");
      definition->type_parameters.push_back(name("the name of a type parameter"));
    } while (accept(","));
    expect("]");
  }
  if (accept(":")) {
    explicit_heading(*definition);
  } else {
    implicit_heading(*definition);
  }
  callable_rest(*definition);
  return definition;
}

void Parser::explicit_heading(Definition& definition) {
  const bool is_function = definition.kind == DefinitionKind::function;
  definition.type = type();
  if (definition.type->kind != (is_function ? TypeKind::function : TypeKind::operation))
    throw InputError(spec_.place(definition.position), fmt::format("the signature of '{}' needs the arrow {}",
                                                                   definition.name, is_function ? "-> or +>" : "==>"));
  expect(definition.name, "again, with its parameters");
  do {
    expect("(");
    definition.parameters.push_back(patterns_until(")"));
  } while (is_function && at("("));
  if (!at("==")) throw unexpected("'==' before the body");
  if (is_function || definition.type->parts.back()->kind != TypeKind::unit) {
    definition.result = spec_.make_pattern(PatternKind::name, definition.position);
    definition.result->name = "RESULT";
  }
}

void Parser::implicit_heading(Definition& definition) {
  const bool is_function = definition.kind == DefinitionKind::function;
  definition.type = spec_.make_type(is_function ? TypeKind::function : TypeKind::operation);
  expect("(", "or ':' after the name");
  auto& parameters = definition.parameters.emplace_back();
  while (!accept(")")) {
    if (!parameters.empty()) expect(",", "or ')'");
    for (Pattern* parameter : patterns_until(":")) parameters.push_back(parameter);
    definition.type->parts.resize(parameters.size(), type());
  }
  Pattern* results = spec_.make_pattern(PatternKind::tuple, peek().position);
  Type* product = spec_.make_type(TypeKind::product);
  while (peek().kind == TokenKind::name && at(":", 1)) {
    results->parts.push_back(basic_pattern());
    take();
    product->parts.push_back(type());
    if (!at(":", 2) || !accept(",")) break;
  }
  if (results->parts.empty()) {
    if (is_function) throw unexpected("the name and type of the result");
    product->kind = TypeKind::unit;
  } else {
    definition.result = results->parts.size() == 1 ? results->parts[0] : results;
  }
  definition.type->parts.push_back(product->parts.size() == 1 ? product->parts[0] : product);
}

void Parser::callable_rest(Definition& definition) {
  const bool is_function = definition.kind == DefinitionKind::function;
  if (accept("==")) definition.body = is_function ? expression() : statement();
  if (!is_function) definition.externals = externals();
  if (accept("pre")) definition.pre = expression();
  if (accept("post")) definition.post = expression();
  if (!is_function) definition.errors = error_clauses();
  if (accept("measure") && unfinished_body() == nullptr) definition.measure = expression();
  if (is_function && definition.body == nullptr && definition.post == nullptr)
    throw unexpected("'==' and a body, or 'post' and a postcondition");
}

Node* Parser::unfinished_body() {
  if (!at("is")) return nullptr;
  Node* node = open(at("subclass", 1) ? Kind::left_to_subclasses : Kind::not_yet_specified);
  take();
  if (!accept("subclass", "responsibility") && !(accept("not", "yet") && accept("specified")))
    throw unexpected("'not yet specified' or 'subclass responsibility'");
  return close(node);
}

std::vector<Node*> Parser::externals() {
  std::vector<Node*> names;
  if (!accept("ext")) return names;
  while (at("rd") || at("wr")) {
    const int written = take().text == "wr" ? 1 : 0;
    do {
      names.push_back(name_node());
      names.back()->number = written;
    } while (accept(","));
    if (accept(":")) type();
  }
  return names;
}

std::vector<Node*> Parser::error_clauses() {
  std::vector<Node*> conditions;
  if (!accept("errs")) return conditions;
  while (peek().kind == TokenKind::name && accept(peek().text, ":")) {
    conditions.push_back(expression());
    expect("->");
    conditions.push_back(expression());
  }
  return conditions;
}

Definition* Parser::synchronization() {
  Definition* definition = define(at("per") ? DefinitionKind::permission : DefinitionKind::mutex);
  if (accept("per")) {
    definition->names = {name_node()};
    expect("=>");
    definition->body = expression();
    return definition;
  }
  expect("mutex", "or 'per'");
  expect("(");
  if (!accept("all")) {
    do {
      definition->names.push_back(name_node());
    } while (accept(","));
  }
  expect(")");
  return definition;
}

Definition* Parser::thread_definition() {
  Definition* definition = define(DefinitionKind::thread);
  definition->name = "thread";
  if (!at("periodic") && !at("sporadic")) {
    definition->body = statement();
    return definition;
  }
  Node* node = open(Kind::periodic);
  take();
  arguments(node);
  expect("(");
  Node* operation = name_node();
  expect(")");
  node->parts.insert(node->parts.begin(), close(open_after(Kind::apply, operation)));
  node->parts[0]->position = operation->position;
  node->is_statement = node->parts[0]->is_statement = true;
  definition->body = close(node);
  return definition;
}

Definition* Parser::trace_definition() {
  Definition* definition = define(DefinitionKind::trace);
  definition->name = name("the name of a trace");
  while (accept("/")) definition->name += "/" + name("the name of a trace");
  expect(":");
  definition->body = trace_sequence();
  return definition;
}

void Parser::state_definition() {
  if (class_->state != nullptr) throw InputError(spec_.place(peek().position), "a module has only one state");
  Definition* state = define(DefinitionKind::type);
  state->access = Access::is_public;
  state->name = name("the name of the state");
  expect("of");
  state->type = record_type(state->name);
  state->type->definition = state;
  while (at("inv") || at("init")) {
    const bool is_invariant = at("inv");
    (is_invariant ? state->invariant : class_->state_init) =
        clause(*state, is_invariant ? Role::invariant : Role::init, "");
    accept(";");
  }
  expect("end", "after the state");
  accept(";");
  class_->state = state;
  class_->definitions.push_back(state);
  for (std::size_t i = 0; i < state->type->parts.size(); ++i) {
    Definition* field =
        spec_.make_definition(DefinitionKind::variable, state->position, state->type->fields[i].name, class_);
    field->type = state->type->parts[i];
    field->access = Access::is_public;
    class_->definitions.push_back(field);
  }
}

}  // namespace hanrei::vdm

// Types, patterns and binds.
#include <array>

#include "notations/vdm/syntax/parser.hpp"

namespace hanrei::vdm {

Type* Parser::type() {
  const Nesting nesting = deeper();
  bool is_list = false;
  Type* first = union_type(is_list);
  if (!at_any({"->", "+>", "==>"})) return first;
  Type* signature = spec_.make_type(at("==>") ? TypeKind::operation : TypeKind::function);
  signature->position = peek().position;
  signature->total = take().text == "+>";
  if (is_list) {
    signature->parts = first->parts;
  } else if (first->kind != TypeKind::unit) {
    signature->parts = {first};
  }
  signature->parts.push_back(type());
  return signature;
}

// `is_list` says that it is a product with no brackets round it, which before an arrow is a list of parameters.
Type* Parser::union_type(bool& is_list) {
  Type* first = product_type(is_list);
  if (!at("|")) return first;
  Type* choice = spec_.make_type(TypeKind::choice, {first});
  while (accept("|")) choice->parts.push_back(product_type(is_list));
  is_list = false;
  return choice;
}

Type* Parser::product_type(bool& is_list) {
  Type* first = basic_type();
  is_list = at("*");
  if (!is_list) return first;
  Type* product = spec_.make_type(TypeKind::product, {first});
  while (accept("*")) product->parts.push_back(basic_type());
  return product;
}

Type* Parser::basic_type() {
  static constexpr std::array<std::pair<std::string_view, TypeKind>, 9> basics{{{"bool", TypeKind::boolean},
                                                                                {"nat1", TypeKind::nat1},
                                                                                {"nat", TypeKind::nat},
                                                                                {"int", TypeKind::integer},
                                                                                {"rat", TypeKind::rational},
                                                                                {"real", TypeKind::real},
                                                                                {"char", TypeKind::character},
                                                                                {"token", TypeKind::token},
                                                                                {"?", TypeKind::any}}};
  const Nesting nesting = deeper();
  const Token& token = peek();
  for (const auto& [word, kind] : basics) {
    if (accept(word)) return spec_.make_type(kind);
  }
  if (accept("(", ")")) return spec_.make_type(TypeKind::unit);
  Type* result = nullptr;
  if (accept("set", "of") || accept("set1", "of") || accept("seq", "of") || accept("seq1", "of")) {
    result = spec_.make_type(token.text.starts_with("set") ? TypeKind::set : TypeKind::sequence, {basic_type()});
    result->non_empty = token.text.ends_with('1');
  } else if (accept("map") || accept("inmap")) {
    result = spec_.make_type(TypeKind::map, {type()});
    expect("to", "between the types of a map");
    result->parts.push_back(basic_type());
    result->injective = token.text == "inmap";
  } else if (accept("(")) {
    result = type();
    expect(")");
    return result;
  } else if (accept("[")) {
    result = spec_.make_type(TypeKind::optional, {type()});
    expect("]");
  } else if (accept("@")) {
    result = spec_.make_type(TypeKind::variable);
    result->name = name("the name of a type parameter");
  } else if (accept("compose")) {
    std::string tag = name("the name of a record");
    expect("of");
    result = record_type(std::move(tag));
    expect("end");
  } else if (token.kind == TokenKind::quote) {
    result = spec_.make_type(TypeKind::quote);
    result->name = take().text.substr(1, token.text.size() - 2);
  } else if (token.kind == TokenKind::name) {
    result = type_named(take().text, token.position);
  } else {
    throw unexpected("a type");
  }
  result->position = token.position;
  return result;
}

Type* Parser::type_named(std::string_view text, Position position) {
  Type* named = spec_.make_type(TypeKind::named);
  named->position = position;
  if (const std::size_t tick = text.find('`'); tick != std::string_view::npos) {
    named->qualifier = text.substr(0, tick);
    text.remove_prefix(tick + 1);
  }
  named->name = text;
  return named;
}

Type* Parser::class_name() {
  const Position position = peek().position;
  return type_named(name("the name of a class"), position);
}

Type* Parser::record_type(std::string name) {
  Type* record = spec_.make_type(TypeKind::record);
  record->name = std::move(name);
  while (true) {
    Field field;
    if (peek().kind == TokenKind::name && (at(":", 1) || at(":-", 1))) {
      field.name = take().text;
      field.ignored = take().text == ":-";
    } else if (at_section_end() || at("=", 1) || at("::", 1) || at("eq") || at("ord") ||
               at_any({";", "inv", "init", "public", "private", "protected", "static"})) {
      return record;
    }
    record->fields.push_back(std::move(field));
    record->parts.push_back(type());
  }
}

Pattern* Parser::pattern() {
  const Nesting nesting = deeper();
  Pattern* first = basic_pattern();
  if (!at_any({"union", "^", "munion"})) return first;
  const PatternKind kind =
      at("^") ? PatternKind::concatenation : (at("union") ? PatternKind::set_union : PatternKind::map_union);
  Pattern* both = spec_.make_pattern(kind, take().position);
  both->parts = {first, pattern()};
  return both;
}

Pattern* Parser::basic_pattern() {
  const Token& token = peek();
  if (at("{") || at("[")) return collection_pattern();
  if (token.kind == TokenKind::name && token.text.starts_with("obj_") && at("(", 1)) return object_pattern();
  Pattern* result = spec_.make_pattern(PatternKind::value, token.position);
  if (token.kind == TokenKind::name && token.text.starts_with("mk_") && at("(", 1)) {
    result->kind = token.text == "mk_" ? PatternKind::tuple : PatternKind::record;
    if (result->kind == PatternKind::record) result->type = type_named(token.text.substr(3), token.position);
    next_ += 2;
    result->parts = patterns_until(")");
  } else if (token.kind == TokenKind::name) {
    result->kind = PatternKind::name;
    result->name = name("a pattern");
  } else if (at("-") && (peek(1).kind == TokenKind::integer || peek(1).kind == TokenKind::real)) {
    result->value = unary();
  } else if (accept("-")) {
    result->kind = PatternKind::ignore;
  } else {
    result->value = at("(") ? primary() : literal();
    if (result->value == nullptr) throw unexpected("a name or a pattern");
  }
  return result;
}

Pattern* Parser::collection_pattern() {
  Pattern* result = spec_.make_pattern(PatternKind::sequence, peek().position);
  if (take().text == "[") {
    result->parts = patterns_until("]");
    return result;
  }
  result->kind = accept("|->") ? PatternKind::map : PatternKind::set;
  if (accept("}")) return result;
  do {
    result->parts.push_back(pattern());
    if (result->parts.size() == 1 && at("|->")) result->kind = PatternKind::map;
    if (result->kind == PatternKind::map) {
      expect("|->");
      result->parts.push_back(pattern());
    }
  } while (accept(","));
  expect("}");
  return result;
}

Pattern* Parser::object_pattern() {
  Pattern* result = spec_.make_pattern(PatternKind::object, peek().position);
  result->type = type_named(take().text.substr(4), result->position);
  expect("(");
  if (accept(")")) return result;
  do {
    result->members.push_back(name_node());
    expect("|->");
    result->parts.push_back(pattern());
  } while (accept(","));
  expect(")");
  return result;
}

std::vector<Pattern*> Parser::patterns_until(std::string_view closer) {
  std::vector<Pattern*> list;
  if (accept(closer)) return list;
  do {
    list.push_back(pattern());
  } while (accept(","));
  expect(closer);
  return list;
}

Bind Parser::bind(Pattern* first) {
  Bind result{.patterns = {first == nullptr ? pattern() : first}};
  while (accept(",")) result.patterns.push_back(pattern());
  if (accept(":")) {
    result.kind = BindKind::type;
    result.type = type();
    return result;
  }
  result.kind = at("set", 1) ? BindKind::set : BindKind::sequence;
  if (!accept("in", "set") && !accept("in", "seq")) throw unexpected("'in set', 'in seq' or ':' after the pattern");
  result.source = expression();
  return result;
}

Bind Parser::pattern_or_bind() {
  Pattern* first = pattern();
  if (at(":") || (at("in") && (at("set", 1) || at("seq", 1)))) return bind(first);
  return {.patterns = {first}};
}

std::vector<Bind> Parser::binds() {
  std::vector<Bind> list{bind()};
  while (accept(",")) list.push_back(bind());
  return list;
}

}  // namespace hanrei::vdm

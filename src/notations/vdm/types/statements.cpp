// A statement's type is `()` if it always goes on to the next or returns nothing.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/types/checker.hpp"

namespace hanrei::vdm {

Type* Checker::in_turn(std::span<Node* const> statements) {
  Type* result = basic(TypeKind::unit);
  for (Node* part : statements) {
    if (part != nullptr && check(*part)->kind != TypeKind::unit) result = basic(TypeKind::any);
  }
  return result;
}

Type* Checker::statement(Node& node) {
  switch (node.kind) {
    case Kind::assign: return assignment(node);
    case Kind::for_range:
    case Kind::for_set:
    case Kind::for_sequence:
    case Kind::loop: return loop(node);
    case Kind::give: return give(node);
    case Kind::exit:
    case Kind::error: in_turn(node.parts); return basic(TypeKind::any);
    case Kind::trap:
    case Kind::tixe: {
      Type* result = in_turn(node.parts);
      const std::size_t scope = here_.locals.size();
      for (Arm& arm : node.arms) {
        bind_all({&arm.bind, 1}, basic(TypeKind::any));
        if (check(*arm.body)->kind != TypeKind::unit) result = basic(TypeKind::any);
        here_.locals.resize(scope);
      }
      return result;
    }
    case Kind::start:
    case Kind::stop: {
      const Type* subject = check(*node.parts[0]);
      if (const Type* element = part_of(*subject, TypeKind::set, 0)) subject = element;
      const auto may_be_object = [](const Type* one) {
        return one->kind == TypeKind::object || one->kind == TypeKind::any;
      };
      if (std::ranges::none_of(alternatives(*subject), may_be_object))
        error(node.position, "only an object has a thread, but this is " + type_text(*subject));
      return basic(TypeKind::unit);
    }
    case Kind::specification: {
      condition(node.parts[0]);
      Definition* outer = std::exchange(here_.postcondition_of, here_.member);
      condition(node.parts[1]);
      here_.postcondition_of = outer;
      return basic(TypeKind::any);
    }
    case Kind::trace_repeat:
      if (node.number > node.most) error(node.position, "the least number of repetitions is above the greatest");
      return in_turn(node.parts);
    default:
      for (Definition* definition : node.definitions) local_definition(*definition);
      return in_turn(node.parts);
  }
}

Type* Checker::loop(Node& node) {
  if (node.kind == Kind::loop) {
    condition(node.parts[0]);
  } else if (node.kind == Kind::for_range) {
    std::array<TypeKind, 3> kinds{TypeKind::nat1, TypeKind::nat1, TypeKind::nat1};
    for (std::size_t i = 0; i < kinds.size() && node.parts[i] != nullptr; ++i) {
      check(*node.parts[i]);
      kinds[i] = number_kind(*node.parts[i]);
    }
    bind_all(node.binds, basic(std::max(kinds[0], kinds[2] == TypeKind::nat ? TypeKind::nat1 : kinds[2])));
  } else if (node.types.empty()) {
    bind_all(node.binds);
  } else {
    Node& source = *node.binds[0].source;
    resolve(*node.types[0]);
    require(source, *holding(TypeKind::sequence, node.types), "what the loop goes through");
    bind_pattern(*node.binds[0].patterns[0], node.types[0], here_.locals.size());
  }
  return in_turn(std::span(node.parts).last(1));
}

Type* Checker::give(Node& node) {
  Node* value = node.parts[0];
  const Type& wanted = *here_.result;
  const std::string& name = here_.member->name;
  if (value == nullptr) {
    if (!here_.member->is_constructor && !may_be(wanted, *basic(TypeKind::unit)))
      warn(node.position, fmt::format("'{}' must give a value of type {}", name, type_text(wanted)), "no-value");
    return basic(TypeKind::unit);
  }
  check(*value);
  if (wanted.kind == TypeKind::unit && !may_be(*value->type, wanted)) {
    error(node.position, fmt::format("'{}' has no result in its signature, so it cannot return one", name));
  } else {
    compare(*value, wanted, "the result of '" + name + "'");
  }
  return basic(TypeKind::any);
}

// `State := e` is `let mk_State(a', b') = e in atomic(a := a'; b := b')`.
void Checker::assign_whole_state(Node& node) {
  Type* state = here_.owner->state->type;
  Definition* value = spec_.make_definition(DefinitionKind::value, node.position, "", here_.owner);
  value->body = node.parts[1];
  value->pattern = spec_.make_pattern(PatternKind::record, node.position);
  value->pattern->type = state;
  Node* all = spec_.make_node(Kind::atomic, node.position);
  all->is_statement = true;
  for (const Field& field : state->fields) {
    Node* one =
        spec_.make_node(Kind::assign, node.position,
                        {spec_.make_node(Kind::name, node.position), spec_.make_node(Kind::name, node.position)});
    one->is_statement = true;
    one->parts[0]->text = field.name;
    value->pattern->parts.push_back(spec_.make_pattern(PatternKind::name, node.position));
    one->parts[1]->text = value->pattern->parts.back()->name = "$" + field.name;
    all->parts.push_back(one);
  }
  node.kind = Kind::let;
  node.definitions = {value};
  node.parts = {all};
}

Type* Checker::assignment(Node& node) {
  const auto is_state = [&](const Node& part) {
    const Definition* state = here_.owner->state;
    return state != nullptr && part.kind == Kind::name && part.text == state->name && find_local(part.text) == nullptr;
  };
  Node& target = *node.parts[0];
  if (is_state(target)) {
    assign_whole_state(node);
    return branching(node);
  }
  for (Node* part = &target; part->kind == Kind::field || part->kind == Kind::apply; part = part->parts[0]) {
    if (part->kind != Kind::field || !is_state(*part->parts[0])) continue;
    part->kind = Kind::name;
    part->parts.clear();
    break;
  }
  check(target);
  check_target(target);
  require(*node.parts[1], *target.type, "the value assigned");
  return basic(TypeKind::unit);
}

void Checker::check_target(Node& target) {
  const Definition* variable = target.definition;
  if (target.kind == Kind::apply || (target.kind == Kind::field && variable == nullptr)) {
    if (target.parts[0]->type->kind != TypeKind::any) check_target(*target.parts[0]);
  } else if (target.kind != Kind::name && target.kind != Kind::field) {
    error(target.position, "only a variable, or a part of one, can be assigned to");
  } else if (variable != nullptr && variable->kind != DefinitionKind::variable && !variable->assignable) {
    error(target.position, fmt::format("'{}' is not a variable, so it cannot be assigned to; {}", variable->name,
                                       variable->kind == DefinitionKind::local ? "copy it into a 'dcl'"
                                                                               : "declare it among the variables"));
  } else if (variable != nullptr && variable->kind == DefinitionKind::variable && here_.member->is_pure) {
    error(target.position, fmt::format("a pure operation cannot change '{}'", variable->name));
  }
}

}  // namespace hanrei::vdm

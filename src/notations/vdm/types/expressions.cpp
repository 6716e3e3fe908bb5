#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/types/checker.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {
namespace {

bool is_between(Kind kind, Kind first, Kind last) { return kind >= first && kind <= last; }

// The basic type in `is_nat(x)`.
void recognise_basic_name(Type& type) {
  if (type.kind != TypeKind::named || !type.qualifier.empty()) return;
  for (auto kind = TypeKind::boolean; kind <= TypeKind::token;
       kind = static_cast<TypeKind>(static_cast<int>(kind) + 1)) {
    if (type_text({.kind = kind}) == type.name) type.kind = kind;
  }
}

}  // namespace

Type* Checker::check(Node& node, Arguments arguments) {
  const std::size_t scope = here_.locals.size();
  ++depth_;
  node.type = infer(node, arguments);
  if ((node.kind == Kind::name || node.kind == Kind::field) && is_callable(node.definition) &&
      !node.definition->type_parameters.empty())
    instantiate_loosely(node);
  --depth_;
  here_.locals.resize(scope);
  return node.type;
}

Type* Checker::infer(Node& node, Arguments arguments) {
  const Kind kind = node.kind;
  if (is_between(kind, Kind::plus, Kind::inverse)) return unary(node);
  if (is_between(kind, Kind::add, Kind::compose)) {
    for (Node* operand : node.parts) check(*operand);
    if (kind <= Kind::iterate) return arithmetic(node);
    return kind <= Kind::psubset ? relation(node) : combination(node);
  }
  if (is_between(kind, Kind::set, Kind::tuple)) return collection(node);
  if (is_between(kind, Kind::lambda, Kind::iota)) return binder(node);
  if (is_between(kind, Kind::let, Kind::cases)) return branching(node);
  if (kind >= Kind::block) return statement(node);
  switch (kind) {
    case Kind::boolean: return basic(TypeKind::boolean);
    case Kind::integer: return basic(node.text == "0" ? TypeKind::nat : TypeKind::nat1);
    case Kind::real: return basic(TypeKind::real);
    case Kind::character: return basic(TypeKind::character);
    case Kind::string:
      return holding(TypeKind::sequence, {node.text.empty() ? vacant_ : basic(TypeKind::character)},
                     !node.text.empty());
    case Kind::quote: return &spec_.types.emplace_back(Type{.kind = TypeKind::quote, .name = node.text});
    case Kind::nil: return basic(TypeKind::nil);
    case Kind::thread_id: return basic(TypeKind::nat);
    case Kind::self:
      if (here_.owner == nullptr || here_.member->is_static) {
        error(node.position, "there is no 'self' in a static definition");
        return basic(TypeKind::any);
      }
      return &spec_.types.emplace_back(
          Type{.kind = TypeKind::object, .name = here_.owner->name, .object_class = here_.owner});
    case Kind::name: return name(node, arguments);
    case Kind::old_name: return old_name(node);
    case Kind::field: return field(node, arguments);
    case Kind::record: return record(node);
    case Kind::token: check(*node.parts[0]); return basic(TypeKind::token);
    case Kind::mu: return modification(node);
    case Kind::apply: return application(node);
    case Kind::instantiate: return instantiation(node, arguments);
    case Kind::create: return creation(node);
    case Kind::select: {
      const Type& tuple = *check(*node.parts[0]);
      if (Type* part = node.number > 0 ? part_of(tuple, TypeKind::product, node.number - 1) : nullptr) return part;
      error(node.position, fmt::format("a value of type {} has no part #{}", type_text(tuple), node.number));
      return basic(TypeKind::any);
    }
    case Kind::history:
      if (here_.member->kind != DefinitionKind::permission) {
        error(node.position, "a history counter can stand only in a permission predicate");
        return basic(TypeKind::nat);
      }
      for (const std::string& label : node.labels) {
        for (Definition* operation : operations_named(label, node.position)) node.candidates.push_back(operation);
      }
      return basic(TypeKind::nat);
    case Kind::undefined:
    case Kind::not_yet_specified:
    case Kind::left_to_subclasses: return basic(TypeKind::any);
    default: return type_test(node);
  }
}

void Checker::require(Node& node, const Type& wanted, std::string_view role) {
  check(node);
  compare(node, wanted, role);
}

void Checker::compare(const Node& node, const Type& wanted, std::string_view role) {
  if (may_be(*node.type, wanted)) return;
  const std::string message =
      fmt::format("{} must be of type {}, but this {}", role, type_text(wanted),
                  node.type->kind == TypeKind::unit ? "gives no value" : "is " + type_text(*node.type));
  if (node.type->kind == TypeKind::nil) {
    warn(node.position, message, "nil");
  } else {
    error(node.position, message);
  }
}

void Checker::condition(Node* node) {
  if (node != nullptr) require(*node, *basic(TypeKind::boolean), "a condition");
}

Type* Checker::collection(Node& node) {
  const auto united = [&](std::size_t first, std::size_t step) {
    Type* type = vacant_;
    for (std::size_t i = first; i < node.parts.size(); i += step) type = unite(spec_, type, node.parts[i]->type);
    return type;
  };
  bind_all(node.binds);
  if (!node.binds.empty()) condition(node.parts.back());
  std::vector<Type*> types;
  for (Node* part : std::span(node.parts).first(node.parts.size() - (node.binds.empty() ? 0 : 1)))
    types.push_back(check(*part));
  switch (node.kind) {
    case Kind::set: return holding(TypeKind::set, {united(0, 1)}, !types.empty());
    case Kind::sequence: return holding(TypeKind::sequence, {united(0, 1)}, !types.empty());
    case Kind::map: return holding(TypeKind::map, {united(0, 2), united(1, 2)});
    case Kind::tuple: return holding(TypeKind::product, types);
    case Kind::set_comprehension: return holding(TypeKind::set, types);
    case Kind::map_comprehension: return holding(TypeKind::map, types);
    case Kind::sequence_comprehension:
      if (node.binds[0].patterns.size() > 1) error(node.position, "a sequence comprehension binds only one pattern");
      return holding(TypeKind::sequence, types);
    case Kind::range:
      number_kind(*node.parts[1]);
      return holding(TypeKind::set, {basic(std::min(number_kind(*node.parts[0]), TypeKind::integer))});
    default:
      number_kind(*node.parts[1]);
      number_kind(*node.parts[2]);
      return holding(TypeKind::sequence, {operand_part(*node.parts[0], *types[0], TypeKind::sequence)});
  }
}

Type* Checker::binder(Node& node) {
  bind_all(node.binds);
  if (node.kind == Kind::lambda) {
    std::vector<Type*> signature;
    for (const Bind& bind : std::exchange(node.binds, {})) {
      if (bind.kind != BindKind::type) error(node.position, "each parameter of a lambda needs a type");
      for (Pattern* pattern : bind.patterns) {
        node.binds.push_back({.kind = BindKind::type,
                              .patterns = {pattern},
                              .type = bind.type == nullptr ? basic(TypeKind::any) : bind.type});
        signature.push_back(node.binds.back().type);
      }
    }
    signature.push_back(check(*node.parts[0]));
    return holding(TypeKind::function, signature);
  }
  condition(node.parts[0]);
  if (node.kind != Kind::iota) return basic(TypeKind::boolean);
  const Bind& bind = node.binds[0];
  if (node.binds.size() > 1 || bind.patterns.size() > 1) error(node.position, "'iota' binds only one pattern");
  if (bind.source == nullptr) return bind.type;
  return operand_part(*bind.source, *bind.source->type,
                      bind.kind == BindKind::set ? TypeKind::set : TypeKind::sequence);
}

Type* Checker::record(Node& node) {
  for (Node* part : node.parts) check(*part);
  const Type* made = resolve_record(node.types[0]);
  if (made == nullptr) return basic(TypeKind::any);
  if (made->parts.size() != node.parts.size()) {
    error(node.position, fmt::format("'{}' has {}, but is given {}", made->name, counted(made->parts.size(), "field"),
                                     node.parts.size()));
    return node.types[0];
  }
  for (std::size_t i = 0; i < node.parts.size(); ++i) {
    if (!may_be(*node.parts[i]->type, *made->parts[i]))
      compare(*node.parts[i], *made->parts[i], fmt::format("field {} of '{}'", i + 1, made->name));
  }
  return node.types[0];
}

Type* Checker::modification(Node& node) {
  for (Node* part : node.parts) check(*part);
  Type* subject = node.parts[0]->type;
  for (std::size_t i = 0; i < node.labels.size(); ++i) {
    Type* wanted = vacant_;
    for (const Type* one : alternatives(*subject)) {
      if (one->kind == TypeKind::any || one->kind == TypeKind::variable) return basic(TypeKind::any);
      const auto found = std::ranges::find(one->fields, node.labels[i], &Field::name);
      if (found != one->fields.end()) wanted = unite(spec_, wanted, one->parts[found - one->fields.begin()]);
    }
    if (wanted == vacant_)
      error(node.parts[i + 1]->position,
            fmt::format("a value of type {} has no field '{}'", type_text(*subject), node.labels[i]));
    compare(*node.parts[i + 1], *wanted, "the field '" + node.labels[i] + "'");
  }
  // The result need not keep the invariant of another name for the record.
  while (subject->kind == TypeKind::named) subject = subject->definition->type;
  return subject;
}

Type* Checker::application(Node& node) {
  std::vector<Type*> arguments;
  for (Node* argument : std::span(node.parts).subspan(1)) arguments.push_back(check(*argument));
  Node* callee = node.parts[0];
  check(*callee, &arguments);
  if (is_callable(callee->definition)) check_call_is_allowed(node);
  Type* result = call_result(node, arguments);
  if (node.is_statement && part_of(*callee->type, TypeKind::operation, 0) == nullptr &&
      part_of(*callee->type, TypeKind::function, 0) == nullptr)
    error(node.position, "this is not an operation, so it cannot be called as a statement");
  if (node.is_statement && result->kind != TypeKind::unit && here_.result != nullptr &&
      !may_be(*result, *here_.result) && !here_.member->is_constructor)
    warn(node.position,
         fmt::format("this call gives a value, which ends '{}' here; to go on, write 'let - = ... in skip'",
                     here_.member->name),
         "call-returns");
  return result;
}

void Checker::check_call_is_allowed(const Node& call) {
  const Definition& callee = *call.parts[0]->definition;
  if (callee.kind != DefinitionKind::operation || callee.is_pure || callee.owner->is_library ||
      callee.body == nullptr || callee.body->kind == Kind::not_yet_specified)
    return;
  if (here_.member->is_pure) {
    error(call.position, fmt::format("a pure operation cannot call '{}', which is not pure", callee.name));
  } else if (here_.member->kind == DefinitionKind::function && spec_.release == Release::vdm10) {
    warn(call.position, fmt::format("a function calls the operation '{}', which is not pure", callee.name), "impure");
  }
}

Type* Checker::call_result(Node& node, const std::vector<Type*>& arguments) {
  const Node& callee = *node.parts[0];
  Type* result = nullptr;
  std::vector<Type*> nearest;  // the signature to blame
  for (const Type* one : alternatives(*callee.type)) {
    if (one->kind == TypeKind::any || one->kind == TypeKind::variable) return basic(TypeKind::any);
    if (one->kind != TypeKind::sequence && one->kind != TypeKind::map && one->kind != TypeKind::function &&
        one->kind != TypeKind::operation)
      continue;
    nearest = one->parts;
    if (one->kind == TypeKind::sequence) nearest.insert(nearest.begin(), basic(TypeKind::nat1));
    const auto fits = [](const Type* argument, const Type* parameter) { return may_be(*argument, *parameter); };
    if (std::ranges::equal(arguments, std::span(nearest).first(nearest.size() - 1), fits))
      result = result == nullptr ? nearest.back() : unite(spec_, result, nearest.back());
  }
  if (result != nullptr) return result->vacant ? basic(TypeKind::any) : result;
  const std::string name = callee.definition == nullptr ? "this" : "'" + callee.definition->name + "'";
  if (nearest.empty()) {
    error(node.position, fmt::format("{} is of type {}, which takes no arguments", name, type_text(*callee.type)));
    return basic(TypeKind::any);
  }
  if (nearest.size() != arguments.size() + 1) {
    error(node.position,
          fmt::format("{} takes {}, but is given {}", name, counted(nearest.size() - 1, "argument"), arguments.size()));
  } else {
    for (std::size_t i = 0; i < arguments.size(); ++i)
      compare(*node.parts[i + 1], *nearest[i], fmt::format("argument {} of {}", i + 1, name));
  }
  return nearest.back();
}

// A polymorphic function that is named without types is given any.
void Checker::instantiate_loosely(Node& node) {
  node.parts = {&spec_.nodes.emplace_back(node)};
  node.kind = Kind::instantiate;
  node.candidates.clear();
  node.types.assign(node.definition->type_parameters.size(), basic(TypeKind::any));
  node.type = substitute(spec_, node.type, node.definition->type_parameters, node.types);
}

Type* Checker::instantiation(Node& node, Arguments arguments) {
  for (Type* type : node.types) resolve(*type);
  Node& function = *node.parts[0];
  function.type = infer(function, arguments);
  const auto fits = [&](const Definition* member) { return member->type_parameters.size() == node.types.size(); };
  if (!is_callable(function.definition)) {
    // A function that has been stored has had its types.
    node = function;
    return node.type;
  }
  Definitions namesakes = function.candidates;
  if (namesakes.empty() && !fits(function.definition) && !function.definition->is_local)
    namesakes = members_named(*function.definition->owner, function.text);
  if (const auto found = std::ranges::find_if(namesakes, fits); found != namesakes.end()) {
    function.type = use(function, {*found});
    function.candidates.clear();
  }
  node.definition = function.definition;
  if (!fits(node.definition))
    error(node.position,
          fmt::format("'{}' has {}, but is given {}", function.text,
                      counted(node.definition->type_parameters.size(), "type parameter"), node.types.size()));
  return substitute(spec_, function.type, node.definition->type_parameters, node.types);
}

Type* Checker::creation(Node& node) {
  std::vector<Type*> arguments;
  arguments.reserve(node.parts.size());
  for (Node* argument : node.parts) arguments.push_back(check(*argument));
  Type& made = *node.types[0];
  made.object_class = qualifying_class(made.name, made.position);
  made.kind = made.object_class == nullptr ? TypeKind::any : TypeKind::object;
  if (made.object_class == nullptr) return &made;
  Definitions constructors = members_named(*made.object_class, made.name);
  std::erase_if(constructors, [&](const Definition* member) {
    return !member->is_constructor || member->type->parts.size() != arguments.size() + 1;
  });
  if (constructors.empty()) {
    if (!arguments.empty())
      error(node.position,
            fmt::format("class '{}' has no constructor with {}", made.name, counted(arguments.size(), "parameter")));
    return &made;
  }
  use(node, fitting(node, std::move(constructors), &arguments));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    compare(*node.parts[i], *node.definition->type->parts[i], fmt::format("argument {} of 'new {}'", i + 1, made.name));
  return &made;
}

Type* Checker::type_test(Node& node) {
  for (Node* part : node.parts) check(*part);
  const bool of_classes = node.kind >= Kind::is_of_class;
  for (Type* type : node.types) {
    if (of_classes) {
      type->object_class = qualifying_class(type->name, type->position);
      type->kind = type->object_class == nullptr ? TypeKind::any : TypeKind::object;
    } else {
      recognise_basic_name(*type);
      resolve(*type);
    }
  }
  for (const Node* part : node.parts) {
    const auto may_be_object = [](const Type* one) {
      return one->kind == TypeKind::object || one->kind == TypeKind::any || one->kind == TypeKind::variable;
    };
    if (of_classes && std::ranges::none_of(alternatives(*part->type), may_be_object))
      error(part->position, "this must be an object, but is " + type_text(*part->type));
  }
  if (node.kind != Kind::narrow) return basic(TypeKind::boolean);
  compare(*node.parts[0], *node.types[0], "what is narrowed");
  return node.types[0];
}

Type* Checker::branching(Node& node) {
  const auto either = [&](Type* first, Type* second) {
    if (!node.is_statement) return unite(spec_, first, second);
    return first->kind == TypeKind::unit || first->vacant ? second : first;
  };
  if (node.kind == Kind::let) {
    for (Definition* definition : node.definitions) local_definition(*definition);
    return check(*node.parts[0]);
  }
  if (node.kind == Kind::let_be) {
    bind_all(node.binds);
    condition(node.parts[0]);
    return check(*node.parts[1]);
  }
  if (node.kind == Kind::when) {
    condition(node.parts[0]);
    Type* first = check(*node.parts[1]);
    return node.parts[2] == nullptr ? first : either(first, check(*node.parts[2]));
  }
  Type* subject = check(*node.parts[0]);
  Type* result = vacant_;
  const std::size_t scope = here_.locals.size();
  for (Arm& arm : node.arms) {
    bind_alternatives(arm, subject);
    result = either(result, check(*arm.body));
    here_.locals.resize(scope);
  }
  return result;
}

}  // namespace hanrei::vdm

#include <algorithm>

#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/runtime/numbers.hpp"
#include "notations/vdm/types/relations.hpp"

namespace hanrei::vdm::exec {
namespace {

const Node& without_types(const Node& callee) { return callee.kind == Kind::instantiate ? *callee.parts[0] : callee; }

bool is_collection(const Type& type) {
  return std::ranges::all_of(alternatives(type), [](const Type* one) {
    return one->kind == TypeKind::sequence || one->kind == TypeKind::map || one->kind == TypeKind::nil;
  });
}

bool may_be_record(const Node& field) {
  return field.kind == Kind::field && std::ranges::any_of(alternatives(*field.parts[0]->type), [&](const Type* one) {
           return std::ranges::count(one->fields, field.text, &Field::name) > 0;
         });
}

// The variables that some nodes name, also by way of the local functions that they call.
class Mentions {
 public:
  std::set<int> keys;

  void add(const Definition& function) {
    if (!seen_.insert(&function).second) return;
    for (const Node* part : {function.body, function.pre, function.post, function.measure}) add(part);
  }

  void add(const Node* root) {
    for_each_node(root, [this](const Node& node) {
      for (const Definition* defined : node.definitions) add(*defined);
      if (node.definition == nullptr || (node.kind != Kind::name && node.kind != Kind::old_name)) return;
      keys.insert((2 * node.definition->id) + (node.kind == Kind::old_name ? 1 : 0));
      if (node.definition->is_local && is_callable(node.definition)) add(*node.definition);
    });
  }

 private:
  std::set<const Definition*> seen_;
};

}  // namespace

std::optional<int> Compiler::register_of(const Node& name) const {
  if (name.kind == Kind::self) return 0;
  if ((name.kind != Kind::name && name.kind != Kind::old_name) || name.definition == nullptr) return std::nullopt;
  const auto known = registers_.find(key_of(*name.definition, name.kind == Kind::old_name));
  return known == registers_.end() ? std::nullopt : std::optional(known->second);
}

void Compiler::load_variable(int variable, Operand object, int to) {
  const int slot = program_.variables()[variable].static_slot;
  const Definition* definition = program_.variables()[variable].definition;
  if (program_.mode().schedules && (definition == nullptr || definition->kind == DefinitionKind::variable)) {
    emit(Op::read, to, object, {variable});
  } else if (slot >= 0) {
    emit(Op::get_static, to, {slot}, {variable});
  } else {
    emit(Op::get_field, to, object, {variable});
  }
}

void Compiler::load_member(const Definition& member, Operand object, int to) {
  if (member.kind == DefinitionKind::variable || member.kind == DefinitionKind::constant) {
    load_variable(program_.variable(member), object, to);
  } else if (is_callable(&member)) {
    emit(Op::bind_method, to, object, {0}, {.routine = &program_.routine(member)});
  } else if (member.owner != nullptr && member.owner->state == &member) {
    open(to, Tag::record, 0, run_type(*member.type)->record);
    const int field = fresh();
    for (const Definition* variable : state_variables(*member.owner)) {
      load_member(*variable, {0}, field);
      emit(Op::push, to, {field, true});
    }
  } else {
    refuse("'" + member.name + "' has no value here");
  }
}

void Compiler::load_name(const Node& node, int to) {
  if (node.definition == nullptr && !node.candidates.empty()) {
    refuse("the name '" + node.text + "' is overloaded, and nothing here tells which is meant");
  } else if (node.definition == nullptr || node.kind == Kind::old_name) {
    refuse("'" + node.text + "' has no value here");
  } else if (is_callable(node.definition)) {
    load_function(node, to);
  } else {
    load_member(*node.definition, {0}, to);
  }
}

void Compiler::recall(const Node& field, std::optional<Operand> only) {
  if (old_object_reads_.contains(&field)) emit(Op::recall, old_objects_, {0}, only.value_or(Operand{})).sense = !only;
}

void Compiler::load_field(const Node& node, int to) {
  const bool is_old = old_object_reads_.contains(&node);
  const Operand whole = operand(*node.parts[0], is_old ? -1 : to);
  if (node.definition != nullptr && node.candidates.empty() && !may_be_record(node)) {
    recall(node, whole.kept());
    load_member(*node.definition, is_old ? whole.kept() : whole, to);
    recall(node, whole.kept());
    return;
  }
  const Label end = label();
  const bool is_one = node.candidates.empty() && node.definition != nullptr;
  for (const Definition* member : is_one ? std::vector{node.definition} : node.candidates) {
    const Label other = label();
    const Type owner{.kind = TypeKind::object, .object_class = member->owner};
    jump(Op::jump_is, other, whole.kept(), {0}, {.type = run_type(owner)});
    load_member(*member, whole, to);
    jump(end);
    place(other);
  }
  emit(Op::record_field, to, whole, {0}, {.site = program_.field_site(node.text)});
  place(end);
}

void Compiler::load_history(const Node& node, int to) {
  std::set<int> counters;
  for (const Definition* operation : node.candidates)
    counters.insert(program_.counter(*operation, history_named(node.text)));
  const int count = fresh();
  move(to, constant(small(0)));
  for (const int counter : counters) {
    load_variable(counter, {0}, count);
    emit(Op::add, to, {to}, {count}, {.binary = add});
  }
}

Origin Compiler::origin_of(const Node& callee, const Definition& definition) {
  Origin origin{.definition = &definition};
  if (callee.kind == Kind::instantiate) {
    for (std::size_t i = 0; i < std::min(callee.types.size(), definition.type_parameters.size()); ++i)
      origin.types.emplace_back(definition.type_parameters[i], run_type(*callee.types[i]));
  }
  if (!definition.is_local && (!origin.types.empty() || definition.type_parameters.empty())) return origin;
  for (const auto& outer : routine_.origin.types) {
    if (std::ranges::count(origin.types, outer.first, &TypeArguments::value_type::first) == 0)
      origin.types.push_back(outer);
  }
  return origin;
}

void Compiler::close(Origin origin, int to) {
  Mentions mentions;
  if (origin.node != nullptr) {
    mentions.add(origin.node);
  } else if (origin.definition->is_local || origin.level > 0) {
    mentions.add(*origin.definition);
  }
  std::ranges::copy_if(mentions.keys, std::back_inserter(origin.captured),
                       [&](int key) { return registers_.contains(key); });
  open(to, Tag::function, 1 + origin.captured.size(), &program_.routine(origin));
  emit(Op::push, to, {0});
  for (const int key : origin.captured) emit(Op::push, to, {registers_.at(key)});
}

void Compiler::load_function(const Node& node, int to) {
  const Node& name = without_types(node);
  const Definition* definition = name.definition;
  if (!is_callable(definition)) {
    into(name, to);
  } else if (name.kind == Kind::field || (!definition->is_local && !definition->is_static && name.qualifier.empty())) {
    const Operand object = name.kind == Kind::field ? operand(*name.parts[0], to) : Operand{0};
    emit(Op::bind_method, to, object, {0}, {.routine = &program_.routine(origin_of(node, *definition))});
  } else {
    close(origin_of(node, *definition), to);
  }
}

// The arguments are in place, and so is the object if the callee is a field.
void Compiler::call(const Node& callee, const Definition& definition, int base) {
  const Node& name = without_types(callee);
  const bool is_own = name.kind != Kind::field;
  const bool is_dispatched = !definition.is_static && name.qualifier.empty() && program_.is_overridden(definition);
  Routine& routine = program_.routine(origin_of(callee, definition));
  if (definition.is_static || (is_own && !is_dispatched)) {
    emit(Op::call, base, {0}, {0}, {.routine = &routine}).sense = !definition.is_static;
    return;
  }
  if (is_own) move(base, {0});
  // With `sense` there may be no object; with b, the operation is the one named, whatever overrides it.
  emit(Op::invoke, base, {name.qualifier.empty() ? 0 : 1}, {0}, {.routine = &routine}).sense = is_own;
}

void Compiler::call_among(const Node& node, const std::vector<Definition*>& candidates, int base,
                          const std::function<void(const Definition&)>& emit_call) {
  const bool has_object = node.kind == Kind::apply && without_types(*node.parts[0]).kind == Kind::field;
  const std::size_t count = node.parts.size() - (node.kind == Kind::apply ? 1 : 0);
  const Label end = label();
  for (const Definition* candidate : candidates) {
    if (!is_callable(candidate) || candidate->type->parts.size() != count + 1) continue;
    const Label other = label();
    const Type owner{.kind = TypeKind::object, .object_class = candidate->owner};
    if (has_object) jump(Op::jump_is, other, {base}, {0}, {.type = run_type(owner)});
    const auto is_rival = [&](const Definition* rival) {
      return rival != candidate && (!has_object || descends_from(*candidate->owner, *rival->owner) ||
                                    descends_from(*rival->owner, *candidate->owner));
    };
    for (std::size_t i = 0; i < count && std::ranges::any_of(candidates, is_rival); ++i) {
      const RunType* wanted = program_.type(*candidate->type->parts[i]);
      jump(Op::jump_is, other, {base + 1 + static_cast<int>(i)}, {0}, {.type = wanted});
    }
    emit_call(*candidate);
    jump(end);
    place(other);
  }
  const std::string& name = candidates[0]->name;
  complain(has_object ? "{} has no '" + name + "' for these arguments" : "no '" + name + "' takes these arguments",
           {base});
  place(end);
}

void Compiler::apply(const Node& node, int to) {
  const Node& callee = *node.parts[0];
  const Node& name = without_types(callee);
  const auto arguments = std::span(node.parts).subspan(1);
  const auto& candidates = !name.candidates.empty() ? name.candidates : node.candidates;
  const bool is_named =
      node.kind == Kind::apply && (name.kind == Kind::name || name.kind == Kind::field) && !may_be_record(name);
  const bool is_among = is_named && !candidates.empty() && std::ranges::all_of(candidates, is_callable);
  const bool is_call = is_among || (is_named && is_callable(name.definition) && !name.definition->is_local);
  if (!is_call && node.kind == Kind::apply && arguments.size() == 1 && !may_be_record(name) &&
      is_collection(*callee.type)) {
    const Operand whole = operand(callee, to);
    emit(Op::element, to, whole, operand(*arguments[0]));
    return;
  }
  const int base = base_for(to);
  if (!is_call) into(callee, base);
  if (is_call && name.kind == Kind::field) into(*name.parts[0], base);
  for (const Node* argument : arguments) in_register(*argument);
  if (is_among) {
    call_among(node, candidates, base, [&](const Definition& chosen) { call(callee, chosen, base); });
  } else if (is_call && program_.routine(*name.definition).arity != arguments.size()) {
    refuse("'" + name.text + "' is called with another number of arguments than it has parameters");
  } else if (is_call) {
    recall(name, {});
    call(callee, *name.definition, base);
    recall(name, {});
  } else {
    // A function passes for any function type, so a written one is tested where it is applied.
    const Type& type = unnamed(*callee.type);
    const bool is_typed = node.kind == Kind::apply && type.kind == TypeKind::function && type.position.line != 0 &&
                          type.parts.size() == arguments.size() + 1;
    for (int i = 0; is_typed && i < std::ssize(arguments); ++i) check({base + 1 + i}, type.parts[i]);
    emit(node.kind == Kind::apply ? Op::apply : Op::precondition, base, {static_cast<int>(arguments.size())});
    if (is_typed) check({base}, type.parts.back());
  }
  move(to, {base, true});
}

void Compiler::create(const Node& node, int to) {
  const Class* object_class = node.types[0]->object_class;
  const int base = fresh();
  for (const Node* argument : node.parts) in_register(*argument);
  emit(Op::allocate, to, {0}, {0}, {.object_class = object_class});
  const auto call_on_object = [&](Routine& routine, int at) {
    move(at, {to});
    emit(Op::invoke, at, {1}, {0}, {.routine = &routine});
  };
  call_on_object(program_.routine({.form = Origin::Form::construction, .owner = object_class}), fresh());
  const auto construct = [&](const Definition& constructor) { call_on_object(program_.routine(constructor), base); };
  if (!node.candidates.empty()) {
    call_among(node, node.candidates, base, construct);
  } else if (node.definition != nullptr) {
    construct(*node.definition);
  }
  emit(Op::constructed, 0, {to});
}

}  // namespace hanrei::vdm::exec

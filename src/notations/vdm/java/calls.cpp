// Names, members, calls and `new`.
#include <fmt/format.h>

#include <algorithm>

#include "notations/vdm/java/generator.hpp"

namespace hanrei::vdm::javagen {
namespace {

JavaType object_of(const Class& subject) { return {.form = Form::object, .object_class = &subject}; }

std::vector<JavaType> java_types(const std::vector<Type*>& types) {
  std::vector<JavaType> result;
  result.reserve(types.size());
  for (const Type* type : types) result.push_back(boxed(java_type(*type)));
  return result;
}

std::optional<std::size_t> field_index(const Type& record, const std::string& name) {
  const auto found = std::ranges::find(record.fields, name, &Field::name);
  return found == record.fields.end() ? std::nullopt : std::optional<std::size_t>(found - record.fields.begin());
}

bool is_unknown(const Type* type) { return type->kind == TypeKind::any || type->kind == TypeKind::variable; }

// All that a field of a value of unknown type may belong to.
void add_namesakes(const Spec& spec, const std::string& name, std::vector<const Type*>& records,
                   std::vector<const Definition*>& members) {
  for (const Definition& other : spec.definitions) {
    if (other.kind == DefinitionKind::type) {
      if (other.type->definition == &other) records.push_back(other.type);
    } else if (other.name == name && other.access == Access::is_public && other.owner != nullptr) {
      members.push_back(&other);
    }
  }
}

}  // namespace

Code Generator::self() const {
  return {local_class_depth_ == 0 ? "this" : plan_[*class_].name + ".this", object_of(*class_)};
}

void Generator::want(const Definition& implied) {
  if (std::ranges::find(wanted_, &implied) != wanted_.end()) return;
  wanted_.push_back(&implied);
  for (const Definition* other : plan_[implied].overriders) want(*other);
  for (const Definition* other : implied.overridden) want(*other);
}

// What a name, field or instantiation stands for, applied to the arguments if there are any.
Code Generator::reference(const Node& node, const std::optional<Nodes>& arguments) {
  const Node& named = node.kind == Kind::instantiate ? *node.parts[0] : node;
  const Definition* definition = named.definition;
  std::optional<Code> object;
  std::optional<std::vector<Code>> values;
  const auto evaluate = [&] {
    if (!arguments) return;
    values.emplace();
    if (is_callable(definition)) values = arguments_for(*definition, node.types, *arguments);
    for (const Node* argument : is_callable(definition) ? Nodes() : *arguments)
      values->push_back(expression(*argument));
  };
  if (!named.candidates.empty()) return any_member(node, arguments);
  if (named.kind == Kind::field) {
    const auto is_record_with_it = [&](const Type* one) { return field_index(*one, named.text).has_value(); };
    const bool is_record = java_type(*named.parts[0]->type).form == Form::record;
    if (!is_record &&
        (definition == nullptr || std::ranges::any_of(alternatives(*named.parts[0]->type), is_record_with_it)))
      return any_member(node, arguments);
    object = expression(*named.parts[0]);
    if (is_record) {
      const JavaType record = java_type(*named.parts[0]->type);
      const Code field =
          record_field(convert(*object, record), field_index(*record.record->type, named.text).value_or(0));
      evaluate();
      return values ? applied(field, *values) : field;
    }
    if (plan_[*definition].is_static &&
        (!calls_operation(named.parts[0]) || !plan_.extends(object->type.object_class, definition->owner)))
      object.reset();
  }
  evaluate();
  return member(*definition, named, object, node.types, values);
}

Code Generator::member(const Definition& definition, const Node& node, const std::optional<Code>& object,
                       const std::vector<Type*>& types, const std::optional<std::vector<Code>>& arguments) {
  if (!is_callable(&definition)) {
    const Code value = definition.kind == DefinitionKind::local ? local(definition) : variable(definition, object);
    return arguments ? applied(value, *arguments) : value;
  }
  if (definition.role != Role::written) want(definition);
  const MemberPlan& plan = plan_[definition];
  const std::vector<JavaType> given = java_types(types);
  std::vector<JavaType> signature = definition.is_local ? java_type(*definition.type).parts : plan.parameters;
  if (!definition.is_local) signature.push_back(plan.type);
  for (JavaType& part : signature) part = instantiated(part, definition.type_parameters, given);
  std::string witness;
  for (const JavaType& type : plan.is_native ? std::vector<JavaType>() : given)
    witness += (witness.empty() ? "<" : ", ") + spelled(type);
  const auto call = [&](const std::optional<Code>& target, std::vector<Code> values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = convert(values[i], signature[i]);
    const std::string name = method_name(definition, node, target, witness.empty() ? "" : witness + ">");
    return Code{fmt::format("{}({})", name, listed_code(values, plan.is_overloaded)), signature.back()};
  };
  if (arguments) return call(object, *arguments);
  const JavaType function = holder(Form::function, signature);
  const auto closure = [&](const std::optional<Code>& target) {
    return lambda(function, std::vector<std::string>(signature.size() - 1, "argument"),
                  [&](const std::vector<Code>& values) { return call(target, values); });
  };
  if (!object) return closure(object);
  const Code binder = lambda(holder(Form::function, {object->type, function}), {"object"},
                             [&](const std::vector<Code>& target) { return closure(target[0]); });
  return {fmt::format("Vdm.<{}, {}>with({}, {})", spelled(boxed(object->type)), spelled(function), object->loose(),
                      binder.loose()),
          function};
}

Code Generator::variable(const Definition& definition, const std::optional<Code>& object) {
  const MemberPlan& plan = plan_[definition];
  const std::string name = plan.name + (plan.is_lazy ? ".value" : "");
  if (object) {
    const bool is_visible = definition.access == Access::is_private
                                ? object->type.object_class == definition.owner
                                : plan_.extends(object->type.object_class, definition.owner);
    if (!plan.is_lazy)
      return (is_visible ? *object : convert(*object, object_of(*definition.owner))).then(name, plan.type);
  }
  if (plan.is_static)
    return {plan.is_lazy ? plan_[*definition.owner].name + "." + name : member_of(*definition.owner, name), plan.type};
  const bool is_forward = member_->kind == DefinitionKind::variable && definition.id >= member_->id;
  return {names_in_scope_.contains(name) || is_forward ? self().text + "." + name : name, plan.type};
}

std::string Generator::method_name(const Definition& callable, const Node& node, const std::optional<Code>& object,
                                   const std::string& witness) {
  if (callable.is_local) return local(callable).text;
  const MemberPlan& plan = plan_[callable];
  const bool is_direct =
      callable.is_constructor || (!node.qualifier.empty() && !plan.is_static && !plan.overriders.empty());
  const std::string name = witness + (is_direct && !plan.inner_name.empty() ? plan.inner_name : plan.name);
  if (object) {
    const bool is_visible = callable.access == Access::is_private
                                ? object->type.object_class == callable.owner
                                : plan_.extends(object->type.object_class, callable.owner);
    return (is_visible ? *object : convert(*object, object_of(*callable.owner))).then(name, {}).text;
  }
  if (plan.is_static)
    return witness.empty() ? member_of(*callable.owner, name) : plan_[*callable.owner].name + "." + name;
  if (class_ == nullptr || plan_[*member_].is_static || !plan_.extends(class_, callable.owner))
    return refuse(node.position, "a call with no object of '" + callable.name + "', which depends on its object,", {})
        .text;
  if (is_direct && plan.inner_name.empty())
    return (local_class_depth_ == 0 ? "super." : plan_[*class_].name + ".super.") + name;
  return witness.empty() && local_class_depth_ == 0 ? name : self().text + "." + name;
}

// A method tests those of its parameters that Java's types say too little of, which leaves the others to the caller.
std::vector<Code> Generator::arguments_for(const Definition& callable, const std::vector<Type*>& types,
                                           Nodes arguments) {
  std::vector<Code> values;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type& declared = *callable.type->parts[i];
    const JavaType held = instantiated(callable.is_local ? java_type(declared) : plan_[callable].parameters[i],
                                       callable.type_parameters, java_types(types));
    values.push_back(is_implied_by_java(declared) && types.empty() ? conformed(*arguments[i], declared, held)
                                                                   : as(*arguments[i], held));
  }
  return values;
}

// A member that only the run can choose, by the class of the object and the types of the arguments.
Code Generator::any_member(const Node& node, const std::optional<Nodes>& arguments) {
  const Node& named = node.kind == Kind::instantiate ? *node.parts[0] : node;
  std::vector<const Definition*> candidates(named.candidates.begin(), named.candidates.end());
  if (candidates.empty() && named.definition != nullptr) candidates = {named.definition};
  std::vector<const Type*> records =
      named.kind == Kind::field ? alternatives(*named.parts[0]->type) : std::vector<const Type*>();
  if (std::ranges::any_of(records, is_unknown)) add_namesakes(spec_, named.text, records, candidates);
  return computed(arguments ? JavaType{} : java_type(*node.type), [&] {
    std::optional<Code> object;
    if (named.kind == Kind::field) object = simple("subject", as(*named.parts[0], {}));
    std::optional<std::vector<Code>> values;
    if (arguments) values.emplace();
    for (const Node* argument : arguments.value_or(Nodes()))
      values->push_back(declare("argument", expression(*argument)));
    for (const Type* record : records) {
      const auto index = field_index(*record, named.text);
      if (!index || !object) continue;
      open("if (" + test(*object, *record).text + ")");
      const Code field = record_field(convert(*object, java_type(*record)), *index);
      line("return " + convert(values ? applied(field, *values) : field, frame_.result).loose() + ";");
      close();
    }
    for (const Definition* candidate : candidates) try_member(*candidate, node, object, values);
    fail("there is no member '" + named.text + "' that fits");
  });
}

void Generator::try_member(const Definition& candidate, const Node& node, const std::optional<Code>& object,
                           const std::optional<std::vector<Code>>& arguments) {
  std::vector<Code> tests;
  const Node& named = node.kind == Kind::instantiate ? *node.parts[0] : node;
  if (object)
    tests.push_back({object->text + " instanceof " + plan_[*candidate.owner].name, {Form::boolean}, Binding::relation});
  if (arguments && is_callable(&candidate)) {
    if (candidate.type->parts.size() != arguments->size() + 1) return;
    for (std::size_t i = 0; i < arguments->size(); ++i)
      tests.push_back(test(convert((*arguments)[i], {}), *candidate.type->parts[i]));
  }
  open("if (" + joined(tests, Binding::conjunction).text + ")");
  line("return " + convert(member(candidate, named, object, node.types, arguments), frame_.result).loose() + ";");
  close();
}

// Of a record or tuple.
Code Generator::record_field(const Code& record, std::size_t index) {
  if (record.type.form == Form::tuple && index < record.type.parts.size())
    return record.then(fmt::format("_{}()", index + 1), record.type.parts[index]);
  if (record.type.form != Form::record)
    return {fmt::format("Vdm.field({}, {})", convert(record, {}).loose(), index + 1)};
  const Type& shape = *record.type.record->type;
  return record.then(field_name(shape, index) + "()", java_type(*shape.parts[index]));
}

Code Generator::applied(const Code& callee, const std::vector<Code>& arguments) {
  const JavaType& type = callee.type;
  if (type.form == Form::function && type.parts.size() == arguments.size() + 1) {
    std::vector<Code> values = arguments;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = convert(values[i], type.parts[i]);
    return callee.then(values.empty() ? "get()" : "apply(" + listed_code(values) + ")", type.parts.back());
  }
  if (arguments.size() != 1)
    return applied(convert(callee, holder(Form::function, std::vector<JavaType>(arguments.size() + 1))), arguments);
  if (type.form == Form::map) return callee.then("get(" + convert(arguments[0], {}).loose() + ")", type.parts[1]);
  if (type.form != Form::sequence && type.form != Form::text)
    return {fmt::format("Vdm.get({}, {})", convert(callee, {}).loose(), convert(arguments[0], {}).loose())};
  const std::string index = convert(arguments[0], {Form::integer}).loose();
  if (type.form == Form::text) return callee.then("charAt(Math.toIntExact(" + index + ") - 1)", {Form::character});
  return callee.then("get(" + index + ")", type.parts[0]);
}

Code Generator::application(const Node& node) {
  const Node& callee = *node.parts[0];
  const Nodes arguments = Nodes(node.parts).subspan(1);
  // A call that gives nothing becomes a lambda where a value is needed.
  const int deeper = !node.is_statement && node.type->kind == TypeKind::unit ? 1 : 0;
  lambda_depth_ += deeper;
  Code result;
  if (callee.kind == Kind::name || callee.kind == Kind::field || callee.kind == Kind::instantiate) {
    result = reference(callee, arguments);
  } else {
    const Code function = expression(callee);
    std::vector<Code> values;
    for (const Node* argument : arguments) values.push_back(expression(*argument));
    result = applied(function, values);
  }
  lambda_depth_ -= deeper;
  // What is known of the result may be more than its method's type says.
  const JavaType known = java_type(*node.type);
  return !node.is_statement && result.type.form == Form::any && known.form < Form::any ? convert(result, known)
                                                                                       : result;
}

Code Generator::creation(const Node& node) {
  const JavaType made = object_of(*node.types[0]->object_class);
  const auto create = [&](const std::vector<Code>& values, bool exact) {
    return Code{fmt::format("new {}({})", spelled(made), listed_code(values, exact)), made};
  };
  if (node.definition == nullptr) return create({}, false);
  if (node.candidates.empty())
    return create(arguments_for(*node.definition, {}, node.parts), plan_[*node.definition].is_overloaded);
  return computed(made, [&] {
    std::vector<Code> values;
    values.reserve(node.parts.size());
    for (const Node* argument : node.parts) values.push_back(declare("argument", as(*argument, {})));
    for (const Definition* candidate : node.candidates) {
      std::vector<Code> tests;
      std::vector<Code> converted;
      for (std::size_t i = 0; i < values.size(); ++i) {
        tests.push_back(test(values[i], *candidate->type->parts[i]));
        converted.push_back(convert(values[i], plan_[*candidate].parameters[i]));
      }
      open("if (" + joined(tests, Binding::conjunction).text + ")");
      line("return " + create(converted, true).text + ";");
      close();
    }
    fail("no constructor takes these arguments");
  });
}

}  // namespace hanrei::vdm::javagen

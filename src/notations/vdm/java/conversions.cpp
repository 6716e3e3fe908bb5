// From one Java type to another, and tests of VDM's types.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "notations/vdm/java/generator.hpp"
#include "support/text.hpp"

namespace hanrei::vdm::javagen {
namespace {

Code truth(std::string text, Binding binding = Binding::primary) { return {std::move(text), {Form::boolean}, binding}; }

JavaType unboxed(JavaType type) {
  type.boxed = type.nullable = false;
  return type;
}

bool is_whole_literal(std::string_view text) {
  return text.ends_with('L') && parse_integer(text.substr(0, text.size() - 1));
}

}  // namespace

std::string Generator::spelled(const JavaType& type) {
  static constexpr std::array<std::string_view, 4> primitives{"boolean", "long", "double", "char"};
  static constexpr std::array<std::string_view, 7> classes{"Boolean", "Long",  "Double",  "Character",
                                                           "String",  "Quote", "VdmToken"};
  const auto index = static_cast<std::size_t>(type.form);
  if (type.form <= Form::token) return std::string(type.is_primitive() ? primitives[index] : classes[index]);
  std::string parts;
  for (const JavaType& part : type.parts) parts += (parts.empty() ? "<" : ", ") + spelled(part);
  const std::size_t size = type.parts.size();
  switch (type.form) {
    case Form::record: return member_of(*type.record->owner, plan_[*type.record].name);
    case Form::object: return plan_[*type.object_class].name;
    case Form::variable:
      return plan_.is_class_name(java_name(type.variable)) ? java_name(type.variable) + "Type"
                                                           : java_name(type.variable);
    case Form::sequence: return "Seq" + parts + ">";
    case Form::set: return "VdmSet" + parts + ">";
    case Form::map: return "VdmMap" + parts + ">";
    case Form::tuple: tuple_sizes_.insert(size); return fmt::format("Tuple{}{}>", size, parts);
    case Form::function:
      if (size <= 3) return std::array{"Supplier", "Function", "BiFunction"}[size - 1] + parts + ">";
      function_sizes_.insert(size - 1);
      return fmt::format("Function{}{}>", size - 1, parts);
    case Form::nothing: return "void";
    default: return "Object";
  }
}

std::string Generator::member_of(const Class& owner, const std::string& name) const {
  return &owner == class_ && local_class_depth_ == 0 && !names_in_scope_.contains(name)
             ? name
             : plan_[owner].name + "." + name;
}

Code Generator::convert(const Code& value, const JavaType& to) {
  const JavaType& from = value.type;
  if (to.form == Form::nothing || to.form == Form::null) return convert(value, {});
  if (from.form == Form::nothing) return convert({"Vdm.nothing(() -> " + value.text + ")"}, to);
  if (from.form == Form::null) {
    if (to.is_primitive()) return convert({"(Object) null", {}, Binding::unary}, to);
    return {"(" + spelled(to) + ") null", to, Binding::unary, "null"};
  }
  if (is_same(from, to)) {
    if (from.is_primitive() == to.is_primitive()) return {value.text, to, value.binding, value.plainer};
    return {fmt::format("({}) {}", spelled(to), value.at(Binding::primary)), to, Binding::unary, value.text};
  }
  if (!needs_rebuilding(from, to)) return cast(value, to);
  const bool may_be_nil = from.nullable || from.form == Form::any || from.form == Form::variable;
  const bool keeps_nil = to.nullable || (to.form == Form::any && from.nullable);
  if (!may_be_nil || !keeps_nil) return convert(rebuilt(value, to), to);
  JavaType present = from;
  present.nullable = false;
  JavaType result = to;
  result.nullable = false;
  return {fmt::format("Vdm.<{}, {}>unlessNil({}, {})", spelled(boxed(from)), spelled(to), value.loose(),
                      converter(present, result).loose()),
          to};
}

Code Generator::cast(const Code& value, const JavaType& to) {
  const JavaType& from = value.type;
  const bool are_objects = from.form == Form::object && to.form == Form::object;
  const std::string operand = value.at(value.text.starts_with('(') ? Binding::unary : Binding::primary);
  if (to.form == Form::any || to.form == Form::vacant ||
      (are_objects && plan_.extends(from.object_class, to.object_class)))
    return {fmt::format("({}) {}", spelled(to), operand), to, Binding::unary,
            from.parts.empty() ? value.loose() : value.text};
  const bool is_legal = from.form == Form::any || (are_objects && plan_.extends(to.object_class, from.object_class));
  if (is_legal && to.parts.empty() && to.form != Form::variable)
    return {fmt::format("({}) {}", spelled(to), operand), to, Binding::unary};
  return convert({fmt::format("Vdm.<{}>cast({})", spelled(boxed(to)), value.text), boxed(to)}, to);
}

Code Generator::converter(const JavaType& from, const JavaType& to) {
  return lambda(holder(Form::function, {from, to}), {"each"}, [](const std::vector<Code>& each) { return each[0]; });
}

// Gives something that at most a cast separates from the type.
Code Generator::rebuilt(const Code& value, const JavaType& to) {
  const JavaType& from = value.type;
  switch (to.form) {
    case Form::integer:
      return {(from.form == Form::real ? "Vdm.toInt(" : "Vdm.asInt(") + value.text + ")", {Form::integer}};
    case Form::real:
      if (from.form != Form::integer) return {"Vdm.asReal(" + value.text + ")", {Form::real}};
      if (is_whole_literal(value.text))
        return {value.text.substr(0, value.text.size() - 1) + ".0", {Form::real}, value.binding};
      return {"(double) " + value.at(Binding::unary), {Form::real}, Binding::unary};
    case Form::text: return {"Vdm.asText(" + value.text + ")", {Form::text}};
    case Form::any: return convert(value, holder(from.form, std::vector<JavaType>(from.parts.size())));
    default: break;
  }
  if (from.form == to.form && from.parts.size() == to.parts.size()) return reshaped(value, unboxed(to));
  const JavaType general = holder(to.form, std::vector<JavaType>(to.parts.size()));
  if (to.form == Form::sequence)
    return from.form == Form::text ? Code{"Seq.chars(" + value.text + ")", holder(Form::sequence, {{Form::character}})}
                                   : Code{"Vdm.asSeq(" + value.text + ")", general};
  return to.form == Form::tuple ? reshaped(value, unboxed(to)) : cast(value, general);
}

// Converts the parts of a collection, tuple or function.
Code Generator::reshaped(const Code& value, const JavaType& to) {
  const JavaType& from = value.type;
  if (to.form == Form::map) {
    return value.then(
        fmt::format("<{}, {}>convert({}, {})", spelled(to.parts[0]), spelled(to.parts[1]),
                    converter(from.parts[0], to.parts[0]).loose(), converter(from.parts[1], to.parts[1]).loose()),
        to);
  }
  if (to.form == Form::sequence || to.form == Form::set)
    return value.then(fmt::format("<{}>{}({})", spelled(to.parts[0]), to.form == Form::set ? "toSet" : "toSeq",
                                  converter(from.parts[0], to.parts[0]).loose()),
                      to);
  const Code remake =
      lambda(holder(Form::function, {from, to}), {to.form == Form::tuple ? "tuple" : "function"},
             [&](const std::vector<Code>& whole) {
               if (to.form == Form::function)
                 return lambda(to, std::vector<std::string>(to.parts.size() - 1, "argument"),
                               [&](const std::vector<Code>& arguments) { return applied(whole[0], arguments); });
               std::vector<Code> parts;
               parts.reserve(to.parts.size());
               for (std::size_t i = 0; i < to.parts.size(); ++i)
                 parts.push_back(convert(record_field(whole[0], i), to.parts[i]));
               return made_of(to, parts);
             });
  return {fmt::format("Vdm.<{}, {}>with({}, {})", spelled(boxed(from)), spelled(to), value.loose(), remake.loose()),
          to};
}

// The value is an Object, and cheap to compute.
Code Generator::test(const Code& value, const Type& type) {
  const std::string& v = value.text;
  const auto instance = [&](const std::string& name) {
    return truth(value.at(Binding::unary) + " instanceof " + name, Binding::relation);
  };
  std::vector<Code> parts;
  switch (type.kind) {
    case TypeKind::any:
    case TypeKind::variable: return truth("true");
    case TypeKind::unit: return truth(v + " == Vdm.NOTHING", Binding::equality);
    case TypeKind::nil: return truth(v + " == null", Binding::equality);
    case TypeKind::nat1:
    case TypeKind::nat:
    case TypeKind::integer: return truth(fmt::format("Vdm.is{}({})", capitalized(type_text(type)), value.loose()));
    case TypeKind::rational:
    case TypeKind::real: return instance("Number");
    case TypeKind::quote: return truth(v + " == Quote." + java_name(type.name), Binding::equality);
    case TypeKind::sequence:
      if (!type.non_empty && type.parts[0]->kind == TypeKind::character)
        return truth("Vdm.isText(" + value.loose() + ")");
      [[fallthrough]];
    case TypeKind::set:
      return truth(fmt::format("Vdm.is{}({}, {:d}, {})", type.kind == TypeKind::set ? "Set" : "Seq", value.loose(),
                               type.non_empty, predicate(*type.parts[0]).loose()));
    case TypeKind::map:
      return truth(fmt::format("Vdm.is{}({}, {}, {})", type.injective ? "Inmap" : "Map", value.loose(),
                               predicate(*type.parts[0]).loose(), predicate(*type.parts[1]).loose()));
    case TypeKind::product:
      parts = {truth(fmt::format("Vdm.isTuple({}, {})", value.loose(), type.parts.size()))};
      for (std::size_t i = 0; i < type.parts.size(); ++i) parts.push_back(test(record_field(value, i), *type.parts[i]));
      return joined(parts, Binding::conjunction);
    case TypeKind::optional: parts = {truth(v + " == null", Binding::equality)}; [[fallthrough]];
    case TypeKind::choice:
      for (const Type* part : type.parts) parts.push_back(test(value, *part));
      return joined(parts, Binding::disjunction);
    case TypeKind::named:
      if (type.definition->type->definition == type.definition && type.definition->type->kind == TypeKind::record)
        return test(value, *type.definition->type);
      want(*type.definition);
      return truth(fmt::format("{}({})", member_of(*type.definition->owner, "is_" + plan_[*type.definition].name),
                               value.loose()));
    default: {
      const std::string name = spelled(boxed(java_type(type)));
      return instance(name.substr(0, name.find('<')));
    }
  }
}

Code Generator::predicate(const Type& type) {
  Code full = lambda(holder(Form::function, {{}, {Form::boolean}}), {"it"},
                     [&](const std::vector<Code>& it) { return test(it[0], type); });
  // `it -> A.f(it)` is `A::f`.
  const std::string& text = full.plainer;
  const std::string name = text.substr(0, text.find(' '));
  const std::string call = text.substr(name.size() + 4);
  if (call.find_first_of("( ") + name.size() + 2 == call.size() && call.ends_with("(" + name + ")")) {
    const std::string method = call.substr(0, call.find('('));
    full.plainer = contains(method, ".") ? replace_all(method, ".", "::") : plan_[*class_].name + "::" + method;
  }
  return full;
}

Code Generator::checked(const Code& value, const Type& type) {
  if (const Type& plain = unnamed(type); !has_invariant(type) && is_number(plain.kind)) {
    const Code number = convert(value, java_type(plain));
    return plain.kind > TypeKind::nat
               ? number
               : Code{fmt::format("Contract.{}({})", type_text(plain), number.loose()), number.type};
  }
  const Code is_of_type = predicate(type);
  if (is_of_type.plainer.ends_with("-> true") && !contains(is_of_type.plainer, "(")) return value;
  const Code held = value.type.form >= Form::null ? convert(value, {}) : value;
  return {fmt::format("Contract.{}({}, {}, {})", has_invariant(type) ? "invariant" : "type", held.text,
                      is_of_type.loose(), java_literal(type_text(type))),
          boxed(held.type)};
}

// The node's value, for a place of a declared type.
Code Generator::conformed(const Node& node, const Type& declared, const JavaType& to) {
  const bool is_literal = node.kind >= Kind::set && node.kind <= Kind::tuple;
  if (is_within(*node.type, declared) || node.kind == Kind::undefined || unnamed(declared).kind == TypeKind::function)
    return as(node, to);
  return convert(checked(is_literal || node.kind == Kind::string ? as(node, to) : expression(node), declared), to);
}

}  // namespace hanrei::vdm::javagen

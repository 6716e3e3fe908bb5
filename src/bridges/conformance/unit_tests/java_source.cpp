#include "bridges/conformance/unit_tests/java_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::conformance {
namespace {

std::string with_field(const std::string& object, const Field& field, const std::string& value) {
  return fmt::format("rig.with({}, {}, {}, {})", object, java_string(java::dotted(field.owner->name)),
                     java_string(field.member.name), value);
}

}  // namespace

std::string java_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    escaped += code < ' '              ? fmt::format("\\{:03o}", code)
               : c == '"' || c == '\\' ? std::string{'\\', c}
                                       : std::string(1, c);
  }
  return escaped;
}

void cannot_follow(const std::string& why) { throw InputError({}, "no JUnit test was written: " + why); }

JavaSource::JavaSource(const Comparison& comparison, const Class& neighbour)
    : binding_(comparison.binding), weave_(comparison.weave), package_(package_of(neighbour)) {}

std::string JavaSource::package_of(const Class& type) {
  const std::size_t slash = type.name.rfind('/');
  return slash == std::string::npos ? "" : java::dotted(type.name.substr(0, slash));
}

std::string JavaSource::key_of(const Method& method) {
  const auto namesakes = std::ranges::count(method.owner->methods, method.member.name,
                                            [](const Method& other) { return other.member.name; });
  return java_string(fmt::format("{}.{}{}", java::dotted(method.owner->name), method.member.name,
                                 namesakes > 1 ? method.member.descriptor : ""));
}

std::string JavaSource::type_name(std::string_view type) const {
  if (type.starts_with('[')) return type_name(type.substr(1)) + "[]";
  if (type.size() == 1) return java::source_name(type);
  const std::string name = java::dotted(type.substr(1, type.size() - 2));
  const std::string package = name.substr(0, name.rfind('.') + 1);
  return replace_all(package == package_ + "." || package == "java.lang." ? name.substr(package.size()) : name, "$",
                     ".");
}

std::string JavaSource::shared_name(std::size_t number) const {
  const auto name_of = [](const Recipe& one) { return replace_all(java::source_name(one.type), ".", ""); };
  const std::string name = name_of(weave_.shared[number]);
  return fmt::format("the{}{}", name,
                     std::ranges::count(weave_.shared, name, name_of) > 1 ? std::to_string(number) : "");
}

std::string JavaSource::of(const JavaValue& value, std::string_view type) const {
  const std::string_view primitive = unboxed(type);
  switch (value.form) {
    case JavaValue::Form::null: return fmt::format("({}) null", type_name(type));
    case JavaValue::Form::truth: return value.show();
    case JavaValue::Form::text: return java_string(value.text) + (primitive == "C" ? ".charAt(0)" : "");
    case JavaValue::Form::constant: return type_name(type) + "." + value.text;
    default: break;
  }
  if (type.starts_with("Ljava/math/")) return fmt::format("new {}({})", type_name(type), java_string(value.show()));
  if (value.form == JavaValue::Form::other && binding_.vocabulary.sort_of(type) != Sort::number)
    cannot_follow("it cannot make a " + value.text);
  if (is_one_of(primitive, {"S", "B"})) return fmt::format("({}) {}", type_name(primitive), value.show());
  return value.show() + (primitive == "J" ? "L" : is_one_of(primitive, {"D", "F"}) ? std::string(primitive) : "");
}

std::string JavaSource::of(const Recipe& recipe) const {
  switch (recipe.form) {
    case Recipe::Form::literal: return of(recipe.value, recipe.type);
    case Recipe::Form::field:
      return fmt::format("{}.{}", type_name(recipe.field->owner->descriptor()), recipe.field->member.name);
    case Recipe::Form::shared: return shared_name(recipe.shared);
    case Recipe::Form::empty_array: return fmt::format("new {} {{}}", type_name(recipe.type));
    case Recipe::Form::stand_in: return fmt::format("rig.any({}.class)", type_name(recipe.type));
    case Recipe::Form::call: break;
  }
  const Method& method = *recipe.method;
  const std::size_t count = method.parameters().size();
  std::vector<std::string> arguments;
  arguments.reserve(count);
  for (const Recipe& part : std::span(recipe.parts).first(count)) arguments.push_back(of(part));
  const std::string owner = type_name(method.owner->descriptor());
  std::string text =
      fmt::format("{}({})", method.is_constructor() ? "new " + owner : fmt::format("{}.{}", owner, method.member.name),
                  fmt::join(arguments, ", "));
  for (std::size_t i = 0; i < recipe.injected.size(); ++i)
    text = with_field(text, *recipe.injected[i], of(recipe.parts[count + i]));
  return text;
}

std::string JavaSource::call(const Event& entered) const {
  const Action& action = binding_.actions[entered.subject];
  const DriverCall& planned = weave_.calls[entered.subject];
  if ((action.method->member.access & java::flag::is_private) != 0)
    cannot_follow(action.method->title() + " is private");
  std::vector<std::string> arguments(planned.arguments.size());
  for (std::size_t i = 0; i < action.slots.size(); ++i) {
    if (action.slots[i].field == nullptr)
      arguments[action.slots[i].parameter] = of(entered.arguments[i], action.slots[i].type);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].empty()) arguments[i] = of(planned.arguments[i]);
  }
  for (std::size_t i = 0; i < action.slots.size(); ++i) {
    const Slot& slot = action.slots[i];
    if (slot.field != nullptr)
      arguments[slot.parameter] =
          with_field(arguments[slot.parameter], *slot.field, of(entered.arguments[i], slot.type));
  }
  return fmt::format("{}.{}({})",
                     planned.receiver ? of(*planned.receiver) : type_name(action.method->owner->descriptor()),
                     action.method->member.name, fmt::join(arguments, ", "));
}

std::string JavaSource::observed(const Path& path) const {
  std::string roots;
  for (std::size_t i = 0; weave_.callers > 0 && i < weave_.shared.size(); ++i) roots += ", " + shared_name(i);
  std::string text =
      path.is_static() ? "null" : fmt::format("rig.find({}{})", java_string(java::dotted(path.root->name)), roots);
  for (const Path::Access& access : path.accesses) {
    if (access.field != nullptr) {
      text = fmt::format("rig.field({}, {}).get({})", java_string(java::dotted(access.field->owner->name)),
                         java_string(access.field->member.name), text);
    } else if (access.getter != nullptr) {
      std::vector<std::string> types;
      std::string arguments;
      for (const std::string_view type : access.getter->parameters()) {
        arguments += ", " + of(access.arguments[types.size()], type);
        types.push_back(type_name(type) + ".class");
      }
      text = fmt::format("rig.call({}, {}, {}, new Class<?>[] {{{}}}{})", text,
                         java_string(java::dotted(access.getter->owner->name)), java_string(access.getter->member.name),
                         fmt::join(types, ", "), arguments);
    } else {
      text = access.index ? fmt::format("java.lang.reflect.Array.get({}, {})", text, *access.index)
                          : fmt::format("java.lang.reflect.Array.getLength({})", text);
    }
  }
  return text;
}

std::string JavaSource::text_of(const JavaValue& value) {
  return java_string(value.form == JavaValue::Form::text ? value.text : value.show());
}

std::string JavaSource::text_of(const std::string& name, std::string_view type) const {
  return text_of(binding_.vocabulary.value_of(name, type).value_or(JavaValue{JavaValue::Form::text, 0, name}));
}

}  // namespace hanrei::conformance

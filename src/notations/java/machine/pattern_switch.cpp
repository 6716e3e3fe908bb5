#include "notations/java/machine/pattern_switch.hpp"

#include "notations/java/machine/native.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

struct CaseLabel {
  enum class Form : std::uint8_t { type, enum_constant, text, number };

  Form form;
  const Class* type;
  std::u16string text;
  std::int32_t number = 0;

  [[nodiscard]] bool matches(Machine& vm, Ref value) const {
    const Class& actual = vm.class_of(value);
    if (form == Form::number) {
      return is_one_of(actual.name,
                       {"java/lang/Integer", "java/lang/Character", "java/lang/Short", "java/lang/Byte"}) &&
             static_cast<std::int32_t>(vm.get(value, "value")) == number;
    }
    if (!actual.is_a(*type)) return false;
    return form == Form::type || vm.chars_of(form == Form::text ? value : vm.get(value, "name")) == text;
  }
};

std::string_view string_at(const ClassFile& file, std::size_t index) {
  return file.text(file.constant(index, Tag::string).first);
}

// Of a constant that is computed by calling a method: the first is that method.
std::size_t computed_from(const ClassFile& file, std::size_t index, std::size_t argument) {
  const Bootstrap call = file.bootstrap(file.constant(index, Tag::dynamic).first);
  if (argument >= call.arguments.size()) throw DamagedClass("a label of a switch has too few arguments");
  return call.arguments[argument];
}

CaseLabel case_label(Runtime& runtime, const ClassFile& file, std::size_t index, bool is_on_enum) {
  using Form = CaseLabel::Form;
  switch (const Constant& constant = file.constant(index); constant.tag) {
    case Tag::type: return {Form::type, &runtime.load(file.class_name(index))};
    case Tag::integer: return {Form::number, nullptr, {}, static_cast<std::int32_t>(constant.bits())};
    case Tag::string:
      return {is_on_enum ? Form::enum_constant : Form::text,
              &runtime.load(is_on_enum ? "java/lang/Enum" : "java/lang/String"), utf16_of(string_at(file, index))};
    default: {  // EnumDesc.of(ClassDesc.of(type), name)
      const std::string_view type = string_at(file, computed_from(file, computed_from(file, index, 1), 1));
      return {Form::enum_constant, &runtime.load(replace_all(type, ".", "/")),
              utf16_of(string_at(file, computed_from(file, index, 2)))};
    }
  }
}

}  // namespace

Native pattern_switch(Runtime& runtime, const ClassFile& file, const Bootstrap& bootstrap, bool is_on_enum) {
  std::vector<CaseLabel> labels;
  labels.reserve(bootstrap.arguments.size());
  for (const std::size_t index : bootstrap.arguments) labels.push_back(case_label(runtime, file, index, is_on_enum));
  return [labels = std::move(labels)](Call& call) {
    std::uint32_t position = call.ref(1);
    while (call.ref(0) != 0 && position < labels.size() && !labels[position].matches(call.vm, call.ref(0))) ++position;
    call.give(call.ref(0) == 0 ? -1 : static_cast<std::int32_t>(position));
  };
}

}  // namespace hanrei::java

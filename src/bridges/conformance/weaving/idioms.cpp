#include "bridges/conformance/weaving/idioms.hpp"

#include <fmt/format.h>

#include "notations/java/machine/assembler.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

void box_top(CodeWriter& out, char kind) {
  const std::string_view box = java::box_of(kind);
  out.member(Op::invokestatic, {box, "valueOf", fmt::format("({})L{};", kind, box)});
}

void push_number(CodeWriter& out, Integer number, std::string_view type) {
  std::string_view primitive = unboxed(type);
  if (is_one_of(type, {"Ljava/math/BigDecimal;", "Ljava/math/BigInteger;"})) {
    out.long_number(number);
    out.member(Op::invokestatic, {type.substr(1, type.size() - 2), "valueOf", fmt::format("(J){}", type)});
    return;
  }
  if (primitive.size() > 1) primitive = number == static_cast<std::int32_t>(number) ? "I" : "J";
  if (primitive == "J") {
    out.long_number(number);
  } else if (primitive == "D" || primitive == "F") {
    out.real(static_cast<double>(number));
    if (primitive == "F") out.op(Op::d2f);
  } else {
    out.number(static_cast<std::int32_t>(number));
  }
  if (type.size() > 1) box_top(out, primitive.front());
}

}  // namespace

void call_glue(CodeWriter& out, std::string_view name, std::string_view descriptor) {
  out.member(Op::invokestatic, {glue_name, name, descriptor});
}

void set_quiet(CodeWriter& out, bool is_quiet) {
  out.member(Op::invokestatic, {monitor_name, is_quiet ? "quiet" : "loud", "()V"});
}

void ask_monitor(CodeWriter& out, Signal signal, std::int64_t number) {
  out.number(static_cast<int>(signal));
  out.long_number(number);
  out.op(Op::aconst_null);
  out.member(Op::invokestatic, monitor_call);
  out.op(Op::l2i);
}

void tell_monitor(CodeWriter& out, Signal signal, std::int64_t number) {
  ask_monitor(out, signal, number);
  out.op(Op::pop);
}

void tell_int(CodeWriter& out, Signal signal, std::int32_t lower_half) {
  out.number(static_cast<int>(signal));
  out.number(lower_half);
  call_glue(out, "tell", "(III)I");
}

void tell_text(CodeWriter& out, Signal signal) {
  out.number(static_cast<int>(signal));
  call_glue(out, "tell", "(Ljava/lang/Object;I)V");
}

void name_class(CodeWriter& out) {
  out.member(Op::invokevirtual, {"java/lang/Object", "getClass", "()Ljava/lang/Class;"});
  out.member(Op::invokevirtual, {"java/lang/Class", "getName", "()Ljava/lang/String;"});
}

void send_top(CodeWriter& out, std::string_view type) {
  if (type == "V") {
    tell_monitor(out, Signal::null);
  } else if (is_one_of(type, {"Z", "I", "S", "B"})) {
    tell_int(out, type == "Z" ? Signal::truth : Signal::number);
    out.op(Op::pop);
  } else {
    if (type.size() == 1) box_top(out, type.front());
    call_glue(out, "send", "(Ljava/lang/Object;)V");
  }
}

void push_value(CodeWriter& out, const JavaValue& value, std::string_view type) {
  using Form = JavaValue::Form;
  if (value.form == Form::constant) {
    out.member(Op::getstatic, {type.substr(1, type.size() - 2), value.text, type});
  } else if (value.form == Form::text && unboxed(type) == "C") {
    push_number(out, code_points(value.text).front(), type);
  } else if (value.form == Form::text) {
    out.string(value.text);
  } else if (value.form == Form::truth) {
    push_number(out, value.number, type == "Z" ? "Z" : "Ljava/lang/Boolean;");
  } else if (value.form == Form::number) {
    push_number(out, value.number, type);
  } else {
    out.zero(type);
  }
  if (type == "Ljava/util/Optional;")
    out.member(Op::invokestatic, {"java/util/Optional", "ofNullable", "(Ljava/lang/Object;)Ljava/util/Optional;"});
}

std::string stub_descriptor(const Method& method) {
  return fmt::format("({}{}", method.is_static() ? "" : any_object, method.member.descriptor.substr(1));
}

void load_arguments(CodeWriter& out, const Method& method) {
  if (!method.is_static()) out.load(any_object, 0);
  const std::vector<std::string_view> types = method.parameters();
  for (std::size_t i = 0; i < types.size(); ++i) out.load(types[i], method.slot_of(i));
}

void guarded_by(CodeWriter& out, const std::function<void()>& body, const std::function<void()>& on_throw) {
  const auto begin = out.label();
  const auto end = out.label();
  const auto after = out.label();
  out.bind(begin);
  body();
  out.jump(Op::jump, after);
  out.bind(end);
  out.handle(begin, end, end);
  on_throw();
  out.bind(after);
}

void write_call(CodeWriter& out, const Method& method) {
  const bool is_special = method.is_constructor() || (method.member.access & java::flag::is_private) != 0;
  out.member(method.is_static()             ? Op::invokestatic
             : is_special                   ? Op::invokespecial
             : method.owner->is_interface() ? Op::invokeinterface
                                            : Op::invokevirtual,
             method.reference());
}

}  // namespace hanrei::conformance

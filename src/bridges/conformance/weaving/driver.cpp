#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/weaving/glue.hpp"
#include "bridges/conformance/weaving/idioms.hpp"

namespace hanrei::conformance {

void Glue::drive(CodeWriter& out, std::size_t number) {
  const Action& action = binding_.actions[number];
  const DriverCall& call = weave_.calls[number];
  if (call.receiver) push(out, *call.receiver);
  for (std::size_t parameter = 0; parameter < call.arguments.size(); ++parameter) {
    if (std::ranges::none_of(action.slots,
                             [&](const Slot& slot) { return slot.parameter == parameter && slot.field == nullptr; }))
      push(out, call.arguments[parameter]);
    for (const Slot& slot : action.slots) {
      if (slot.parameter != parameter) continue;
      if (slot.field != nullptr) out.op(Op::dup);
      ask_monitor(out, Signal::argument, &slot - action.slots.data());
      out.one_of(slot.tried.size(), [&](std::size_t i) { push_value(out, slot.tried[i], slot.type); });
      if (slot.field != nullptr) out.member(Op::putfield, slot.field->reference());
    }
  }
  const auto invoke = [&] {
    write_call(out, *action.method);
    out.drop(java::slots_of(java::kind_of(action.method->result())));
  };
  guarded_by(out, invoke, [&] { out.op(Op::pop); });  // the monitor has judged it
}

std::string Glue::driver() {
  const bool has_threads = weave_.callers > 1;
  ClassWriter writer(driver_name, has_threads ? "java/lang/Thread" : "java/lang/Object");
  const auto add = [&](std::uint16_t access, const std::string& name, std::string_view descriptor,
                       const std::function<void(CodeWriter&)>& body) {
    CodeWriter out(writer);
    guarded_by(
        out, [&] { body(out); },
        [&] {
          out.member(Op::invokevirtual, {"java/lang/Object", "toString", "()Ljava/lang/String;"});
          tell_text(out, Signal::gives_up);
        });
    out.leave("V");
    writer.add_method(access, name, descriptor, std::move(out).finish(1));
  };
  for (std::size_t i = 0; i < weave_.calls.size(); ++i)
    add(public_static, fmt::format("call{}", i), "()V", [&](CodeWriter& out) { drive(out, i); });
  const auto loop = [&](CodeWriter& out) {
    const auto again = out.label();
    out.bind(again);
    ask_monitor(out, Signal::picks);
    tell_int(out, Signal::picked);
    out.one_of(weave_.calls.size(),
               [&](std::size_t i) { out.member(Op::invokestatic, {driver_name, fmt::format("call{}", i), "()V"}); });
    out.jump(Op::jump, again);
  };
  if (has_threads) add(java::flag::is_public, "run", "()V", loop);
  add(public_static, "main", "([Ljava/lang/String;)V", [&](CodeWriter& out) {
    for (std::size_t i = 0; i < weave_.shared.size(); ++i) {
      writer.add_field(fmt::format("shared{}", i), any_object);
      push(out, weave_.shared[i]);
      out.member(Op::putstatic, {driver_name, fmt::format("shared{}", i), any_object});
    }
    if (!has_threads) loop(out);
    for (unsigned caller = 1; has_threads && caller <= weave_.callers; ++caller) {
      out.type(Op::create, driver_name);
      out.op(Op::dup);
      out.string(fmt::format("caller {}", caller));
      out.member(Op::invokespecial, {"java/lang/Thread", "<init>", "(Ljava/lang/String;)V"});
      out.member(Op::invokevirtual, {"java/lang/Thread", "start", "()V"});
    }
  });
  return std::move(writer).finish();
}

}  // namespace hanrei::conformance

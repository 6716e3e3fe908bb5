#include "bridges/conformance/weaving/glue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bridges/conformance/weaving/idioms.hpp"
#include "support/text.hpp"

namespace hanrei::conformance {

namespace {

void take_access(CodeWriter& out, const Path::Access& access) {
  if (access.field != nullptr) {
    out.member(access.field->is_static() ? Op::getstatic : Op::getfield, access.field->reference());
  } else if (access.getter != nullptr) {
    for (std::size_t i = 0; i < access.arguments.size(); ++i)
      push_value(out, access.arguments[i], access.getter->parameters()[i]);
    write_call(out, *access.getter);
  } else if (access.index) {
    out.number(*access.index);
    out.op(Op::iaload + std::string_view("IJFDLBCS").find(access.type == "Z" ? 'B' : java::kind_of(access.type)));
  } else {
    out.op(Op::arraylength);
  }
}

}  // namespace

Glue::Glue(const Binding& binding, Maker& maker, Weave& weave)
    : binding_(binding), code_(*binding.code), maker_(maker), weave_(weave), writer_(glue_name, "java/lang/Object") {
  for (std::size_t i = 0; i < binding.watched.size(); ++i) writer_.add_field(fmt::format("watched{}", i), any_object);
  define_senders();
  define_endings();
  for (std::size_t i = 0; i < binding.observers.size(); ++i) define_observer(i);
}

void Glue::define(const std::string& name, std::string_view descriptor, const std::function<void(CodeWriter&)>& body) {
  CodeWriter out(writer_);
  body(out);
  out.leave(java::result_of(descriptor));
  writer_.add_method(public_static, name, descriptor, std::move(out).finish(java::parameter_slots(descriptor)));
}

void Glue::define_senders() {
  // tell(value, signal, lower half): the value goes in the upper half, unless there is no lower one.
  define("tell", "(III)I", [](CodeWriter& out) {
    const auto whole = out.label();
    out.load("I", 1);
    out.load("I", 0);
    out.op(Op::i2l);
    out.load("I", 2);
    out.jump(Op::iflt, whole);
    out.number(32);
    out.op(Op::lshl);
    out.load("I", 2);
    out.op(Op::i2l);
    out.op(Op::lor);
    out.bind(whole);
    out.op(Op::aconst_null);
    out.member(Op::invokestatic, monitor_call);
    out.op(Op::l2i);
  });
  define("tell", "(Ljava/lang/Object;I)V", [](CodeWriter& out) {
    out.load("I", 1);
    out.long_number(0);
    out.load(any_object, 0);
    out.member(Op::invokestatic, monitor_call);
    out.drop(2);
  });
  define("send", "(Ljava/lang/Object;)V", [](CodeWriter& out) {
    const auto when = [&](std::string_view type, std::string_view getter, std::string_view descriptor,
                          Signal signal = Signal::null) {
      const auto other = out.label();
      out.load(any_object, 0);
      out.type(Op::instance_of, type);
      out.jump(Op::ifeq, other);
      out.load(any_object, 0);
      if (getter == "orElse") out.op(Op::aconst_null);
      out.member(Op::invokevirtual, {getter == "toString" ? "java/lang/Object" : type, getter, descriptor});
      signal == Signal::null ? send_top(out, java::result_of(descriptor)) : tell_text(out, signal);
      out.leave("V");
      out.bind(other);
    };
    constexpr std::string_view gives_text = "()Ljava/lang/String;";
    when("java/lang/Enum", "name", gives_text, Signal::constant);
    when("java/lang/CharSequence", "toString", gives_text, Signal::text);
    when("java/lang/Integer", "intValue", "()I");
    when("java/lang/Boolean", "booleanValue", "()Z");
    when("java/lang/Number", "toString", gives_text, Signal::numeral);
    when("java/lang/Character", "toString", gives_text, Signal::text);
    when("java/util/Optional", "orElse", "(Ljava/lang/Object;)Ljava/lang/Object;");
    when("java/util/concurrent/atomic/AtomicBoolean", "get", "()Z");
    when("java/util/concurrent/atomic/AtomicReference", "get", "()Ljava/lang/Object;");
    const auto is_object = out.label();
    out.load(any_object, 0);
    out.jump(Op::ifnonnull, is_object);
    tell_monitor(out, Signal::null);
    out.leave("V");
    out.bind(is_object);
    out.load(any_object, 0);
    name_class(out);
    tell_text(out, Signal::object);
  });
}

void Glue::define_endings() {
  define("ends", "()I", [](CodeWriter& out) {
    const auto again = out.label();
    const auto settled = out.label();
    ask_monitor(out, Signal::ends);
    out.jump(Op::ifne, again);
    out.number(0);
    out.leave("I");
    out.bind(again);
    ask_monitor(out, Signal::unread);
    out.op(Op::dup);
    out.jump(Op::iflt, settled);
    tell_int(out, Signal::assumed);
    out.op(Op::pop);
    out.jump(Op::jump, again);
    out.bind(settled);
    set_quiet(out, true);
    tell_monitor(out, Signal::reports);  // the -1 that is left says yes
  });
  define("completes", "(I)V", [&](CodeWriter& out) {
    for (std::size_t i = 0; i < binding_.observers.size(); ++i) call_glue(out, fmt::format("observe{}", i), "()V");
    set_quiet(out, false);
    out.load("I", 0);
    tell_int(out, Signal::completes);
    out.op(Op::pop);
  });
}

// A path that meets null, or that throws, gives null.
void Glue::define_observer(std::size_t number) {
  const Path& path = binding_.observers[number].path;
  define(fmt::format("observe{}", number), "()V", [&](CodeWriter& out) {
    const auto absent = out.label();
    const auto follow = [&] {
      if (!path.is_static())
        out.member(Op::getstatic,
                   {glue_name,
                    fmt::format("watched{}", std::ranges::find(binding_.watched, path.root) - binding_.watched.begin()),
                    any_object});
      for (const Path::Access& access : path.accesses) {
        const Field* member = access.field != nullptr ? access.field : access.getter;
        const bool is_static = member != nullptr && member->is_static();
        if (!path.is_static() || &access != path.accesses.data()) {
          out.op(Op::dup);
          out.jump(Op::ifnull, absent);
          if (member != nullptr) out.type(Op::checkcast, member->owner->name);
          if (is_static) out.op(Op::pop);
        }
        take_access(out, access);
      }
      send_top(out, path.type());
    };
    guarded_by(out, follow, [&] {
      out.bind(absent);
      out.op(Op::pop);
      tell_monitor(out, Signal::null);
    });
  });
}

void Glue::pass_site(CodeWriter& out, std::size_t site) {
  out.number(static_cast<std::int32_t>(static_cast<std::size_t>(Signal::site) + site));
  out.op(Op::lconst_0);
  out.op(Op::aconst_null);
  out.member(Op::invokestatic, monitor_call);
  out.drop(2);
}

void Glue::watch(CodeWriter& out, const Class& type, unsigned slot) const {
  for (std::size_t i = 0; i < binding_.watched.size(); ++i) {
    if (!code_.is_subtype(type, binding_.watched[i]->name)) continue;
    out.load(any_object, slot);
    out.member(Op::putstatic, {glue_name, fmt::format("watched{}", i), any_object});
  }
}

void Glue::watch_this(CodeWriter& out, const Class& type) const {
  if (std::ranges::none_of(binding_.watched,
                           [&](const Class* watched) { return code_.is_subtype(type, watched->name); }))
    return;
  set_quiet(out, true);
  watch(out, type, 0);
  set_quiet(out, false);
}

void Glue::push_whether_unobserved(CodeWriter& out, const Method& method, const Class& receiver) const {
  const auto other = out.label();
  const auto known = out.label();
  set_quiet(out, true);
  for (std::size_t i = 0; !method.is_static() && i < binding_.watched.size(); ++i) {
    if (!code_.is_subtype(receiver, binding_.watched[i]->name)) continue;
    out.load(any_object, 0);
    out.member(Op::getstatic, {glue_name, fmt::format("watched{}", i), any_object});
    out.jump(Op::if_acmpne, other);
  }
  out.number(0);
  out.jump(Op::jump, known);
  out.bind(other);
  out.number(1);
  out.bind(known);
  set_quiet(out, false);
}

void Glue::enter(CodeWriter& out, std::size_t number, const Class& receiver) const {
  const Action& action = binding_.actions[number];
  const Method& method = *action.method;
  const std::vector<std::string_view> types = method.parameters();
  const auto uncounted = out.label();
  const auto outermost = out.label();
  const auto inner = out.label();
  push_whether_unobserved(out, method, receiver);
  tell_int(out, Signal::begins, static_cast<std::int32_t>(number));
  out.select(std::array{std::pair(static_cast<std::int32_t>(Nesting::outermost), outermost),
                        std::pair(static_cast<std::int32_t>(Nesting::inner), inner)},
             uncounted);
  out.bind(outermost);
  set_quiet(out, true);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Class* type = code_.of_type(types[i]);
    if (type != nullptr && (method.is_static() || !code_.is_subtype(receiver, type->name)))
      watch(out, *type, method.slot_of(i));
  }
  if (!method.is_static()) watch(out, receiver, 0);
  set_quiet(out, false);
  out.bind(inner);
  set_quiet(out, true);
  for (const Slot& slot : action.slots) {
    const auto send = [&] {
      out.load(types[slot.parameter], method.slot_of(slot.parameter));
      if (slot.field != nullptr) out.member(Op::getfield, slot.field->reference());
      send_top(out, slot.type);
    };
    if (slot.field == nullptr) {
      send();
      continue;
    }
    guarded_by(out, send, [&] {
      out.op(Op::pop);
      tell_monitor(out, Signal::null);
    });
  }
  set_quiet(out, false);
  tell_monitor(out, Signal::enters, static_cast<std::int64_t>(number));
  out.bind(uncounted);
}

void Glue::leave(CodeWriter& out, std::string_view type, bool throws) {
  const auto uncounted = out.label();
  call_glue(out, "ends", "()I");
  out.jump(Op::ifeq, uncounted);
  if (type != "V") out.op(java::slots_of(java::kind_of(type)) == 2 ? Op::dup2 : Op::dup);
  send_top(out, type);
  out.number(throws ? 1 : 0);
  call_glue(out, "completes", "(I)V");
  out.bind(uncounted);
}

void Glue::call_stub(CodeWriter& out, Stub stub, std::string_view result, std::string_view element) {
  const Method& method = *stub.method;
  const auto [known, is_new] =
      stub_numbers_.try_emplace({&method, fmt::format("{}{}", result, element)}, weave_.stubs.size());
  if (is_new) {
    stub.source = weave_.outside.source_of(method);
    if (stub.source) {
      for (const JavaValue& value : binding_.sources[*stub.source].values)
        stub.domain.push_back({Recipe::Form::literal, std::string(result), value});
    } else {
      stub.domain = maker_.domain_of(result, element);
    }
    weave_.stubs.push_back(std::move(stub));
  }
  call_glue(out, fmt::format("stub{}", known->second), stub_descriptor(method));
}

void Glue::define_stub(std::size_t number) {
  const Stub& stub = weave_.stubs[number];
  define(fmt::format("stub{}", number), stub_descriptor(*stub.method), [&](CodeWriter& out) {
    const auto action = binding_.action_of(*stub.method);
    if (action) enter(out, *action, *code_.find("java/lang/Object"));
    if (stub.source) {
      ask_monitor(out, Signal::asks, static_cast<std::int64_t>(*stub.source));
    } else if (stub.domain.size() > 1) {
      ask_monitor(out, Signal::chooses, static_cast<std::int64_t>(number));
    } else {
      out.number(0);
    }
    out.op(Op::dup);
    tell_int(out, stub.source ? Signal::answers : Signal::returns,
             static_cast<std::int32_t>(stub.source.value_or(number)));
    out.drop(stub.domain.empty() ? 2 : 1);
    if (!stub.domain.empty()) out.one_of(stub.domain.size(), [&](std::size_t i) { push(out, stub.domain[i]); });
    if (action) leave(out, stub.method->result(), false);
  });
}

void Glue::push(CodeWriter& out, const Recipe& recipe) {
  switch (recipe.form) {
    case Recipe::Form::literal: push_value(out, recipe.value, recipe.type); return;
    case Recipe::Form::field: out.member(Op::getstatic, recipe.field->reference()); return;
    case Recipe::Form::shared:
      out.member(Op::getstatic, {driver_name, fmt::format("shared{}", recipe.shared), any_object});
      return;
    case Recipe::Form::empty_array:
      out.number(0);
      out.type(Op::multianewarray, recipe.type);
      out.op(Op{1});  // dimensions
      return;
    case Recipe::Form::stand_in: {
      const Class* type = code_.of_type(recipe.type);
      if (std::ranges::count(stand_ins_, type) == 0) stand_ins_.push_back(type);
      out.type(Op::create, fmt::format("hanrei/StandIn{}", std::ranges::find(stand_ins_, type) - stand_ins_.begin()));
      return;
    }
    case Recipe::Form::call: break;
  }
  const Method& method = *recipe.method;
  if (method.is_constructor()) {
    out.type(Op::create, method.owner->name);
    out.op(Op::dup);
  }
  const std::size_t arguments = recipe.parts.size() - recipe.injected.size();
  for (const Recipe& part : std::span(recipe.parts).first(arguments)) push(out, part);
  write_call(out, method);
  for (std::size_t i = 0; i < recipe.injected.size(); ++i) {
    out.op(Op::dup);
    push(out, recipe.parts[arguments + i]);
    out.member(Op::putfield, recipe.injected[i]->reference());
  }
}

// It has the abstract methods that the user's code names, as stubs.
std::string Glue::stand_in(const Class& type, const std::string& name) {
  const std::vector<std::string_view> interfaces(type.is_interface() ? 1 : 0, type.name);
  ClassWriter writer(name, type.is_interface() ? "java/lang/Object" : std::string_view(type.name), interfaces);
  for (const Class* ancestor : code_.lineage(type)) {
    for (const Method& method : ancestor->methods) {
      const auto names_it = [&](const Class* own) {
        return std::ranges::count(own->file->constants, method.member.name, &java::Constant::bytes) > 0;
      };
      if (!method.is_abstract() || weave_.outside.is_hollow(*ancestor) ||
          code_.method({type.name, method.member.name, method.member.descriptor}) != &method ||
          std::ranges::none_of(code_.own(), names_it))
        continue;
      CodeWriter out(writer);
      load_arguments(out, method);
      call_stub(out, {&method, "nothing implements it"}, method.result(), "");
      out.leave(method.result());
      writer.add_method(java::flag::is_public, method.member.name, method.member.descriptor,
                        std::move(out).finish(ample_locals));
    }
  }
  return std::move(writer).finish();
}

std::vector<std::pair<std::string, std::string>> Glue::finish() && {
  std::vector<std::pair<std::string, std::string>> classes;
  if (weave_.callers > 0) classes.emplace_back(driver_name, driver());
  // Each may call for more of the other.
  for (std::size_t stubs = 0, stand_ins = 0; stubs < weave_.stubs.size() || stand_ins < stand_ins_.size();) {
    if (stubs < weave_.stubs.size()) {
      define_stub(stubs++);
    } else {
      const std::string name = fmt::format("hanrei/StandIn{}", stand_ins);
      classes.emplace_back(name, stand_in(*stand_ins_[stand_ins++], name));
    }
  }
  classes.emplace_back(glue_name, std::move(writer_).finish());
  ClassWriter monitor(monitor_name, "java/lang/Object");
  for (const MemberName& name : {monitor_call, {{}, "quiet", "()V"}, {{}, "loud", "()V"}})
    monitor.add_method(public_static | java::flag::is_native, name.name, name.descriptor, "");
  classes.emplace_back(monitor_name, std::move(monitor).finish());
  return classes;
}

}  // namespace hanrei::conformance

#include <fmt/format.h>

#include <algorithm>

#include "notations/java/machine/assembler.hpp"
#include "notations/java/machine/native.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t stack_slots = std::size_t{1} << 22U;
// Room in which a StackOverflowError can still be made.
constexpr std::size_t spare_frames = 400;
constexpr std::size_t spare_stack_slots = std::size_t{1} << 17U;
constexpr unsigned deepest_nesting = 40;

// The first word of a class's statics is zero, or one of these, or the number plus one of the initialising thread.
constexpr std::uint32_t is_initialised = 0x100;
constexpr std::uint32_t is_erroneous = 0x101;

bool has_default_method(const Class& interface) {
  return std::ranges::any_of(interface.methods,
                             [](const Method& method) { return !method.is(flag::is_abstract | flag::is_static); });
}

std::vector<const Class*> initialised_before(const Class& type) {
  if (type.is(flag::is_interface) || type.super == nullptr) return {};
  std::vector earlier{type.super};
  for (const Class* interface : type.all_interfaces) {
    if (!type.super->is_a(*interface) && has_default_method(*interface)) earlier.push_back(interface);
  }
  return earlier;
}

bool runs_own_initialiser(const Class* type) {
  return !type->is_jdk() &&
         (type->static_initialiser != nullptr || std::ranges::any_of(initialised_before(*type), runs_own_initialiser));
}

void begin_initialising(Call& call, const Class& type) {
  Machine& vm = call.vm;
  const auto state = vm.heap.at(type.statics).get<std::uint32_t>(0);
  if (type.is_ready.get() || state == is_initialised || state == vm.current() + 1) return;
  if (state == is_erroneous)
    vm.throw_new("java/lang/NoClassDefFoundError", "Could not initialize class " + dotted(type.name));
  if (!vm.take_turn(Wait::initialisation, type.statics)) return;
  if (state != 0) {
    vm.block(Wait::initialisation, type.statics);
    return;
  }
  if (vm.is_concurrent()) vm.note("begins to initialise", type.statics);
  vm.heap.writable(type.statics).put<std::uint32_t>(0, vm.current() + 1);
  call.give(true);
}

bool end_initialising(Machine& vm, const Class& type, std::uint32_t state) {
  if (!vm.take_turn()) return false;
  vm.heap.writable(type.statics).put(0, state);
  if (vm.is_booting() && state == is_initialised) vm.initialised.push_back(&type);
  return true;
}

void fail_initialising(Call& call, const Class& type) {
  Machine& vm = call.vm;
  if (!end_initialising(vm, type, is_erroneous)) return;
  call.give(vm.class_of(call.ref(0)).extends(vm.runtime.load("java/lang/Error"))
                ? call.ref(0)
                : vm.construct("java/lang/ExceptionInInitializerError", "(Ljava/lang/Throwable;)V", {call.ref(0)}));
}

bool catches(const Code::Handler& handler, std::uint16_t pc, const Class& thrown) {
  return pc >= handler.begin && pc < handler.end &&
         (handler.type.empty() ||
          std::ranges::any_of(thrown.ancestors, [&](const Class* level) { return level->name == handler.type; }));
}

}  // namespace

Machine::Machine(Runtime& shared, bool is_booting)
    : runtime(shared),
      heap(shared, is_booting),
      is_booting_(is_booting),
      frames_(deepest_stack + spare_frames + 2),
      slots_(stack_slots + 2 * spare_stack_slots),
      frame_(frames_.data()),
      frame_limit_(frame_ + deepest_stack),
      slot_limit_(slots_.data() + stack_slots),
      selections_(1024) {
  *frame_ = {&no_code_, nullptr, slots_.data()};
  threads.reserve(most_threads);
}

const Method& Runtime::initialiser_of(const Class& type) {
  const std::scoped_lock lock(mutex_);
  if (const Method* made = type.initialiser.get()) return *made;
  Restraint::ask_for(&type.initialiser);
  Assembler code(*this, *known.object, "<clinit>", "()V");
  const auto done = code.call("()Z", [&type](Call& call) { begin_initialising(call, type); }).jump(Op::ifeq);
  const auto begin = code.here();
  for (const Class* earlier : initialised_before(type)) {
    if (!earlier->is_ready.get()) code.call("()V", [earlier](Call& call) { call.vm.initialise(*earlier); });
  }
  if (const Method* own = type.static_initialiser; own != nullptr && own->is(flag::is_static)) code.call(*own);
  code.call("()V", [&type](Call& call) { end_initialising(call.vm, type, is_initialised); });
  code.land(done).leave().catch_since(begin);
  code.call("(Ljava/lang/Throwable;)Ljava/lang/Throwable;", [&type](Call& call) { fail_initialising(call, type); });
  type.initialiser.set(&keep(code.emit(Op::athrow).finish()));
  return *type.initialiser.get();
}

bool Machine::initialise_slowly(const Class& type) {
  if (type.is_jdk() && !is_booting_) {
    runtime.initialise_at_boot(type);
    return true;
  }
  const auto state = heap.at(type.statics).get<std::uint32_t>(0);
  if (state == is_initialised || state == current_ + 1) return true;
  if (!type.is_jdk() && is_booting_)
    throw Unsupported{"a class of the JDK cannot use " + dotted(type.name) + " while it is initialised"};
  if (!is_booting_ && !runs_own_initialiser(&type)) {
    for (const Class* earlier : initialised_before(type)) initialise(*earlier);
    Restraint::ask_for(&type.is_ready);
    type.is_ready.set(true);
    return true;
  }
  push(runtime.initialiser_of(type), frame_->slots + frame_->code->size, Frame::repeats);
  return false;
}

bool Machine::is_past_initialising(const Class& type) {
  return !runs_own_initialiser(&type) || heap.at(type.statics).get<std::uint32_t>(0) == is_initialised;
}

const Method& Machine::select_slowly(const Class& type, const Method& called) {
  const Method*& target = all_selections_[{&type, &called}];
  if (target != nullptr) return *target;
  if (!type.is_a(*called.owner)) {
    if (!called.owner->is(flag::is_interface)) reject_confusion();
    throw_new("java/lang/IncompatibleClassChangeError", dotted(type.name));
  }
  return *(target = &type.select(called));
}

void Machine::push(const Method& method, Slot* slots, std::uint8_t flags) {
  const Code& code = runtime.code_of(method);
  if (frame_ >= frame_limit_ || slots + code.size > slot_limit_) {
    if (nested_ == 0) throw_new("java/lang/StackOverflowError");
    if (frame_ >= frame_limit_ + spare_frames || slots + code.size > slot_limit_ + spare_stack_slots)
      throw Unsupported{"the stack overflows in a method that the machine itself has called"};
  }
  if (code.inherits == 0 && (flags & Frame::quiet) != 0) {
    flags &= ~Frame::quiet;
    speak_up();
  }
  *++frame_ = {&code, code.operations.data(), slots, 0, flags};
}

void Machine::speak_up() {
  for (Frame* frame = frame_; (frame->flags & Frame::quiet) != 0; --frame) frame->flags &= ~Frame::quiet;
}

std::uint8_t Machine::pop() {
  if (frame_->monitor != 0) unlock(std::exchange(frame_->monitor, 0));
  if ((frame_->flags & Frame::owns_timer) != 0) {
    thread().has_timer = false;
    thread().waited = 0;
  }
  return frame_--->flags;
}

// False if the method's bytecode is not to run.
bool Machine::run_native(const Method& method, Slot* arguments, std::uint8_t& flags) {
  collect_if_due();
  const Frame* caller = frame_;
  Call call{*this, method, arguments};
  method.native(call);
  if (stop_ || frame_ != caller) return false;
  flags = (frame_->flags & Frame::quiet) | call.frame_flags;
  if (call.sequel == Call::Sequel::runs_bytecode) return true;
  if (method.result != 'V') frame_->slots[frame_->at->a] = call.result;
  ++frame_->at;
  if (call.sequel == Call::Sequel::returns_and_pauses && nested_ == 0) pause(Wait::turn);
  return false;
}

// False if the thread stops.
bool Machine::invoke_slowly(const Method& method, Slot* arguments) {
  std::uint8_t flags = frame_->flags & Frame::quiet;
  if (method.native && !run_native(method, arguments, flags)) return !stop_;
  if (method.is(flag::is_abstract)) throw_new("java/lang/AbstractMethodError", method.title());
  if (method.is(flag::is_native)) throw Unsupported{"the native method " + method.title() + " is not supported"};
  Ref monitor = 0;
  if (method.is(flag::is_synchronized)) {
    // An overflow of the stack must come before the lock.
    push(method, arguments, flags);
    flags = frame_--->flags;
    monitor = method.is(flag::is_static) ? runtime.mirror(*method.owner) : arguments[0];
    if (!lock(monitor, (flags & Frame::quiet) != 0)) return false;
  }
  push(method, arguments, flags);
  frame_->monitor = monitor;
  return --fuel_ > 0 || refuel();
}

// False if the thread stops, or the throwable leaves a call from C++.
bool Machine::unwind(Ref throwable) {
  const Class& type = *instance(throwable, *runtime.known.throwable).type;
  while (frame_->code != &no_code_) {
    const Code& code = *frame_->code;
    for (const Code::Handler& handler : code.handlers) {
      if (!catches(handler, frame_->at->pc, type)) continue;
      frame_->slots[code.locals] = throwable;
      frame_->at = &code.operations[handler.target];
      return --fuel_ > 0 || refuel();
    }
    if (frame_->monitor != 0 && heap.at(frame_->monitor).owner != current_ + 1) frame_->monitor = 0;
    if ((pop() & Frame::boundary) != 0) {
      returned_ = throwable;
      stop_ = Outcome::failed;
      return false;
    }
  }
  throw Unsupported{dotted(type.name) + " is thrown where nothing can catch it"};
}

void Machine::interpret() {
  for (Ref throwable = 0; throwable == 0 || unwind(throwable);) {
    try {
      run_frames();
      return;
    } catch (const Thrown& thrown) {
      throwable = thrown.throwable;
    }
  }
}

Slot Machine::call(const Method& method, std::span<const Slot> arguments) {
  // The step must come out the same whether or not something is called only to describe it.
  struct Nesting {
    Machine& vm;
    Frame* frame = vm.frame_;
    std::int64_t fuel = vm.fuel_;
    std::uint64_t spent = vm.spent_;

    explicit Nesting(Machine& machine) : vm(machine) { ++vm.nested_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() {
      --vm.nested_;
      vm.frame_ = frame;
      vm.fuel_ = fuel;
      vm.spent_ = spent;
    }
  };
  if (nested_ == deepest_nesting) throw Unsupported{"calls from the machine itself are nested too deeply"};
  const Nesting nesting(*this);
  push(runtime.stub_for(method), frame_->slots + frame_->code->size, Frame::boundary);
  std::ranges::copy(arguments, frame_->slots);
  interpret();
  if (std::exchange(stop_, std::nullopt)) throw Thrown{static_cast<Ref>(returned_)};
  return returned_;
}

Slot Machine::call(std::string_view owner, std::string_view name, std::string_view descriptor,
                   std::initializer_list<Slot> arguments) {
  return call(runtime.method(owner, name, descriptor), std::span(arguments.begin(), arguments.size()));
}

Ref Machine::construct(std::string_view type, std::string_view descriptor, std::initializer_list<Slot> arguments) {
  const Method& constructor = runtime.method(type, "<init>", descriptor);
  if (!constructor.owner->is_ready.get()) {
    if (is_booting_ || !constructor.owner->is_jdk()) {
      call(runtime.initialiser_of(*constructor.owner), {});
    } else {
      runtime.initialise_at_boot(*constructor.owner);
    }
  }
  std::vector<Slot> all{allocate(*constructor.owner)};
  all.insert(all.end(), arguments);
  call(constructor, all);
  return all.front();
}

void Machine::throw_new(std::string_view type, const std::optional<std::string>& message) {
  throw Thrown{message ? construct(type, "(Ljava/lang/String;)V", {new_string(*message)}) : construct(type, "()V")};
}

}  // namespace hanrei::java

// Threads, waiting and time. A search assumes nothing about speeds: a timeout may come at any moment.
#include <fmt/format.h>

#include <algorithm>

#include "notations/java/machine/thread_fields.hpp"
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t start_in_milliseconds = 1'704'067'200'000;  // of 2024
constexpr std::string_view thread_class = "java/lang/Thread";
constexpr std::string_view stealing_pool = "java/util/concurrent/ForkJoinPool";

std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) { return static_cast<Slot>(a) + static_cast<Slot>(b); }
std::int64_t in_nanoseconds(std::int64_t milliseconds) {
  return std::clamp<std::int64_t>(milliseconds, 0, INT64_MAX / millisecond) * millisecond;
}
bool is_single_run(const Machine& vm) { return vm.runtime.options.is_single_run && !vm.is_booting(); }

void notice(Machine& vm, Habit habit) {
  if (vm.is_concurrent()) vm.runtime.learn(habit);
}

// A clock in the state would make every loop with a timeout endless. So where the JDK only counts down a timeout, it
// reads a timer of the thread's own, which is dropped when the method that first read it returns.
std::optional<std::int64_t> read_clock(Call& call) {
  Machine& vm = call.vm;
  if (vm.is_booting()) return 0;
  if (is_single_run(vm)) return vm.clock += millisecond / 100;
  const std::string& caller = call.caller().name;
  const bool schedules = call.caller().is_jdk() && contains_any(caller, {"Scheduled", "Delay", "Timer"});
  if (!schedules && (caller.starts_with("java/util/concurrent/") || caller == thread_class)) {
    if (!std::exchange(vm.thread().has_timer, true)) vm.frames().back().flags |= Frame::owns_timer;
    return vm.thread().waited;
  }
  if (vm.is_quiet() || caller.starts_with("java/util/logging/")) return vm.clock;
  vm.runtime.learn(Habit::reads_clock);
  vm.runtime.remark({Severity::note, vm.place(),
                     "the clock moves only by timeouts, and by a millisecond when it is read; no other times are tried",
                     "clock"});
  if (!vm.take_turn()) return std::nullopt;
  return vm.clock = wrapping_sum(vm.clock, schedules ? 0 : millisecond);
}

void set_deadline(Machine& vm, std::int64_t nanoseconds) {
  vm.thread().deadline = is_single_run(vm) ? vm.clock + std::clamp<std::int64_t>(nanoseconds, 1, INT64_MAX / 1024) : 1;
}
bool may_time_out(Machine& vm) { return !is_single_run(vm) || vm.clock >= vm.thread().deadline; }

void time_out(Machine& vm, std::int64_t nanoseconds) {
  if (vm.thread().has_timer) vm.thread().waited = wrapping_sum(vm.thread().waited, nanoseconds);
  if (vm.runtime.has(Habit::reads_clock)) vm.clock = wrapping_sum(vm.clock, nanoseconds);
}

void throw_if_interrupted(Machine& vm, const std::optional<std::string>& message = std::nullopt) {
  if (!is_interrupted(vm)) return;
  const Field& flag = vm.field_of(vm.thread().object, "interrupted");
  if (vm.is_concurrent()) vm.runtime.learn(flag, Sharing::written);
  vm.set(vm.thread().object, flag, 0);
  vm.throw_new("java/lang/InterruptedException", message);
}

std::int64_t timeout_of(Call& call, std::size_t slot) {
  if (call.int64(slot) < 0) call.vm.throw_new("java/lang/IllegalArgumentException", "timeout value is negative");
  return in_nanoseconds(call.int64(slot));
}

// Under the monitor, only an interrupt can come between this thread and the wait set.
bool enter_wait_set(Machine& vm, Ref monitor) {
  if (vm.object(monitor).owner != vm.current() + 1)
    vm.throw_new("java/lang/IllegalMonitorStateException", "current thread is not owner");
  return !vm.runtime.has(Habit::interrupts) || vm.take_turn();
}

void begin_waiting(Machine& vm, Ref monitor, std::int64_t timeout) {
  if (!enter_wait_set(vm, monitor)) return;
  if (vm.class_of(monitor).extends(*vm.runtime.known.thread)) notice(vm, Habit::observes_threads);
  throw_if_interrupted(vm);
  vm.note("waits on", monitor);
  Object& own = vm.heap.writable(monitor);
  vm.thread().entries = std::exchange(own.entries, 0);
  own.owner = 0;
  vm.released(monitor, Access::of_monitor);
  if (timeout > 0) set_deadline(vm, timeout);
  vm.pause(Wait::notification, monitor);
}

void wait_on_monitor(Call& call) {
  Machine& vm = call.vm;
  Thread& self = vm.thread();
  const Ref monitor = call.ref(0);
  const std::int64_t timeout = timeout_of(call, 1);
  if (self.entries == 0) {
    begin_waiting(vm, monitor, timeout);
    return;
  }
  const bool is_woken = self.is_notified || is_interrupted(vm);
  const bool may_wake = is_woken || (timeout > 0 && may_time_out(vm));
  if (vm.object(monitor).owner != 0 || !may_wake) {
    vm.block(Wait::notification, monitor);
    return;
  }
  vm.note(is_woken ? "wakes, and locks" : "times out, and locks", monitor);
  Object& own = vm.heap.writable(monitor);
  own.owner = vm.current() + 1;
  own.entries = std::exchange(self.entries, 0);
  vm.acquired(monitor, Access::of_monitor);
  self.deadline = 0;
  if (!is_woken) time_out(vm, timeout);
  if (!std::exchange(self.is_notified, false)) throw_if_interrupted(vm);
}

void notify_waiters(Call& call) {
  Machine& vm = call.vm;
  if (!enter_wait_set(vm, call.ref(0))) return;
  std::vector<Thread*> waiters;
  for (Thread& other : vm.threads) {
    if (other.entries > 0 && other.subject == call.ref(0) && !other.is_notified &&
        vm.get(other.object, "interrupted") == 0)
      waiters.push_back(&other);
  }
  if (waiters.empty()) vm.note("notifies no one");
  if (waiters.size() > 1 && call.method.name == "notify") waiters = {waiters[vm.choose(waiters.size())]};
  for (Thread* waiter : waiters) {
    vm.note("notifies", waiter->object);
    waiter->is_notified = true;
  }
}

void sleep_a_while(Call& call) {
  Machine& vm = call.vm;
  const Runtime& runtime = vm.runtime;
  const std::int64_t time = timeout_of(call, 0);
  if (is_single_run(vm) && !is_interrupted(vm)) {
    if (!vm.has_turn()) set_deadline(vm, time);
    if (!may_time_out(vm)) {
      vm.block(Wait::sleep);
      return;
    }
  }
  const bool is_seen =
      runtime.has(Habit::interrupts) || runtime.has(Habit::reads_clock) || runtime.has(Habit::observes_threads);
  if (is_seen && !vm.take_turn(Wait::sleep)) return;
  vm.thread().deadline = 0;
  throw_if_interrupted(vm, "sleep interrupted");
  time_out(vm, time);
}

// False if the thread has to wait first.
bool park(Machine& vm, std::optional<std::int64_t> timeout) {
  Thread& self = vm.thread();
  if (timeout && !vm.has_turn()) set_deadline(vm, *timeout);
  if (!vm.take_turn(Wait::park)) return false;
  if (!self.has_permit && !is_interrupted(vm)) {
    // Even in a quiet method, the others must have their chance to come before the timeout.
    if (!timeout || !may_time_out(vm) || (vm.is_concurrent() && !vm.has_turn())) return vm.block(Wait::park);
    vm.note("times out");
    time_out(vm, *timeout);
  }
  self.has_permit = false;
  self.deadline = 0;
  return true;
}

void park_thread(Call& call) {
  const Thread& self = call.vm.thread();
  const bool is_absolute = call.int32(1) != 0;
  const std::int64_t now = self.has_timer ? self.waited : call.vm.clock;
  const std::int64_t timeout = std::max<std::int64_t>(
      0, is_absolute ? wrapping_sum(in_nanoseconds(wrapping_sum(call.int64(2), -start_in_milliseconds)), 0 - Slot(now))
                     : call.int64(2));
  park(call.vm, is_absolute || call.int64(2) != 0 ? std::optional(timeout) : std::nullopt);
}

// An idle worker of a ForkJoinPool that may not retire yet puts its deadline off again and again, which would make the
// states endless. Since a timeout may come at any moment, its length matters only to a program that reads the clock.
// For others it is zero, and the worker waits where it looks at its timer.
bool skips_keep_alive(const Machine& vm) {
  return !vm.runtime.options.is_single_run && !vm.runtime.has(Habit::reads_clock);
}

void await_work(Call& call) {
  call.decline();
  if (skips_keep_alive(call.vm) && call.vm.get(call.ref(0), "keepAlive") != 0) call.vm.set(call.ref(0), "keepAlive", 0);
}

void read_milliseconds(Call& call) {
  const bool is_idle_worker = call.vm.thread().has_timer && call.caller().name == stealing_pool &&
                              call.vm.frames().back().code->method->name == "awaitWork";
  if (is_idle_worker && skips_keep_alive(call.vm) && !park(call.vm, 0)) return;
  call.give(start_in_milliseconds + read_clock(call).value_or(0) / millisecond);
}

void unpark_thread(Call& call) {
  if (!call.vm.take_turn()) return;
  if (Thread* target = call.vm.thread_of(call.ref(1)); target != nullptr && target->life == Life::alive)
    target->has_permit = true;
}

// The JDK's own loop on isAlive() and wait() is left for the cases in which it can be told apart.
void join_thread(Call& call) {
  Machine& vm = call.vm;
  const Ref object = call.ref(0);
  const bool is_simple = vm.runtime.options.reduce && call.int64(1) == 0 && vm.object(object).owner != vm.current() + 1;
  if (is_simple && !vm.take_turn(Wait::join, object)) return;
  Thread* target = vm.thread_of(object);
  if (!is_simple || (target != nullptr && is_interrupted(vm))) {
    notice(vm, Habit::observes_threads);
    call.decline();
  } else if (target != nullptr && target->life == Life::alive) {
    vm.block(Wait::join, object);
  } else if (target != nullptr) {
    *target = {};
    vm.count_threads();
  }
}

bool look_at_thread(Machine& vm, Ref object) {
  if (vm.object(object).is_shared() && !vm.take_turn()) return false;
  if (vm.get(fields_of_thread(vm, object), "threadStatus") != 0) notice(vm, Habit::observes_threads);
  return true;
}

// A thread that is about to wait may not have got there yet.
Slot status_of(Machine& vm, Ref object) {
  constexpr Slot blocked = 0x401;
  constexpr Slot waiting = 0x191;
  constexpr Slot timed_waiting = 0x1A1;
  const Thread* other = vm.thread_of(object);
  if (other == nullptr || other->life != Life::alive || other == &vm.thread())
    return vm.get(fields_of_thread(vm, object), "threadStatus");
  const Slot asleep = other->deadline != 0 || other->wait == Wait::sleep ? timed_waiting : waiting;
  if (other->wait == Wait::notification) return other->is_notified ? blocked : asleep;
  Slot status = runnable_status;
  if (other->wait == Wait::monitor && vm.object(other->subject).owner != 0) status = blocked;
  if (other->wait == Wait::sleep || other->wait == Wait::park) status = asleep;
  if (other->wait == Wait::join && vm.get(other->subject, "eetop") != 0) status = waiting;
  return status == runnable_status || vm.choose(2) == 0 ? status : runnable_status;
}

std::string throwable_text(Machine& vm, Ref throwable) {
  try {
    return vm.text_of(vm.call("java/lang/Object", "toString", "()Ljava/lang/String;", {throwable}));
  } catch (const Thrown&) {
    return dotted(vm.class_of(throwable).name);
  }
}

void fail_uncaught(Call& call) {
  constexpr std::size_t most_shown = 6;
  Machine& vm = call.vm;
  const Class& threads = *vm.runtime.known.thread;
  if (vm.get(threads.statics, *threads.find_field("defaultUncaughtExceptionHandler")) != 0) {
    call.decline();
    return;
  }
  const Ref thrown = call.ref(2);
  const Class& type = vm.class_of(thrown);
  const auto place_of = [&](const Site& site) { return vm.runtime.place_of(site.code, site.line); };
  Failure failure{engine::Kind::exception,
                  fmt::format("'{}' ends with an uncaught {}", vm.name_of(vm.thread()), throwable_text(vm, thrown))};
  if (type.extends(vm.runtime.load("java/lang/AssertionError"))) {
    const Ref detail = vm.get(thrown, "detailMessage");
    failure = {engine::Kind::assertion, fmt::format("an assertion fails in '{}'{}", vm.name_of(vm.thread()),
                                                    detail == 0 ? "" : ": " + vm.text_of(detail))};
  }
  if (const Ref backtrace = vm.get(thrown, "backtrace"); backtrace != 0 && vm.object(backtrace).length > 0) {
    const Code* thrower = vm.runtime.code_with_id(vm.element(backtrace, 0));
    if (thrower != nullptr && thrower->method->owner->origin != Origin::user)
      failure.remarks.push_back({{}, "thrown in " + thrower->method->title()});
  }
  std::vector<Site> sites = sites_of(vm, thrown, most_shown);
  sites.erase(std::ranges::unique(sites).begin(), sites.end());
  for (const Site& site : sites) {
    if (site == sites.front()) {
      failure.place = place_of(site);
    } else {
      failure.remarks.push_back({place_of(site), "called from " + site.code->method->title()});
    }
  }
  Ref effect = thrown;
  for (std::size_t i = 0; i < most_shown; ++i) {
    const Ref cause = vm.get(effect, "cause");
    if (cause == 0 || cause == effect) break;
    const std::vector<Site> origin = sites_of(vm, effect = cause, 1);
    failure.remarks.push_back(
        {origin.empty() ? Place{} : place_of(origin[0]), "caused by " + throwable_text(vm, cause)});
    if (failure.place.file.empty()) failure.place = failure.remarks.back().place;
  }
  failure.cause = fmt::format("{} {}:{}", type.name, failure.place.file, failure.place.line);
  throw Failure(std::move(failure));
}

void add_clock(Natives& natives) {
  natives.add("java/lang/System", "nanoTime", [](Call& call) { call.give(read_clock(call).value_or(0)); });
  natives.add("java/lang/System", "currentTimeMillis", read_milliseconds);
  natives.add(stealing_pool, "awaitWork", await_work);
  natives.add("jdk/internal/misc/VM", "getNanoTimeAdjustment", [](Call& call) {
    const Slot seconds = wrapping_sum(start_in_milliseconds / 1000, 0 - call.arguments[0]);
    call.give(seconds * 1000 * millisecond + read_clock(call).value_or(0));
  });
}

void add_thread_class(Natives& natives) {
  natives.add(thread_class, "currentThread", [](Call& call) { call.give(call.vm.thread().object); });
  natives.add(thread_class, "sleep(J)V", sleep_a_while);
  natives.add(thread_class, "join(J)V", join_thread);
  natives.add(thread_class, "start", [](Call& call) {
    if (call.vm.is_booting() || !call.vm.take_turn()) return;
    call.vm.note("starts", call.ref(0));
    call.run_quietly();
  });
  natives.add(thread_class, "start0", [](Call& call) {
    call.vm.thread().trail.clear();
    call.vm.start_thread(call.ref(0));
  });
  natives.add(thread_class, "interrupt", [](Call& call) {
    if (call.ref(0) != call.vm.thread().object) notice(call.vm, Habit::interrupts);
    if (!call.vm.take_turn()) return;
    call.vm.note("interrupts", call.ref(0));
    call.run_quietly();
  });
  natives.add(thread_class, "isAlive", [](Call& call) {
    if (look_at_thread(call.vm, call.ref(0))) call.give(call.vm.get(call.ref(0), "eetop") != 0);
  });
  natives.add(thread_class, "getState", [](Call& call) {
    Machine& vm = call.vm;
    if (!look_at_thread(vm, call.ref(0))) return;
    if (vm.get(fields_of_thread(vm, call.ref(0)), "threadStatus") != 0) notice(vm, Habit::observes_queues);
    call.result =
        vm.call("jdk/internal/misc/VM", "toThreadState", "(I)Ljava/lang/Thread$State;", {status_of(vm, call.ref(0))});
  });
  natives.add(thread_class, "holdsLock",
              [](Call& call) { call.give(call.vm.object(call.ref(0)).owner == call.vm.current() + 1); });
  natives.add(thread_class, "yield", [](Call& call) {
    if (is_single_run(call.vm)) call.sequel = Call::Sequel::returns_and_pauses;
  });
  natives.ignore(thread_class,
                 {"setPriority0", "setNativeName", "interrupt0", "clearInterruptEvent", "isCCLOverridden"});
  natives.silence(thread_class, {"<init>"});
}

}  // namespace

bool is_interrupted(Machine& vm) { return vm.get(vm.thread().object, "interrupted") != 0; }

void add_threads(Natives& natives) {
  add_clock(natives);
  add_thread_class(natives);
  natives.add("java/lang/Object", "wait(J)V", wait_on_monitor);
  natives.add("java/lang/Object", {"notify", "notifyAll"}, notify_waiters);
  natives.add("jdk/internal/misc/Unsafe", "park", park_thread);
  natives.add("jdk/internal/misc/Unsafe", "unpark", unpark_thread);
  natives.add("java/util/concurrent/locks/LockSupport", {"setBlocker", "setCurrentBlocker"},
              [](Call& call) { call.vm.thread().blocker = call.ref(call.method.argument_slots - 1); });
  natives.silence("java/lang/ThreadLocal", {"nextHashCode"});
  natives.silence("java/util/concurrent/ThreadLocalRandom", {"localInit"});

  // A group keeps no list of its threads, for every start and end would contend for it.
  constexpr std::string_view group = "java/lang/ThreadGroup";
  natives.ignore(group, {"add", "addUnstarted", "threadStartFailed"});
  natives.add(group, "uncaughtException", fail_uncaught);
  natives.add(group, "activeCount", [](Call& call) {
    Machine& vm = call.vm;
    notice(vm, Habit::observes_threads);
    const auto is_inside = [&](const Thread& thread) {
      Ref inner = thread.life == Life::alive ? vm.get(fields_of_thread(vm, thread.object), "group") : 0;
      while (inner != 0 && inner != call.ref(0)) inner = vm.get(inner, "parent");
      return inner != 0;
    };
    if (vm.take_turn()) call.give(static_cast<int>(std::ranges::count_if(vm.threads, is_inside)));
  });
  natives.add(group, {"enumerate", "interrupt", "activeGroupCount", "list"},
              [](Call& call) { throw Unsupported{call.method.title() + " is not supported"}; });
  natives.add("java/util/concurrent/locks/LockSupport", "getBlocker",
              [](Call& call) { throw Unsupported{call.method.title() + " is not supported"}; });
}

}  // namespace hanrei::java

// The JDK's own locks, conditions, semaphores and latches are taken to be linearisable. Their real code runs, but each
// call is one action up to where it parks, so the races inside their queues are not searched again for every program.
// --no-reduction does search them.
#include "notations/java/natives/natives.hpp"
#include "support/text.hpp"

namespace hanrei::java {
namespace {

constexpr std::string_view synchroniser = "java/util/concurrent/locks/AbstractQueuedSynchronizer";
constexpr std::string_view reentrant = "java/util/concurrent/locks/ReentrantLock$Sync";

bool is_barging_lock(Machine& vm, Ref sync) {
  return vm.class_of(sync).name == "java/util/concurrent/locks/ReentrantLock$NonfairSync";
}
bool owns_lock(Machine& vm, Ref sync) { return vm.get(sync, "exclusiveOwnerThread") == vm.thread().object; }

// `enter` gives false if the thread stops.
Native as_one_action(bool (*enter)(Call& call, Ref sync), bool is_of_condition = false) {
  return [=](Call& call) {
    Machine& vm = call.vm;
    const MachineOptions& options = vm.runtime.options;
    const Ref sync = is_of_condition ? vm.get(call.ref(0), "this$0") : call.ref(0);
    if (!options.reduce || options.is_single_run || vm.is_quiet() || !vm.class_of(sync).is_jdk()) {
      call.decline();
    } else if (enter(call, sync)) {
      call.run_quietly();
    }
  };
}

bool in_turn(Call& call, Ref sync) { return !call.vm.object(sync).is_shared() || call.vm.take_turn(); }

// Where newcomers may overtake the queue, a thread that would join it may as well come later, when it need not.
bool at_gate(Call& call, Ref sync, bool is_open) {
  Machine& vm = call.vm;
  if (vm.runtime.has(Habit::observes_queues)) return in_turn(call, sync);
  if (vm.object(sync).is_shared() && !vm.take_turn(Wait::lock, sync)) return false;
  return is_open || (call.method.name.ends_with("Interruptibly") && is_interrupted(vm)) || vm.block(Wait::lock, sync);
}

bool enter_lock(Call& call, Ref sync) {
  Machine& vm = call.vm;
  if (owns_lock(vm, sync)) return call.method.name == "lock" || in_turn(call, sync);
  const bool may_go = is_barging_lock(vm, sync) ? at_gate(call, sync, vm.get(sync, "state") == 0) : in_turn(call, sync);
  if (may_go && vm.is_concurrent()) vm.note("locks", sync);
  return may_go;
}

bool enter_shared(Call& call, Ref sync) {
  Machine& vm = call.vm;
  const std::string& type = vm.class_of(sync).name;
  const auto state = static_cast<std::int32_t>(vm.get(sync, "state"));
  const bool is_timed = call.method.name.ends_with("Nanos");
  if (type == "java/util/concurrent/CountDownLatch$Sync" && !is_timed) return at_gate(call, sync, state == 0);
  if (type != "java/util/concurrent/Semaphore$NonfairSync") return in_turn(call, sync);
  // One who waits for several permits holds up those behind.
  if (call.int32(1) != 1 && vm.is_concurrent()) vm.runtime.learn(Habit::observes_queues);
  return is_timed ? in_turn(call, sync) : at_gate(call, sync, state >= call.int32(1));
}

bool enter_to_look(Call& call, Ref sync) {
  if (call.vm.is_concurrent()) call.vm.runtime.learn(Habit::observes_locks);
  return in_turn(call, sync);
}

// As with a monitor, to unlock needs no turn if no one can tell when it happens.
bool is_unseen(Machine& vm, Ref sync) {
  return is_barging_lock(vm, sync) && !vm.runtime.has(Habit::observes_locks) && !vm.runtime.has(Habit::observes_queues);
}

bool enter_release(Call& call, Ref sync) {
  Machine& vm = call.vm;
  if (!is_unseen(vm, sync)) return in_turn(call, sync);
  if (vm.object(sync).is_shared() && owns_lock(vm, sync) && vm.get(sync, "state") == 1)
    vm.released(sync, Access::of_lock);
  return true;
}

bool enter_condition(Call& call, Ref sync) {
  Machine& vm = call.vm;
  if ((!is_unseen(vm, sync) || vm.runtime.has(Habit::interrupts)) && !vm.take_turn()) return false;
  const bool waits = call.method.name.starts_with("await");
  vm.note(waits ? "waits on" : "signals", call.ref(0));
  if (waits && owns_lock(vm, sync)) vm.released(sync, Access::of_lock);
  return true;
}

}  // namespace

void add_locks(Natives& natives) {
  natives.add(synchroniser, {"acquire(I)V", "acquireInterruptibly", "tryAcquireNanos", "releaseShared"},
              as_one_action(in_turn));
  natives.add(synchroniser, {"acquireShared", "acquireSharedInterruptibly", "tryAcquireSharedNanos"},
              as_one_action(enter_shared));
  natives.add(synchroniser, "release", as_one_action(enter_release));
  natives.add(synchroniser,
              {"hasQueuedThreads", "hasContended", "getFirstQueuedThread", "isQueued", "getQueueLength",
               "getQueuedThreads", "getExclusiveQueuedThreads", "getSharedQueuedThreads"},
              as_one_action([](Call& call, Ref sync) {
                if (call.vm.is_concurrent()) call.vm.runtime.learn(Habit::observes_queues);
                return in_turn(call, sync);
              }));
  natives.add("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject",
              {"await", "awaitNanos", "awaitUninterruptibly", "awaitUntil", "signal", "signalAll"},
              as_one_action(enter_condition, true));
  natives.add(reentrant, {"lock", "lockInterruptibly"}, as_one_action(enter_lock));
  natives.add(reentrant, {"tryLock", "tryLockNanos", "isLocked", "getOwner"}, as_one_action(enter_to_look));
  natives.add(reentrant, {"isHeldExclusively", "getHoldCount"},
              as_one_action([](Call& /*call*/, Ref /*sync*/) { return true; }));
  natives.add("java/util/concurrent/Semaphore$Sync", "nonfairTryAcquireShared", as_one_action(in_turn));
  natives.add("java/util/concurrent/locks/ReentrantReadWriteLock$Sync",
              {"tryWriteLock", "tryReadLock", "getOwner", "getReadHoldCount"}, as_one_action(in_turn));
}

}  // namespace hanrei::java

// The queues, maps, futures and pools of java.util.concurrent are trusted to do what they promise. Each of the methods
// below runs its real code as one action, from its first synchronisation until it waits, returns or calls the program's
// own code. Only methods whose effect other threads cannot see in parts are listed. --no-reduction trusts none.
#include "notations/java/natives/natives.hpp"

namespace hanrei::java {
namespace {

bool is_trusting(const Machine& vm) { return vm.runtime.options.reduce && !vm.runtime.options.is_single_run; }

void act(Call& call) {
  call.decline();
  if (is_trusting(call.vm)) call.frame_flags = Frame::acts;
}

// A map counts an entry only after others can find it.
void act_unless_counted(Call& call) {
  call.decline();
  if (!call.vm.runtime.has(Habit::observes_sizes)) act(call);
}

void count_entries(Call& call) {
  call.decline();
  if (call.vm.is_concurrent() && !call.vm.is_quiet()) call.vm.runtime.learn(Habit::observes_sizes);
}

// The figures of a pool lag behind its tasks.
void count_work(Call& call) {
  call.decline();
  if (!call.caller().is_jdk() || call.method.name == "toString") count_entries(call);
}

// The action that is going on ends here, and another begins with the next synchronisation.
void act_anew(Call& call) {
  call.vm.speak_up();
  act(call);
}

// What a pool runs is no part of the pool's action.
void stand_apart(Call& call) {
  call.vm.speak_up();
  call.decline();
  call.frame_flags = Frame::stands_apart;
}

// A subclass may have more to do when the task is done.
void run_future(Call& call) {
  if (call.vm.class_of(call.ref(0)).name == "java/util/concurrent/ExecutorCompletionService$QueueingFuture") {
    stand_apart(call);
  } else {
    act(call);
  }
}

void add_collections(Natives& natives) {
  for (const char* queue :
       {"java/util/concurrent/ArrayBlockingQueue", "java/util/concurrent/LinkedBlockingQueue",
        "java/util/concurrent/LinkedBlockingDeque", "java/util/concurrent/PriorityBlockingQueue",
        "java/util/concurrent/SynchronousQueue", "java/util/concurrent/LinkedTransferQueue",
        "java/util/concurrent/DelayQueue", "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue",
        "java/util/concurrent/ConcurrentLinkedQueue", "java/util/concurrent/ConcurrentLinkedDeque"}) {
    natives.add(queue,
                {"add", "put", "offer", "take", "poll", "peek", "transfer", "tryTransfer", "offerFirst", "offerLast",
                 "putFirst", "putLast", "takeFirst", "takeLast"},
                act);
  }
  constexpr std::string_view hash_map = "java/util/concurrent/ConcurrentHashMap";
  constexpr std::string_view skip_list = "java/util/concurrent/ConcurrentSkipListMap";
  natives.add(hash_map, {"putVal", "replaceNode", "compute", "computeIfAbsent", "computeIfPresent", "merge"},
              act_unless_counted);
  natives.add(hash_map, {"get", "initTable", "addCount"}, act);
  natives.add(hash_map, {"size", "isEmpty", "mappingCount"}, count_entries);
  natives.add(skip_list, {"doPut", "doRemove"}, act_unless_counted);
  natives.add(skip_list, "doGet", act);
  natives.add(skip_list, "size", count_entries);
}

void add_synchronisers(Natives& natives) {
  natives.add("java/util/concurrent/CyclicBarrier", "dowait", act);
  natives.add("java/util/concurrent/Exchanger", "exchange", act);
  natives.add("java/util/concurrent/Phaser",
              {"doArrive", "doRegister", "arriveAndAwaitAdvance", "internalAwaitAdvance"}, act);
  natives.add("java/util/concurrent/locks/StampedLock",
              {"writeLock", "readLock", "acquireWrite", "acquireRead", "unlockWrite", "unlockRead"}, act);
  natives.add("java/util/concurrent/atomic/LongAdder", "add", act);
}

void add_executors(Natives& natives) {
  constexpr std::string_view pool = "java/util/concurrent/ThreadPoolExecutor";
  natives.add(pool, {"execute", "addWorker", "runWorker", "shutdown"}, act_unless_counted);
  natives.add(pool, {"awaitTermination", "tryTerminate", "advanceRunState", "interruptWorkers"}, act);
  natives.add(pool,
              {"getActiveCount", "getCompletedTaskCount", "getTaskCount", "getPoolSize", "getLargestPoolSize",
               "getQueue", "isTerminating", "toString"},
              count_work);
  // A task may be seen to be done before its worker is ready for the next.
  natives.add(pool, {"getTask", "processWorkerExit"}, act_anew);
  natives.add("java/util/concurrent/ScheduledThreadPoolExecutor", "delayedExecute", act);
  natives.add("java/util/concurrent/FutureTask", "run", run_future);
  natives.add("java/util/concurrent/FutureTask", {"get", "finishCompletion"}, act);

  natives.add("java/util/concurrent/CompletableFuture",
              {"unipush", "bipush", "orpush", "cleanStack", "waitingGet", "timedGet"}, act);
  for (const char* task :
       {"java/util/concurrent/CompletableFuture$AsyncSupply", "java/util/concurrent/CompletableFuture$AsyncRun",
        "java/util/concurrent/CompletableFuture$Completion"})
    natives.add(task, "run", stand_apart);

  constexpr std::string_view stealing = "java/util/concurrent/ForkJoinPool";
  natives.add(stealing,
              {"externalPush", "runWorker", "registerWorker", "deregisterWorker", "shutdown", "awaitTermination",
               "tryTerminate", "signalWork", "tryCompensate"},
              act_unless_counted);
  natives.add(stealing,
              {"getActiveThreadCount", "getRunningThreadCount", "getPoolSize", "getQueuedTaskCount",
               "getQueuedSubmissionCount", "getStealCount", "isQuiescent", "toString"},
              count_work);
  natives.add(stealing, "scan", act_anew);
  natives.add("java/util/concurrent/ForkJoinTask", {"fork", "awaitDone", "setDone", "trySetThrown"}, act);
  natives.add("java/util/concurrent/ForkJoinTask", "doExec", stand_apart);
}

}  // namespace

void add_library_actions(Natives& natives) {
  add_collections(natives);
  add_synchronisers(natives);
  add_executors(natives);
}

}  // namespace hanrei::java

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

class Deadlocks extends Harness {
  static void deadlockOfNestedMonitors() throws Exception {
    Object outer = new Object();
    Object inner = new Object();
    boolean[] ready = {false};
    together(() -> { synchronized (outer) { synchronized (inner) { while (!ready[0]) inner.wait();
  }
}
}
, () -> {synchronized (outer){synchronized (inner){ready[0] = true;
inner.notifyAll();
}
}
});
}
static void deadlockInsideVectors() throws Exception {
  List<Integer> one = new Vector<>(List.of(1));
  List<Integer> other = new Vector<>(List.of(1));
  together(() -> one.equals(other), () -> other.equals(one));
}
static void deadlockInsideStringBuffers() throws Exception {
  StringBuffer one = new StringBuffer();
  StringBuffer other = new StringBuffer();
  together(() -> one.append(other), () -> other.append(one));
}
static void deadlockOnUpgrade() {
  ReadWriteLock lock = new ReentrantReadWriteLock();
  lock.readLock().lock();
  lock.writeLock().lock();
}
static void deadlockBehindWaitingWriter() throws Exception {
  ReadWriteLock lock = new ReentrantReadWriteLock();
  lock.readLock().lock();
  start(() -> {
    lock.writeLock().lock();
    lock.writeLock().unlock();
  });
  start(() -> {
    lock.readLock().lock();
    lock.readLock().unlock();
  }).join();
  lock.readLock().unlock();
}
static void deadlockBehindFairQueue() throws Exception {
  Semaphore permits = new Semaphore(1, true);
  Thread greedy = start(() -> permits.acquire(2));
  permits.acquire();
  permits.release(2);
  greedy.join();
}
static void deadlockBehindGreedyWaiter() throws Exception {
  Semaphore permits = new Semaphore(0);
  start(() -> permits.acquire(2));
  Thread modest = start(() -> permits.acquire(1));
  permits.release(1);
  modest.join();
  permits.release(2);
}
static void deadlockOfNestedTasks() throws Exception {
  ExecutorService pool = Executors.newFixedThreadPool(1);
  pool.submit(() -> pool.submit(() -> 1).get()).get();
  pool.shutdown();
}
static void deadlockWithoutShutdown() throws Exception {
  Executors.newFixedThreadPool(1).submit(() -> 1).get();
}
static void deadlockOfLostSignal() throws Exception {
  Lock lock = new ReentrantLock();
  Condition ready = lock.newCondition();
  together(
      ()
          -> {
        lock.lock();
        ready.await();
        lock.unlock();
      },
      () -> {
        lock.lock();
        ready.signal();
        lock.unlock();
      });
}
static void deadlockOfMergedPermits() throws Exception {
  Thread main = Thread.currentThread();
  start(() -> {
    LockSupport.unpark(main);
    LockSupport.unpark(main);
  });
  LockSupport.park();
  LockSupport.park();
}
static void holdsWithTryLock() throws Exception {
  Lock one = new ReentrantLock();
  Lock other = new ReentrantLock();
  together(
      ()
          -> {
        one.lock();
        if (other.tryLock(1, TimeUnit.SECONDS))
          other.unlock();
        one.unlock();
      },
      () -> {
        other.lock();
        one.lock();
        one.unlock();
        other.unlock();
      });
}
static void holdsWithBlockedDaemon() {
  Thread daemon = new Thread(() -> new Semaphore(0).acquireUninterruptibly());
  daemon.setDaemon(true);
  daemon.start();
}
static void holdsOnExit() {
  start(() -> new CountDownLatch(1).await());
  System.exit(0);
}
}

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

class Locks extends Show {
  public static void main(String[] args) throws Exception {
    ReentrantLock lock = new ReentrantLock(true);
    Condition changed = lock.newCondition();
    lock.lock();
    lock.lockInterruptibly();
    show(lock.getHoldCount(), lock.isHeldByCurrentThread(), changed.await(1, TimeUnit.MILLISECONDS),
        lock.hasWaiters(changed));
    Thread other =
        new Thread(() -> fails(() -> show(lock.tryLock(), lock.tryLock(1, TimeUnit.MILLISECONDS), lock.isLocked())));
    other.start();
    other.join();
    lock.unlock();
    lock.unlock();
    fails(lock::unlock);
    fails(changed::signal);
    ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
    shared.readLock().lock();
    show(shared.writeLock().tryLock(), shared.getReadLockCount());
    StampedLock stamped = new StampedLock();
    long stamp = stamped.tryOptimisticRead();
    stamped.unlockWrite(stamped.writeLock());
    show(stamped.validate(stamp));
    Semaphore permits = new Semaphore(2);
    permits.acquire();
    show(permits.tryAcquire(2), permits.tryAcquire(2, 1, TimeUnit.MILLISECONDS), permits.drainPermits());
    CountDownLatch latch = new CountDownLatch(2);
    latch.countDown();
    show(latch.await(1, TimeUnit.MILLISECONDS), latch.getCount());
    CyclicBarrier barrier = new CyclicBarrier(2, () -> show("met"));
    Phaser phaser = new Phaser(2);
    Exchanger<String> exchanger = new Exchanger<>();
    FutureTask<String> partner = new FutureTask<>(() -> {
      barrier.await();
      phaser.arriveAndAwaitAdvance();
      return exchanger.exchange("theirs");
    });
    new Thread(partner).start();
    barrier.await();
    show(phaser.arriveAndAwaitAdvance(), exchanger.exchange("ours"), partner.get());
  }
}

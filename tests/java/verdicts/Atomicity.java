import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

class Atomicity extends Harness {
  static volatile int count;

  static void assertionOfVolatileCount() throws Exception {
    twice(() -> count++);
    assert count == 2;
  }
  static void assertionOfSkipList() throws Exception {
    Map<Integer, Integer> map = new ConcurrentSkipListMap<>();
    twice(() -> map.put(1, map.getOrDefault(1, 0) + 1));
    assert map.get(1) == 2;
  }
  static void assertionOfCopyOnWrite() throws Exception {
    List<Integer> list = new CopyOnWriteArrayList<>();
    twice(() -> {
      if (list.isEmpty())
        list.add(1);
    });
    assert list.size() == 1;
  }
  static void assertionOfSystemProperty() throws Exception {
    twice(() -> System.setProperty("n", System.getProperty("n", "") + "x"));
    assert System.getProperty("n").equals("xx");
  }
  static void assertionOfSeededRandom() throws Exception {
    Random random = new Random(1);
    together(random::nextLong, () -> count = random.nextInt());
    assert count == new Random(1).nextInt();
  }
  static void assertionOfCapturedOutput() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes);
    together(() -> out.print("a"), () -> out.print("b"));
    assert bytes.toString().equals("ba");
  }
  static void assertionOfTryLock() throws Exception {
    Lock lock = new ReentrantLock();
    together(
        ()
            -> {
          lock.lock();
          lock.unlock();
        },
        () -> {
          assert lock.tryLock();
          lock.unlock();
        });
  }
  static void assertionOfPermits() throws Exception {
    Semaphore permits = new Semaphore(1);
    together(
        ()
            -> {
          permits.acquire();
          permits.release();
        },
        () -> { assert permits.availablePermits() == 1; });
  }
  static void assertionOfLatchCount() throws Exception {
    CountDownLatch latch = new CountDownLatch(2);
    together(
        ()
            -> {
          latch.countDown();
          latch.countDown();
        },
        () -> { assert latch.getCount() != 1; });
  }
  static void assertionOfTimeout() throws Exception {
    CountDownLatch latch = new CountDownLatch(1);
    together(latch::countDown, () -> { assert latch.await(1, TimeUnit.HOURS); });
  }
  static void assertionOfThreadState() throws Exception {
    Object lock = new Object();
    synchronized (lock) {
      Thread other = start(() -> {synchronized (lock){}});
      assert other.getState() != Thread.State.BLOCKED;
    }
  }
  static void assertionOfOptimisticRead() throws Exception {
    StampedLock lock = new StampedLock();
    together(() -> lock.unlockWrite(lock.writeLock()), () -> {
      long stamp = lock.tryOptimisticRead();
      assert stamp == 0 || lock.validate(stamp);
    });
  }
  static void assertionAfterMainEnds() {
    Thread daemon = new Thread(() -> { assert false; });
    daemon.setDaemon(true);
    daemon.start();
  }
  static void assertionBeforeExit() {
    start(() -> { assert false; });
    System.exit(0);
  }
  static void doubtOfShutdownHook() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> { assert false; }));
  }
  static void assertionInTimer() {
    Timer timer = new Timer();
    timer.schedule(new TimerTask() {
      public void run() {
        timer.cancel();
        assert false;
      }
    }, 100);
  }
  static void raceWhileIterating() throws Exception {
    List<Integer> list = new Vector<>(List.of(1, 2));
    together(() -> list.add(3), () -> {
      for (int n : list) count = n;
    });
  }
  static void exceptionOfEmptyQueue() throws Exception {
    Queue<Integer> queue = new ConcurrentLinkedQueue<>(List.of(1));
    twice(() -> {
      if (!queue.isEmpty())
        queue.remove();
    });
  }
  static void exceptionInPool() {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    pool.execute(() -> count /= count);
    pool.shutdown();
  }
  static void holdsWithAdder() throws Exception {
    LongAdder adder = new LongAdder();
    twice(adder::increment);
    assert adder.sum() == 2;
  }
  static void holdsWithSkipList() throws Exception {
    Map<Integer, Integer> map = new ConcurrentSkipListMap<>();
    twice(() -> map.merge(1, 1, Integer::sum));
    assert map.get(1) == 2;
  }
  static void holdsWithDistinctUuids() throws Exception {
    Set<UUID> issued = Collections.synchronizedSet(new HashSet<>());
    twice(() -> issued.add(UUID.randomUUID()));
    assert issued.size() == 2;
  }
}

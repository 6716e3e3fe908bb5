import java.lang.reflect.*;
import java.math.*;
import java.nio.*;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.regex.*;
import java.util.stream.*;

class Races extends Harness {
  static int count;
  static volatile boolean flag;
  static Races shared;
  int value;

  static void raceInArrayList() throws Exception {
    List<Integer> list = new ArrayList<>();
    twice(() -> list.add(1));
  }
  static void raceInStringBuilder() throws Exception {
    StringBuilder text = new StringBuilder();
    twice(() -> text.append("a"));
  }
  static void raceInDateFormat() throws Exception {
    SimpleDateFormat format = new SimpleDateFormat("yyyy");
    twice(() -> format.format(new Date(0)));
  }
  static void raceInByteBuffer() throws Exception {
    ByteBuffer buffer = ByteBuffer.allocate(8);
    twice(() -> buffer.put((byte) 1));
  }
  static void raceInMatcher() throws Exception {
    Matcher matcher = Pattern.compile("a").matcher("aa");
    twice(matcher::find);
  }
  static void raceInAccessOrder() throws Exception {
    Map<Integer, Integer> cache = new LinkedHashMap<>(4, 1, true);
    cache.put(1, 1);
    cache.put(2, 2);
    twice(() -> cache.get(1));
  }
  static void raceThroughArrayCopy() throws Exception {
    int[] cells = new int[4];
    together(() -> System.arraycopy(new int[2], 0, cells, 1, 2), () -> count = cells[2]);
  }
  static void raceThroughClone() throws Exception {
    int[] cells = new int[4];
    together(cells::clone, () -> cells[3] = 1);
  }
  static void raceThroughNewString() throws Exception {
    char[] letters = {'a'};
    together(() -> new String(letters), () -> letters[0] = 'b');
  }
  static void raceThroughReflection() throws Exception {
    Field field = Races.class.getDeclaredField("count");
    twice(() -> field.setInt(null, 1));
  }
  static void raceInPublication() throws Exception {
    together(() -> shared = new Races(), () -> count = shared == null ? 0 : 1);
  }
  static void raceAfterVolatileWrite() throws Exception {
    together(
        ()
            -> {
          flag = true;
          count = 1;
        },
        () -> {
          if (flag)
            count = 2;
        });
  }
  static void raceDespiteSleep() throws Exception {
    together(() -> count = 1, () -> {
      Thread.sleep(1000);
      count = 2;
    });
  }
  static void raceDespiteTimedJoin() throws Exception {
    start(() -> count = 1).join(1000);
    count = 2;
  }
  static void raceUnderTwoLocks() throws Exception {
    twice(() -> { synchronized (new Object()) { count++;
  }
});
}
static void raceUnderReadLock() throws Exception {
  ReadWriteLock lock = new ReentrantReadWriteLock();
  twice(() -> {
    lock.readLock().lock();
    count++;
    lock.readLock().unlock();
  });
}
static void raceUnderTwoPermits() throws Exception {
  Semaphore permits = new Semaphore(2);
  twice(() -> {
    permits.acquire();
    count++;
    permits.release();
  });
}
static void raceAfterUnlock() throws Exception {
  Lock lock = new ReentrantLock();
  twice(() -> {
    lock.lock();
    lock.unlock();
    count++;
  });
}
static void raceAfterCountDown() throws Exception {
  CountDownLatch done = new CountDownLatch(1);
  together(
      ()
          -> {
        done.countDown();
        count = 1;
      },
      () -> {
        done.await();
        count = 2;
      });
}
static void raceAfterHandingOver() throws Exception {
  BlockingQueue<Races> queue = new LinkedBlockingQueue<>();
  together(() -> {
    Races it = new Races();
    queue.put(it);
    it.value = 1;
  }, () -> queue.take().value++);
}
static void raceBetweenPrints() throws Exception {
  twice(() -> {
    System.out.println("before");
    count++;
    System.out.printf("%.1f%n", 1.0);
  });
}
static void raceInParallelStream() {
  IntStream.range(0, 2).parallel().forEach(n -> count += n);
}
static void raceWithTask() throws Exception {
  CompletableFuture<Void> task = CompletableFuture.runAsync(() -> count = 1);
  count = 2;
  task.get();
}
static void raceWithDaemon() {
  Thread daemon = new Thread(() -> count = 1);
  daemon.setDaemon(true);
  daemon.start();
  count = 2;
}
static void holdsForTwoArrays() throws Exception {
  byte[] one = new byte[2];
  byte[] other = new byte[2];
  together(() -> one[0] = other[0] = 1, () -> one[1] = other[1] = 1);
}
static void holdsAfterVolatileRead() throws Exception {
  together(
      ()
          -> {
        count = 1;
        flag = true;
      },
      () -> {
        if (flag)
          count = 2;
      });
}
static void holdsForSharedReading() throws Exception {
  Map<String, BigDecimal> prices = new HashMap<>(Map.of("tea", new BigDecimal("1.50")));
  Pattern word = Pattern.compile("\\w+");
  twice(() -> {
    for (var entry : prices.entrySet()) {
      assert word.matcher(entry.getKey()).matches() && entry.toString().equals("tea=1.50");
      assert String.format("%,.1f %s", entry.getValue(), LocalDate.of(2020, 1, 2)).equals("1.5 2020-01-02");
    }
  });
}
static void holdsThroughConcurrentMap() throws Exception {
  Map<Integer, Races> map = new ConcurrentHashMap<>();
  together(
      ()
          -> {
        Races it = new Races();
        it.value = 1;
        map.put(1, it);
      },
      () -> {
        Races it = map.get(1);
        assert it == null || it.value == 1;
      });
}
static void holdsThroughInterrupt() throws Exception {
  Thread main = Thread.currentThread();
  start(() -> {
    count = 1;
    main.interrupt();
  });
  while (!Thread.interrupted()) Thread.onSpinWait();
  assert count == 1;
}
static void holdsOnceNotAlive() {
  Thread other = start(() -> count = 1);
  while (other.isAlive()) Thread.yield();
  assert count == 1;
}
}

import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

class Library extends Harness {
  static int count;
  static volatile int vol;
  enum Kind { A, B }
  record Key(int a, String b) {}
  static class Lazy {
    static final List<Integer> ALL = new ArrayList<>(List.of(1));
  }
  static void holdsEnumsInThreads() throws Exception {
    twice(() -> {
      switch (Kind.valueOf("A")) {
        case A -> EnumSet.allOf(Kind.class).size();
        default -> {
        }
      }
      new EnumMap<Kind, Integer>(Kind.class).put(Kind.B, 1);
    });
  }
  static void holdsLogging() throws Exception {
    var log = java.util.logging.Logger.getLogger("x");
    twice(() -> log.info("hello"));
  }
  static void holdsOwnDateFormats() throws Exception {
    twice(() -> new SimpleDateFormat("yyyy MMM").format(new Date(0)));
  }
  static void holdsSharedFormatter() throws Exception {
    var f = DateTimeFormatter.ofPattern("EEE d");
    twice(() -> f.format(LocalDate.of(2020, 1, 1)));
  }
  static void holdsNumberFormats() throws Exception {
    twice(()
              -> MessageFormat.format(
                  "{0} {1}", new DecimalFormat("#,##0.0").format(1234.5), NumberFormat.getInstance().format(7L)));
  }
  static void holdsBig() throws Exception {
    var b = new BigDecimal("123456789012345678901234.5");
    twice(() -> (b.multiply(b).toString() + b + b.precision() + 1.5e-7).hashCode());
  }
  static void holdsDigest() throws Exception {
    twice(() -> MessageDigest.getInstance("SHA-256").digest("a".getBytes("UTF-8")));
  }
  static void holdsCharset() throws Exception {
    twice(() -> new String("語".getBytes("MS932"), "MS932"));
  }
  static void holdsReflect() throws Exception {
    Method m = Key.class.getMethod("a");
    twice(() -> m.invoke(new Key(1, "")).toString().concat(Key.class.getSimpleName()));
  }
  static void holdsLazy() throws Exception {
    twice(() -> Lazy.ALL.stream().map(n -> n + 1).collect(Collectors.toList()));
  }
  static void holdsStackTrace() throws Exception {
    twice(() -> new Exception("x").printStackTrace());
  }
  static void holdsNow() throws Exception {
    twice(() -> LocalDateTime.now().toString());
  }
  static void holdsThreadLocal() throws Exception {
    ThreadLocal<int[]> t = ThreadLocal.withInitial(() -> new int[1]);
    twice(() -> { assert++ t.get()[0] == 1; });
  }
  static void holdsSharedString() throws Exception {
    String s = new String(new char[] {'語', 'a'});
    twice(() -> s.toUpperCase().split("A")[0].matches(".*"));
  }
  static void holdsPool() throws Exception {
    var p = Executors.newFixedThreadPool(2);
    var n = new AtomicInteger();
    var a = p.submit(n::incrementAndGet);
    var b = p.submit(n::incrementAndGet);
    assert a.get() + b.get() == 3;
    p.shutdown();
  }
  static void holdsCached() throws Exception {
    var p = Executors.newCachedThreadPool();
    assert p.submit(() -> 1).get() == 1;
    p.shutdown();
  }
  static void holdsScheduled() throws Exception {
    var p = Executors.newSingleThreadScheduledExecutor();
    assert p.schedule(() -> 1, 1, TimeUnit.SECONDS).get() == 1;
    p.shutdown();
  }
  static void holdsParallel() {
    assert IntStream.range(1, 3).parallel().sum() == 3;
  }
  static void holdsPhaser() throws Exception {
    var p = new Phaser(2);
    together(
        ()
            -> {
          count = 1;
          p.arrive();
        },
        () -> {
          p.arriveAndAwaitAdvance();
          assert count == 1;
        });
  }
  static void holdsExchanger() throws Exception {
    var e = new Exchanger<Integer>();
    together(() -> e.exchange(1), () -> { assert e.exchange(2) == 1; });
  }
  static void holdsSynchronous() throws Exception {
    var q = new SynchronousQueue<Integer>();
    together(() -> q.put(1), () -> { assert q.take() == 1; });
  }
  static void assertionOfProxy() throws Exception {
    Runnable r = (Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, a) -> vol++);
    twice(r::run);
    assert vol == 2;
  }
  static void assertionInLogHandler() throws Exception {
    var log = java.util.logging.Logger.getLogger("y");
    log.setFilter(r -> vol++ < 0);
    twice(() -> log.info("a"));
    assert vol == 2;
  }
  static void raceInScanner() throws Exception {
    var s = new Scanner("1 2");
    twice(s::next);
  }
  static void raceInCalendar() throws Exception {
    var c = Calendar.getInstance();
    twice(() -> c.add(Calendar.DATE, 1));
  }
  static void raceInDigest() throws Exception {
    var d = MessageDigest.getInstance("MD5");
    twice(() -> d.update((byte) 1));
  }
  static void assertionOfWriter() throws Exception {
    var w = new StringWriter();
    var p = new PrintWriter(w);
    together(() -> {
      p.print(1);
      p.print(2);
    }, () -> p.print(3));
    assert !w.toString().equals("132");
  }
}

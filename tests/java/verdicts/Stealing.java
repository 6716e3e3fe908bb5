import java.util.concurrent.*;

// Pools of two workers, whose idle ones may retire at any moment.
class Stealing {
  static volatile int counted;
  static int plain;

  private static void both(Runnable forked, Runnable own) {
    ForkJoinPool pool = new ForkJoinPool(2);
    pool.invoke(ForkJoinTask.adapt(() -> {
      ForkJoinTask<?> other = ForkJoinTask.adapt(forked).fork();
      own.run();
      other.join();
    }));
    pool.shutdown();
  }

  static void holdsAfterJoining() {
    both(() -> plain = 1, () -> counted = 2);
    assert plain + counted == 3;
  }
  static void raceOfStolenTask() {
    both(() -> plain++, () -> plain++);
  }
  static void assertionOfLostUpdate() {
    both(() -> counted++, () -> counted++);
    assert counted == 2;
  }
  static void assertionOfRetiredWorker() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    ThreadLocal<Integer> kept = ThreadLocal.withInitial(() -> 0);
    BlockingQueue<Integer> answers = new LinkedBlockingQueue<>();
    for (int round = 0; round < 2; round++) {
      pool.execute(() -> {
        kept.set(kept.get() + 1);
        answers.add(kept.get());
      });
      assert answers.take() == round + 1;
    }
  }
}

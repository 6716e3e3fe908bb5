import java.util.concurrent.*;

// What can be seen of the library between its steps, and so must not be lost by taking its calls as single actions.
class Lagging {
  static volatile boolean flag;

  static void exceptionOfWorkerNotYetFree() throws Exception {
    ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
    try {
      pool.submit(() -> 1).get();
      pool.submit(() -> 2).get();
    } finally {
      pool.shutdown();
    }
  }
  static void assertionOfCompletedCount() throws Exception {
    ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
    pool.submit(() -> 1).get();
    long done = pool.getCompletedTaskCount();
    pool.shutdown();
    assert done == 1;
  }
  static void assertionOfMapSize() {
    ConcurrentMap<Integer, Integer> map = new ConcurrentHashMap<>();
    new Thread(() -> map.put(1, 1)).start();
    assert map.get(1) == null || map.size() == 1;
  }
  static void assertionOfDependentFutures() {
    CompletableFuture<Integer> source = new CompletableFuture<>();
    CompletableFuture<Void> later = CompletableFuture.allOf(source);
    CompletableFuture<Void> sooner = CompletableFuture.allOf(source);
    new Thread(() -> source.complete(1)).start();
    assert !sooner.isDone() || later.isDone();
  }
  static void assertionOfCancelledTaskThatRuns() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    boolean cancelled = pool.submit(() -> { flag = true; }).cancel(false);
    pool.shutdown();
    assert !cancelled || !flag;
  }
  static void raceAfterHandingOver() throws Exception {
    BlockingQueue<int[]> queue = new LinkedBlockingQueue<>();
    int[] box = new int[1];
    new Thread(() -> {
      queue.add(box);
      box[0] = 1;
    }).start();
    flag = queue.take()[0] == 1;
  }
}

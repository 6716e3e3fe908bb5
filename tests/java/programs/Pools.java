import java.util.*;
import java.util.concurrent.*;

class Pools extends Show {
  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(2);
    for (Future<Integer> each : pool.invokeAll(List.<Callable<Integer>>of(() -> 1, () -> 2, () -> 3 / args.length))) {
      fails(() -> show(each.get()));
    }
    CompletionService<String> service = new ExecutorCompletionService<>(pool);
    service.submit(() -> "done");
    show(service.take().get());
    pool.shutdown();
    failsWith(() -> pool.execute(() -> {}));
    while (!pool.awaitTermination(1, TimeUnit.MINUTES)) Thread.yield();
    ExecutorService single = Executors.newSingleThreadExecutor();
    Future<?> stuck = single.submit(() -> new SynchronousQueue<>().take());
    failsWith(() -> stuck.get(1, TimeUnit.MILLISECONDS));
    show(stuck.cancel(true), stuck.isCancelled());
    single.shutdownNow();
    ExecutorService cached = Executors.newCachedThreadPool();
    show(cached.invokeAny(List.<Callable<String>>of(() -> "any")));
    cached.shutdown();
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
    show(timer.schedule(() -> "later", 2, TimeUnit.MILLISECONDS).get());
    timer.shutdown();
  }
}

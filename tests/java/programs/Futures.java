import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

class Futures extends Show {
  static class Fibonacci extends RecursiveTask<Integer> {
    final int n;
    Fibonacci(int n) {
      this.n = n;
    }
    protected Integer compute() {
      if (n < 2)
        return n;
      ForkJoinTask<Integer> left = new Fibonacci(n - 1).fork();
      return new Fibonacci(n - 2).compute() + left.join();
    }
  }

  public static void main(String[] args) throws Exception {
    CompletableFuture<Integer> six = CompletableFuture.supplyAsync(() -> 6);
    show(six.thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).thenApplyAsync(n -> n + "!").get());
    show(six.thenApply(n -> n / args.length)
            .exceptionally(e -> - 1)
            .thenCompose(CompletableFuture::completedFuture)
            .join());
    fails(() -> CompletableFuture.allOf(six, CompletableFuture.failedFuture(new Error("lost"))).join());
    show(new CompletableFuture<String>().completeOnTimeout("late", 1, TimeUnit.MILLISECONDS).get());
    ForkJoinPool pool = new ForkJoinPool(2);
    show(pool.invoke(new Fibonacci(8)));
    pool.shutdown();
    show(IntStream.range(0, 100).parallel().filter(n -> n % 3 == 0).sum());
    show(List.of("b", "c", "a").parallelStream().map(String::toUpperCase).sorted().collect(Collectors.joining()));
  }
}

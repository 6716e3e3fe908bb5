import java.lang.ref.*;
import java.util.*;

class Platform extends Show {
  public static void main(String[] args) {
    show(
        System.lineSeparator().length(), System.getProperty("file.separator"), System.getProperty("absent", "default"));
    System.setProperty("limit", "12");
    show(Integer.getInteger("limit"), Boolean.getBoolean("absent"), System.getenv("NO_SUCH_VARIABLE"));
    long start = System.nanoTime();
    show(System.nanoTime() >= start, Runtime.getRuntime().availableProcessors() > 0, Runtime.version().feature() >= 17);
    Object kept = new Object();
    show(kept.hashCode() == System.identityHashCode(kept), new WeakReference<>(kept).get() == kept,
        new SoftReference<>("s").get());
    System.gc();
    Random random = new Random(42);
    show(random.nextInt(), random.nextInt(10), random.nextLong(), random.nextDouble(), random.nextBoolean(),
        (float) random.nextGaussian());
    show(new SplittableRandom(1).split().nextInt(100));
    Thread self = Thread.currentThread();
    show(self.getName(), self.isDaemon(), self.getPriority(), self.getState(), self.getThreadGroup().getName(),
        self.isAlive());
    ThreadLocal<List<String>> local = ThreadLocal.withInitial(ArrayList::new);
    local.get().add("mine");
    show(local.get(), new ClassValue<String>() {
      protected String computeValue(Class<?> type) {
        return type.getName();
      }
    }.get(int.class));
  }
}

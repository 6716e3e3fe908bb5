// JDK 21's threads, in terms of the natives of JDK 17's.
package java.lang;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

class Thread__ {
  private ClassLoader contextClassLoader;

  public ClassLoader getContextClassLoader() {
    return contextClassLoader != null ? contextClassLoader : hanrei.ProgramLoader.INSTANCE;
  }

  static Thread currentCarrierThread() {
    return Thread.currentThread();
  }

  static void ensureMaterializedForStackWalk(Object bindings) {}

  private static void sleep0(long nanoseconds) throws InterruptedException {
    Thread.sleep(nanoseconds == 0 ? 0 : (nanoseconds - 1) / 1_000_000 + 1);
  }

  public boolean join(Duration duration) throws InterruptedException {
    Thread self = (Thread) (Object) this;
    if (self.getState() == Thread.State.NEW)
      throw new IllegalThreadStateException("Thread not started");
    TimeUnit.NANOSECONDS.timedJoin(self, TimeUnit.NANOSECONDS.convert(duration));
    return !self.isAlive();
  }
}

class Thread$ThreadIdentifiers__ {
  static {
    ThreadIds.last = 1;
  }

  static long next() {
    return ++ThreadIds.last;
  }
}

final class ThreadIds {
  static long last;
}

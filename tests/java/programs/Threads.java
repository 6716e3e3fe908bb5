import java.util.concurrent.*;
import java.util.concurrent.locks.*;

class Threads extends Show {
  static boolean ready;

  public static void main(String[] args) throws Exception {
    Object lock = new Object();
    InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
    inherited.set("from main");
    Thread worker = new Thread(() -> {
      synchronized (lock) {
        show(Thread.currentThread().getName(), inherited.get());
        ready = true;
        lock.notifyAll();
  }
}, "worker");
show(worker.getState());
synchronized (lock) {
  worker.start();
  while (!ready) lock.wait();
}
worker.join();
show(worker.getState(), worker.isAlive());
failsWith(worker::start);
Thread sleeper = new Thread(() -> failsWith(() -> new CountDownLatch(1).await()));
sleeper.start();
sleeper.interrupt();
sleeper.join();
Thread.currentThread().interrupt();
failsWith(() -> Thread.sleep(10_000));
show(Thread.interrupted());
synchronized (lock) {
  lock.wait(1);
}
LockSupport.unpark(Thread.currentThread());
LockSupport.park();
LockSupport.parkNanos(1000);
fails(() -> Thread.sleep(-1));
}
}

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

class Services extends Show {
  public static class Words extends ListResourceBundle {
    protected Object[][] getContents() {
      return new Object[][] {{"hello", "こんにちは"}};
    }
  }
  record Due(long at) implements Delayed {
    public long getDelay(TimeUnit unit) {
      return unit.convert(at - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
    public int compareTo(Delayed other) {
      return Long.compare(at, ((Due) other).at);
    }
  }

  public static void main(String[] args) throws Exception {
    show(ResourceBundle.getBundle("Services$Words").getString("hello"), ServiceLoader.load(Runnable.class).findFirst());
    failsWith(() -> ResourceBundle.getBundle("absent"));
    show(Services.class.getResource("Show.class").openStream().read(),
        System.getLogger("name").isLoggable(System.Logger.Level.DEBUG));
    Cleaner.create().register(new Object[] {args}, () -> {}).clean();
    DelayQueue<Due> queue = new DelayQueue<>(List.of(new Due(System.nanoTime() + 2_000_000)));
    show(queue.take().getDelay(TimeUnit.NANOSECONDS) <= 0);
    CountDownLatch ticks = new CountDownLatch(2);
    Timer timer = new Timer(true);
    timer.schedule(new TimerTask() {
      public void run() {
        ticks.countDown();
      }
    }, 1, 1);
    ticks.await();
    timer.cancel();
    SubmissionPublisher<String> publisher = new SubmissionPublisher<>();
    Future<Void> done = publisher.consume(Show::show);
    publisher.submit("published");
    publisher.close();
    done.get();
  }
}

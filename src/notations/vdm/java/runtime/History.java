package vdm;

import java.util.function.BooleanSupplier;

/**
 * The history counters of one operation. A guard may read any object, so all guards share one monitor, and testing a
 * guard and starting its operation are one step.
 */
public final class History {
  public static final Object LOCK = new Object();

  private final boolean keepsTotal;
  private long waiting;
  private long active;
  private long finished;

  /** Where no guard reads #req, #act or #fin there is no total, so that a thread's loop comes back to one state. */
  public History(boolean keepsTotal) {
    this.keepsTotal = keepsTotal;
  }

  public void enter(BooleanSupplier guard) {
    synchronized (LOCK) {
      waiting++;
      LOCK.notifyAll();
      while (!guard.getAsBoolean()) {
        try {
          LOCK.wait();
        } catch (InterruptedException e) {
          waiting--;
          Thread.currentThread().interrupt();
          throw new IllegalStateException("interrupted while waiting for permission", e);
        }
      }
      waiting--;
      active++;
      LOCK.notifyAll();
    }
  }

  public void leave() {
    synchronized (LOCK) {
      active--;
      if (keepsTotal) {
        finished++;
      }
      LOCK.notifyAll();
    }
  }

  public long waiting() {
    return waiting;
  }

  public long active() {
    return active;
  }

  public long fin() {
    return finished;
  }

  public long act() {
    return finished + active;
  }

  public long req() {
    return act() + waiting;
  }
}

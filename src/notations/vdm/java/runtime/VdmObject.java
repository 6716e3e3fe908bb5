package vdm;

/** The base of every class: identity, the invariant and the thread. */
public abstract class VdmObject implements Cloneable {
  private static long created;

  /** Sets of objects are in the order of their creation. */
  final long serial = nextSerial();

  private boolean isConstructed;
  private boolean isStarted;

  private static synchronized long nextSerial() {
    return ++created;
  }

  /** Checks the instance invariants. */
  protected void invariant() {}

  /** Runs the class's {@code thread}. */
  protected void thread() {
    throw Contract.failure("the object has no thread");
  }

  /** Puts copies in place of the objects that its variables hold. */
  protected void copyParts(Snapshot snapshot) {}

  final VdmObject shallowCopy() {
    try {
      return (VdmObject) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** From here on the invariants must hold. */
  protected final void constructed() {
    isConstructed = true;
    invariant();
  }

  public final void checkInvariant() {
    if (isConstructed) {
      invariant();
    }
  }

  /** The thread is a daemon, since a run ends when the main thread does. */
  public final void startThread() {
    if (isStarted) {
      throw Contract.failure("the object's thread has already been started");
    }
    isStarted = true;
    Thread thread = new Thread(null, this::thread, toString(), Vdm.STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public String toString() {
    return getClass().getName() + "#" + serial;
  }
}

package hanrei;

/** The way out to the checker: see notations/java/machine/host.hpp. */
public final class Monitor {
  private Monitor() {}

  public static native long call(int op, long number, Object text);
}

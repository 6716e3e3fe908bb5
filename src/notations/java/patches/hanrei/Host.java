package hanrei;

/** What the replaced methods ask of the checker. */
public final class Host {
  private Host() {}

  /** Ends the run as inconclusive. */
  public static native void unsupported(String what);

  /** The same, for a method that must return or throw something. */
  public static Error refuse(String what) {
    unsupported(what);
    return new InternalError(what);
  }
}

package hanrei;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** What the replaced methods ask of the checker. */
public final class Host {
  private Host() {}

  /** Ends the run as inconclusive. */
  public static native void unsupported(String what);

  /** False for a class of the JDK. */
  public static native boolean isOfProgram(Class<?> type);

  /** A file among the classes, or null. */
  public static native byte[] resource(String name);

  public static InputStream open(String name) {
    byte[] bytes = resource(name);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }
}

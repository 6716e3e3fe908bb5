import java.io.*;
import java.util.*;

class Exceptions extends Show {
  record Resource(String name) implements AutoCloseable {
    public void close() {
      throw new IllegalStateException("closing " + name);
    }
  }

  static int endless(int depth) {
    return endless(depth + 1) + 1;
  }

  static void thrower() {
    throw new UnsupportedOperationException("here", new IOException("cause"));
  }

  public static void main(String[] args) {
    try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
      throw new IllegalArgumentException(a + " " + b);
    } catch (RuntimeException e) {
      show(e, e.getSuppressed());
    }
    try {
      thrower();
    } catch (RuntimeException e) {
      StackTraceElement top = e.getStackTrace()[0];
      show(e.getCause(), top.getClassName(), top.getMethodName(), top.getFileName(), top.getLineNumber());
      show(e.getStackTrace()[1]);
      StringWriter text = new StringWriter();
      e.printStackTrace(new PrintWriter(text));
      show(text.toString().lines().limit(3).toList());
    }
    show(Thread.currentThread().getStackTrace()[1].getMethodName());
    int[] none = null;
    Object[] strings = new String[1];
    fails(() -> show(none[0]));
    fails(() -> show(strings[1]));
    fails(() -> strings[0] = 1);
    fails(() -> show(new int[-1]));
    fails(() -> { throw null; });
    failsWith(() -> show((Integer) (Object) "text"));
    failsWith(() -> endless(0));
    fails(() -> "abc".substring(2, 1));
    fails(() -> Objects.checkIndex(3, 3));
    fails(() -> new ArrayList<>().get(0));
    fails(() -> Optional.empty().get());
  }
}

package gov.nasa.jpf.vm;

/**
 * Choices for a model checker. hanrei tries every value of each; on a plain JVM each gives its first value, and the
 * other methods do nothing. The name is that of Java PathFinder's class, so that programs written for it run unchanged.
 */
public class Verify {
  /** Each of min to max, both included. With no such number, the run is dropped. */
  public static int getInt(int min, int max) {
    return min;
  }

  public static boolean getBoolean() {
    return false;
  }

  /** Drops the run, without a violation, if the condition is true. */
  public static void ignoreIf(boolean condition) {}

  /** No other thread moves until {@link #endAtomic}. */
  public static void beginAtomic() {}

  public static void endAtomic() {}

  public static boolean isRunningInJPF() {
    return false;
  }

  public static boolean getBoolean(boolean falseFirst) {
    return getBoolean() == falseFirst;
  }

  public static boolean randomBool() {
    return getBoolean();
  }

  /** Each of 0 to max, both included. */
  public static int random(int max) {
    return getInt(0, max);
  }

  public static int getIntFromList(int... values) {
    return values[getInt(0, values.length - 1)];
  }

  public static long getLongFromList(long... values) {
    return values[getInt(0, values.length - 1)];
  }

  public static float getFloatFromList(float... values) {
    return values[getInt(0, values.length - 1)];
  }

  public static double getDoubleFromList(double... values) {
    return values[getInt(0, values.length - 1)];
  }

  /** Unlike an assert statement, this is checked on a plain JVM too. */
  public static void assertTrue(boolean condition) {
    if (!condition)
      throw new AssertionError();
  }

  public static void assertTrue(String message, boolean condition) {
    if (!condition)
      throw new AssertionError(message);
  }

  public static void breakTransition(String reason) {
    Thread.yield();
  }

  /** A hint for the order of a search. It changes no verdict, and is ignored. */
  public static void interesting(boolean condition) {}

  /** Likewise. */
  public static void boring(boolean condition) {}

  public static void print(String text) {
    System.out.print(text);
  }

  public static void print(String text, int number) {
    System.out.print(text + " : " + number);
  }

  public static void print(String text, boolean truth) {
    System.out.print(text + " : " + truth);
  }

  public static void print(String... texts) {
    for (String text : texts) System.out.print(text);
  }

  public static void println(String text) {
    System.out.println(text);
  }

  public static void println() {
    System.out.println();
  }
}

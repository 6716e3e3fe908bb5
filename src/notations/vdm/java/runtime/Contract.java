package vdm;

import java.util.function.Predicate;

/** The checks of a specification. They are always on, and no {@code trap} catches them. */
public final class Contract {
  private Contract() {}

  public static class Violation extends Error {
    private static final long serialVersionUID = 1L;

    Violation(String message) {
      super(message);
    }
  }

  public static final class PreconditionViolation extends Violation {
    private static final long serialVersionUID = 1L;

    PreconditionViolation(String name) {
      super("the precondition of " + name + " is false");
    }
  }

  public static final class PostconditionViolation extends Violation {
    private static final long serialVersionUID = 1L;

    PostconditionViolation(String name) {
      super("the postcondition of " + name + " is false");
    }
  }

  public static final class InvariantViolation extends Violation {
    private static final long serialVersionUID = 1L;

    InvariantViolation(String name) {
      super("the invariant of " + name + " is false");
    }
  }

  public static void pre(boolean holds, String name) {
    if (!holds) {
      throw new PreconditionViolation(name);
    }
  }

  public static void post(boolean holds, String name) {
    if (!holds) {
      throw new PostconditionViolation(name);
    }
  }

  public static void invariant(boolean holds, String name) {
    if (!holds) {
      throw new InvariantViolation(name);
    }
  }

  public static long nat(long value) {
    if (value < 0) {
      throw failure(value + " is not a nat");
    }
    return value;
  }

  public static long nat1(long value) {
    if (value < 1) {
      throw failure(value + " is not a nat1");
    }
    return value;
  }

  /** Gives the value back if it is of the type. */
  public static <T> T type(T value, Predicate<Object> isOfType, String type) {
    if (!isOfType.test(value)) {
      throw failure(Vdm.show(value) + " is not of type " + type);
    }
    return value;
  }

  /** The same, for a type that has an invariant. */
  public static <T> T invariant(T value, Predicate<Object> isOfType, String type) {
    if (!isOfType.test(value)) {
      throw new InvariantViolation(type + " for " + Vdm.show(value));
    }
    return value;
  }

  public static void matches(boolean holds) {
    if (!holds) {
      throw failure("the value does not match the pattern");
    }
  }

  public static Violation failure(String message) {
    return new Violation(message);
  }

  /** Stands for an expression that has no value. */
  public static <T> T fail(String message) {
    throw failure(message);
  }

  /** Stands for what only describes a value, such as an implicit function. */
  public static <T> T notExecutable(String message) {
    throw new UnsupportedOperationException(message);
  }
}

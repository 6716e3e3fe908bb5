package vdm;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Equality, arithmetic, type tests and conversions, for values of any VDM type. */
public final class Vdm {
  static final long STACK_BYTES = 256L << 20;

  /** The result of an operation that has none. */
  public static final Object NOTHING = new Object();

  private Vdm() {}

  /** Prints the value of the expression, as a program does. A failure on any thread ends it with status 1. */
  public static void run(Supplier<Object> expression) {
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8));
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      System.exit(1);
    });
    new Thread(null, () -> Library.printResult(expression.get()), "main", STACK_BYTES).start();
  }

  /** An expression that takes statements to compute. */
  public static <T> T compute(Supplier<T> statements) {
    return statements.get();
  }

  public static <T, R> R with(T value, Function<T, R> body) {
    return body.apply(value);
  }

  public static <T, R> R unlessNil(T value, Function<T, R> body) {
    return value == null ? null : body.apply(value);
  }

  public static Object nothing(Runnable call) {
    call.run();
    return NOTHING;
  }

  public static boolean equal(Object left, Object right) {
    return compare(left, right) == 0;
  }

  /** A total order of all values, in which 1 and 1.0 are equal, and so are a string and its characters. */
  public static int compare(Object left, Object right) {
    if (left == right) {
      return 0;
    }
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (rank(left) != rank(right)) {
      return rank(left) - rank(right);
    }
    if (left instanceof Number a && right instanceof Number b) {
      return Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
    }
    if (left instanceof Boolean a) {
      return a.compareTo((Boolean) right);
    }
    if (left instanceof Character a) {
      return a.compareTo((Character) right);
    }
    if (left instanceof Enum<?> a) {
      return a.ordinal() - ((Enum<?>) right).ordinal();
    }
    if (left instanceof VdmObject a) {
      return Long.compare(a.serial, ((VdmObject) right).serial);
    }
    return compareParts(left, right);
  }

  private static int compareParts(Object left, Object right) {
    if (left instanceof String a && right instanceof String b) {
      return a.compareTo(b);
    }
    if (left instanceof Compound a && right instanceof Compound b) {
      if (a.getClass() == b.getClass()) {
        return compareLists(a.comparedFields(), b.comparedFields());
      }
      int order = a.tag().compareTo(b.tag());
      return order != 0 ? order : a.getClass().getName().compareTo(b.getClass().getName());
    }
    if (left instanceof VdmMap<?, ?> a && right instanceof VdmMap<?, ?> b) {
      int order = compareLists(a.dom().items, b.dom().items);
      return order != 0 ? order : compareLists(a.values.items, b.values.items);
    }
    if (left instanceof VdmSet<?> a) {
      return compareLists(a.items, ((VdmSet<?>) right).items);
    }
    if (left instanceof Seq || left instanceof String) {
      return compareLists(asSeq(left).items, asSeq(right).items);
    }
    throw new UnsupportedOperationException("functions cannot be compared");
  }

  private static int compareLists(Object[] left, Object[] right) {
    for (int i = 0; i < left.length && i < right.length; i++) {
      int order = compare(left[i], right[i]);
      if (order != 0) {
        return order;
      }
    }
    return left.length - right.length;
  }

  private static int rank(Object value) {
    if (value instanceof Number) {
      return 0;
    } else if (value instanceof Boolean) {
      return 1;
    } else if (value instanceof Character) {
      return 2;
    } else if (value instanceof Enum) {
      return 3;
    } else if (value == null) {
      return 4;
    } else if (value instanceof VdmObject) {
      return 5;
    } else if (value instanceof Compound) {
      return 6;
    } else if (value instanceof Seq || value instanceof String) {
      return 7;
    } else if (value instanceof VdmSet) {
      return 8;
    }
    return value instanceof VdmMap ? 9 : 10;
  }

  /** In VDM's own syntax. */
  public static String show(Object value) {
    return Text.of(value);
  }

  public static double divide(double dividend, double divisor) {
    return finite(dividend / divisor);
  }

  public static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw Contract.failure("the result is not a real number");
    }
    return value;
  }

  public static long power(long base, long exponent) {
    if (exponent == 0) {
      return 1;
    }
    long half = power(base, exponent / 2);
    return Math.multiplyExact(Math.multiplyExact(half, half), exponent % 2 == 0 ? 1 : base);
  }

  public static long toInt(double value) {
    if (value != Math.rint(value)) {
      throw Contract.failure(value + " is not an int");
    }
    if (Math.abs(value) > 1L << 53) {
      throw new ArithmeticException("a double cannot hold " + value + " exactly");
    }
    return (long) value;
  }

  public static long asInt(Object value) {
    return value instanceof Long whole ? whole : toInt(asReal(value));
  }

  public static double asReal(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw Contract.failure(show(value) + " is not a number");
  }

  public static String asText(Object value) {
    if (value instanceof String text) {
      return text;
    }
    StringBuilder text = new StringBuilder();
    for (Object item : asSeq(value)) {
      text.append((char) (Character) item);
    }
    return text.toString();
  }

  public static Seq<Object> asSeq(Object value) {
    return cast(value instanceof String text ? Seq.chars(text) : value);
  }

  /** For where the types of the specification say more than those of Java can. */
  @SuppressWarnings("unchecked")
  public static <T> T cast(Object value) {
    return (T) value;
  }

  /** Applies what may be a sequence, a map or a function. */
  public static Object get(Object collection, Object key) {
    if (collection instanceof Function) {
      return Vdm.<Function<Object, Object>>cast(collection).apply(key);
    }
    return collection instanceof VdmMap < ?, ? > map ? map.get(key) : asSeq(collection).get(asInt(key));
  }

  public static Object put(Object collection, Object key, Object value) {
    if (collection instanceof VdmMap) {
      return Vdm.<VdmMap<Object, Object>>cast(collection).put(key, value);
    }
    return asSeq(collection).put(asInt(key), value);
  }

  /** {@code ++} on what may be a sequence or a map. */
  public static Object override(Object collection, VdmMap<Object, Object> changes) {
    Object changed = collection;
    for (Object key : changes.dom()) {
      changed = put(changed, key, changes.get(key));
    }
    return changed;
  }

  public static Object field(Object compound, int number) {
    return ((Compound) compound).fields()[number - 1];
  }

  /** Tests a value that should be computed only once. */
  public static boolean is(Object value, Predicate<Object> isOfType) {
    return isOfType.test(value);
  }

  public static boolean isInt(Object value) {
    return value instanceof Long || (value instanceof Double real && real == Math.rint(real));
  }

  public static boolean isNat(Object value) {
    return isInt(value) && asReal(value) >= 0;
  }

  public static boolean isNat1(Object value) {
    return isInt(value) && asReal(value) >= 1;
  }

  public static boolean isSeq(Object value, int leastSize, Predicate<Object> element) {
    return (value instanceof Seq || value instanceof String) && holds(asSeq(value), leastSize, element);
  }

  public static boolean isText(Object value) {
    return value instanceof String || isSeq(value, 0, item -> item instanceof Character);
  }

  public static boolean isSet(Object value, int leastSize, Predicate<Object> element) {
    return value instanceof VdmSet<?> set && holds(set, leastSize, element);
  }

  private static boolean holds(Items<?> items, int leastSize, Predicate<Object> element) {
    return items.size() >= leastSize && items.all(element);
  }

  public static boolean isTuple(Object value, int size) {
    return value instanceof Compound tuple && tuple.tag().isEmpty() && tuple.fields().length == size;
  }

  public static boolean isMap(Object value, Predicate<Object> key, Predicate<Object> image) {
    return value instanceof VdmMap < ?, ? > map && map.dom().all(key) && map.values.all(image);
  }

  public static boolean isInmap(Object value, Predicate<Object> key, Predicate<Object> image) {
    return value instanceof VdmMap < ?, ? > map && isMap(map, key, image) && map.rng().size() == map.size();
  }

  public static boolean sameClass(Object left, Object right) {
    return left instanceof VdmObject && right instanceof VdmObject && left.getClass() == right.getClass();
  }
}

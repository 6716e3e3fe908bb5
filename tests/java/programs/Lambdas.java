import java.io.*;
import java.util.*;
import java.util.function.*;

class Lambdas extends Show {
  interface Marker {}
  interface Source<T> {
    T get();
  }
  interface TextSource {
    String get();
  }
  interface Both extends Source<String>, TextSource {}
  static class Parent {
    protected String greet() {
      return "parent";
    }
  }
  static class Child extends Parent {
    protected String greet() {
      return "child";
    }
    List<Supplier<String>> all() {
      return List.of(this::greet, super::greet, () -> greet() + "!");
    }
  }

  static long twice(long n) {
    return 2 * n;
  }
  static int count(String... words) {
    return words.length;
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  public static void main(String[] args) {
    BiFunction<Integer, Integer, Integer> sum = Integer::sum;
    Function<Integer, Object> widened = Lambdas::twice;
    IntToDoubleFunction converted = Lambdas::twice;
    ToLongFunction<Character> unboxed = Lambdas::twice;
    ToDoubleFunction<String> parsed = Integer::valueOf;
    LongConsumer dropped = Lambdas::twice;
    dropped.accept(1);
    show(sum.andThen(n -> - n).apply(1, 2), widened.apply(4), converted.applyAsDouble(5), unboxed.applyAsLong('a'));
    BiFunction<String, String, Integer> varargs = Lambdas::count;
    IntFunction<int[]> array = int[] ::new;
    Function<String, StringBuilder> made = StringBuilder::new;
    Function<List<?>, Integer> size = List::size;
    show(parsed.applyAsDouble("6"), varargs.apply("a", "b"), array.apply(2), made.apply("new"), size.apply(List.of()));
    long wide = 1L << 40;
    double real = 0.5;
    byte small = 3;
    show(((DoubleSupplier) () -> wide + real + small).getAsDouble(),
        new Child().all().stream().map(Supplier::get).toList());
    Runnable marked = (Runnable & Marker & Serializable) () -> {};
    Both both = () -> "bridge";
    show(marked instanceof Marker, marked instanceof Serializable, ((Source<?>) both).get(), ((TextSource) both).get());
    failsWith(() -> ((BiFunction) sum).apply("1", 2));
    fails(() -> sum.apply(null, 2));
    String none = null;
    fails(() -> show((Supplier<Integer>) none::length));
    show(Predicate.not(String::isEmpty).and(s -> s.length() < 3).test("ab"), marked.equals(marked));
  }
}

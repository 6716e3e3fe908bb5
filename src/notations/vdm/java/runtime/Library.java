package vdm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;

/** What IO, CSV, MATH and VDMUtil leave unspecified. */
public final class Library {
  private static String lastError = "";
  private static boolean isAtLineStart = true;
  private static Random random;
  private static long seed;

  private Library() {}

  private static synchronized void write(String text) {
    System.out.print(text);
    isAtLineStart = text.isEmpty() ? isAtLineStart : text.endsWith("\n");
  }

  static synchronized void printResult(Object value) {
    write((isAtLineStart ? "" : "\n") + Vdm.show(value) + "\n");
  }

  private static String plain(Object value) {
    return Vdm.isText(value) ? Vdm.asText(value) : Vdm.show(value);
  }

  private static Object failed(Exception cause) {
    lastError = cause.toString();
    return new AnyTuple(false, null);
  }

  public static void print(Object value) {
    write(plain(value));
  }

  public static void println(Object value) {
    write(plain(value) + "\n");
  }

  public static void printf(Object format, Object values) {
    write(String.format(plain(format), Vdm.asSeq(values).toSeq(Library::plain).items));
  }

  public static Object echo(Object text) {
    print(text);
    return true;
  }

  public static Object writeval(Object value) {
    return echo(Vdm.show(value) + "\n");
  }

  public static Object fecho(Object file, Object text, Object directive) {
    if (plain(file).isEmpty()) {
      return echo(text);
    }
    boolean appends = Vdm.show(directive).equals("<append>");
    try {
      Files.writeString(Path.of(plain(file)), plain(text), StandardOpenOption.CREATE,
          appends ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
      return true;
    } catch (IOException e) {
      failed(e);
      return false;
    }
  }

  public static Object fwriteval(Object file, Object value, Object directive) {
    return fecho(file, Vdm.show(value), directive);
  }

  public static Object csvFwriteval(Object file, Object values, Object directive) {
    return fecho(file, String.join(",", Vdm.asSeq(values).toSeq(Vdm::show)) + "\n", directive);
  }

  public static Object ferror() {
    String error = lastError;
    lastError = "";
    return error;
  }

  public static Object freadval(Object file, Enum<?>[] quotes) {
    try {
      return seq_of_char2val(Files.readString(Path.of(plain(file))), quotes);
    } catch (IOException e) {
      return failed(e);
    }
  }

  public static Object csvFreadval(Object file, Object line, Enum<?>[] quotes) {
    try {
      List<String> lines = Files.readAllLines(Path.of(plain(file)));
      return new AnyTuple(true, Text.read(lines.get((int) Vdm.asInt(line) - 1), quotes));
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      return failed(e);
    }
  }

  public static Object csvFlinecount(Object file) {
    try {
      return new AnyTuple(true, (long) Files.readAllLines(Path.of(plain(file))).size());
    } catch (IOException e) {
      return failed(e);
    }
  }

  public static Object seq_of_char2val(Object text, Enum<?>[] quotes) {
    try {
      Seq<Object> values = Text.read(plain(text), quotes);
      return new AnyTuple(values.size() == 1, values.size() == 1 ? values.head() : null);
    } catch (IllegalArgumentException e) {
      return failed(e);
    }
  }

  public static Object val2seq_of_char(Object value) {
    return Vdm.show(value);
  }

  public static Object set2seq(Object set) {
    return new Seq<>(((VdmSet<?>) set).items);
  }

  public static Object classname(Object value) {
    return value instanceof VdmObject ? value.getClass().getName() : null;
  }

  public static Object fac(Object number) {
    long product = 1;
    for (long factor = Vdm.asInt(number); factor > 1; factor--) {
      product = Math.multiplyExact(product, factor);
    }
    return product;
  }

  public static synchronized void srand(Object newSeed) {
    seed = Vdm.asInt(newSeed);
    random = null;
  }

  public static Object srand2(Object newSeed) {
    srand(newSeed);
    return newSeed;
  }

  /** After {@code srand(-1)} it gives its argument back. */
  public static synchronized Object rand(Object bound) {
    if (seed == -1 || Vdm.asInt(bound) == 0) {
      return bound;
    }
    random = random == null ? new Random(seed) : random;
    return Math.abs(random.nextLong() % Vdm.asInt(bound));
  }
}

package vdm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A sequence. Its indices start at 1. */
public final class Seq<T> extends Items<T> {
  Seq(Object[] items) {
    super(items);
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T> Seq<T> of(T... items) {
    return new Seq<>(Arrays.copyOf(items, items.length, Object[].class));
  }

  public static <T> Seq<T> copyOf(List<T> items) {
    return new Seq<>(items.toArray());
  }

  public static Seq<Character> chars(String text) {
    Object[] items = new Object[text.length()];
    for (int i = 0; i < items.length; i++) {
      items[i] = text.charAt(i);
    }
    return new Seq<>(items);
  }

  public static <T> Seq<T> conc(Seq<Seq<T>> parts) {
    List<T> all = new ArrayList<>();
    for (Seq<T> part : parts) {
      part.forEach(all::add);
    }
    return copyOf(all);
  }

  private int offset(long index) {
    if (index < 1 || index > items.length) {
      throw Contract.failure("there is no element " + index + " in a sequence of " + items.length);
    }
    return (int) index - 1;
  }

  public T get(long index) {
    return item(offset(index));
  }

  public Seq<T> put(long index, T value) {
    Object[] changed = items.clone();
    changed[offset(index)] = value;
    return new Seq<>(changed);
  }

  public T head() {
    return get(1);
  }

  public Seq<T> tail() {
    return new Seq<>(Arrays.copyOfRange(items, offset(1) + 1, items.length));
  }

  /** Indices outside the sequence are left out. */
  public Seq<T> sub(long first, long last) {
    long from = Math.max(first, 1);
    long to = Math.min(last, items.length);
    return new Seq<>(from > to ? new Object[0] : Arrays.copyOfRange(items, (int) from - 1, (int) to));
  }

  public Seq<T> concat(Seq<T> other) {
    Object[] both = Arrays.copyOf(items, items.length + other.items.length);
    System.arraycopy(other.items, 0, both, items.length, other.items.length);
    return new Seq<>(both);
  }

  public Seq<T> reverse() {
    Object[] reversed = new Object[items.length];
    for (int i = 0; i < items.length; i++) {
      reversed[items.length - 1 - i] = items[i];
    }
    return new Seq<>(reversed);
  }

  public Seq<T> override(VdmMap<Long, T> changes) {
    Object[] changed = items.clone();
    for (long index : changes.dom()) {
      changed[offset(index)] = changes.get(index);
    }
    return new Seq<>(changed);
  }

  public VdmSet<T> elems() {
    return VdmSet.sorted(items.clone());
  }

  public VdmSet<Long> inds() {
    return VdmSet.range(1, items.length);
  }

  /** The ways to match {@code a ^ b}, from the middle outwards. With {@code proper}, neither part is empty. */
  public Seq<Seq<Seq<T>>> splits(boolean proper) {
    List<Seq<Seq<T>>> ways = new ArrayList<>();
    int least = proper && items.length > 1 ? 1 : 0;
    for (int way = 0; !isEmpty() && way <= items.length + 1; way++) {
      int cut = (items.length + 1) / 2 + (way % 2 == 1 ? (way + 1) / 2 : -way / 2);
      if (cut >= least && cut <= items.length - least) {
        ways.add(Seq.of(sub(1, cut), sub(cut + 1L, items.length)));
      }
    }
    return copyOf(ways);
  }
}

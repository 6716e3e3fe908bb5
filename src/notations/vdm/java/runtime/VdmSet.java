package vdm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** A set, kept in the order of {@link Vdm#compare}, so that every run takes its members in the same order. */
public final class VdmSet<T> extends Items<T> {
  private static final int LARGEST_BASE = 24;

  VdmSet(Object[] sorted) {
    super(sorted);
  }

  static <T> VdmSet<T> sorted(Object[] items) {
    Arrays.sort(items, Vdm::compare);
    int count = 0;
    for (Object item : items) {
      if (count == 0 || !Vdm.equal(items[count - 1], item)) {
        items[count++] = item;
      }
    }
    return new VdmSet<>(count == items.length ? items : Arrays.copyOf(items, count));
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T> VdmSet<T> of(T... items) {
    return sorted(Arrays.copyOf(items, items.length, Object[].class));
  }

  public static VdmSet<Long> range(long low, long high) {
    Object[] items = new Object[low > high ? 0 : Math.toIntExact(Math.subtractExact(high, low) + 1)];
    for (int i = 0; i < items.length; i++) {
      items[i] = low + i;
    }
    return new VdmSet<>(items);
  }

  public static <T> VdmSet<T> dunion(VdmSet<VdmSet<T>> sets) {
    return Seq.conc(sets.toSeq(set -> new Seq<T>(set.items))).elems();
  }

  public static <T> VdmSet<T> dinter(VdmSet<VdmSet<T>> sets) {
    if (sets.isEmpty()) {
      throw Contract.failure("dinter is applied to the empty set");
    }
    return sets.item(0).filter(member -> sets.all(set -> set.contains(member)));
  }

  /** As {@link Arrays#binarySearch} gives it. */
  int find(Object value) {
    return Arrays.binarySearch(items, value, Vdm::compare);
  }

  public boolean contains(Object value) {
    return find(value) >= 0;
  }

  public VdmSet<T> filter(Predicate<? super T> condition) {
    return new VdmSet<>(toSeq(condition, member -> member).items);
  }

  public VdmSet<T> union(VdmSet<T> other) {
    return new Seq<T>(items).concat(new Seq<>(other.items)).elems();
  }

  public VdmSet<T> inter(VdmSet<?> other) {
    return filter(other::contains);
  }

  public VdmSet<T> minus(VdmSet<?> other) {
    return filter(member -> !other.contains(member));
  }

  public boolean subset(VdmSet<?> other) {
    return all(other::contains);
  }

  public boolean psubset(VdmSet<?> other) {
    return size() < other.size() && subset(other);
  }

  /** The only member. */
  public T only() {
    if (items.length != 1) {
      throw Contract.failure("iota finds " + items.length + " values, not one");
    }
    return item(0);
  }

  private VdmSet<T> at(IntPredicate isChosen) {
    List<T> chosen = new ArrayList<>();
    for (int i = 0; i < items.length; i++) {
      if (isChosen.test(i)) {
        chosen.add(item(i));
      }
    }
    return new VdmSet<>(chosen.toArray());
  }

  public VdmSet<VdmSet<T>> power() {
    if (items.length > LARGEST_BASE) {
      throw new UnsupportedOperationException("the power set of " + items.length + " members is too large to list");
    }
    return range(0, (1L << items.length) - 1).toSet(bits -> at(i -> (bits >> i & 1) != 0));
  }

  /** The ways to match {@code {a, b, c}}. */
  public Seq<Seq<T>> orders() {
    if (isEmpty()) {
      return Seq.of(Seq.<T>of());
    }
    return Seq.conc(toSeq(first -> minus(of(first)).orders().toSeq(rest -> Seq.of(first).concat(rest))));
  }

  /** The ways to match {@code {a} union b}. */
  public Seq<Seq<VdmSet<T>>> picks() {
    return toSeq(member -> Seq.of(VdmSet.<T>of(member), minus(of(member))));
  }

  /** The ways to match {@code a union b}, halves first. With {@code proper}, neither part is empty. */
  public Iterable<Seq<VdmSet<T>>> splits(boolean proper) {
    int size = items.length;
    return ()
               -> LongStream.range(0, size == 0 ? 0 : 1L << Math.min(size, Long.SIZE - 2))
                      .mapToObj(bits -> at(i -> (i < (size + 1) / 2) != (i < Long.SIZE && (bits >> i & 1) != 0)))
                      .filter(first -> !proper || size == 1 || (!first.isEmpty() && first.size() < size))
                      .map(first -> Seq.of(first, minus(first)))
                      .iterator();
  }
}

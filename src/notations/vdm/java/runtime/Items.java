package vdm;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Predicate;

/** What sequences and sets share. Neither ever changes. */
public abstract class Items<T> implements Iterable<T> {
  final Object[] items;

  Items(Object[] items) {
    this.items = items;
  }

  @SuppressWarnings("unchecked")
  final T item(int index) {
    return (T) items[index];
  }

  public final long size() {
    return items.length;
  }

  public final boolean isEmpty() {
    return items.length == 0;
  }

  public final boolean all(Predicate<? super T> condition) {
    for (int i = 0; i < items.length; i++) {
      if (!condition.test(item(i))) {
        return false;
      }
    }
    return true;
  }

  public final boolean any(Predicate<? super T> condition) {
    return !all(item -> !condition.test(item));
  }

  public final <R> Seq<R> toSeq(Function<? super T, R> element) {
    return toSeq(item -> true, element);
  }

  /** {@code [element(x) | x in this & condition(x)]} */
  public final <R> Seq<R> toSeq(Predicate<? super T> condition, Function<? super T, R> element) {
    Object[] results = new Object[items.length];
    int count = 0;
    for (int i = 0; i < items.length; i++) {
      if (condition.test(item(i))) {
        results[count++] = element.apply(item(i));
      }
    }
    return new Seq<>(count == results.length ? results : Arrays.copyOf(results, count));
  }

  public final <R> VdmSet<R> toSet(Function<? super T, R> element) {
    return this.<R>toSeq(element).elems();
  }

  public final <R> VdmSet<R> toSet(Predicate<? super T> condition, Function<? super T, R> element) {
    return this.<R>toSeq(condition, element).elems();
  }

  @Override
  public final Iterator<T> iterator() {
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < items.length;
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return item(next++);
      }
    };
  }

  @Override
  public final boolean equals(Object other) {
    return Vdm.equal(this, other);
  }

  @Override
  public final int hashCode() {
    return items.length;
  }

  @Override
  public final String toString() {
    return Vdm.show(this);
  }
}

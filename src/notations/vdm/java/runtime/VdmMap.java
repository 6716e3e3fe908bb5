package vdm;

import java.util.function.Function;

/** A map that never changes. */
public final class VdmMap<K, V> {
  private final VdmSet<K> keys;
  final Seq<V> values;

  private VdmMap(VdmSet<K> keys, Seq<V> values) {
    this.keys = keys;
    this.values = values;
  }

  public static <K, V> VdmMap<K, V> of() {
    return new VdmMap<>(VdmSet.of(), Seq.of());
  }

  public static <K, V> VdmMap<K, V> of(K key, V value) {
    return VdmMap.<K, V>of().put(key, value);
  }

  public static <K, V> VdmMap<K, V> merge(VdmSet<VdmMap<K, V>> maps) {
    VdmMap<K, V> all = of();
    for (VdmMap<K, V> map : maps) {
      all = all.munion(map);
    }
    return all;
  }

  public long size() {
    return keys.size();
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  public VdmSet<K> dom() {
    return keys;
  }

  public VdmSet<V> rng() {
    return values.elems();
  }

  public V get(Object key) {
    int index = keys.find(key);
    if (index < 0) {
      throw Contract.failure(Vdm.show(key) + " is not in the domain of the map");
    }
    return values.item(index);
  }

  public VdmMap<K, V> put(K key, V value) {
    int index = keys.find(key);
    if (index >= 0) {
      return new VdmMap<>(keys, values.put(index + 1L, value));
    }
    return new VdmMap<>(
        new VdmSet<>(inserted(keys.items, ~index, key)), new Seq<>(inserted(values.items, ~index, value)));
  }

  private static Object[] inserted(Object[] items, int index, Object item) {
    Object[] longer = new Object[items.length + 1];
    System.arraycopy(items, 0, longer, 0, index);
    longer[index] = item;
    System.arraycopy(items, index, longer, index + 1, items.length - index);
    return longer;
  }

  /** With one more maplet, which must not contradict those there are. */
  public VdmMap<K, V> and(K key, V value) {
    if (keys.contains(key) && !Vdm.equal(get(key), value)) {
      throw Contract.failure(Vdm.show(key) + " is mapped to two different values");
    }
    return put(key, value);
  }

  public VdmMap<K, V> munion(VdmMap<K, V> other) {
    VdmMap<K, V> both = this;
    for (K key : other.keys) {
      both = both.and(key, other.get(key));
    }
    return both;
  }

  public VdmMap<K, V> override(VdmMap<K, V> other) {
    VdmSet<K> all = keys.union(other.keys);
    return new VdmMap<>(all, all.toSeq(key -> other.keys.contains(key) ? other.get(key) : get(key)));
  }

  public VdmMap<K, V> domainTo(VdmSet<?> kept) {
    VdmSet<K> left = keys.inter(kept);
    return new VdmMap<>(left, left.toSeq(this::get));
  }

  public VdmMap<K, V> domainBy(VdmSet<?> dropped) {
    return domainTo(keys.minus(dropped));
  }

  public VdmMap<K, V> rangeTo(VdmSet<?> kept) {
    return domainTo(keys.filter(key -> kept.contains(get(key))));
  }

  public VdmMap<K, V> rangeBy(VdmSet<?> dropped) {
    return domainTo(keys.filter(key -> !dropped.contains(get(key))));
  }

  public VdmMap<V, K> inverse() {
    VdmMap<V, K> inverse = of();
    for (K key : keys) {
      inverse = inverse.and(get(key), key);
    }
    return inverse;
  }

  /** {@code this comp inner} */
  public <J> VdmMap<J, V> compose(VdmMap<J, ?> inner) {
    return new VdmMap<>(inner.keys, inner.values.toSeq(this::get));
  }

  /** {@code this ** times} */
  public VdmMap<K, Object> iterate(long times) {
    VdmMap<K, Object> result = new VdmMap<>(keys, new Seq<>(keys.items));
    for (long i = Contract.nat(times); i > 0; i--) {
      result = new VdmMap<>(keys, result.values.<Object>toSeq(this::get));
    }
    return result;
  }

  /** The same map, with its keys and values held as other Java types. */
  public <J, W> VdmMap<J, W> convert(Function<K, J> key, Function<V, W> value) {
    return new VdmMap<>(new VdmSet<>(keys.toSeq(key).items), values.toSeq(value));
  }

  @Override
  public boolean equals(Object other) {
    return Vdm.equal(this, other);
  }

  @Override
  public int hashCode() {
    return keys.hashCode();
  }

  @Override
  public String toString() {
    return Vdm.show(this);
  }
}

package vdm;

import java.util.TreeMap;

/** Copies the objects in a value, so that a postcondition can look into them as they were. A copy equals its object. */
public final class Snapshot {
  private final TreeMap<Long, VdmObject> copies = new TreeMap<>();

  public <T> T of(T value) {
    return Vdm.cast(copy(value));
  }

  private Object copy(Object value) {
    if (value instanceof VdmObject object) {
      if (!copies.containsKey(object.serial)) {
        VdmObject copy = object.shallowCopy();
        copies.put(object.serial, copy);
        copy.copyParts(this);
      }
      return copies.get(object.serial);
    } else if (value instanceof Seq<?> sequence) {
      return sequence.toSeq(this::copy);
    } else if (value instanceof VdmSet<?> set) {
      return set.toSet(this::copy);
    } else if (value instanceof VdmMap<?, ?> map) {
      return map.convert(this::copy, this::copy);
    }
    return value instanceof Compound compound ? compound.copy(this) : value;
  }
}

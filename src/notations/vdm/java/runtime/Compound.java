package vdm;

/** A record, tuple or token: a value that is compared and shown by its fields. */
public interface Compound {
  /** What follows {@code mk_} when the value is shown. */
  String tag();

  Object[] fields();

  /** With copies of the objects that it holds. */
  default Compound copy(Snapshot snapshot) {
    return this;
  }

  /** The fields that count for equality. */
  default Object[] comparedFields() {
    return fields();
  }
}

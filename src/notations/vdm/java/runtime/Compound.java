package vdm;

/** A record, tuple or token: a value that is compared and shown by its fields. */
public interface Compound {
  /** What follows {@code mk_} when the value is shown. */
  String tag();

  Object[] fields();

  /** The fields that count for equality. */
  default Object[] comparedFields() {
    return fields();
  }
}

package vdm;

/** A tuple that the library makes. The generated code turns it into a tuple of its own. */
record AnyTuple(Object... fields) implements Compound {
  @Override
  public String tag() {
    return "";
  }
}

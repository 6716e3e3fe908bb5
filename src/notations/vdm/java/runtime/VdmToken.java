package vdm;

/** {@code mk_token(value)} */
public record VdmToken(Object value) implements Compound {
  @Override
  public String tag() {
    return "token";
  }

  @Override
  public Object[] fields() {
    return new Object[] {value};
  }
}

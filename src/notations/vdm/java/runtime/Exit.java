package vdm;

/** What {@code exit} throws and {@code trap} catches. */
public final class Exit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Object value;

  public Exit(Object value) {
    this.value = value;
  }

  public Object value() {
    return value;
  }

  @Override
  public String getMessage() {
    return "exit " + Vdm.show(value);
  }
}

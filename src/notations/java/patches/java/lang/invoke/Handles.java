package java.lang.invoke;

class VarHandle__ {
  public VarHandle withInvokeExactBehavior() {
    return (VarHandle) (Object) this;
  }
}
